package calm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// walk gives a learner random actions, of two, in a world that steps its sensors.
func walk(l *Learner, steps int, seed uint64, next func(rng *rand.Rand, action Value, sensors []Value) []Value) {
	rng := rand.New(rand.NewPCG(seed, 1))
	sensors := slices.Repeat([]Value{1}, l.Sensors)
	latest := l.Start(sensors)
	for range steps {
		action := coin(rng)
		sensors = next(rng, action, sensors)
		latest = l.Observe(latest, []Value{action}, sensors)
	}
}

func coin(rng *rand.Rand) Value { return Value(1 + rng.IntN(2)) }

func TestChanceIsAdjustedAndItsDistinctionsAreIntegrated(t *testing.T) {
	for seed := range uint64(20) {
		l := New(Settings{Effectors: 1, Sensors: 2})
		walk(l, 500, seed, func(rng *rand.Rand, action Value, _ []Value) []Value { return []Value{1, coin(rng)} })
		if l.Deciders() != 1 || !slices.Equal(l.root.Expectation, []Value{1, Undefined}) {
			t.Errorf("seed %d: %d deciders, and the root expects %v", seed, l.Deciders(), l.root.Expectation)
		}
	}
}

func TestTheDifferentiatorHasTheMostInformationGain(t *testing.T) {
	l := New(Settings{Effectors: 1, Sensors: 3})
	// Each sensor tells the last step from some earlier one, and the second tells it from all.
	for _, sensors := range [][]Value{{1, 1, 1}, {2, 1, 1}, {1, 1, 2}} {
		l.Observe(l.Join(sensors), []Value{1}, []Value{1, 1, 1})
	}
	l.Observe(l.Join([]Value{2, 2, 2}), []Value{1}, []Value{2, 1, 1})
	if l.Deciders() != 2 || l.root.differentiator != 2 {
		t.Errorf("%d deciders, by place %d", l.Deciders(), l.root.differentiator)
	}
}

func TestEachStepIsExplainedOnceItIsLearned(t *testing.T) {
	for seed := range uint64(40) {
		l := New(Settings{Effectors: 1, Sensors: 2, MaxElements: int(seed % 4)})
		walk(l, 300, seed, func(rng *rand.Rand, action Value, sensors []Value) []Value {
			if s := l.steps[len(l.steps)-1]; s.previous != nil && len(l.explaining(s)) == 0 {
				t.Fatalf("seed %d: nothing explains step %d", seed, len(l.steps))
			}
			return []Value{min(coin(rng), sensors[1]), max(action, coin(rng))}
		})
		if leaves := len(slices.Collect(l.root.deciders())); leaves != l.Deciders() || l.elements > l.MaxElements {
			t.Errorf("seed %d: %d leaves, counted as %d; %d elements", seed, leaves, l.Deciders(), l.elements)
		}
	}
}
