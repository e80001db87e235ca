package gist

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/internal/tree"
)

// A region is part of the space of features. It is either cut in two, or a state of the gist.
type region = tree.Binary[schema.Cut, leaf]

// A leaf is what is known of a state.
type leaf struct {
	// Controller is the policy's choice in a state.
	Controller int `json:"controller,omitempty"`
	// Born is the trial at which the state was split off to see whether it needs its own controller.
	Born int `json:"born,omitempty"`
	// Inherited says that it came from another task, and stays even if this one never leads there.
	Inherited bool `json:"inherited,omitempty"`
	// Schema is what is expected of the controller here.
	Schema actionSchema `json:"schema,omitzero"`

	index int // among the states
}

// agree reports whether two trees have the same cuts and controllers.
func agree(r, other *region) bool {
	return r.Equal(other, func(a, b *schema.Cut) bool { return *a == *b }, func(a, b leaf) bool { return a.Controller == b.Controller })
}

// locate returns the state that a row of features lies in.
func locate(r *region, row []float64) *region {
	return r.Find(func(cut *schema.Cut) bool { return cut.Passes(row[cut.Feature]) })
}

// A side is one of the two parts that a cut makes.
type side struct {
	schema.Cut
	passes bool
}

func (s side) holds(row []float64) bool { return s.Passes(row[s.Feature]) == s.passes }

func (s side) opposite() side { return side{s.Cut, !s.passes} }

// beyond returns the side of a numeric feature that holds a value, and all those above it or all those below.
func beyond(f int, x float64, above bool) side {
	if !above {
		x = math.Nextafter(x, math.Inf(1))
	}
	return side{schema.Cut{Feature: f, Threshold: x, Below: x, Above: x}, !above}
}

// inside reports whether a row of features lies within all of some bounds.
func inside(bounds []side, row []float64) bool {
	return !slices.ContainsFunc(bounds, func(b side) bool { return !b.holds(row) })
}

// cutsOn reports whether any cut in a region tests a feature.
func cutsOn(r *region, f int) bool {
	return slices.ContainsFunc(r.Splits(), func(node *region) bool { return node.Test.Feature == f })
}

// walk visits each state of a region with the sides that bound it, higher numbers first.
func walk(r *region, bounds []side, visit func(state *region, bounds []side)) {
	if r.IsLeaf() {
		visit(r, bounds)
		return
	}
	for _, passes := range []bool{false, true} {
		walk(r.Branch(passes), append(slices.Clip(bounds), side{*r.Test, passes}), visit)
	}
}

// boundsOf returns the sides that bound a state.
func boundsOf(r, state *region) (found []side) {
	walk(r, nil, func(other *region, bounds []side) {
		if other == state {
			found = bounds
		}
	})
	return found
}

func statesOf(r *region) (states []*region) {
	walk(r, nil, func(state *region, _ []side) { states = append(states, state) })
	return states
}

// numberStates gives a region's states their indices, and returns them.
func numberStates(r *region) []*region {
	states := statesOf(r)
	for i, state := range states {
		state.Leaf.index = i
	}
	return states
}

// divide cuts a state in two, both with its controller, and returns the one on the given side.
func divide(state *region, s side) *region {
	*state = region{Test: &s.Cut, Yes: &region{Leaf: state.Leaf}, No: &region{Leaf: state.Leaf}}
	return state.Branch(s.passes)
}

// implies reports whether a side holds wherever some bounds do.
func implies(bounds []side, s side) bool {
	return slices.ContainsFunc(bounds, func(b side) bool {
		switch {
		case b.Feature != s.Feature:
			return false
		case b.Symbol:
			return b.Threshold == s.Threshold && b.passes == s.passes || b.Threshold != s.Threshold && b.passes && !s.passes
		}
		return b.passes == s.passes && (b.Threshold == s.Threshold || b.Threshold < s.Threshold == s.passes)
	})
}

// tightest drops the bounds that later ones imply, and puts those on one feature together, lower first.
func tightest(bounds []side) []side {
	var kept []side
	for i, b := range bounds {
		if !implies(bounds[i+1:], b) {
			kept = append(kept, b)
		}
	}
	slices.SortStableFunc(kept, func(a, b side) int {
		if a.Feature != b.Feature || a.passes == b.passes {
			return a.Feature - b.Feature
		} else if a.passes {
			return 1
		}
		return -1
	})
	return kept
}

// witness returns a row of features that lies within some bounds.
func witness(bounds []side, width int) []float64 {
	row := slices.Repeat([]float64{math.NaN()}, width)
	for _, b := range slices.Backward(tightest(bounds)) {
		switch {
		case b.Symbol == b.passes:
			row[b.Feature] = b.Threshold
		case b.passes:
			row[b.Feature] = math.Nextafter(b.Threshold, math.Inf(-1))
		}
	}
	return row
}
