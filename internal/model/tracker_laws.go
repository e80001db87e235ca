package model

import (
	"math"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/rule"
)

// A MeasurementTracker is the part of a [Tracker] that follows the laws of measurements.
type MeasurementTracker struct {
	explain.Wording
	Blank    *measure.Follower
	Episodes map[string]*measure.Follower
	// The rules of relations, of switches, and by column of a status's staying as it is.
	relations map[*measure.Relation]*rule.Rule
	ways      map[*measure.Switch]*rule.Rule
	stays     map[int]*rule.Rule
	forecasts []measure.Forecast
}

func newMeasurementTracker(m *Model) *MeasurementTracker {
	t := &MeasurementTracker{
		Wording: m.Wording(), Blank: m.Laws.Follow(), Episodes: map[string]*measure.Follower{}, forecasts: make([]measure.Forecast, len(m.Laws.Columns)),
		relations: map[*measure.Relation]*rule.Rule{}, ways: map[*measure.Switch]*rule.Rule{}, stays: map[int]*rule.Rule{},
	}
	for _, law := range m.Laws.Forecasts {
		for tests, r := range tree.Leaves(law.Tree) {
			t.relations[r] = new(t.Forecast(law.Column, tests, r))
		}
	}
	for _, c := range m.Laws.Controls {
		t.stays[c.Column] = &rule.Rule{Expect: []rule.Expectation{{Column: t.ColumnName(c.Column), Unchanged: true}}}
		for i := range c.Switches {
			t.ways[&c.Switches[i]] = &t.Switches(c.Column, &c.Switches[i])[0].Rule
		}
	}
	return t
}

// Follower returns an episode's follower, which is new if the episode is.
func (t *MeasurementTracker) Follower(episode string) *measure.Follower {
	f := t.Episodes[episode]
	if f == nil {
		f = t.Blank.Fresh()
		t.Episodes[strings.Clone(episode)] = f
	}
	return f
}

// begin returns an episode's follower, told all that is known before a step.
func (t *MeasurementTracker) begin(episode string, inputs []string, tracker *hidden.Tracker) *measure.Follower {
	f := t.Follower(episode)
	for c, symbol := range inputs {
		f.Set(c, t.number(c, symbol))
	}
	SetHidden(f, t.Laws, tracker)
	return f
}

// See returns an episode's follower, told all of a step.
func (t *MeasurementTracker) See(step experience.Step, tracker *hidden.Tracker) *measure.Follower {
	f := t.begin(step.Episode, step.Inputs, tracker)
	for j, symbol := range step.Outputs {
		c := len(step.Inputs) + j
		f.Set(c, t.number(c, symbol))
	}
	return f
}

// number returns a symbol as the laws read it. A status's value that they never met is missing.
func (t *MeasurementTracker) number(c int, symbol string) float64 {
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

// predict fills in the predictions that the laws make.
func (t *MeasurementTracker) predict(f *measure.Follower, predictions []Prediction) {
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
