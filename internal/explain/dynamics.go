package explain

// The dynamics that a plan was made on, in the words of a measurement's relations.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/equation"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/rule"
)

// Dynamics words each equation of a system, which may be nil.
func Dynamics(s *equation.System) (all []rule.Equation) {
	if s == nil {
		return nil
	}
	source := func(g feature.Feature) rule.Source {
		switch {
		case !s.Columns[g.Column].Sensor:
			return rule.Input
		case g.Lag > 0:
			return rule.Previous
		}
		return rule.Result
	}
	for _, e := range s.Equations {
		errors := measure.Span{Low: e.Low, High: e.High}.Outward()
		constant := numeric.Round(e.Constant, max(math.Abs(e.Constant)*shown, (e.High-e.Low)/100))
		worded := rule.Equation{Gives: e.Gives, Earns: slices.Clone(e.Earns), Relation: rule.Relation{Constant: constant, Low: errors.Low, High: errors.High}}
		for _, t := range e.Terms {
			worded.Terms = append(worded.Terms, term(rounded(t, s.Columns), s, source))
		}
		switch column := s.Columns[e.Column]; e.Gives {
		case equation.Chance:
			worded.Column, worded.Value = column.Name, s.Spell(e.Column, e.Level)
		case equation.Change:
			worded.Column, worded.Stops = column.Name, column.Stops
			worded.Change = true
			if column.Wraps {
				worded.Period = numeric.Round(column.High-column.Low, (column.High-column.Low)*shown)
			}
		}
		all = append(all, worded)
	}
	return all
}

// shown is the share of a weight, or of a column's range for a knot, to which it is rounded. That leaves four digits.
const shown = 0.001

func rounded(t regress.Term, columns []equation.Column) regress.Term {
	t = regress.Term{Product: slices.Clone(t.Product), Weight: numeric.Round(t.Weight, math.Abs(t.Weight)*shown)}
	for i, f := range t.Product {
		if column := columns[f.Column]; f.Shape != regress.Indicator {
			t.Product[i].Knot = numeric.Round(f.Knot, (column.High-column.Low)*shown)
		}
	}
	return t
}
