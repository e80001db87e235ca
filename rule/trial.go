package rule

import (
	"fmt"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
)

// A Trial says what the limits on measurements raised in blocks of the training log that were held out from them.
// Any real fault in that log counts too.
type Trial struct {
	Rows       int `json:"rows"`
	Alarms     int `json:"alarms"`
	UnderAlarm int `json:"rows_under_alarm"`
	// Unsettled lists the measurements that wandered throughout, so that the log does not show their range.
	Unsettled []string `json:"unsettled,omitempty"`
}

func (t Trial) section() section {
	// With none in n rows, the rate is below 3 in n at 95% confidence.
	const ruleOfThree, promised, listed = 3, 10_000, 4
	s := section{title: fmt.Sprintf("False alarms on held-out blocks of time: %d in %s", t.Alarms, phrase.Plural(t.Rows, "row"))}
	if t.Alarms > 0 {
		s.title += fmt.Sprintf(", with %s of rows under alarm", phrase.Percent(float64(t.UnderAlarm)/float64(t.Rows)))
	}
	if vouched := t.Rows / ruleOfThree; vouched < promised {
		s.rows = append(s.rows, []string{"The log is too short to vouch for fewer than 1 in " + phrase.Plural(max(vouched, 1), "row") + "."})
	}
	if len(t.Unsettled) > 0 {
		var names []string
		for _, name := range t.Unsettled[:min(len(t.Unsettled), listed)] {
			names = append(names, phrase.Quote(name))
		}
		if more := len(t.Unsettled) - listed; more > 0 {
			names = append(names, fmt.Sprint(more, " more"))
		}
		s.rows = append(s.rows, []string{"Limits are wide where the level never settled: " + strings.Join(names, ", ") + "."})
	}
	return s
}
