package gist

// This file mends a proven gist that loses from the starts furthest from the goal.
//
// Such starts are rare, so a split by entropy would wait long for enough losses. The change is on trial like any other.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// fallBack reports whether the gist has just lost from further off than it has ever won. If so, it has handed that
// part of the state to another controller.
func (l *learner) fallBack() bool {
	t := l.Memory[len(l.Memory)-1]
	if !l.seeks() || t.end == reachedGoal || !l.follows(t) {
		return false
	}
	state := locate(l.Root, t.row(0))
	far, measured := l.beyondReach(state)
	c, known := l.secondBest(state.Leaf.index)
	if !measured || !known || !far.holds(t.row(0)) {
		return false
	}
	divide(state, far).Leaf = leaf{Controller: c}
	l.machine = newMachine(l.knowledge)
	return true
}

// beyondReach returns the side of a state with less progress than any start there from which the gist has won.
func (m *machine) beyondReach(state *region) (far side, measured bool) {
	progress := m.progress[state.Leaf.index]
	won := lists.Keep(m.faithfulTrials(), func(t *trial) bool {
		return t.end == reachedGoal && locate(m.Root, t.row(0)) == state && !math.IsNaN(t.row(0)[progress.Feature])
	})
	if progress.Slope == 0 || len(won) == 0 {
		return far, false
	}
	furthest := slices.MinFunc(won, func(a, b *trial) int { return cmp.Compare(progress.at(a.row(0)), progress.at(b.row(0))) })
	return beyond(progress.Feature, furthest.row(0)[progress.Feature], progress.Slope > 0).opposite(), true
}

// secondBest returns the controller, other than a state's own, that has made most progress there in won trials.
func (m *machine) secondBest(state int) (controller int, known bool) {
	made := make([]float64, len(m.Controllers))
	for _, a := range m.arcs {
		if a.state == state && a.won && a.controller != m.states[state].Leaf.Controller {
			made[a.controller] += m.progress[state].at(a.last()) - m.progress[state].at(a.first())
		}
	}
	most := slices.Max(made)
	return slices.Index(made, most), most > 0
}
