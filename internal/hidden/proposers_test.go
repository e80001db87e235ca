package hidden

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
)

const proposerSteps = 2000

// A given is an element that a test starts from. Its value is a function of the system's true state.
type given struct {
	Recipe
	value func(state int) int
}

func modulo(n int) func(int) int   { return func(state int) int { return state % n } }
func quotient(n int) func(int) int { return func(state int) int { return state / n } }

// truth returns a function of the system's state before each step.
func (s system) truth(value func(state int) int) []Value {
	shown := system{s.actions, []int{MaxValues}, func(state, action int, rng *rand.Rand) (int, []int) {
		next, _ := s.step(state, action, rng)
		return next, []int{value(state)}
	}}
	return renumber(shown.walk(nil, proposerSteps, 1).Table.Columns[1])
}

// from returns a candidate for a thorough search that has just the given elements.
func (s system) from(t *testing.T, elements ...given) *candidate {
	r := s.walk(nil, proposerSteps, 1)
	var adds []newElement
	for _, e := range elements {
		adds = append(adds, newElement{&element{Recipe: e.Recipe}, s.truth(e.value)})
	}
	c := newSearch(r, thorough(r), rand.New(rand.NewPCG(1, 1))).resume(t.Context()).revised(nil, adds...)
	if got := len(c.liveElements()); got != len(elements) {
		t.Fatalf("%d of %d given elements are read", got, len(elements))
	}
	return c
}

// Each proposer is asked alone and once, about a system that it is meant for.
func TestEachProposerFindsItsSystem(t *testing.T) {
	var (
		machine = Recipe{Drivers: []int{0}, InputOnly: true}
		hmm     = Recipe{Drivers: []int{0}, InputOnly: true, Chance: true}
		// The first of two elements, where it reads the second.
		entangled = Recipe{Drivers: []int{0, Frame{Inputs: 1, Outputs: 1}.Feature(Hidden, 1)}, InputOnly: true}
	)
	// Coins are tossed a step before they show. Knowing that explains nothing.
	coins := system{1, []int{2}, func(coin, _ int, rng *rand.Rand) (int, []int) { return rng.IntN(2), []int{coin} }}
	// A toggle that shows, beside such a coin and a die.
	toggle := system{2, []int{2, 2, 2}, func(state, action int, rng *rand.Rand) (int, []int) {
		side := state / 2
		if action == 1 && rng.IntN(10) > 0 {
			side = 1 - side
		}
		return 2*side + rng.IntN(2), []int{side, state % 2, rng.IntN(2)}
	}}
	// A coin is tossed once an episode, and one action in 16 shows it.
	glimpsed := system{16, []int{3}, func(coin, action int, rng *rand.Rand) (int, []int) {
		if coin == 0 {
			return 1 + rng.IntN(2), []int{0}
		}
		return coin, []int{coin * (action / 15)}
	}}
	// Two latches, of which a rare action sets the second. The state also tells whether it has just
	// done so while the first was set, which makes no difference.
	twinned := system{40, []int{2}, func(state, action int, rng *rand.Rand) (int, []int) {
		if action == 39 {
			return state%2 + 2 + 2*(state%2), []int{0}
		}
		return twoLatches.step(state%2+2*min(state/2, 1), action%6, rng)
	}}
	for _, test := range []struct {
		name string
		proposer
		system
		from  []given
		want  []int
		exact bool // the first output is then always predicted
	}{
		{"delayLine", forEachFocus{delayLine}, delay(3), nil, []int{2, 2, 2}, true},
		{"inputMachine", forEachFocus{inputMachine}, ring(5, 0), nil, []int{5}, true},
		{"furtherMachine", forEachFocus{furtherMachine}, bothLatches, []given{{machine, modulo(2)}}, []int{2, 2}, true},
		{"drivenMachine", forEachFocus{drivenMachine}, door, nil, []int{2}, false},
		{"smallHMM", forEachFocus{smallHMM}, mood, nil, []int{2}, false},
		{"rareHMM", forEachFocus{rareHMM}, glimpsed, nil, []int{2}, false},
		{"drivenHMM", forEachFocus{drivenHMM}, mood, nil, []int{2}, false},
		{"hardening", forEachElement{hardening}, ring(5, 0), []given{{hmm, modulo(5)}}, []int{5}, true},
		{"largerMachine", forEachElement{largerMachine}, ring(5, 0), []given{{hmm, func(cell int) int { return []int{0, 1, 0, 0, 2}[cell] }}}, []int{5}, true},
		{"updateMachine", forEachElement{updateMachine}, delay(2), []given{{hmm, quotient(2)}}, []int{2, 2}, true},
		{"factoring", forEachElement{factoring}, twoLatches, []given{{machine, modulo(4)}}, []int{2, 2}, true},
		{"completion", forEachElement{completion}, twinned, []given{{machine, modulo(2)}, {machine, quotient(2)}}, []int{2, 2}, true},
		{"dropping", forEachElement{dropping}, coins, []given{{hmm, modulo(2)}}, nil, false},
		{"merging", forEachElement{merging}, ring(5, 0), []given{{entangled, modulo(2)}, {machine, quotient(2)}}, []int{5}, true},
		{"restart", restart{}, ring(5, 0), []given{{hmm, modulo(2)}, {hmm, quotient(2)}}, []int{5}, true},
		{"restart with sensors", restart{autoregressiveOnly: true}, toggle, []given{{hmm, modulo(2)}}, nil, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			before := test.system.from(t, test.from...)
			after := before.accept(t.Context(), test.propose(t.Context(), before))
			if after == before {
				t.Fatal("nothing was accepted")
			}
			theory := after.finish().Theory
			if got := sizes(theory); !slices.Equal(got, test.want) || test.exact && test.wrong(theory) > 0 {
				t.Errorf("elements of %v values, and %v wrong; want %v", got, test.wrong(theory), test.want)
			}
		})
	}
}

