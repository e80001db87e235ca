package agent

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

var (
	machines  = flag.String("machines", "", "a folder of Mealy machines in .dot files, for the benchmarks")
	seeds     = flag.Uint64("seeds", 5, "the runs for each of the benchmarks' figures")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first of those runs")
)

// eachMachine runs a benchmark for each machine in the folder.
func eachMachine(b *testing.B, run func(*testing.B, mealy.Machine)) {
	if *machines == "" {
		b.Skip("give -machines DIR")
	}
	for _, path := range must(filepath.Glob(filepath.Join(*machines, "*.dot"))) {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".dot"), func(b *testing.B) {
			m, err := mealy.ParseDOT(path, must(os.ReadFile(path)))
			if err != nil {
				b.Skip(err)
			}
			run(b, m)
		})
	}
}

// stepsToExact returns the steps and resets until the learner's model is the machine, or else the limit. It asks for
// that model only while the agent's own machine is exact, and also returns when this first was.
func stepsToExact(b testing.TB, truth mealy.Machine, limit int, seed uint64) (saved, held int) {
	w := machineWorld(truth)
	learner := must(piaget.NewLearner(w.Spec().Layout(), piaget.Options{Seed: seed}))
	policy := Experiment(w.Spec(), learner, seed).(*experimenter)
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	due := 0
	observe := func(step piaget.Step) error {
		saved++
		err := learner.Observe(ctx, step)
		if saved < due || policy.learner == nil || policy.learner.States() < len(truth.States) {
			return err
		}
		due = saved + saved/200
		if mealy.Distinguish(truth, policy.machine()) == nil {
			held = cmp.Or(held, saved)
			due = saved + saved/50
			if isExact(learner.Model(ctx), truth) {
				stop()
			}
		}
		return err
	}
	must(walk(ctx, w, Options{Steps: limit, Policy: policy}, observe))
	return saved, cmp.Or(held, limit)
}

// reportStepsToExact reports the median steps and resets until the model is exact, and logs those of each run.
// A run gives up at 1,000 steps for each transition.
func reportStepsToExact(b *testing.B, truth mealy.Machine) {
	var saved, held []int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		s, h := stepsToExact(b, truth.Minimize(), 1000*len(truth.States)*len(truth.Actions()), seed)
		saved, held = append(saved, s), append(held, h)
	}
	b.Log("model", saved, "agent", held)
	slices.Sort(saved)
	b.ReportMetric(float64(saved[len(saved)/2]), "steps")
}

func BenchmarkStepsToExact(b *testing.B) { eachMachine(b, reportStepsToExact) }

// BenchmarkLargeMachines runs for a fixed number of steps for each transition, and fails unless the model is then exact.
func BenchmarkLargeMachines(b *testing.B) {
	const actions, outputs, perTransition = 5, 3, 36
	for _, states := range []int{200, 2000, 5000} {
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			truth, steps := must(mealy.Random(states, actions, outputs, *firstSeed)), states*actions*perTransition
			b.ResetTimer()
			model := experiment(b, machineWorld(truth), nil, steps, *firstSeed)
			b.StopTimer()
			if !isExact(model, truth) {
				b.Errorf("the model is not exact after %d steps", steps)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(steps), "µs/step")
		})
	}
}

// compare reports the mean wrong predictions in 20,000 fresh random steps of a sound world, after so
// many steps of experiments and of random actions.
func compare(b *testing.B, name string, steps int, w, sound world.World) {
	b.Run(fmt.Sprint(name, "/", steps), func(b *testing.B) {
		var experiments, random int
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			experiments += mistakes(b, experiment(b, w, nil, steps, seed), sound)
			random += mistakes(b, wander(b, w, steps, seed), sound)
		}
		b.ReportMetric(float64(experiments)/float64(*seeds), "wrong")
		b.ReportMetric(float64(random)/float64(*seeds), "wrong-at-random")
	})
}

func BenchmarkHarderMachines(b *testing.B) {
	eachMachine(b, func(b *testing.B, m mealy.Machine) {
		for _, steps := range []int{1000, 3000} {
			compare(b, "noisy", steps, &faulty{World: machineWorld(m), share: 0.01}, machineWorld(m))
			compare(b, "endless", steps, endless{machineWorld(m)}, endless{machineWorld(m)})
		}
	})
}

func BenchmarkOtherWorlds(b *testing.B) {
	for _, name := range []string{"hyper-flip", "drink-machine", "random"} {
		w := must(builtin.Open(name))
		compare(b, name, 1000, w, w)
	}
	for _, size := range [][2]int{{4, 300}, {8, 1000}, {8, 3000}, {64, 30000}} {
		w := &flips{count: size[0]}
		compare(b, fmt.Sprint("flips", size[0]), size[1], w, w)
	}
}
