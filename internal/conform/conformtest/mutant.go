// Package conformtest makes faulty copies of machines, for tests.
package conformtest

import (
	"maps"
	"math/rand/v2"

	"github.com/piaget/piaget/world/mealy"
)

// Mutant returns a machine with one fault, an output or a next state, that is hard to find: it lies behind a chain
// of so many extra states, each a copy of the one that it stands in for. The mutant may be equivalent all the same.
func Mutant(m mealy.Machine, extra int, rng *rand.Rand) mealy.Machine {
	mutant := mealy.Machine{Start: m.Start}
	for _, state := range m.States {
		mutant.States = append(mutant.States, maps.Clone(state))
	}
	actions := m.Actions()
	action := func() string { return actions[rng.IntN(len(actions))] }
	state := mutant.States[rng.IntN(len(m.States))]
	for range extra {
		a := action()
		copied := maps.Clone(m.States[state[a].Next])
		state[a] = mealy.Transition{Output: state[a].Output, Next: len(mutant.States)}
		mutant.States = append(mutant.States, copied)
		state = copied
	}
	a := action()
	t := state[a]
	if rng.IntN(3) == 0 {
		t.Output = m.States[rng.IntN(len(m.States))][action()].Output
	} else {
		t.Next = rng.IntN(len(mutant.States))
	}
	state[a] = t
	return mutant
}
