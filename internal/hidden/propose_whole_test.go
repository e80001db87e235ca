package hidden

import (
	"math"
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

// hall is a walled grid of 5 by 6 tiles in three colours, in which a share of the moves go any way.
func hall(slip float64) system {
	const colours = "012021102201120210011202121020"
	return system{4, []int{3}, func(tile, action int, rng *rand.Rand) (int, []int) {
		if rng.Float64() < slip {
			action = rng.IntN(4)
		}
		row := min(max(tile/6+[]int{-1, 1, 0, 0}[action], 0), 4)
		tile = 6*row + min(max(tile%6+[]int{0, 0, -1, 1}[action], 0), 5)
		return tile, []int{int(colours[tile] - '0')}
	}}
}

// raced returns what the closing stage makes of steps that no small element has been tried on.
func (s system) raced(t *testing.T, steps int) *candidate {
	r := s.walk(nil, steps, 1)
	return newSearch(r, thorough(r), rand.New(rand.NewPCG(1, 1))).resume(t.Context()).consult(t.Context(), closing)
}

func TestAnHMMWithoutChanceEndsAsAMachineInParts(t *testing.T) {
	theory := hall(0).raced(t, 8000).finish().Theory
	if got := sizes(theory); !slices.Equal(slices.Sorted(slices.Values(got)), []int{5, 6}) || theory.Chancy() || hall(0).wrong(theory) > 0 {
		t.Errorf("elements of %v values, wrong at %v of the steps", got, hall(0).wrong(theory))
	}
}

func TestExpectedCountsPredictBetterThanADrawnPath(t *testing.T) {
	slippery := hall(0.1)
	c := slippery.raced(t, 16000)
	fitted := c.finish().Theory
	c.elements[0].fitted = nil
	drawn := c.finish().Theory
	if got := sizes(fitted); !slices.Equal(got, []int{30}) {
		t.Fatalf("elements of %v values", got)
	}
	if got, other := slippery.surprisal(fitted), slippery.surprisal(drawn); got >= other {
		t.Errorf("fresh steps take %.0f bits, and %.0f by the drawn path", got, other)
	}
}

// surprisal returns the bits that a theory takes for the first output at fresh steps.
func (s system) surprisal(theory *Theory) (bits float64) {
	r := s.walk(theory, 10000, 2)
	Decode(theory, r.Table, r.sizes, func(row int, t *Tracker) {
		bits -= math.Log2(t.Likelihood(0, r.Table.Columns[1][row]))
	})
	return bits
}

func TestSmallElementsGoOnOnlyWhileTheyCatchUp(t *testing.T) {
	r := hall(0.1).walk(nil, 6000, 1)
	c := newSearch(r, Settings{MaxElements: 16}, rand.New(rand.NewPCG(1, 1))).resume(t.Context()).improve(t.Context())
	if c.race == nil || !c.race.over() || c.hmmsLeft == 0 {
		t.Errorf("small elements used up their HMMs but for %d, in the race %+v", c.hmmsLeft, c.race)
	}
}