func TestAProposalMustSaveItsMargin(t *testing.T) {
	c := latch.from(t)
	truth := func(margin float64) proposal {
		return proposal{adds: []newElement{{&element{Recipe: Recipe{Drivers: []int{0}}}, latch.truth(modulo(2))}}, margin: margin}
	}
	saved := c.bits() - c.accept(t.Context(), offer(truth(0))).bits()
	if saved < 100 || c.accept(t.Context(), offer(truth(saved+1))) != c || c.accept(t.Context(), offer(truth(saved+1), truth(saved-1))) == c {
		t.Errorf("the true state saves %v bits, and is not accepted at just the margins below that", saved)
	}
}

func TestChangeTestEndsTheSearchAtAChange(t *testing.T) {
	const at = 1200
	steps := 0
	c := system{1, []int{2}, func(_, _ int, rng *rand.Rand) (int, []int) {
		steps++
		if steps < at {
			return 0, []int{0}
		}
		return 0, []int{rng.IntN(2)}
	}}.from(t)
	c.detectsChange = true
	if got := c.accept(t.Context(), forEachFocus{changeTest, smallHMM}.propose(t.Context(), c)); got != c || c.changedAt < at || c.changedAt > at+50 {
		t.Errorf("a change at step %d was placed at %d, with %d elements", at, c.changedAt, len(got.liveElements()))
	}
}

func TestSensorMemoryCarriesAClueToAnyOutput(t *testing.T) {
	// The first output now and then shows a clue. The second tells the last clue when asked.
	c := system{1, []int{4, 3}, func(clue, _ int, rng *rand.Rand) (int, []int) {
		const asked = 3
		switch seen := rng.IntN(8); {
		case clue >= 2:
			return clue - 2, []int{2, clue - 2}
		case seen < 2:
			return seen, []int{seen, 2}
		case seen == asked:
			return clue + 2, []int{asked, 2}
		}
		return clue, []int{2, 2}
	}}.from(t)
	c.memoryDue = true
	got := c.accept(t.Context(), sensorMemory(t.Context(), c))
	if theory := got.finish().Theory; !slices.Equal(sizes(theory), []int{2}) || !unstable(c.outputs[1]) || unstable(theory.Outputs[1].Tree) {
		t.Errorf("elements of %v values, which leave the answer open: %v", sizes(theory), unstable(theory.Outputs[1].Tree))
	}
}

func TestAdviceIsTakenOnlyIfItIsShorter(t *testing.T) {
	s := ring(5, 0)
	for name, test := range map[string]struct {
		value func(int) int
		taken bool
	}{
		"the true machine":       {modulo(5), true},
		"one with states merged": {modulo(2), false},
	} {
		trace := func(table *experience.Table) (values, after []Value, against []bool) {
			return s.truth(test.value), make([]Value, len(table.Runs)), make([]bool, len(table.Runs))
		}
		r := s.walk(nil, proposerSteps, 1)
		best, own, ratio := FitWithAdvice(t.Context(), r, Advice{Trace: trace}, thorough(r), rand.New(rand.NewPCG(1, 1)))
		if taken := own != nil; taken != test.taken || taken != (ratio < 1) || s.wrong(best.Theory) > 0 {
			t.Errorf("%s: taken %v, at a ratio of %v, with %v wrong", name, taken, ratio, s.wrong(best.Theory))
		}
	}
}
