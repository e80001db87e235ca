package piaget

import (
	"math"
	"strings"

	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
)

// A lawTracker is the part of a [Tracker] that follows the laws of measurements.
type lawTracker struct {
	wording
	blank    *measure.Follower
	episodes map[string]*measure.Follower
	// The rules of relations, of switches, and by column of a status's staying as it is.
	relations map[*measure.Relation]*Rule
	ways      map[*measure.Switch]*Rule
	stays     map[int]*Rule
	forecasts []measure.Forecast
}

func newLawTracker(m *Model) *lawTracker {
	t := &lawTracker{
		wording: m.wording(), blank: m.laws.Follow(), episodes: map[string]*measure.Follower{}, forecasts: make([]measure.Forecast, len(m.laws.Columns)),
		relations: map[*measure.Relation]*Rule{}, ways: map[*measure.Switch]*Rule{}, stays: map[int]*Rule{},
	}
	for _, law := range m.laws.Forecasts {
		for tests, r := range law.Tree.Leaves {
			t.relations[r] = new(t.forecast(law.Column, tests, r))
		}
	}
	for _, c := range m.laws.Controls {
		t.stays[c.Column] = &Rule{Expect: []Expectation{{Column: t.columnName(c.Column), Unchanged: true}}}
		for i := range c.Switches {
			t.ways[&c.Switches[i]] = &t.switches(c.Column, &c.Switches[i])[0].Rule
		}
	}
	return t
}

func (t *lawTracker) follower(episode string) *measure.Follower {
	f := t.episodes[episode]
	if f == nil {
		f = t.blank.Fresh()
		t.episodes[strings.Clone(episode)] = f
	}
	return f
}

// begin returns an episode's follower, told all that is known before a step.
func (t *lawTracker) begin(episode string, inputs []string, tracker *hidden.Tracker) *measure.Follower {
	f := t.follower(episode)
	for c, symbol := range inputs {
		f.Set(c, t.number(c, symbol))
	}
	setHidden(f, t.laws, tracker)
	return f
}

// see returns an episode's follower, told all of a step.
func (t *lawTracker) see(step Step, tracker *hidden.Tracker) *measure.Follower {
	f := t.begin(step.Episode, step.Inputs, tracker)
	for j, symbol := range step.Outputs {
		c := len(step.Inputs) + j
		f.Set(c, t.number(c, symbol))
	}
	return f
}

// number returns a symbol as the laws read it. A status's value that they never met is missing.
func (t *lawTracker) number(c int, symbol string) float64 {
	column := &t.laws.Columns[c]
	if !column.Measured() {
		if v := int(t.vocabularies[c].Value(symbol)); v > 0 && v <= len(column.Values) {
			return column.Reading(column.Values[v-1])
		}
	}
	if column.Amount() {
		return column.Reading(parseNumber(symbol))
	}
	return math.NaN()
}

// predict fills in the predictions that the laws make.
func (t *lawTracker) predict(f *measure.Follower, predictions []Prediction) {
	f.Forecast(t.forecasts)
	for j := range predictions {
		c, p := len(t.layout.Inputs)+j, &predictions[j]
		switch forecast := &t.forecasts[c]; {
		case t.laws.Columns[c].Measured():
			*p = Prediction{Output: p.Output, Measured: true, Estimate: forecast.Value, Low: forecast.Low, High: forecast.High, Rule: t.relations[forecast.Relation]}
		case !math.IsNaN(forecast.Value):
			if p.Value, p.Probability, p.Rule = t.spell(c, forecast.Value), forecast.Probability, t.ways[forecast.Switch]; forecast.Value == f.Last(c) {
				p.Rule = t.stays[c]
			}
		}
	}
}
