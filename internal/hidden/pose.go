package hidden

// From a draft to a problem for the table search, and back.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
)

// An attempt is one way to look for an element that explains a result.
type attempt struct {
	Recipe
	// target and row point to the result: an output, or an element's next value. An attempt that
	// only revises elements has noRow.
	target, row int
	// replaces lists the elements that the search starts from, and whose place its answer takes.
	replaces []int
	// effort is the number of failures that a deterministic search puts up with, or the number of
	// values that one with chance adds.
	effort int
	// modest lets a deterministic search add only a few values before it has to show a gain.
	modest bool
}

const noRow = -1

// deduce carries out an attempt, and reports whether it found an element.
func (d *draft) deduce(ctx context.Context, a attempt) (supposition, bool) {
	s := supposition{element: &element{Recipe: a.Recipe}}
	switch p := d.pose(a); {
	case p == nil:
	case !a.Chance:
		if size := startSize(p); d.Thorough && a.effort == d.patience() && len(d.ends) >= 1000 && !d.groped[size] {
			p.Gropes, d.groped[size] = 6, true
		}
		s.values = automaton.Determine(ctx, p, a.effort, d.rng)
	default:
		s.values, s.luck = automaton.Suppose(ctx, p, startSize(p)+a.effort, d.rng)
	}
	if s.values == nil {
		return s, false
	}
	s.values = renumber(s.values)
	return s, true
}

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

// pose returns the problem for an attempt, or nil if it would be too large.
func (d *draft) pose(a attempt) *automaton.Problem {
	p := &automaton.Problem{Runs: d.reading.Table.Runs, Focus: a.row, Most: MaxValues, Chance: d.updateDoubt().Chance}
	var ok bool
	if p.Events, ok = d.combine(a.Drivers, d.mostEvents()); !ok {
		return nil
	}
	p.Actions = p.Events
	if actions := slices.DeleteFunc(slices.Clone(a.Drivers), func(f int) bool { return f >= d.Inputs }); len(actions) < len(a.Drivers) {
		p.Actions, _ = d.combine(actions, math.MaxInt)
	}
	replaced := d.featuresOf(a.replaces)
	if len(replaced) > 0 {
		joint, ok := d.combine(replaced, MaxValues)
		if !ok {
			return nil
		}
		p.Start = renumber(joint)
	}
	if p.Modest = MaxValues; d.again {
		p.Modest = 8
	} else if a.modest {
		p.Modest = 7 + startSize(p)
	}
	known := slices.DeleteFunc(slices.Clone(a.Drivers), func(f int) bool { return d.is(Result)(f) || f == d.era })
	cues := p.Events
	if len(known) < len(a.Drivers) {
		cues, _ = d.combine(known, math.MaxInt)
	}
	for _, target := range d.audience(a) {
		var tree *schema.Schema
		results, earlier, doubt := d.features[target], target, bits.Doubt{Noise: 1e-6}
		if kind, i := d.Split(target); kind == Hidden {
			tree, results = d.elements[i].update, d.next(i, d.reading.Rows)
		} else if tree, earlier, doubt = d.outputs[i], d.Feature(Previous, i), d.doubts[i]; a.Blind && d.sighted(tree) {
			tree = schema.Grow(d.blinded(d.outputTask(i)))
		}
		p.Channels = append(p.Channels, automaton.Channel{
			Cues:    probed(cues, d.probes(tree, earlier, known, replaced)),
			Results: d.counting(results.Rows),
			Code:    bits.NewCode(results.Size, doubt),
		})
	}
	if len(p.Channels) == 0 {
		return nil
	}
	return p
}

// counting returns results with those of the rows that do not count left out.
func (d *draft) counting(results []Value) []Value {
	if len(d.reading.Rows) == len(results) {
		return results
	}
	counting := make([]Value, len(results))
	for _, row := range d.reading.Rows {
		counting[row] = results[row]
	}
	return counting
}

// audience returns the outputs and elements that an attempt has to explain, its own target first.
func (d *draft) audience(a attempt) []int {
	const mostOnlookers = 5 // further unstable outputs, which chance may explain along with the target
	var targets []int
	if a.row != noRow {
		targets = append(targets, a.target)
	}
	onlookers := 0
	for j, tree := range d.outputs {
		switch target := d.Feature(Result, j); {
		case slices.Contains(targets, target):
		case d.readsAny(tree, a.replaces):
			targets = append(targets, target)
		case a.Chance && onlookers < mostOnlookers && !tree.IsDecider() && unstable(tree):
			targets, onlookers = append(targets, target), onlookers+1
		}
	}
	for k, e := range d.live {
		if !slices.Contains(a.replaces, k) && d.readsAny(e.update, a.replaces) {
			targets = append(targets, d.Feature(Hidden, k))
		}
	}
	return targets
}

// mostEvents limits the combinations of several drivers to as many as the rows can tell about.
func (d *draft) mostEvents() int {
	return min(max(d.reading.Table.Len()/8, 16), 1024)
}

// combine numbers the combinations of some features row by row, unless several have too many.
func (d *draft) combine(features []int, most int) ([]int32, bool) {
	combined := make([]int32, d.reading.Table.Len())
	if len(features) == 1 {
		for row, v := range d.features[features[0]].Rows {
			combined[row] = int32(v)
		}
		return combined, true
	}
	for _, f := range features {
		var pairs automaton.Pairs
		for row, v := range d.features[f].Rows {
			if combined[row] = pairs.Number(combined[row], int32(v)); pairs.Len() > most {
				return nil, false
			}
		}
	}
	return combined, true
}
