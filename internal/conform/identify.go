package conform

// Harmonised state identifiers. As in an adaptive distinguishing sequence, a test goes on while it can still
// tell states apart, so that a state needs few.

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/world/mealy"
)

// identify gives identifiers to some states, which a test that is under way has not told apart.
func (s *Suite) identify(block []int, test Test) {
	var reached []int
	for _, state := range block {
		next, _ := s.follow(state, test)
		reached = append(reached, next)
	}
	if more := s.splitter(reached); more != nil {
		test = slices.Concat(test, more)
		for _, part := range s.split(block, test) {
			s.identify(part, test)
		}
		return
	}
	for _, state := range block {
		s.identifiers[state] = append(s.identifiers[state], test[:s.length(state, test)])
	}
	if len(block) > 1 { // the test has led them all to one state
		s.identify(block, nil)
	}
}

// length returns how many of a test's actions can be taken from a state before the episode ends.
func (s *Suite) length(state int, test Test) int {
	_, outputs := s.follow(state, test)
	return len(outputs)
}

// splitter returns a short test that divides some states into many parts, or nil if they are all one.
func (s *Suite) splitter(states []int) (best Test) {
	const mostTries = 16
	states = slices.Compact(slices.Sorted(slices.Values(states)))
	most := 0
	for i := range min(len(states)-1, mostTries) {
		test := s.separating(states[i], states[i+1])
		if parts := len(s.split(states, test)); parts > most || parts == most && len(test) < len(best) {
			best, most = test, parts
		}
	}
	return best
}

// separating returns a shortest test that tells two states apart.
func (s *Suite) separating(a, b int) Test {
	return mealy.Distinguish(mealy.Machine{Start: a, States: s.machine.States}, mealy.Machine{Start: b, States: s.machine.States})
}

// split divides states by the outputs that they give to a test.
func (s *Suite) split(states []int, test Test) (parts [][]int) {
	places := map[string]int{}
	for _, state := range states {
		_, outputs := s.follow(state, test)
		key := fmt.Sprintf("%q", outputs)
		if _, ok := places[key]; !ok {
			places[key] = len(parts)
			parts = append(parts, nil)
		}
		parts[places[key]] = append(parts[places[key]], state)
	}
	return parts
}

// identifiersOf returns a state's identifiers. The end of an episode needs no action to identify it.
func (s *Suite) identifiersOf(state int) []Test {
	if s.ended(state) {
		return []Test{nil}
	}
	return s.identifiers[state]
}
