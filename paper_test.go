package piaget_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

// papersWalk is the walk of section 7 of the CALM paper.
func papersWalk() (steps []piaget.Step) {
	for i, step := range strings.Fields("r1 u0 l1 r1 l1 u0 r1 r0 r0 l1 l0 l0 u0 l0 r1 u0 r0") {
		steps = append(steps, piaget.Step{Inputs: []string{step[:1]}, Outputs: []string{step[1:]}, Line: i + 2})
	}
	return steps
}

func TestThePapersWalkYieldsFlip(t *testing.T) {
	for seed := range uint64(seeds(40)) {
		model := feed(t, must(piaget.NewLearner(simple, piaget.Options{Noise: new(0.0), Seed: seed})), papersWalk())
		if !exact(model, builtin.Flip()) || shape(model) != "[2]" {
			t.Fatalf("seed %d:\n%v", seed, model.Explain())
		}
	}
}

func learnsFlip(truth mealy.Machine) func(testing.TB, int, uint64) bool {
	return func(t testing.TB, steps int, seed uint64) bool {
		model := learn(t, simple, machine(truth).walk(steps, seed))
		return exact(model, truth) && shape(model) == "[2]" && len(model.Explain().Rules) == 5
	}
}

// learnsDrinks compares a model with the true filter on a fresh walk: it must be sure of all that the
// past settles, and give even odds for a machine that has not been tried.
func learnsDrinks(t testing.TB, steps int, seed uint64) bool {
	layout, training := drinks(steps, seed)
	model := learn(t, layout, training)
	_, fresh := drinks(1000, seed+1e6)
	right, tried, coin := true, false, false
	gone := slices.IndexFunc(fresh, func(s piaget.Step) bool { return s.Inputs[0] == "go" }) // one walk cannot teach how walks start
	follow(model, fresh[gone:], func(step piaget.Step, predictions []piaget.Prediction) {
		action := step.Inputs[0]
		for j, p := range predictions {
			if open := action == "press" && !tried && coin == (p.Output == "can"); open {
				right = right && math.Abs(p.Probability-0.5) < 0.26
			} else {
				right = right && p.Value == step.Outputs[j] && p.Probability > 0.9
			}
		}
		tried, coin = action != "go" && (tried || action == "press"), action == "insert"
	})
	return right && shape(model) == "[2 2]" && len(model.Explain().Rules) == 4
}

var papersWorlds = []struct {
	name   string
	steps  int
	learns func(t testing.TB, steps int, seed uint64) bool
}{
	{"flip", 100, learnsFlip(builtin.Flip())},
	{"hyper-flip", 100, learnsFlip(builtin.HyperFlip())},
	{"drink-machine", 700, learnsDrinks},
}

func TestThePapersWorldsComeOutRight(t *testing.T) {
	for _, w := range papersWorlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			var failed []int
			for seed := range seeds(100) {
				if !w.learns(t, w.steps, uint64(seed+1000)) {
					failed = append(failed, seed)
				}
			}
			if len(failed) > seeds(100)/20 {
				t.Errorf("seeds %v fail", failed)
			}
		})
	}
}

// BenchmarkPapersWorlds reports how many of 100 seeds come out right after so many steps.
func BenchmarkPapersWorlds(b *testing.B) {
	for _, w := range papersWorlds {
		for _, tenths := range []int{4, 5, 7, 10} {
			steps := w.steps * tenths / 10
			b.Run(fmt.Sprint(w.name, "/", steps), func(b *testing.B) {
				right := 0
				for seed := range uint64(100) {
					if w.learns(b, steps, seed+1000) {
						right++
					}
				}
				b.ReportMetric(float64(right), "right")
			})
		}
	}
}

func TestTheDrinkMachineReadsPlainly(t *testing.T) {
	layout, steps := drinks(2000, 1)
	text := strings.Join(strings.Fields(learn(t, layout, steps).Explain().String()), " ")
	for _, want := range []string{
		"action = press, if insert came after (go or press) and chance favours light = on -> light = off, can = yes [",
		"action = press, if no insert came after (go or press) and chance favours light = on -> light = on, can = no [",
		"action = press, if chance is against light = on -> light = off, can = no [",
		"action = go or insert -> light = off, can = no [",
		"hidden1 is a switch, set or clear set means insert came after (go or press) decides light, can when action = press is set when action = insert [",
		"is cleared when action = go or press [",
		"is redrawn when action = go: by chance (",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestATestRevealsAHiddenValue(t *testing.T) {
	layout, steps := drinks(2000, 1)
	tracker := learn(t, layout, steps).Tracker()
	works := func(action, light string) float64 {
		must(0, tracker.Observe(piaget.Step{Inputs: []string{action}, Outputs: []string{light, "no"}}))
		return tracker.Beliefs("")[1].Probabilities[1]
	}
	if gone, lit, dark := works("go", "off"), works("press", "on"), works("go", "off")*works("press", "off"); math.Abs(gone-0.5) > 0.1 || lit < 0.99 || dark > 0.01 {
		t.Errorf("the machine works with probability %v after go, %v after a light, %v after none", gone, lit, dark)
	}
}

func TestTheJournalNamesEachMethodAndItsStep(t *testing.T) {
	var journal []string
	note := func(c piaget.Change) { journal = append(journal, c.String()) }
	feed(t, must(piaget.NewLearner(simple, piaget.Options{Noise: new(0.0), Journal: note})), papersWalk())
	var tosses []piaget.Step
	for _, side := range strings.Fields("heads heads tails heads") {
		tosses = append(tosses, piaget.Step{Outputs: []string{side}})
	}
	feed(t, must(piaget.NewLearner(piaget.Layout{Outputs: []string{"coin"}}, piaget.Options{Journal: note})), tosses)
	text := strings.Join(journal, "\n")
	for _, want := range []string{
		"step 2 (line 3): differentiation: output: always, now divided by action",
		"step 8 (line 9): integration: output: 2 rules joined into: always -> output by chance",
		"step 9 (line 10): new element: hidden1: supposed, with 2 values",
		"step 11 (line 12): differentiation: output: action = l, now divided by hidden1",
		"step 3: adjustment: coin: always -> coin by chance",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}
