package hidden

// What bears on one output, for those who compare or search theories.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// Chancy reports whether chance has a say in some element's updates.
func (t *Theory) Chancy() bool {
	return slices.ContainsFunc(t.Elements, func(e Element) bool { return e.Chance })
}

// BearingOn reports, for each feature, whether it can make a difference to the forecasts of an output:
// those that its tree reads, those that they depend on, and the results that reveal a stochastic element.
func (t *Theory) BearingOn(output int) []bool {
	bearing := make([]bool, t.Feature(Hidden, len(t.Elements)))
	var mark func(feature int)
	follow := func(tree *schema.Schema, earlier int) {
		for _, s := range tree.Excited(nil) {
			if !s.IsDecider() {
				mark(s.Feature)
			} else if s.Relative() {
				mark(earlier)
			}
		}
	}
	mark = func(feature int) {
		if bearing[feature] {
			return
		}
		bearing[feature] = true
		switch kind, i := t.Split(feature); kind {
		case Previous:
			mark(t.Feature(Result, i))
		case Result:
			follow(t.Outputs[i].Tree, t.Feature(Previous, i))
		case Hidden:
			follow(t.Elements[i].Update, feature)
			for j, o := range t.Outputs {
				if (t.Elements[i].Chance || t.Elements[i].Start.Chance) && slices.Contains(t.reads(o.Tree), i) {
					mark(t.Feature(Result, j))
				}
			}
		}
	}
	follow(t.Outputs[output].Tree, t.Feature(Previous, output))
	return bearing
}

// Summary appends where the tracker stands in the features that are marked, with its beliefs rounded.
func (t *Tracker) Summary(summary []Value, marked []bool) []Value {
	const grades = 16
	for j, v := range t.of(Previous) {
		if marked[t.theory.Feature(Previous, j)] {
			summary = append(summary, v)
		}
	}
	for k, v := range t.of(Hidden) {
		if !marked[t.theory.Feature(Hidden, k)] {
			continue
		}
		summary = append(summary, v)
		if v == experience.Missing {
			for _, p := range t.beliefs[k] {
				summary = append(summary, Value(math.Round(p*grades)))
			}
		}
	}
	return summary
}

// Settled reports whether there is little doubt which of an output's deciders applies, given the inputs.
func (t *Tracker) Settled(output int) bool {
	const sure = 0.9
	tree := t.theory.Outputs[output].Tree
	if t.decide(tree) != nil {
		return true
	}
	t.descend(tree)
	weights := map[*schema.Schema]float64{}
	for _, d := range t.descents {
		weights[d.decider] += d.weight
		if weights[d.decider] >= sure {
			return true
		}
	}
	return false
}

// Possible returns the results of an output that would be no surprise, given the inputs.
func (t *Tracker) Possible(output int) (values []Value) {
	const rare = 0.02
	o := &t.theory.Outputs[output]
	shares := make([]float64, o.Size+1)
	t.descend(o.Tree)
	for _, d := range t.descents {
		for v, n := range d.decider.Results(t.of(Previous)[output]) {
			if int(v) <= o.Size && (d.decider.Chance || v == d.decider.Expected(t.of(Previous)[output])) {
				shares[v] += d.weight * float64(n) / float64(d.decider.Support)
			}
		}
	}
	for v, share := range shares[1:] {
		if share >= rare {
			values = append(values, Value(v+1))
		}
	}
	return values
}
