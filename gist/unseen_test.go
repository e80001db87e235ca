package gist_test

// These worlds are unlike those that the learner was built on.

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// A toy is a world of a few numbers, with a script that does well in it.
type toy struct {
	goal             string
	actions, sensors []string
	// noise is the standard deviation of every reading.
	noise float64
	// digits is the number of decimals shown, if more than 2, and limit the ticks that a trial is given.
	digits, limit int
	start         func(*rand.Rand) []float64
	tick          func(x []float64, action string) (lost bool)
	script        func(x []float64) string

	x   []float64
	rng *rand.Rand
}

func (w *toy) Spec() world.Spec {
	spec := world.Spec{Effectors: []world.Effector{{Name: world.Action, Values: w.actions}}, Goal: w.goal, Terminates: true}
	for _, name := range w.sensors {
		spec.Sensors = append(spec.Sensors, world.Sensor{Name: name, Number: true})
	}
	return spec
}

func (w *toy) Reset(seed uint64) (world.Outcome, error) {
	w.rng = rand.New(rand.NewPCG(seed, 0))
	w.x = w.start(w.rng)
	return w.show(false), nil
}

func (w *toy) Step(action []string) (world.Outcome, error) {
	return w.show(w.tick(w.x, action[0])), nil
}

func (w *toy) show(lost bool) world.Outcome {
	o := world.Outcome{Terminated: lost}
	for _, x := range w.x {
		o.Sensors = append(o.Sensors, strconv.FormatFloat(x+w.noise*w.rng.NormFloat64(), 'f', max(w.digits, 2), 64))
	}
	return o
}

// road has a rough stretch, on which a fast car breaks down.
func road(noise float64) *toy {
	rough := func(x []float64) bool { return x[1] > 80 && x[1] < 110 }
	return &toy{
		goal: "place > 250", actions: []string{"reverse", "wait", "slow", "fast"}, sensors: []string{"load", "place"}, noise: noise,
		start: func(rng *rand.Rand) []float64 { return []float64{rng.Float64(), 30 * rng.Float64()} },
		tick: func(x []float64, action string) bool {
			broken := action == "fast" && rough(x)
			x[1] += map[string]float64{"reverse": -1, "slow": 1, "fast": 5}[action]
			return broken
		},
		script: func(x []float64) string {
			if rough(x) {
				return "slow"
			}
			return "fast"
		},
	}
}

// kiln bakes only when hot, cools meanwhile, and cracks if overheated.
func kiln() *toy {
	return &toy{
		goal: "baked > 20", actions: []string{"vent", "bake", "heat"}, sensors: []string{"baked", "temperature"},
		start: func(rng *rand.Rand) []float64 { return []float64{0, 10 + 30*rng.Float64()} },
		tick: func(x []float64, action string) bool {
			if action == "bake" && x[1] > 70 {
				x[0]++
			}
			x[1] = max(x[1]+map[string]float64{"vent": -3, "bake": -0.5, "heat": 2}[action], 10)
			return x[1] > 120
		},
		script: func(x []float64) string {
			if x[1] > 70 {
				return "bake"
			}
			return "heat"
		},
	}
}

// dock is reached by closing one gap and then another.
func dock() *toy {
	return &toy{
		goal: "height < 1 and offset < 2", actions: []string{"lift", "lower", "slide"}, sensors: []string{"height", "offset"},
		start: func(rng *rand.Rand) []float64 { return []float64{20 + 20*rng.Float64(), 20 + 40*rng.Float64()} },
		tick: func(x []float64, action string) bool {
			switch action {
			case "lift":
				x[0]++
			case "lower":
				x[0]--
			case "slide":
				x[1] = max(x[1]-1, 0)
			}
			return x[0] < 10 && x[1] >= 2
		},
		script: func(x []float64) string {
			if x[1] > 1.9 {
				return "slide"
			}
			return "lower"
		},
	}
}

// scripted returns the script's mean time to the goal.
func (w *toy) scripted() (ticks float64) {
	goal := must(world.NewGoal(w.goal, w.Spec().Sensors))
	for seed := range uint64(testTrials) {
		for o := must(w.Reset(seed)); !goal.Met(o.Sensors) && !o.Terminated; ticks++ {
			o = must(w.Step([]string{w.script(w.x)}))
		}
	}
	return ticks / testTrials
}

func TestOtherWorlds(t *testing.T) {
	for name, w := range map[string]*toy{"road": road(0), "noisy road": road(1), "kiln": kiln(), "dock": dock()} {
		t.Run(name, func(t *testing.T) {
			f := figures{}
			for seed := range uint64(max(*seeds, 5)) {
				g := train(must(gist.NewLearner(w.Spec(), gist.Options{Seed: seed + 1, Limit: 500})), w, 300)
				score := must(g.Test(background, w, testTrials, 0))
				f.add("won at 300", 100*score.Won)
				f.add("time against the script", score.Ticks/w.scripted())
			}
			f.want(t, "won at 300", 95, 100.1)
			f.want(t, "time against the script", 0, 1.25)
		})
	}
}
