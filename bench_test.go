package piaget_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/mealy"
)

var machines = flag.String("machines", "", "a folder of Mealy machines in .dot files, for BenchmarkMachines")

// BenchmarkMachines reports the wrong predictions in 20,000 fresh steps, as a mean over three logs.
func BenchmarkMachines(b *testing.B) {
	if *machines == "" {
		b.Skip("give -machines DIR")
	}
	for _, path := range must(filepath.Glob(filepath.Join(*machines, "*.dot"))) {
		m := must(mealy.ParseDOT(path, must(os.ReadFile(path))))
		outputs := map[string]bool{}
		for _, state := range m.States {
			for _, transition := range state {
				outputs[transition.Output] = true
			}
		}
		truth, faulty := machine(m), noisy(machine(m), 0.01, strings.Join(slices.Sorted(maps.Keys(outputs)), " "))
		for _, c := range []struct {
			name            string
			training, fresh func(n int, seed uint64) []piaget.Step
		}{{"clean", truth.episodes, truth.episodes}, {"noisy", faulty.episodes, truth.episodes}, {"one-walk", truth.walk, truth.walk}} {
			for _, n := range []int{1000, 3000, 10000, 30000, 100000} {
				b.Run(fmt.Sprint(c.name, "/", strings.TrimSuffix(filepath.Base(path), ".dot"), "/", n), func(b *testing.B) {
					total := 0
					for seed := range uint64(3) {
						total += wrong(learn(b, simple, c.training(n, seed)), c.fresh(20000, 99))
					}
					b.ReportMetric(float64(total)/3, "wrong")
				})
			}
		}
	}
}

func twenty() system { return machine(must(mealy.Random(20, 4, 4, 500))) }

// BenchmarkLongLog learns from a stream, and reports the heap that the learner holds at its end.
func BenchmarkLongLog(b *testing.B) {
	for name, system := range map[string]system{"clean": twenty(), "noisy": noisy(twenty(), 0.01, "x y z")} {
		for _, n := range []int{1e6, 1e7} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				const batch = 1e4
				learner := must(piaget.NewLearner(simple, piaget.Options{}))
				for seed := range uint64(n / batch) {
					b.StopTimer()
					steps := system.episodes(batch, seed)
					b.StartTimer()
					for _, step := range steps {
						must(0, learner.Observe(b.Context(), step))
					}
				}
				learner.Model(b.Context())
				b.StopTimer()
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				runtime.KeepAlive(learner)
				b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-held")
				b.ReportMetric(float64(n)/b.Elapsed().Seconds(), "steps/s")
			})
		}
	}
}

func BenchmarkWideLog(b *testing.B) {
	for _, columns := range []int{10, 30, 100, 300, 1000} {
		layout, steps := withJunk(flips(1).walk(5000, 1), columns)
		b.Run(fmt.Sprint(columns), func(b *testing.B) {
			for b.Loop() {
				learn(b, layout, steps)
			}
		})
	}
}

func BenchmarkManyParts(b *testing.B) {
	steps := flips(64).walk(100000, 1)
	for b.Loop() {
		learn(b, simple, steps)
	}
}

// BenchmarkTracker times one prediction and one observation.
func BenchmarkTracker(b *testing.B) {
	tracker, steps := learn(b, simple, twenty().episodes(30000, 1)).Tracker(), twenty().walk(1<<14, 2)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		step := steps[i%len(steps)]
		must(tracker.Predict(step.Episode, step.Inputs...))
		must(0, tracker.Observe(step))
	}
}
