package gist

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/schema"
)

// A region is part of the space of features. It is either cut in two, or a state of the gist.
type region struct {
	Cut  *schema.Cut `json:"cut,omitempty"`
	Pass *region     `json:"pass,omitempty"`
	Fail *region     `json:"fail,omitempty"`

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

func (r *region) isState() bool { return r.Cut == nil }

func (r *region) clone() *region {
	c := *r
	if !r.isState() {
		c.Pass = r.Pass.clone()
		c.Fail = r.Fail.clone()
	}
	return &c
}

// agrees reports whether two trees have the same cuts and controllers.
func (r *region) agrees(other *region) bool {
	if r.isState() || other.isState() {
		return r.Cut == other.Cut && r.Controller == other.Controller
	}
	return *r.Cut == *other.Cut && r.Pass.agrees(other.Pass) && r.Fail.agrees(other.Fail)
}

// locate returns the state that a row of features lies in.
func (r *region) locate(row []float64) *region {
	for !r.isState() {
		if r.Cut.Passes(row[r.Cut.Feature]) {
			r = r.Pass
		} else {
			r = r.Fail
		}
	}
	return r
}

// A side is one of the two parts that a cut makes.
type side struct {
	schema.Cut
	passes bool
}

func (s side) holds(row []float64) bool { return s.Passes(row[s.Feature]) == s.passes }

func (s side) opposite() side { return side{s.Cut, !s.passes} }

// inside reports whether a row of features lies within all of some bounds.
func inside(bounds []side, row []float64) bool {
	return !slices.ContainsFunc(bounds, func(b side) bool { return !b.holds(row) })
}

// cutsOn reports whether any cut in the region tests a feature.
func (r *region) cutsOn(f int) bool {
	return !r.isState() && (r.Cut.Feature == f || r.Pass.cutsOn(f) || r.Fail.cutsOn(f))
}

// walk visits each state with the sides that bound it, higher numbers first.
func (r *region) walk(bounds []side, visit func(state *region, bounds []side)) {
	if r.isState() {
		visit(r, bounds)
		return
	}
	r.Fail.walk(append(slices.Clip(bounds), side{*r.Cut, false}), visit)
	r.Pass.walk(append(slices.Clip(bounds), side{*r.Cut, true}), visit)
}

func (r *region) states() (states []*region) {
	r.walk(nil, func(state *region, _ []side) { states = append(states, state) })
	return states
}

// number gives the states their indices, and returns them.
func (r *region) number() []*region {
	states := r.states()
	for i, state := range states {
		state.index = i
	}
	return states
}

// split cuts a state in two, both with its controller, and returns the one on the given side.
func (r *region) split(s side) *region {
	pass, fail := *r, *r
	*r = region{Cut: &s.Cut, Pass: &pass, Fail: &fail}
	if s.passes {
		return r.Pass
	}
	return r.Fail
}

// tightest drops the bounds that later ones imply, and puts those on one feature together, lower first.
func tightest(bounds []side) []side {
	var kept []side
	for i, b := range bounds {
		implied := slices.ContainsFunc(bounds[i+1:], func(later side) bool {
			return later.Feature == b.Feature && (b.Symbol && later.passes || !b.Symbol && later.passes == b.passes)
		})
		if !implied {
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
