package explain

// Hidden elements as tables, for plans to recall.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// MostTabulated bounds the values of a table, and the symbols of each of its drivers.
const MostTabulated = 16

// Recalls returns the small deterministic elements as the inputs drive them. One whose updates
// read other elements comes with those, as their product.
func (w Wording) Recalls() (recalls []feature.Recall) {
	unfit := func(k int) bool { return w.Theory.Elements[k].Chance || w.Theory.Elements[k].Size() > MostTabulated }
	for k := range w.Theory.Elements {
		walk := w.walker(k, make([][]move, len(w.Theory.Elements)))
		if slices.ContainsFunc(walk.elements, unfit) {
			continue
		}
		m := w.tabulate(walk)
		if m == nil {
			continue
		}
		var names []string
		for _, d := range m.Drivers {
			names = lists.Including(names, d.Name)
		}
		recalls = append(recalls, feature.Recall{Name: "memory of " + cmp.Or(strings.Join(names, " and "), "steps"), Machine: m})
	}
	return recalls
}

// tabulate returns nil if the table would be too large, or the value never changes.
func (w Wording) tabulate(walk walker) *feature.Machine {
	m, events := w.drivers(walk)
	states := [][]experience.Value{walk.start()}
	for at := 0; at < len(states) && len(states) <= MostTabulated; at++ {
		var row []int
		for _, e := range events {
			next := walk.step(states[at], e)
			to := slices.IndexFunc(states, func(state []experience.Value) bool { return slices.Equal(state, next) })
			if to < 0 {
				to = len(states)
				states = append(states, next)
			}
			row = append(row, to)
		}
		m.Next = append(m.Next, row)
	}
	if len(states) < 2 || len(states) > MostTabulated {
		return nil
	}
	for _, state := range states {
		var words []string
		for i, k := range walk.elements {
			words = append(words, w.Condition(schema.Condition{Feature: w.Theory.Feature(hidden.Hidden, k), Values: state[i : i+1]}).String())
		}
		m.Values = append(m.Values, strings.Join(words, " and "))
	}
	return m
}

// drivers returns a machine with only those, and its events in order. The outputs are left missing in
// them, so an update that asks for one takes its likeliest branch.
func (w Wording) drivers(walk walker) (*feature.Machine, []event) {
	var features []int
	for _, k := range walk.elements {
		features = append(features, w.Theory.Elements[k].Update.Features()...)
	}
	slices.Sort(features)
	m, events := &feature.Machine{}, []event{{}}
	for _, f := range lists.Keep(slices.Compact(features), func(f int) bool { return f < w.Theory.Logged() }) {
		d := feature.Driver{Name: w.Name(f), Symbols: slices.Clone(w.Symbols(w.Name(f)))}
		m.Drivers = append(m.Drivers, d)
		if m.Events() == 0 {
			return m, nil
		}
		var longer []event
		for _, e := range events {
			for _, v := range append(allValues(len(d.Symbols)).values(), experience.Missing) {
				longer = append(longer, event{shows: append(slices.Clip(e.shows), schema.Condition{Feature: f, Values: []experience.Value{v}})})
			}
		}
		events = longer
	}
	return m, events
}
