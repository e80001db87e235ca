package gist_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// A fork is a road with a sign. Turning ends the trial, and pays only past the fork and as the sign says.
type fork struct {
	tick, wrong, right float64 // the rewards

	rng   *rand.Rand
	sign  string
	place float64
	ticks int
}

func (w *fork) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"left", "drive", "right"}}},
		Sensors:   []world.Sensor{{Name: "sign"}, {Name: "place", Number: true}},
		Reward:    true, Terminates: true,
	}
}

func (w *fork) Reset(seed uint64) (world.Outcome, error) {
	w.rng = rand.New(rand.NewPCG(seed, 0))
	w.sign = []string{"left", "right"}[w.rng.IntN(2)]
	w.place, w.ticks = w.rng.Float64(), 0
	return world.Outcome{Sensors: []string{w.sign, fmt.Sprint(w.place)}}, nil
}

func (w *fork) Step(action []string) (world.Outcome, error) {
	w.ticks++
	o := world.Outcome{Reward: w.wrong, Terminated: true}
	switch {
	case action[0] == "drive":
		w.place += 0.5 + w.rng.Float64()
		o = world.Outcome{Reward: w.tick, Truncated: w.ticks == 25}
	case action[0] == w.sign && w.place >= 4:
		o.Reward = w.right
	}
	o.Sensors = []string{w.sign, fmt.Sprint(w.place)}
	return o, nil
}

func TestOnlyAnEndingThatPaysIsTheGoal(t *testing.T) {
	for _, w := range []*fork{{wrong: -1, right: 1}, {right: 1}, {wrong: 1, right: 10}, {tick: -1, wrong: -1, right: 20}} {
		for seed := range uint64(max(*seeds, 3)) {
			g := train(must(gist.NewLearner(w.Spec(), gist.Options{Seed: seed})), w, 500)
			if got, want := must(g.Test(background, w, 100, 0)).Reward, 0.9*w.right+6*w.tick; got < want {
				t.Errorf("with %v a tick, %v and %v, seed %d earns %.2f by\n%s", w.tick, w.wrong, w.right, seed, got, g)
			}
		}
	}
}
