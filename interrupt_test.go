package piaget_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/mealy"
)

// A countdown is a context that is done once it has been asked so many times.
type countdown struct {
	context.Context
	limit int
	mu    sync.Mutex
	asked int
}

func (c *countdown) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.asked++
	if c.asked > c.limit {
		return context.Canceled
	}
	return nil
}

// misses counts the wrong predictions of all outputs.
func misses(model *piaget.Model, steps []piaget.Step) (n int) {
	follow(model, steps, func(step piaget.Step, predictions []piaget.Prediction) {
		for j, p := range predictions {
			if p.Value != step.Outputs[j] {
				n++
			}
		}
	})
	return n
}

// slipperyRing walks round six places of three colours, where one move in eight fails. Its reward
// makes the learner try one element for the whole state.
func slipperyRing(n int, seed uint64) []piaget.Step {
	steps := system(func(rng *rand.Rand) func() (string, string) {
		const colours = "aabbac"
		place := 0
		return func() (string, string) {
			move := oneOf(rng, "left right")
			if rng.IntN(8) > 0 {
				place = (place + map[string]int{"left": len(colours) - 1, "right": 1}[move]) % len(colours)
			}
			return move, colours[place : place+1]
		}
	}).walk(n, seed)
	for i := range steps {
		steps[i].Outputs = append(steps[i].Outputs, "0")
	}
	return steps
}

func TestASearchCutShortLeavesNoWorseModel(t *testing.T) {
	t.Parallel()
	old := must(mealy.Random(6, 3, 3, 501))
	now := machine(altered(old, 1))
	drinking, drunk := drinks(6000, 1)
	rewarded := piaget.Layout{Inputs: simple.Inputs, Outputs: []string{"output", "reward"}}
	for name, c := range map[string]struct {
		layout       piaget.Layout
		known, fresh []piaget.Step
	}{
		"chance":      {drinking, drunk[:3000], drunk[3000:]},
		"changed":     {simple, slices.Concat(machine(old).episodes(3000, 1), now.episodes(1500, 2)), now.episodes(3000, 3)},
		"whole state": {rewarded, slipperyRing(3000, 1), slipperyRing(3000, 2)},
	} {
		given := learn(t, c.layout, c.known)
		resume := func(ctx context.Context) *piaget.Model {
			learner := must(given.Learner(piaget.Options{}))
			for _, step := range c.fresh[:300] {
				must(0, learner.Observe(ctx, step))
			}
			return learner.Model(ctx)
		}
		whole := &countdown{Context: t.Context(), limit: math.MaxInt}
		allowed := max(misses(given, c.fresh), misses(resume(whole), c.fresh)) * 21 / 20
		for limit := 0; limit < whole.asked; limit += 1 + 2*limit {
			if got := misses(resume(&countdown{Context: t.Context(), limit: limit}), c.fresh); got > allowed {
				t.Errorf("%s, cut at %d of %d: %d errors, where %d are allowed", name, limit, whole.asked, got, allowed)
			}
		}
	}
}
