package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/report"
)

func predictCommand(c *console) *cobra.Command {
	var table report.Predictions
	cmd := &cobra.Command{
		Use:   "predict MODEL LOG...",
		Short: "Predict each row of a log",
		Long: `Predict each row of a log, before reading that row's outputs. A LOG of - is standard input.

It writes CSV: the row's line, then for each output NAME, its likeliest value, and NAME_p,
that value's probability. With several logs, a first column names the file, and with a clock
a later one has the time. The model remembers its columns, and is not changed.`,
		Example: `  piaget predict door.json today.csv
  piaget predict door.json today.csv --rules > predictions.csv`,
		Args: arguments(2, math.MaxInt),
	}
	cmd.Flags().BoolVar(&table.Rules, "rules", false, "add NAME_rule, the rule behind each prediction")
	cmd.Flags().BoolVar(&table.Hidden, "hidden", false, "add hidden:NAME, each hidden state or step once the row is seen")
	cmd.Flags().BoolVar(&table.Likelihood, "likelihood", false, "add NAME_likelihood, the probability of what the row held")
	c.addNotationFlags(cmd)
	c.addPeriodFlags(cmd)
	escape := addSpreadsheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		table.Exact = !*escape
		return predict(c, &table, args[0], args[1:])
	}
	return cmd
}

func predict(c *console, table *report.Predictions, modelPath string, logPaths []string) error {
	model, err := loadRules(modelPath, piaget.LoadRules)
	if err := cmp.Or(err, checkLogs(logPaths)); err != nil {
		return err
	}
	groups := c.groupLogs(logPaths, logfile.Options{}, new(model.Layout()))
	table.Files = len(groups) > 1
	return c.eachLog(groups, func(source logFiles) error { return predictLog(c, table, model, source) })
}

func predictLog(c *console, table *report.Predictions, model *piaget.Model, source logFiles) error {
	rows := csv.NewWriter(c.out)
	table.ReadAhead = !source.live
	if source.live {
		source.wrap(c.flushing(rows))
	}
	log, err := c.joinAs(source.files, model.Layout())
	if err != nil {
		return err
	}
	log.Expect(model.Symbols)
	defer c.relayNotes(log)()
	return table.Write(rows, model, log)
}

// loadRules loads a model that has more than a plan.
func loadRules(path string, load func(string) (*piaget.Model, error)) (*piaget.Model, error) {
	model, err := load(path)
	if err == nil && model.Gist() != nil && model.Steps() == 0 {
		return nil, fmt.Errorf("%s holds a plan and no rules to predict with; follow it with `piaget run WORLD --frozen --from %[1]s`", path)
	}
	return model, err
}
