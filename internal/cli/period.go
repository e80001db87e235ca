package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget/logfile"
)

// addPeriodFlags adds those that choose the rows of logs by their times.
func (c *console) addPeriodFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	since := flags.String("since", "", "read only the rows from this `TIME` on, such as 2026-03-04 or \"2026-03-04 20:54\"")
	until := flags.String("until", "", "read only the rows up to and including this `TIME`")
	except := flags.StringArray("except", nil, "leave out a `PERIOD`: a date, or TIME..TIME; give it once for each")
	cmd.PreRunE = func(*cobra.Command, []string) error { return c.choosePeriods(*since, *until, *except) }
}

func (c *console) choosePeriods(since, until string, except []string) (err error) {
	c.periods.Period, err = logfile.ParsePeriod(since, until)
	if err != nil {
		return fmt.Errorf("--since and --until: %w", err)
	}
	for _, text := range except {
		first, last, both := strings.Cut(text, "..")
		if !both {
			last = first
		}
		period, err := logfile.ParsePeriod(first, last)
		if err != nil {
			return fmt.Errorf("--except: %w", err)
		}
		c.periods.Except = append(c.periods.Except, period)
	}
	return nil
}
