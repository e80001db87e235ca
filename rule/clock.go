package rule

import (
	"fmt"
	"strconv"

	"github.com/piaget/piaget/internal/phrase"
)

// A Clock tells how the steps that were learned from came in time.
type Clock struct {
	// Period is the usual time from one step to the next, or 0 if they came at any time.
	// A clock that is not Dated may count in other units than seconds.
	Period float64 `json:"period_seconds"`
	// Gaps is the number of places at which steps were missing.
	Gaps  int  `json:"gaps"`
	Dated bool `json:"-"`
}

// String words a regular clock.
func (c Clock) String() string {
	period, gaps := strconv.FormatFloat(c.Period, 'g', -1, 64)+" on the log's clock", "no gap"
	if c.Dated {
		period = phrase.Duration(c.Period)
	}
	if c.Gaps > 0 {
		gaps = phrase.Plural(c.Gaps, "gap")
	}
	return fmt.Sprintf("Rows come every %s. The log had %s.\n", period, gaps)
}
