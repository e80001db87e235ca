package gist

// This file merges the states whose splits no longer pay. Neighbours need not be siblings in the
// tree of regions, so it builds the tree again from the same cuts, as small as the policy allows,
// by greedy information gain as in ID3 (Quinlan 1986).

import (
	"bytes"
	"maps"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// probation is the number of trials for which a state stays apart, waiting for its controllers to be tried.
const probation = 20

// A cell is a part of a state that no cut divides, and that has been visited.
type cell struct {
	row   []float64
	state *region
	class int // cells of different classes must stay apart
}

// merge rebuilds the regions if that takes fewer states, and reports whether it did.
func (l *learner) merge() bool {
	var cuts []schema.Cut
	walk(l.Root, nil, func(_ *region, bounds []side) {
		for _, b := range bounds {
			cuts = lists.Including(cuts, b.Cut)
		}
	})
	cells := l.cells(cuts)
	if len(cells) == 0 {
		return false
	}
	root := rebuild(cells, cuts)
	if len(statesOf(root)) >= len(l.states) {
		return false
	}
	l.Root = root
	l.machine = newMachine(l.knowledge)
	return true
}

// fillSliver gives a state that is crossed in a tick or two the controller that runs before and after it, unless
// that has done harm there. It reports whether there was one.
func (l *learner) fillSliver() bool {
	const brief = 3
	for s, state := range l.states {
		typical := l.typicalArcs(s)
		if len(typical) < leastTrajectories || l.recurs(s) {
			continue
		}
		around := int(typical[0].trial.controllers[max(typical[0].from-1, 0)])
		between := func(a *arc) bool {
			return a.to-a.from <= brief && a.next >= 0 && l.states[a.next].Leaf.Controller == around && (a.from == 0 || int(a.trial.controllers[a.from-1]) == around)
		}
		if around == state.Leaf.Controller || len(lists.Keep(typical, between)) < len(typical) {
			continue
		}
		bounds := boundsOf(l.Root, state)
		if !slices.ContainsFunc(l.relevant(l.arm(state.Leaf.Controller, around)), func(r result) bool { return r.Handback == nil && r.refutes(bounds) }) {
			state.Leaf.Controller = around
			l.machine = newMachine(l.knowledge)
			return true
		}
	}
	return false
}

// cells returns the cells whose controller matters. Once the gist is proven, that leaves out the
// states that only an experiment leads to.
func (l *learner) cells(cuts []schema.Cut) []cell {
	visits, _ := l.occupancy(l.starts)
	cells, signature := map[string]cell{}, make([]byte, len(cuts))
	var last []byte
	add := func(row []float64, state *region) {
		for i, cut := range cuts {
			signature[i] = 0
			if cut.Passes(row[cut.Feature]) {
				signature[i] = 1
			}
		}
		if last != nil && bytes.Equal(signature, last) {
			return
		}
		last = append(last[:0], signature...)
		if _, known := cells[string(signature)]; known {
			return
		}
		c := cell{row, state, state.Leaf.Controller}
		if l.Proven == nil && state.Leaf.Born > 0 && l.Trials < state.Leaf.Born+probation || l.Proven != nil && l.isFalseStart(state.Leaf.index) {
			c.class = -1 - state.Leaf.index
		}
		cells[string(signature)] = c
	}
	visited := make([]bool, len(l.states))
	for _, a := range l.arcs {
		state := l.states[a.state]
		visited[a.state] = true
		if visits[a.state] > 0 || l.Proven == nil || state.Leaf.Inherited || l.Streak < proof {
			for tick := a.from; tick < a.to; tick++ {
				add(a.trial.row(tick), state)
			}
		}
	}
	walk(l.Root, nil, func(state *region, bounds []side) {
		if state.Leaf.Inherited && !visited[state.Leaf.index] {
			add(witness(bounds, l.width()), state)
		}
	})
	var sorted []cell
	for _, key := range slices.Sorted(maps.Keys(cells)) {
		sorted = append(sorted, cells[key])
	}
	return sorted
}

// rebuild returns regions that keep the classes of some cells apart. It takes first the cut that
// leaves them least mixed.
func rebuild(cells []cell, cuts []schema.Cut) *region {
	if len(classSizes(cells)) == 1 {
		state := &region{Leaf: leaf{Controller: cells[0].state.Leaf.Controller}}
		for _, c := range cells {
			state.Leaf.Born = max(state.Leaf.Born, c.state.Leaf.Born)
			state.Leaf.Inherited = state.Leaf.Inherited || c.state.Leaf.Inherited
		}
		return state
	}
	var best schema.Cut
	var bestPass, bestFail []cell
	least := math.Inf(1)
	for _, cut := range cuts {
		var pass, fail []cell
		for _, c := range cells {
			if cut.Passes(c.row[cut.Feature]) {
				pass = append(pass, c)
			} else {
				fail = append(fail, c)
			}
		}
		if cost := mixing(pass) + mixing(fail); pass != nil && fail != nil && cost < least {
			best = cut
			bestPass = pass
			bestFail = fail
			least = cost
		}
	}
	return &region{Test: &best, Yes: rebuild(bestPass, cuts), No: rebuild(bestFail, cuts)}
}

func classSizes(cells []cell) (sizes []int) {
	var seen []int
	for _, c := range cells {
		if !slices.Contains(seen, c.class) {
			seen = append(seen, c.class)
			sizes = append(sizes, 0)
		}
		sizes[slices.Index(seen, c.class)]++
	}
	return sizes
}

// mixing is the number of bits that it takes to say which class each cell has.
func mixing(cells []cell) (bits float64) {
	for _, size := range classSizes(cells) {
		bits -= float64(size) * math.Log2(float64(size)/float64(len(cells)))
	}
	return bits
}
