package hidden

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// room is a walled grid of 3 by 3 tiles in three colours, in which one move in five goes any way.
var room = system{4, []int{3}, func(tile, action int, rng *rand.Rand) (int, []int) {
	if rng.IntN(5) == 0 {
		action = rng.IntN(4)
	}
	row := min(max(tile/3+[]int{-1, 1, 0, 0}[action], 0), 2)
	column := min(max(tile%3+[]int{0, 0, -1, 1}[action], 0), 2)
	tile = 3*row + column
	return tile, []int{[]int{0, 1, 2, 2, 0, 1, 0, 2, 1}[tile]}
}}

// searched returns the candidate that a quick search for small elements ends with, ready for a thorough one.
func (s system) searched(t *testing.T, steps int) *candidate {
	r := s.walk(nil, steps, 1)
	search := newSearch(r, Settings{MaxElements: 16}, rand.New(rand.NewPCG(1, 1)))
	search.hmmsLeft = 0
	c := search.resume(t.Context()).improve(t.Context())
	c.Thorough = true
	return c
}

func TestSlipperyRoomGetsOneValueForEachTile(t *testing.T) {
	noisy := room.withDice(1, 30) // with it, the outputs have too many combinations for one HMM
	small := noisy.searched(t, 6000)
	theory := small.consult(t.Context(), closing).finish().Theory
	if got := sizes(theory); !slices.Equal(got, []int{9}) {
		t.Errorf("elements of %v values", got)
	}
	if before, after := noisy.wrong(small.finish().Theory), noisy.wrong(theory); after >= before {
		t.Errorf("%v wrong with small elements, and %v with the whole state", before, after)
	}
}

func TestLargeHMMIsNotFittedForNothing(t *testing.T) {
	for name, s := range map[string]system{
		"a deterministic machine": ring(5, 0),
		"a noisy latch":           noisyLatch,
		"a latch beside dice":     latch.withDice(2, 3),
		"chance that goes by the action": {2, []int{3}, func(_, action int, rng *rand.Rand) (int, []int) {
			return 0, []int{action + rng.IntN(2)}
		}},
	} {
		if c := s.searched(t, 4000); c.consult(t.Context(), closing).wholeTried {
			t.Errorf("it was fitted for %s", name)
		}
	}
}

func TestAPlanGetsTheWholeStateAtOnce(t *testing.T) {
	for forPlan, want := range map[bool][]int{false: nil, true: {9}} {
		r := room.walk(nil, 6000, 1)
		c := newSearch(r, Settings{MaxElements: 16, Planning: forPlan}, rand.New(rand.NewPCG(1, 1))).resume(t.Context())
		if got := sizes(c.consult(t.Context(), planning).finish().Theory); !slices.Equal(got, want) {
			t.Errorf("planning %v: elements of %v values", forPlan, got)
		}
	}
}
