package conform

import (
	"math/rand/v2"
	"slices"
)

// RandomTest returns a test of the random Wp method: an access sequence, a walk, and an identifier. It reaches
// deeper than a complete suite can afford to.
func (s *Suite) RandomTest(rng *rand.Rand) Test {
	const meanWalk = 10
	state := rng.IntN(len(s.access))
	test := slices.Clone(s.access[state])
	for !s.ended(state) {
		action := s.actions[rng.IntN(len(s.actions))]
		if s.isSink(s.machine.States[state][action].Next) { // where the rest of the walk would show little
			action = s.actions[rng.IntN(len(s.actions))]
		}
		test = append(test, action)
		state = s.machine.States[state][action].Next
		if rng.IntN(meanWalk) == 0 {
			break
		}
	}
	identifiers := s.identifiersOf(state)
	return append(test, identifiers[rng.IntN(len(identifiers))]...)
}

// isSink reports whether no action leads out of a state.
func (s *Suite) isSink(state int) bool {
	for _, t := range s.machine.States[state] {
		if t.Next != state {
			return false
		}
	}
	return true
}
