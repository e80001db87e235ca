package measure

// PI and PID loops. Whatever form a controller is written in, away from its limits its output changes by
//
//	P × the error's change + I × the error + D × the change of that change,
//
// which is an ordinary relation of differences and changes. With one weight for each part of it, a few rows
// at which the set point moves do not decide the rest.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// A Loop is an invariant's relation as a controller's settings. The error is the set point less the measurement.
type Loop struct {
	Measurement int `json:"measurement"`
	// SetPoint is a column, or else -1, and then it is the constant Target.
	SetPoint int     `json:"set_point"`
	Target   float64 `json:"target,omitempty"`
	// The gains are for one row, except that I is for a second if the loop Integrates over uneven rows.
	P          Gain `json:"p"`
	I          Gain `json:"i"`
	D          Gain `json:"d,omitzero"`
	Integrates bool `json:"integrates,omitempty"`
	// Filter is the share of the derivative part that stays from one row to the next.
	Filter float64 `json:"filter,omitempty"`
	// Lag is the rows by which the output comes after the error.
	Lag int `json:"lag,omitempty"`
	// Low and High are the limits at which the output was seen to saturate, if any. Form is known from how it left them.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	Form Form     `json:"form,omitempty"`
	// Support is the number of rows that it was fitted to, and Explained its share of the variance of their changes.
	Support   int     `json:"support"`
	Explained float64 `json:"explained"`
}

// A Gain is the weight of one part of a loop, give or take its Doubt.
type Gain struct {
	Value float64 `json:"value"`
	Doubt float64 `json:"doubt,omitempty"`
	// OnMeasurement says that the part does not answer a move of the set point.
	OnMeasurement bool `json:"on_measurement,omitempty"`
}

// A Form is a way to write a controller.
type Form string

// The forms.
const (
	Velocity Form = "velocity" // adds to its last output, and so leaves a limit as soon as its parts say so
	Position Form = "position" // keeps an integral of its own
)

// parts returns the proportional, integral and derivative parts, each with a gain of 1.
func (l *Loop) parts() [3]regress.Relation {
	change := func(g Gain, lag int, weight float64) []regress.Term {
		of := func(column int) regress.Product {
			return regress.Plain(feature.Feature{Kind: feature.Change, Column: column, Lag: l.Lag + lag})
		}
		if l.SetPoint < 0 || g.OnMeasurement {
			return []regress.Term{{Product: of(l.Measurement), Weight: -weight}}
		}
		return []regress.Term{{Product: of(l.SetPoint), Weight: weight}, {Product: of(l.Measurement), Weight: -weight}}
	}
	integral := regress.Term{Product: regress.Plain(feature.Feature{Kind: feature.Difference, Column: l.SetPoint, Other: l.Measurement, Lag: l.Lag}), Weight: 1}
	if l.SetPoint < 0 {
		integral = regress.Term{Product: regress.Product{{Feature: feature.Feature{Column: l.Measurement, Lag: l.Lag}, Knot: l.Target}}, Weight: -1}
	}
	if l.Integrates {
		integral.Product = append(integral.Product, regress.Factor{Feature: feature.Feature{Kind: feature.Interval}})
	}
	return [...]regress.Relation{
		{Terms: l.filtered(change(l.P, 0, 1))},
		{Terms: l.filtered([]regress.Term{integral})},
		{Terms: append(change(l.D, 0, 1-l.Filter), change(l.D, 1, l.Filter-1)...)},
	}
}

// filtered returns some terms less the filter's share of them at the row before. Doing so to both sides of the
// relation takes the filter off the derivative part.
func (l *Loop) filtered(terms []regress.Term) []regress.Term {
	if l.Filter == 0 {
		return terms
	}
	for _, term := range terms {
		earlier := slices.Clone(term.Product)
		for i := range earlier {
			earlier[i].Lag++
		}
		terms = append(terms, regress.Term{Product: earlier, Weight: -l.Filter * term.Weight})
	}
	return terms
}

// gains returns those of the parts.
func (l *Loop) gains() [3]*Gain { return [...]*Gain{&l.P, &l.I, &l.D} }

// relation returns the loop as that of its output's column.
func (l *Loop) relation(column int) regress.Relation {
	r := regress.Relation{Terms: []regress.Term{{Product: regress.Plain(feature.Feature{Column: column, Lag: 1}), Weight: 1}}}
	r.Terms = withTerm(r.Terms, regress.Term{Product: regress.Plain(feature.Feature{Kind: feature.Change, Column: column, Lag: 1}), Weight: l.Filter})
	for i, part := range l.parts() {
		for _, term := range part.Terms {
			term.Weight *= l.gains()[i].Value
			r.Terms = withTerm(r.Terms, term)
		}
	}
	return r
}

// unsaturated returns the tests that a row passes if the relation holds there.
func (l *Loop) unsaturated(column int) (tests []feature.Test) {
	lags := []int{0, 1}
	if l.Filter > 0 {
		lags = append(lags, 2)
	} else if l.Form == Velocity {
		lags = lags[:1]
	}
	for _, lag := range lags {
		g := feature.Feature{Column: column, Lag: lag}
		if l.Low != nil {
			tests = append(tests, feature.Test{Feature: g, Op: feature.Above, Threshold: *l.Low})
		}
		if l.High != nil {
			tests = append(tests, feature.Test{Feature: g, Op: feature.Below, Threshold: *l.High})
		}
	}
	return tests
}

// valid reports whether a decoded loop, which may be nil, reads a log of so many columns.
func (l *Loop) valid(columns int) bool {
	return l == nil || l.Measurement >= 0 && l.SetPoint >= -1 && max(l.Measurement, l.SetPoint) < columns && l.P.Value != 0 && l.I.Value != 0
}

// withTerm adds a term to some others, or to the weight of its like among them.
func withTerm(terms []regress.Term, term regress.Term) []regress.Term {
	if i := slices.IndexFunc(terms, func(t regress.Term) bool { return slices.Equal(t.Product, term.Product) }); i >= 0 {
		terms[i].Weight = numeric.Round(terms[i].Weight+term.Weight, 1e-12*math.Abs(terms[i].Weight))
	} else if term.Weight != 0 {
		terms = append(terms, term)
	}
	return terms
}
