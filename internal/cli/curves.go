package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget/experiment"
	"github.com/piaget/piaget/experiment/curves"
)

func curvesCommand(c *console) *cobra.Command {
	var dir string
	var options curves.Options
	cmd := &cobra.Command{
		Use:   "curves FILE",
		Short: "Test learning curves from any tool for transfer",
		Long: `Test learning curves from any tool for transfer. FILE is CSV or TSV, or - for standard input, with
a row for each test and these columns:

  condition    B for a fresh learner, AB for one that learned task A first, and optionally A
  replication  any name
  trials       how much training came before the test, counted from the start of that task
  score        the test's result

It prints the transfer ratio, its 95% interval and the p-value.`,
		Example: `  piaget curves curves.csv
  piaget curves returns.csv --higher-is-better --two-tailed -o returns`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if dir == standardInput {
				return errNoFolder
			} else if dir != "" && sameFile(args[0], filepath.Join(dir, "curves.csv")) {
				return fmt.Errorf("-o %s would replace %s; choose another folder", dir, args[0])
			}
			file, name, err := openLog(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			set, notes, err := curves.ReadCSV(file, name)
			if err != nil {
				return err
			}
			for _, note := range notes {
				c.say("note: %s", note)
			}
			results, err := experiment.Analyze(set, options)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return c.publish(results, dir)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&dir, "output", "o", "", "also write the report, plots and results.json in `DIR`")
	flags.BoolVar(&options.HigherIsBetter, "higher-is-better", false, "a higher score is better, as a reward is (default: lower, as a time is)")
	flags.BoolVar(&options.TwoTailed, "two-tailed", false, "test for harm as well as for help")
	flags.Uint64Var(&options.Seed, "seed", 0, "seed the resampling with `N`")
	addSpreadsheetFlag(cmd) // as for experiment
	return cmd
}
