package hidden

// From a draft to a problem for the table search, and back.

import (
	"context"
	"slices"

	"github.com/piaget/piaget/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/schema"
)

// An attempt is one way to look for an element that explains a result.
type attempt struct {
	Recipe
	// output and row point to the result, or row is -1 if the attempt only revises elements.
	output, row int
	// replaces lists the elements that the search starts from, and whose place its answer takes.
	replaces []int
	// effort is the number of failures that a deterministic search puts up with, or the number of
	// values that one with chance adds.
	effort int
}

// deduce carries out an attempt, and reports whether it found an element.
func (d *draft) deduce(ctx context.Context, a attempt) (supposition, bool) {
	s := supposition{element: &element{Recipe: a.Recipe}}
	switch p := d.pose(a); {
	case p == nil:
	case !a.Chance:
		s.values = automaton.Determine(ctx, p, a.effort, d.rng)
	case p.Start == nil:
		s.values, s.luck = automaton.Suppose(ctx, p, 1+a.effort, d.rng)
	default:
		s.values, s.luck = automaton.Suppose(ctx, p, int(slices.Max(p.Start))+a.effort, d.rng)
	}
	if s.values == nil {
		return s, false
	}
	s.values = renumber(s.values)
	return s, true
}

// renumber numbers values from 1 in order of appearance.
func renumber[T Value | int32](values []T) []Value {
	var numbers automaton.Pairs
	renumbered := make([]Value, len(values))
	for row, v := range values {
		n, _ := numbers.Number(0, int32(v))
		renumbered[row] = Value(n + 1)
	}
	return renumbered
}

// pose returns the problem for an attempt, or nil if it would be too large.
func (d *draft) pose(a attempt) *automaton.Problem {
	p := &automaton.Problem{Runs: d.reading.Table.Runs, Focus: a.row, Most: MaxValues, Chance: d.updateDoubt().Chance}
	var ok bool
	if p.Events, ok = d.combine(a.Drivers, d.mostEvents(a.Drivers)); !ok {
		return nil
	}
	var replaced []int
	for _, k := range a.replaces {
		replaced = append(replaced, d.Feature(Hidden, k))
	}
	if len(replaced) > 0 {
		joint, ok := d.combine(replaced, MaxValues)
		if !ok {
			return nil
		}
		p.Start = renumber(joint)
	}
	known := slices.DeleteFunc(slices.Clone(a.Drivers), d.is(Result))
	cues := p.Events
	if len(known) < len(a.Drivers) {
		cues, _ = d.combine(known, d.mostEvents(a.Drivers))
	}
	channel := func(tree *schema.Schema, results schema.Variable, earlier int, doubt bits.Doubt) automaton.Channel {
		return automaton.Channel{
			Cues:    d.probe(cues, d.probes(tree, earlier, known, replaced)),
			Results: results.Rows,
			Code:    bits.NewCode(results.Size, doubt),
		}
	}
	for _, j := range d.audience(a) {
		tree := d.outputs[j]
		if a.Blind && d.sighted(tree) {
			tree = schema.Grow(d.blinded(d.outputTask(j)))
		}
		p.Channels = append(p.Channels, channel(tree, d.features[d.Feature(Result, j)], d.Feature(Previous, j), d.doubts[j]))
	}
	for k, e := range d.live {
		if !slices.Contains(a.replaces, k) && d.readsAny(e.update, a.replaces) {
			p.Channels = append(p.Channels, channel(e.update, d.next(k, d.reading.Rows), d.Feature(Hidden, k), bits.Doubt{Noise: 1e-6}))
		}
	}
	if len(p.Channels) == 0 {
		return nil
	}
	return p
}

// audience returns the outputs that an attempt has to explain, its own first.
func (d *draft) audience(a attempt) []int {
	const mostOnlookers = 5 // further unstable outputs, which chance may explain along with it
	var outputs []int
	if a.row >= 0 {
		outputs = append(outputs, a.output)
	}
	onlookers := 0
	for j, tree := range d.outputs {
		switch {
		case slices.Contains(outputs, j):
		case d.readsAny(tree, a.replaces):
			outputs = append(outputs, j)
		case a.Chance && onlookers < mostOnlookers && !tree.IsDecider() && unstable(tree):
			outputs, onlookers = append(outputs, j), onlookers+1
		}
	}
	return outputs
}

// mostEvents limits the combinations of several drivers to as many as the rows can tell about.
func (d *draft) mostEvents(drivers []int) int {
	if len(drivers) == 1 {
		return d.features[drivers[0]].Size + 1
	}
	return min(max(d.reading.Table.Len()/8, 16), 1024)
}

// combine numbers the combinations of some features row by row, unless there are too many.
func (d *draft) combine(features []int, most int) ([]int32, bool) {
	combined := make([]int32, d.reading.Table.Len())
	for _, f := range features {
		var pairs automaton.Pairs
		for row, v := range d.features[f].Rows {
			if combined[row], _ = pairs.Number(combined[row], int32(v)); pairs.Len() > most {
				return nil, false
			}
		}
	}
	return combined, true
}

// A probe is one of a tree's distinctions that a cue has to keep.
type probe struct {
	feature []Value
	branch  []int32   // by value, from 1; 0 for a value without one
	next    [][]probe // by branch
}

// probes returns what is left of a tree when the ignored features could have any value. The known
// features are in the cue already.
func (d *draft) probes(s *schema.Schema, previous int, known, ignored []int) []probe {
	feature, branches := s.Feature, s.Branches
	if s.IsDecider() {
		if s.Unchanged == 0 {
			return nil
		}
		feature = previous
		for v := range d.features[previous].Size + 1 {
			branches = append(branches, schema.Branch{Values: []Value{Value(v)}, Schema: &schema.Schema{}})
		}
	}
	p := probe{d.features[feature].Rows, make([]int32, d.features[feature].Size+1), [][]probe{nil}}
	var below []probe
	for i, b := range branches {
		next := d.probes(b.Schema, previous, known, ignored)
		p.next, below = append(p.next, next), append(below, next...)
		for _, v := range b.Values {
			if int(v) < len(p.branch) {
				p.branch[v] = int32(i + 1)
			}
		}
	}
	if slices.Contains(ignored, feature) || len(below) == 0 && slices.Contains(known, feature) {
		return below
	}
	return []probe{p}
}

// probe refines cues by the branches that each row takes.
func (d *draft) probe(cues []int32, probes []probe) []int32 {
	if len(probes) == 0 {
		return cues
	}
	var pairs automaton.Pairs
	var follow func(cue int32, probes []probe, row int) int32
	follow = func(cue int32, probes []probe, row int) int32 {
		for i := range probes {
			p := &probes[i]
			branch := p.branch[p.feature[row]]
			cue, _ = pairs.Number(cue+1, branch)
			cue = follow(cue, p.next[branch], row)
		}
		return cue
	}
	refined := make([]int32, len(cues))
	for row := range refined {
		root, _ := pairs.Number(0, cues[row])
		refined[row] = follow(root, probes, row)
	}
	return refined
}
