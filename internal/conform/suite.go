// Package conform is conformance testing of Mealy machines: test suites that are complete for a bound on the
// system's states, and the search for a shortest sequence that fails.
package conform

// The HSI method (Luo, Petrenko and von Bochmann 1995). A test is a state's access sequence, up to k+1 more
// actions, and an identifier of the state that these reach. A deterministic system that passes them all, and has
// at most k states more than the machine, is equivalent to it.

import (
	"maps"
	"slices"

	"github.com/piaget/piaget/world/mealy"
)

// MostExtra is the most extra states that are tested for.
const MostExtra = 8

// A Test is the actions of an episode.
type Test = []string

// A Suite makes the tests for one machine.
type Suite struct {
	machine     mealy.Machine // minimal. The end of an episode is a state without actions
	actions     []string
	access      []Test   // by state: a shortest way there
	frontier    []Test   // an access sequence and an action, unless that is one too
	identifiers [][]Test // by state. Any two states have some with a common prefix that tells them apart
}

// NewSuite returns the suite for a machine that has every action in every state, and whose outputs tell
// whether the episode ends. What follows such an end is not read.
func NewSuite(m mealy.Machine, ends func(output string) bool) *Suite {
	s := &Suite{machine: withEnd(m, ends).Minimize(), actions: m.Actions()}
	s.access = []Test{{}}
	var live []int
	for state, transitions := range s.machine.States { // numbered breadth first
		if len(transitions) == 0 {
			continue
		}
		live = append(live, state)
		for _, action := range s.actions {
			way := slices.Concat(s.access[state], Test{action})
			if transitions[action].Next == len(s.access) {
				s.access = append(s.access, way)
			} else {
				s.frontier = append(s.frontier, way)
			}
		}
	}
	s.identifiers = make([][]Test, len(s.access))
	s.identify(live, nil)
	return s
}

// withEnd returns the machine with each transition that ends the episode led to a state without actions.
func withEnd(m mealy.Machine, ends func(string) bool) mealy.Machine {
	ending := mealy.Machine{Start: m.Start}
	for _, state := range m.States {
		state = maps.Clone(state)
		for action, t := range state {
			if ends(t.Output) {
				state[action] = mealy.Transition{Output: t.Output, Next: len(m.States)}
			}
		}
		ending.States = append(ending.States, state)
	}
	ending.States = append(ending.States, mealy.State{})
	return ending
}

func (s *Suite) ended(state int) bool { return len(s.machine.States[state]) == 0 }

// States counts the machine's states. The end of an episode is none.
func (s *Suite) States() (n int) {
	for state := range s.machine.States {
		if !s.ended(state) {
			n++
		}
	}
	return n
}

// Matches reports whether another suite is of an equivalent machine.
func (s *Suite) Matches(other *Suite) bool { return mealy.Distinguish(s.machine, other.machine) == nil }

// follow returns the state that some actions lead to, and their outputs up to the episode's end.
func (s *Suite) follow(state int, actions Test) (next int, outputs []string) {
	for _, action := range actions {
		if s.ended(state) {
			break
		}
		t := s.machine.States[state][action]
		state = t.Next
		outputs = append(outputs, t.Output)
	}
	return state, outputs
}

// Expected returns the outputs of a test, up to the episode's end.
func (s *Suite) Expected(test Test) []string {
	_, outputs := s.follow(s.machine.Start, test)
	return outputs
}

// Tests returns those that it takes to rule out so many extra states, beyond the tests for fewer, the shortest
// first. Their steps include a reset for each. It reports false if those would be more than the most.
func (s *Suite) Tests(extra, mostSteps int) (tests []Test, steps int, ok bool) {
	var add func(way Test, more int) bool
	add = func(way Test, more int) bool {
		state, _ := s.follow(s.machine.Start, way)
		if more > 0 {
			return s.ended(state) || !slices.ContainsFunc(s.actions, func(action string) bool {
				return !add(slices.Concat(way, Test{action}), more-1)
			})
		}
		for _, identifier := range s.identifiersOf(state) {
			if test := slices.Concat(way, identifier); len(test) > 0 {
				tests = append(tests, test)
				steps += 1 + len(test)
			}
		}
		return steps <= mostSteps
	}
	ways := s.frontier
	if extra == 0 {
		ways = slices.Concat(s.access, ways)
	}
	for _, way := range ways {
		if !add(way, extra) {
			return nil, 0, false
		}
	}
	slices.SortStableFunc(tests, shorter)
	return tests, steps, true
}

func shorter(a, b Test) int { return len(a) - len(b) }
