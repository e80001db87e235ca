package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// Expected words the values that a column should have held, with enough digits to leave out the one seen.
func (w Wording) Expected(column int, s measure.Span, seen float64) string {
	step := (s.High - s.Low) / 20
	switch {
	case math.IsNaN(step):
		return "another course"
	case step == 0:
		return w.Spell(column, s.Low)
	}
	for (seen < s.Low || seen > s.High) && seen >= numeric.Round(s.Low, step) && seen <= numeric.Round(s.High, step) {
		step /= 10
	}
	return numeric.Spell(numeric.Round(s.Low, step)) + " to " + numeric.Spell(numeric.Round(s.High, step))
}

// ParseNumber is [numeric.Parse], but takes a number that is too large to work with for a missing one.
func ParseNumber(text string) float64 {
	const largest = 1e150 // whose square is still finite
	if x := numeric.Parse(text); math.Abs(x) < largest {
		return x
	}
	return math.NaN()
}

// Measured reports whether a column is a measurement, under laws that may be nil.
func Measured(laws *measure.Laws, column int) bool {
	return laws != nil && laws.Columns[column].Measured()
}

// PredictedByLaws reports whether it is the laws that predict an output.
func (w Wording) PredictedByLaws(output int) bool {
	return w.Laws != nil && w.Laws.Predicts(len(w.Layout.Inputs)+output)
}

// elementOf returns the feature of the hidden element that one of the laws' columns is, or -1.
func (w Wording) elementOf(c int) int {
	if k := c - len(w.Laws.Thresholds); k >= 0 {
		return w.Theory.Feature(hidden.Hidden, k)
	}
	return -1
}

// ColumnName names one of the laws' columns.
func (w Wording) ColumnName(c int) string {
	switch inputs, columns := len(w.Layout.Inputs), len(w.Vocabularies); {
	case c < inputs:
		return w.Layout.Inputs[c]
	case c < columns:
		return w.Layout.Outputs[c-inputs]
	case w.Laws.Sequence(c) != nil:
		return w.stepName(c)
	case w.elementOf(c) < 0:
		return w.unclaimed(fmt.Sprint("mode", c-columns+1))
	}
	return w.Name(w.elementOf(c))
}

// valueName spells the i-th value of one of the laws' columns.
func (w Wording) valueName(c, i int) string {
	if m := w.Laws.Mode(c); m != nil {
		return modeValues(m)[i]
	} else if w.Laws.Sequence(c) != nil {
		return fmt.Sprint(i + 1)
	} else if c >= len(w.Vocabularies) {
		return w.Symbol(w.elementOf(c), experience.Value(i+1))
	}
	return w.Vocabularies[c].Symbol(experience.Value(i + 1))
}

// Spell words a value of one of the laws' columns. It is the inverse of [lawTracker.number].
func (w Wording) Spell(c int, x float64) string {
	if i := slices.Index(w.Laws.Columns[c].Values, x); i >= 0 {
		return w.valueName(c, i)
	}
	return numeric.Spell(x)
}

func (w Wording) source(g feature.Feature) rule.Source {
	switch {
	case g.OfClock():
		return rule.Time
	case g.Column >= len(w.Vocabularies):
		return rule.Hidden
	case g.Lag > 0 || g.Kind == feature.Expected || g.Running():
		return rule.Previous
	case g.Column < len(w.Layout.Inputs):
		return rule.Input
	}
	return rule.Result
}

// Test words a test as a condition.
func (w Wording) Test(t feature.Test) rule.Condition {
	t = w.byClock(t)
	c := rule.Condition{Column: w.ColumnName(t.Column), Source: w.source(t.Feature), Reads: t.Words(w), Op: string(t.Op), Values: []string{numeric.Spell(t.Threshold)}}
	c.Derived = t.Kind != feature.Value
	if t.OfClock() {
		c.Column = cmp.Or(w.Layout.Time, "time")
	}
	if !w.Laws.Clock.Dated && (t.Seconds || t.Kind == feature.Interval) {
		c.Reads = "time" + strings.TrimPrefix(c.Reads, "seconds")
	}
	switch {
	case t.Kind == feature.Schedule:
		c.Op, c.Values[0] = "is outside", t.Hours.String()
		if t.Passes(1) {
			c.Op = "is within"
		}
	case !t.Compares():
		c.Values[0] = w.Spell(t.Column, t.Threshold)
	}
	return c
}

// byClock returns a test with any timer in seconds, if the log has a calendar to vouch for the unit.
func (w Wording) byClock(t feature.Test) feature.Test {
	if w.Laws.Clock.Dated {
		return w.Laws.Clock.InSeconds(t)
	}
	return t
}

