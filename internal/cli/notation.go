package cli

import (
	"github.com/spf13/cobra"

	"github.com/piaget/piaget/logfile"
)

// addNotationFlags adds the flags of every command that reads a log.
func (c *console) addNotationFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.notation.TimeFormat, "time-format", "", "the `FORMAT` of times, such as '%d/%m/%Y %H:%M', unix-ms or excel")
	flags.StringSliceVar(&c.notation.Missing, "missing", nil, "the `CELLS` that stand for no value, such as -9999,Bad")
	flags.StringVar(&c.notation.Sheet, "sheet", "", "the `NAME` of the sheet to read in a workbook")
}

// withNotation returns options for a log with those of these flags.
func (c *console) withNotation(options logfile.Options) logfile.Options {
	options.TimeFormat = c.notation.TimeFormat
	options.Missing = c.notation.Missing
	options.Sheet = c.notation.Sheet
	return options
}
