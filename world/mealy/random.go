package mealy

import (
	"errors"
	"math/rand/v2"
	"strconv"
)

// stream keeps the draws apart from those of a caller who uses the same seed.
const stream = 0x6d65616c79

// Random returns a complete, minimal machine with the given number of states, all reachable.
// Its actions are a0, a1, ... and its outputs are drawn from o0, o1, ...
func Random(states, actions, outputs int, seed uint64) (Machine, error) {
	if min(states, actions, outputs) < 1 {
		return Machine{}, errors.New("a machine needs at least one state, one action and one output")
	}
	if states > 1 && outputs == 1 {
		return Machine{}, errors.New("telling states apart takes at least two outputs")
	}
	rng := rand.New(rand.NewPCG(seed, stream))
	// A fair share of draws is minimal at any size, so this ends within a few rounds.
	for {
		if m := drawReachable(states, actions, outputs, rng).Minimize(); len(m.States) == states {
			return m, nil
		}
	}
}

// drawReachable grows a random spanning tree, then points the remaining transitions anywhere.
func drawReachable(states, actions, outputs int, rng *rand.Rand) Machine {
	type slot struct {
		state  State
		action string
	}
	var m Machine
	var open []slot
	fill := func(s slot, next int) {
		s.state[s.action] = Transition{"o" + strconv.Itoa(rng.IntN(outputs)), next}
	}
	for next := range states {
		if next > 0 {
			i, last := rng.IntN(len(open)), len(open)-1
			fill(open[i], next)
			open[i], open = open[last], open[:last]
		}
		m.States = append(m.States, State{})
		for a := range actions {
			open = append(open, slot{m.States[next], "a" + strconv.Itoa(a)})
		}
	}
	for _, s := range open {
		fill(s, rng.IntN(states))
	}
	return m
}
