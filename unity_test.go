package piaget_test

// Abilities that are open to every log, and the model as a world.

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/mealy"
)

func TestALongTimerNeedsNoMeasurementBesideIt(t *testing.T) {
	valve := sampled("valve", func(*rand.Rand) func(int) []any {
		return func(row int) []any { return []any{(row+70)%460 >= 450} }
	})
	model := reloaded(learn(t, valve.layout(), valve.steps(1, 6000)))
	if got := stated(model); !slices.Equal(got, []string{"valve turns off after 10 rows on", "valve turns on after 450 rows off"}) {
		t.Errorf("stated %q", got)
	}
	if got := checked(model, tampered(valve.steps(1, 2000), 0, 1300, 1310, flipped)); len(got) != 1 || got[0].FirstLine != 1302 {
		t.Errorf("an opening that is left out at line 1302 raises %v", got)
	}
}

func TestAConstantColumnDecidesNothingWhateverItsName(t *testing.T) {
	t.Parallel()
	// A ring of six cells in two colours, on which one move in seven fails.
	walk := func(n int, seed uint64, constants int) []piaget.Step {
		rng, cell, steps := rand.New(rand.NewPCG(seed, 0)), 0, make([]piaget.Step, n)
		for i := range steps {
			way := rng.IntN(2)
			if rng.IntN(7) > 0 {
				cell = (cell + 5 + 2*way) % 6
			}
			steps[i] = piaget.Step{Inputs: []string{"LR"[way:][:1]}, Outputs: []string{"aababb"[cell:][:1], "0"}[:1+constants], Last: i%100 == 99}
			if steps[i].Last {
				cell = 0
			}
		}
		return steps
	}
	const fresh = 10000
	for _, rows := range []int{600, 2500} {
		var errors []int
		for _, outputs := range [][]string{{"colour"}, {"colour", "zero"}, {"colour", "reward"}} {
			model := learn(t, piaget.Layout{Inputs: []string{"action"}, Outputs: outputs}, walk(rows, 1, len(outputs)-1))
			errors = append(errors, wrong(model, walk(fresh, 2, len(outputs)-1)))
		}
		if slices.Max(errors) != slices.Min(errors) {
			t.Errorf("from %d rows, %v are wrong: alone, beside a constant, and beside a constant reward", rows, errors)
		}
	}
}

func TestProductsAndRatiosAreStatedAndSumsStaySums(t *testing.T) {
	for want, law := range map[string]func(a, b float64) float64{
		"out = 4.2 * a * b ":   func(a, b float64) float64 { return 4.2 * a * b },
		"out = 30 * a / b ":    func(a, b float64) float64 { return 30 * a / b },
		"out = 5 * a + 2 * b ": func(a, b float64) float64 { return 5*a + 2*b },
	} {
		p := plant{inputs: []string{"a", "b"}, outputs: []string{"out"}, start: func(rng *rand.Rand) func() []any {
			return func() []any {
				a, b := 2+8*rng.Float64(), 2+8*rng.Float64()
				return []any{a, b, law(a, b) + 0.2*rng.NormFloat64()}
			}
		}}
		model := reloaded(learn(t, p.layout(), p.steps(1, 2000)))
		if text := must(model.Explain().About("out")).String(); !strings.Contains(text, "always  -> "+want) {
			t.Errorf("no %q in\n%s", want, text)
		}
		if share := coverage(model, p.steps(2, 4000), "out"); math.Abs(share-0.95) > 0.02 {
			t.Errorf("for %q the intervals cover %.3f", want, share)
		}
	}
}

// twin returns what is learned from some steps of a model's own world.
func twin(t *testing.T, model *piaget.Model, steps int) *piaget.Model {
	w := must(reloaded(model).World())
	if err := world.Check(w); err != nil {
		t.Fatal(err)
	}
	learner := must(piaget.NewLearner(w.Spec().Layout(), piaget.Options{}))
	must(agent.Run(t.Context(), w, learner, agent.Options{Steps: steps, Seed: 1}))
	return learner.Model(t.Context())
}

func TestAModelIsFoundAgainInItsOwnWorld(t *testing.T) {
	for _, p := range []plant{kettle{}.plant(), tank(1, 12), fridge(false)} {
		model := learn(t, p.layout(), p.steps(1, plantRows))
		if got, want := stated(twin(t, model, plantRows)), stated(model); !slices.Equal(got, want) {
			t.Errorf("the twin of %q has %q", want, got)
		}
	}
	truth := must(mealy.Random(6, 3, 3, 1))
	model := learn(t, simple, machine(truth).episodes(5000, 1))
	if actions := mealy.Distinguish(must(twin(t, model, 5000).Mealy()), truth); actions != nil {
		t.Errorf("the twin of a machine differs after %q", actions)
	}
}

func TestTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [][]byte
	for _, cores := range []int{1, 8} {
		runtime.GOMAXPROCS(cores)
		files = append(files, written(learn(t, fridge(false).layout(), fridge(false).steps(1, 1500))))
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("one core and eight give different models")
	}
}
