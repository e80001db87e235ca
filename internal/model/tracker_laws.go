package model

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/rule"
)

// lawRules turn the forecasts of the laws into predictions, each with its rule.
type lawRules struct {
	explain.Wording
	// The rules of relations, of switches, and by column of a status's staying as it is.
	relations map[*measure.Relation]*rule.Rule
	ways      map[*measure.Switch]*rule.Rule
	stays     map[int]*rule.Rule
	forecasts []measure.Forecast
	predicted []bool // by output
}

func newLawRules(m *Model) *lawRules {
	t := &lawRules{
		Wording: m.Wording(), forecasts: make([]measure.Forecast, len(m.Laws.Columns)),
		relations: map[*measure.Relation]*rule.Rule{}, ways: map[*measure.Switch]*rule.Rule{}, stays: map[int]*rule.Rule{},
	}
	for j := range m.Layout.Outputs {
		t.predicted = append(t.predicted, t.PredictedByLaws(j))
	}
	for _, law := range m.Laws.Forecasts {
		for tests, r := range tree.Leaves(law.Tree) {
			t.relations[r] = new(t.Forecast(law.Column, tests, r))
		}
	}
	for c := range m.Laws.Columns {
		if m.Laws.Expects(c) {
			t.stays[c] = &rule.Rule{Expect: []rule.Expectation{{Column: t.ColumnName(c), Unchanged: true}}}
		}
	}
	for _, q := range m.Laws.Sequences {
		for i := range q.Switches {
			t.ways[&q.Switches[i]] = new(t.StepEnd(&q, &q.Switches[i]).Rule)
		}
	}
	for _, c := range m.Laws.Controls {
		for i := range c.Switches {
			t.ways[&c.Switches[i]] = &t.Switches(c.Column, &c.Switches[i])[0].Rule
		}
	}
	return t
}

// setNumbers gives the follower some symbols, from a column on.
func (t *Tracker) setNumbers(first int, symbols []string) {
	for i, symbol := range symbols {
		if c := first + i; t.Model.Data.Of(c) != nil {
			symbol = t.Model.Vocabularies[c].Symbol(t.Values[c])
		}
		t.Follower.Set(first+i, t.laws.number(first+i, symbol))
	}
}

// number returns a symbol as the laws read it. A status's value that they never met is missing.
func (t *lawRules) number(c int, symbol string) float64 {
	column := &t.Laws.Columns[c]
	if !column.Measured() {
		if v := int(t.Vocabularies[c].Value(symbol)); v > 0 && v <= len(column.Values) {
			return column.Reading(column.Values[v-1])
		}
	}
	if column.Amount() {
		return column.Reading(explain.ParseNumber(symbol))
	}
	return math.NaN()
}

// value returns a number as the schema trees read it.
func (t *lawRules) value(c int, x float64) experience.Value {
	if column := &t.Laws.Columns[c]; !column.Measured() {
		return experience.Value(slices.Index(column.Values, x) + 1)
	}
	return experience.Value(t.Laws.Band(c, x))
}

// predict fills in the predictions that the laws make.
func (t *lawRules) predict(f *measure.Follower, predictions []Prediction) {
	f.Forecast(t.forecasts)
	for j := range predictions {
		c, p := len(t.Layout.Inputs)+j, &predictions[j]
		switch forecast := &t.forecasts[c]; {
		case t.Laws.Columns[c].Measured():
			*p = Prediction{Output: p.Output, Measured: true, Estimate: forecast.Value, Low: forecast.Low, High: forecast.High, Rule: t.relations[forecast.Relation]}
		case !math.IsNaN(forecast.Value):
			p.Value = t.Spell(c, forecast.Value)
			p.Probability = forecast.Probability
			p.Rule = t.ways[forecast.Switch]
			if forecast.Value == f.Last(c) {
				p.Rule = t.stays[c]
			}
		}
	}
}
