package cli

import (
	"encoding/csv"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/report"
)

func readCommand(c *console) *cobra.Command {
	r := &logReading{console: c}
	cmd := &cobra.Command{
		Use:   "read LOG...",
		Short: "Print a log as the table that is learned from",
		Long: `Print a log as piaget understands it, as CSV with one row for each step: tags made into columns,
files joined, values held, oldest first, and dates and numbers spelt one way. A LOG of - is standard input.

Standard error tells the role of each column, those that are left out, and all that was guessed.
The flags for columns are those of "piaget learn".`,
		Example: `  piaget read export.csv | head
  piaget read temp.csv heater.csv > tidy.csv
  piaget read today.csv --model boiler.json --lines`,
		Args: arguments(1, math.MaxInt),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&r.modelPath, "model", "", "read the log as check and predict do for `MODEL`")
	flags.BoolVar(&r.table.Lines, "lines", false, "add each step's file and first line, as the last columns")
	addColumnFlags(cmd, &r.columns)
	c.addNotationFlags(cmd)
	c.addPeriodFlags(cmd)
	escape := addSpreadsheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		r.table.Exact = !*escape
		return r.run(paths)
	}
	return cmd
}

// A logReading is one use of read.
type logReading struct {
	*console
	columns   logfile.Options
	modelPath string
	table     report.Rows
	model     *piaget.Model  // or nil
	layout    *piaget.Layout // the model's or the first log's, once there is one
}

func (r *logReading) run(paths []string) (err error) {
	if err := checkLogs(paths); err != nil {
		return err
	}
	if r.modelPath != "" {
		r.model, err = loadRules(r.modelPath, piaget.LoadRules)
		if err != nil {
			return err
		}
		r.layout = new(r.model.Layout())
	}
	return r.eachLog(r.groupLogs(paths, r.columns, r.layout), r.print)
}

func (r *logReading) print(source logFiles) error {
	rows := csv.NewWriter(r.out)
	if source.live {
		source.wrap(r.flushing(rows))
	}
	log, err := r.open(source.files)
	if err != nil {
		return err
	}
	defer r.relayNotes(log)()
	err = r.table.Write(rows, log)
	if r.model == nil {
		r.layout = new(log.Layout())
	}
	return err
}

func (r *logReading) open(files []logfile.File) (*logfile.Reader, error) {
	if r.layout == nil {
		log, err := r.join(files, r.columns)
		if err == nil {
			for line := range strings.Lines(report.Columns(log.Columns())) {
				r.say("%s", strings.TrimSuffix(line, "\n"))
			}
		}
		return log, err
	}
	log, err := r.joinAs(files, *r.layout)
	if err != nil || r.model == nil {
		return log, err
	}
	log.Expect(r.model.Symbols)
	return log, log.Check(r.columns)
}
