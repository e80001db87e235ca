package hidden

// From a candidate to a problem for package automaton, and back.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

func startSize(p *automaton.Problem) int {
	if p.Start == nil {
		return 1
	}
	return int(slices.Max(p.Start))
}

// renumber numbers values from 1 in order of appearance.
func renumber[T Value | int32](values []T) []Value {
	var numbers automaton.Pairs
	renumbered := make([]Value, len(values))
	for row, v := range values {
		n := numbers.Number(0, int32(v))
		renumbered[row] = Value(n + 1)
	}
	return renumbered
}

// problem returns the problem for an attempt, or nil if it would be too large.
func (c *candidate) problem(a attempt) *automaton.Problem {
	p := &automaton.Problem{Runs: c.decoding.Table.Runs, Focus: a.row, Most: MaxValues, Chance: c.updateNoiseModel().Chance}
	var ok bool
	p.Events, ok = c.combine(a.Drivers, c.mostEvents())
	if !ok {
		return nil
	}
	p.Actions = p.Events
	if actions := slices.DeleteFunc(slices.Clone(a.Drivers), func(f int) bool { return f >= c.Inputs }); len(actions) < len(a.Drivers) {
		p.Actions, _ = c.combine(actions, math.MaxInt)
	}
	replaced := c.featuresOf(a.replaces)
	if len(replaced) > 0 {
		joint, ok := c.combine(replaced, smallValues)
		if ok {
			p.Start = renumber(joint)
		} else if !a.merge { // which can do without a start
			return nil
		}
	}
	p.Modest = smallValues
	if c.fromScratch {
		p.Modest = 8
	} else if a.limitGrowth {
		p.Modest = 7 + startSize(p)
	}
	known := slices.DeleteFunc(slices.Clone(a.Drivers), func(f int) bool { return c.is(Result)(f) || f == c.era })
	contexts := p.Events
	if len(known) < len(a.Drivers) {
		contexts, _ = c.combine(known, math.MaxInt)
	}
	for _, target := range c.targets(a) {
		var tree *schema.Schema
		results := c.features[target]
		earlier := target
		noiseModel := mdl.NoiseModel{Noise: 1e-6}
		if kind, i := c.Split(target); kind == Hidden {
			tree = c.elements[i].update
			results = c.next(i, c.decoding.Rows)
		} else {
			tree = c.outputs[i]
			earlier = c.Feature(Previous, i)
			noiseModel = c.noiseModels[i]
			if a.InputOnly && c.autoregressive(tree) {
				tree = c.inputOnlyTree(i)
			}
		}
		p.Channels = append(p.Channels, automaton.Channel{
			Contexts: refineContexts(contexts, c.tests(tree, earlier, known, replaced)),
			Results:  c.maskResults(results.Rows),
			Code:     mdl.NewCode(results.Size, noiseModel),
		})
	}
	if len(p.Channels) == 0 {
		return nil
	}
	return p
}

// maskResults returns results with those of the rows that do not count left out.
func (c *candidate) maskResults(results []Value) []Value {
	if len(c.decoding.Rows) == len(results) {
		return results
	}
	counting := make([]Value, len(results))
	for _, row := range c.decoding.Rows {
		counting[row] = results[row]
	}
	return counting
}

// targets returns the outputs and elements that an attempt has to explain, its own target first.
func (c *candidate) targets(a attempt) []int {
	const mostFurther = 5 // further unstable outputs, which chance may explain along with the target
	var targets []int
	if a.row != noRow {
		targets = append(targets, a.target)
	}
	further := 0
	for j, tree := range c.outputs {
		switch target := c.Feature(Result, j); {
		case slices.Contains(targets, target):
		case c.readsAny(tree, a.replaces):
			targets = append(targets, target)
		case a.Chance && further < mostFurther && !tree.IsDecider() && unstable(tree):
			targets = append(targets, target)
			further++
		}
	}
	for k, e := range c.live {
		if !slices.Contains(a.replaces, k) && c.readsAny(e.update, a.replaces) {
			targets = append(targets, c.Feature(Hidden, k))
		}
	}
	return targets
}

// mostEvents limits the combinations of several drivers to as many as the rows can tell about.
func (c *candidate) mostEvents() int {
	return min(max(c.decoding.Table.Len()/8, 16), 1024)
}

// combine numbers the combinations of some features row by row, unless several have too many.
func (c *candidate) combine(features []int, most int) ([]int32, bool) {
	combined := make([]int32, c.decoding.Table.Len())
	if len(features) == 1 {
		for row, v := range c.features[features[0]].Rows {
			combined[row] = int32(v)
		}
		return combined, true
	}
	for _, f := range features {
		var pairs automaton.Pairs
		for row, v := range c.features[f].Rows {
			combined[row] = pairs.Number(combined[row], int32(v))
			if pairs.Len() > most {
				return nil, false
			}
		}
	}
	return combined, true
}
