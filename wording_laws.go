package piaget

// How the laws' columns, gauges and tests are worded.

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// lawful reports whether it is the laws that predict an output.
func (w wording) lawful(output int) bool {
	return w.laws != nil && w.laws.Predicts(len(w.layout.Inputs)+output)
}

// elementOf returns the feature of the hidden element that one of the laws' columns is, or -1.
func (w wording) elementOf(c int) int {
	if k := c - len(w.laws.Thresholds); k >= 0 {
		return w.theory.Feature(hidden.Hidden, k)
	}
	return -1
}

// columnName names one of the laws' columns.
func (w wording) columnName(c int) string {
	switch inputs, columns := len(w.layout.Inputs), len(w.vocabularies); {
	case c < inputs:
		return w.layout.Inputs[c]
	case c < columns:
		return w.layout.Outputs[c-inputs]
	case w.elementOf(c) < 0:
		return w.unclaimed(fmt.Sprint("mode", c-columns+1))
	}
	return w.name(w.elementOf(c))
}

// valueName spells the i-th value of one of the laws' columns.
func (w wording) valueName(c, i int) string {
	if m := w.laws.Mode(c); m != nil {
		return modeValues(m)[i]
	} else if c >= len(w.vocabularies) {
		return w.symbol(w.elementOf(c), experience.Value(i+1))
	}
	return w.vocabularies[c].Symbol(experience.Value(i + 1))
}

// spell words a value of one of the laws' columns. It is the inverse of [lawTracker.number].
func (w wording) spell(c int, x float64) string {
	if i := slices.Index(w.laws.Columns[c].Values, x); i >= 0 {
		return w.valueName(c, i)
	}
	return numeric.Spell(x)
}

// reads words a gauge.
func (w wording) reads(g measure.Gauge) string {
	name := quote(w.columnName(g.Column))
	switch g.Kind {
	case measure.Age:
		return "rows since " + name + " switched"
	case measure.Running:
		return fmt.Sprintf("rows with %s = %s since %s switched", quote(w.columnName(g.Other)), quote(w.spell(g.Other, g.Is)), name)
	case measure.Expected:
		return "expected " + name
	case measure.Change:
		name = "change in " + name
	case measure.Difference:
		name = "(" + name + " - " + quote(w.columnName(g.Other)) + ")"
	}
	switch g.Lag {
	case 0:
		return name
	case 1:
		return "previous " + name
	}
	return fmt.Sprintf("%s %d rows earlier", name, g.Lag)
}

func (w wording) source(g measure.Gauge) Source {
	switch {
	case g.Column >= len(w.vocabularies):
		return Hidden
	case g.Lag > 0 || g.Kind == measure.Expected:
		return Previous
	case g.Column < len(w.layout.Inputs):
		return Input
	}
	return Result
}

func (w wording) test(t measure.Test) Condition {
	c := Condition{Column: w.columnName(t.Column), Source: w.source(t.Gauge), Reads: w.reads(t.Gauge), Op: string(t.Op), Values: []string{numeric.Spell(t.Threshold)}}
	if !t.Compares() {
		c.Values[0] = w.spell(t.Column, t.Threshold)
	}
	return c
}

// banded rewords a condition on a measurement's bands as a comparison, where it is one.
func (w wording) banded(c Condition, thresholds []measure.Test, bands []experience.Value) Condition {
	if bands[0] == experience.Missing && len(bands) > 1 { // what was done with a missing value is of little interest
		bands, c.Values = bands[1:], c.Values[1:]
	}
	first, last := int(bands[0]), int(bands[len(bands)-1])
	if first == 0 || last-first >= len(bands) || first == 1 && last > len(thresholds) {
		return c
	}
	if c.Reads, c.Op = quote(c.Column), string(measure.Is); c.Source == Previous {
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
func (w wording) given(tests []measure.Test, support int) Rule {
	rule := Rule{Context: []Condition{}, Action: []Condition{}, Support: support}
	for i, t := range tests {
		if slices.ContainsFunc(tests[i+1:], func(later measure.Test) bool {
			return later.Gauge == t.Gauge && (later.Op == measure.Is || later.Compares() && t.Compares() && later.Rising() == t.Rising())
		}) {
			continue // that one says it all
		}
		c := w.test(t)
		if t.Op == measure.IsNot {
			left := slices.DeleteFunc(slices.Clone(w.laws.Columns[t.Column].Values), func(v float64) bool {
				return slices.Contains(tests, measure.Test{Gauge: t.Gauge, Op: t.Op, Threshold: v})
			})
			if len(left) == 1 {
				c = w.test(measure.Test{Gauge: t.Gauge, Op: measure.Is, Threshold: left[0]})
			}
		}
		if slices.ContainsFunc(slices.Concat(rule.Action, rule.Context), func(other Condition) bool {
			return other.Reads == c.Reads && other.Op == c.Op && other.Values[0] == c.Values[0]
		}) {
			continue
		} else if c.Source == Input {
			rule.Action = append(rule.Action, c)
		} else {
			rule.Context = append(rule.Context, c)
		}
	}
	return rule
}