// rows words how long so many rows take, or else their number.
func (w Wording) rows(n int) string {
	if clock := w.Laws.Clock; clock.Dated && clock.Regular {
		return phrase.Duration(float64(n) * clock.Step)
	}
	return phrase.Plural(n, "row")
}

// span words the threshold of a timer.
func (w Wording) span(t feature.Test) string {
	if !t.Seconds {
		return w.rows(int(t.Threshold))
	}
	return Duration(t.Threshold, w.Laws.Clock.Dated)
}

// Duration words some time on a clock. The unit of one that is not dated is not known.
func Duration(time float64, dated bool) string {
	if dated {
		return phrase.Duration(time)
	}
	return numeric.Spell(time) + " on the log's clock"
}

// implied reports whether a condition on a derived input follows from a tighter one in its context.
func (w Wording) implied(c schema.Condition, context schema.Context) bool {
	test := w.derived(c.Feature)
	passed := slices.Contains(c.Values, hidden.Passed)
	return test != nil && test.Compares() && slices.ContainsFunc(context, func(other schema.Condition) bool {
		rival := w.derived(other.Feature)
		return rival != nil && rival.Feature == test.Feature && rival.Threshold != test.Threshold &&
			slices.Contains(other.Values, hidden.Passed) == passed && rival.Threshold > test.Threshold == passed
	})
}

// outcome words a condition on a derived input.
func (w Wording) outcome(t feature.Test, values []experience.Value) rule.Condition {
	switch passed, failed := slices.Contains(values, hidden.Passed), slices.Contains(values, hidden.Failed); {
	case passed == failed:
		c := w.Test(t)
		c.Op, c.Values = string(feature.Is), []string{""}
		if passed {
			c.Op = string(feature.IsNot)
		}
		return c
	case failed:
		return w.Test(t.Not())
	}
	return w.Test(t)
}

// banded rewords a condition on a measurement's bands as a comparison, where it is one.
func (w Wording) banded(c rule.Condition, thresholds []feature.Test, bands []experience.Value) rule.Condition {
	if bands[0] == experience.Missing && len(bands) > 1 { // what was done with a missing value is of little interest
		bands, c.Values = bands[1:], c.Values[1:]
	}
	first, last := int(bands[0]), int(bands[len(bands)-1])
	if first == 0 || last-first >= len(bands) || first == 1 && last > len(thresholds) {
		return c
	}
	c.Reads, c.Op = phrase.Quote(c.Column), string(feature.Is)
	if c.Source == rule.Previous {
		c.Reads = "previous " + c.Reads
	}
	switch {
	case first == 1:
		c.Op, c.Values = string(thresholds[last-1].Not().Op), []string{numeric.Spell(thresholds[last-1].Threshold)}
	case last > len(thresholds):
		c.Op, c.Values = string(thresholds[first-2].Op), []string{numeric.Spell(thresholds[first-2].Threshold)}
	default:
		c.Values = []string{numeric.Spell(thresholds[first-2].Threshold) + ".." + numeric.Spell(thresholds[last-1].Threshold)}
	}
	return c
}

// given returns a rule with some tests for its action and context, and nothing expected yet.
func (w Wording) given(tests []feature.Test, support int) rule.Rule {
	r := rule.Rule{Context: []rule.Condition{}, Action: []rule.Condition{}, Support: support}
	for i, t := range tests {
		if slices.ContainsFunc(tests[i+1:], func(later feature.Test) bool {
			return later.Feature == t.Feature && (later.Op == feature.Is || later.Compares() && t.Compares() && later.Rising() == t.Rising())
		}) {
			continue // that one says it all
		}
		c := w.Test(t)
		if t.Op == feature.IsNot && !t.OfClock() {
			left := slices.DeleteFunc(slices.Clone(w.Laws.Columns[t.Column].Values), func(v float64) bool {
				return slices.Contains(tests, feature.Test{Feature: t.Feature, Op: t.Op, Threshold: v})
			})
			if len(left) == 1 {
				c = w.Test(feature.Test{Feature: t.Feature, Op: feature.Is, Threshold: left[0]})
			}
		}
		if slices.ContainsFunc(slices.Concat(r.Action, r.Context), func(other rule.Condition) bool {
			return other.Reads == c.Reads && other.Op == c.Op && other.Values[0] == c.Values[0]
		}) {
			continue
		} else if c.Source == rule.Input {
			r.Action = append(r.Action, c)
		} else {
			r.Context = append(r.Context, c)
		}
	}
	return r
}
