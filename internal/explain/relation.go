package explain

// The laws of measurements in the log's own words.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/rule"
)

// Forecast words a relation with its 95% interval.
func (w Wording) Forecast(column int, tests []feature.Test, r *measure.Relation) rule.Rule {
	errors := measure.Span{Low: r.Low, High: r.High}.OutwardTo(w.Laws.Columns[column].Grain / 10)
	relation := &rule.Relation{Constant: r.Constant, Low: errors.Low, High: errors.High}
	for _, term := range r.Terms {
		if term.Carries(column) {
			relation.Change = true
		} else {
			relation.Terms = append(relation.Terms, w.term(term))
		}
	}
	worded := w.given(tests, r.Support)
	worded.Expect = []rule.Expectation{{Column: w.ColumnName(column), Relation: relation}}
	return worded
}

// Envelope words a relation with the limits of its errors.
func (w Wording) Envelope(column int, tests []feature.Test, r *measure.Relation, limits measure.Span) rule.Rule {
	rule := w.Forecast(column, tests, r)
	expect := &rule.Expect[0]
	expect.Relation.Low, expect.Relation.High = limits.Low, limits.High
	expect.Exceptions = r.Exceptions
	return rule
}

// Measurements words each measurement's predictions and envelopes.
func (w Wording) Measurements() (all []rule.Measurement) {
	bySupport := func(a, b rule.Rule) int { return cmp.Compare(b.Support, a.Support) }
	threshold := w.Laws.Threshold(measure.UsualFalseAlarms)
	for c := range w.Vocabularies {
		if !Measured(w.Laws, c) {
			continue
		}
		m := rule.Measurement{Name: w.ColumnName(c), Rules: []rule.Rule{}, Envelopes: []rule.Rule{}}
		if i := slices.IndexFunc(w.Laws.Forecasts, func(law measure.Law) bool { return law.Column == c }); i >= 0 {
			for tests, r := range w.Laws.Forecasts[i].Tree.Leaves {
				m.Rules = append(m.Rules, w.Forecast(c, tests, r))
			}
		}
		for _, law := range w.Laws.Invariants {
			if law.Column != c {
				continue
			}
			for tests, r := range law.Tree.Leaves {
				if r.Over.Rows > 0 {
					m.Envelopes = append(m.Envelopes, w.Envelope(c, tests, r, r.Limits(c, threshold)))
				}
			}
		}
		slices.SortStableFunc(m.Rules, bySupport)
		slices.SortStableFunc(m.Envelopes, bySupport)
		all = append(all, m)
	}
	return all
}

func (w Wording) term(t measure.Term) rule.Term {
	term := rule.Term{Weight: t.Weight, Column: w.ColumnName(t.Column), Source: w.source(t.Feature), Reads: t.Words(w)}
	if t.Paired() {
		term.Other = w.ColumnName(t.Other)
	}
	return term
}
