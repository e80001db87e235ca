package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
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
a last one has the time. The model remembers its columns, and is not changed.`,
		Example: `  piaget predict door.json today.csv
  piaget predict door.json today.csv --rules > predictions.csv`,
		Args: arguments(2, math.MaxInt),
	}
	cmd.Flags().BoolVar(&table.Rules, "rules", false, "add NAME_rule, the rule behind each prediction")
	c.addNotationFlags(cmd)
	escape := addSpreadsheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		table.Exact = !*escape
		return predict(c, &table, args[0], args[1:])
	}
	return cmd
}

func predict(c *console, table *report.Predictions, modelPath string, logPaths []string) error {
	model, err := loadRules(modelPath)
	if err := cmp.Or(err, checkLogs(logPaths)); err != nil {
		return err
	}
	table.Files = len(logPaths) > 1
	for _, path := range logPaths {
		if err := predictLog(c, table, model, path); err != nil {
			return err
		}
	}
	return nil
}

func predictLog(c *console, table *report.Predictions, model *piaget.Model, path string) error {
	file, name, err := openLog(path)
	if err != nil {
		return err
	}
	defer file.Close()
	rows := csv.NewWriter(c.out)
	var source io.Reader = file
	table.ReadAhead = !isLive(file)
	if !table.ReadAhead {
		source = flushingReader{file, func() { rows.Flush(); c.out.Flush() }}
	}
	log, err := logfile.OpenAs(source, name, c.notation.Amend(model.Layout()))
	if err != nil {
		return err
	}
	log.Expect(model.Symbols)
	defer c.relayNotes(log)()
	return table.Write(rows, model, log)
}

// loadRules loads a model that has more than a plan.
func loadRules(path string) (*piaget.Model, error) {
	model, err := piaget.Load(path)
	if err == nil && model.Gist() != nil && model.Steps() == 0 {
		return nil, fmt.Errorf("%s holds a plan and no rules to predict with; follow it with `piaget run WORLD --frozen --from %[1]s`", path)
	}
	return model, err
}

// A flushingReader flushes before it may have to wait, so that a live log is answered row by row.
type flushingReader struct {
	io.Reader
	flush func()
}

func (r flushingReader) Read(p []byte) (int, error) {
	r.flush()
	return r.Reader.Read(p)
}
