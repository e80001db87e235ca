package explain

import (
	"fmt"
	"math"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// Waits words them with their usual limits. One for any event is left out where those for particular events say it all.
func (w Wording) Waits(waits *measure.Waits, dated bool) (worded []rule.Wait) {
	particular := map[experience.Value]int{}
	for _, wait := range waits.Kinds {
		if wait.For != experience.Missing {
			particular[wait.After] += wait.Count
		}
	}
	for _, wait := range waits.Kinds {
		if wait.For != experience.Missing || particular[wait.After] < wait.Count {
			worded = append(worded, w.Wait(waits.Column, &wait, measure.UsualLateness, dated))
		}
	}
	return worded
}

// Wait words one, with the limit that a share of normal waits may pass.
func (w Wording) Wait(column int, wait *measure.Wait, falseAlarms float64, dated bool) rule.Wait {
	events := w.Vocabularies[column]
	worded := rule.Wait{After: events.Symbol(wait.After), For: events.Symbol(wait.For), Median: wait.Median, Limit: wait.Limit(falseAlarms), Support: wait.Count}
	if dated {
		worded.Median = inWholeUnits(math.Round, worded.Median)
		worded.Limit = inWholeUnits(math.Ceil, worded.Limit)
	}
	subject := "a row follows the last"
	if worded.After != "" {
		worded.Column = w.Layout.Columns()[column]
		subject = fmt.Sprintf("%s: %s follows %s", phrase.Quote(worded.Column), Awaited(worded), phrase.Quote(worded.After))
	}
	worded.Text = fmt.Sprintf("%s within %s, and usually %s", subject, Duration(worded.Limit, dated), Duration(worded.Median, dated))
	return worded
}

// inWholeUnits rounds some seconds to days, hours or minutes, if they make several.
func inWholeUnits(whole func(float64) float64, seconds float64) float64 {
	const several = 5
	for _, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		if count := seconds / unit.Seconds(); count >= several {
			return whole(count) * unit.Seconds()
		}
	}
	return seconds
}

// Awaited names what a wait is for.
func Awaited(wait rule.Wait) string {
	if wait.For == "" {
		return "a row"
	}
	return phrase.Quote(wait.For)
}
