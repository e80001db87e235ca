package explain

// The laws of measurements in the log's own words.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/rule"
)

// Forecast words a relation with its 95% interval.
func (w Wording) Forecast(column int, tests []feature.Test, r *measure.Relation) rule.Rule {
	errors := measure.Span{Low: r.Low, High: r.High}.OutwardTo(w.Laws.Columns[column].Grain / 10)
	relation := &rule.Relation{Constant: r.Constant, Low: errors.Low, High: errors.High}
	for _, t := range r.Terms {
		if t.Carries(column) {
			relation.Change = true
		} else {
			relation.Terms = append(relation.Terms, term(t, w, w.source))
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
			for tests, r := range tree.Leaves(w.Laws.Forecasts[i].Tree) {
				m.Rules = append(m.Rules, w.Forecast(c, tests, r))
			}
		}
		for _, law := range w.Laws.Invariants {
			if law.Column != c {
				continue
			}
			for tests, r := range tree.Leaves(law.Tree) {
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

// term words one by the names of its columns. Its source is that of its first factor.
func term(t regress.Term, names feature.Names, source func(feature.Feature) rule.Source) rule.Term {
	first, last := t.Product[0], t.Product[len(t.Product)-1]
	worded := rule.Term{Weight: t.Weight, Column: names.ColumnName(first.Column), Source: source(first.Feature), Reads: t.Words(names)}
	if first.OfClock() {
		worded.Column = "time"
	}
	if len(t.Product) > 1 {
		worded.Other = names.ColumnName(last.Column)
	} else if first.Paired() {
		worded.Other = names.ColumnName(first.Other)
	}
	return worded
}

// Trial words that of the limits, or returns nil if there was none.
func (w Wording) Trial() *rule.Trial {
	t := w.Laws.Trial
	if t.Rows == 0 {
		return nil
	}
	worded := &rule.Trial{Rows: t.Rows, Alarms: t.Alarms, UnderAlarm: t.UnderAlarm}
	for _, c := range w.Laws.Unsettled() {
		worded.Unsettled = append(worded.Unsettled, w.ColumnName(c))
	}
	return worded
}
