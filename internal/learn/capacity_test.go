package learn

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/piaget/piaget/experience"
)

func TestMemoryGrowsOnlyForAMachineThatItCannotHold(t *testing.T) {
	const capacity = 1 << 9
	scramble := func(state uint64) uint64 { return rand.NewPCG(state, 1).Uint64() }
	for name, c := range map[string]struct {
		next  func(state uint64, action int, rng *rand.Rand) uint64
		given int
		grows bool
	}{
		"a large machine":        {func(s uint64, a int, _ *rand.Rand) uint64 { return scramble(s + uint64(a)) }, 0, true},
		"the same, with a limit": {func(s uint64, a int, _ *rand.Rand) uint64 { return scramble(s + uint64(a)) }, capacity, false},
		"a small machine":        {func(s uint64, a int, _ *rand.Rand) uint64 { return s + uint64(a) }, 0, false},
		"chance":                 {func(_ uint64, _ int, rng *rand.Rand) uint64 { return rng.Uint64() }, 0, false},
	} {
		l, err := NewLearner(experience.Layout{Inputs: []string{"action"}, Outputs: []string{"output"}}, Options{Memory: c.given})
		if err != nil {
			t.Fatal(err)
		}
		l.capacity = capacity
		rng, state := rand.New(rand.NewPCG(1, 2)), uint64(0)
		for step := range capacity {
			action, last := rng.IntN(2), step%16 == 15
			state = c.next(state, action, rng)
			if err := l.Observe(t.Context(), experience.Step{Inputs: []string{strconv.Itoa(action)}, Outputs: []string{"xy"[state%2:][:1]}, Last: last}); err != nil {
				t.Fatal(err)
			}
			if last {
				state = 0
			}
		}
		if grew := l.memory.Len() == capacity && !l.full(); grew != c.grows {
			t.Errorf("%s: holds %d steps of at most %d", name, l.memory.Len(), l.capacity)
		}
	}
}
