package piaget_test

// Machines too large to word, and those that only the labels of strings show.

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world/mealy"
)

func TestALargeMachineIsLearnedExactlyAndSummedUp(t *testing.T) {
	truth := must(mealy.Random(300, 4, 4, 1))
	model := learn(t, simple, machine(truth).episodes(200_000, 1))
	if !exact(model, truth) {
		t.Fatalf("got another machine, with elements of %s values", shape(model))
	}
	explanation := model.Explain()
	if text := explanation.String(); explanation.Hidden[0].Kind != rule.Table || strings.Count(text, "\n") > 40 || len(text) > 4000 {
		t.Errorf("the table is not summed up:\n%.5000s", text)
	}
}

// labelled returns strings with a label at each one's end. Half are walks through an automaton that allows few symbols in each
// state, and the others are such walks with a symbol changed.
func labelled(strings int, seed uint64) (steps []piaget.Step) {
	const states, symbols, allowed = 24, 6, 2
	rng, next := rand.New(rand.NewPCG(9, 9)), make([]map[int]int, states)
	choices := make([][]int, states)
	for state := range next {
		choices[state] = rng.Perm(symbols)[:allowed]
		next[state] = map[int]int{choices[state][0]: (state + 1) % states, choices[state][1]: rng.IntN(states)}
	}
	accepts := func(word []int) bool {
		state, ok := 0, true
		for i := 0; i < len(word) && ok; i++ {
			state, ok = next[state][word[i]]
		}
		return ok && state%2 == 0
	}
	rng = rand.New(rand.NewPCG(seed, 1))
	for i := range strings {
		var word []int
		for state := 0; len(word) == 0 || rng.IntN(8) > 0; {
			word = append(word, choices[state][rng.IntN(allowed)])
			state = next[state][word[len(word)-1]]
		}
		if i%2 == 1 {
			word[rng.IntN(len(word))] = rng.IntN(symbols)
		}
		for _, symbol := range word {
			steps = append(steps, piaget.Step{Episode: strconv.Itoa(i), Inputs: []string{strconv.Itoa(symbol)}, Outputs: []string{""}})
		}
		steps[len(steps)-1].Outputs[0] = fmt.Sprint(accepts(word))
	}
	return steps
}

func TestAnAutomatonIsLearnedFromLabelsAlone(t *testing.T) {
	const strings = 4000
	model, missed := learn(t, simple, labelled(strings, 1)), 0
	follow(model, labelled(strings, 2), func(step piaget.Step, predictions []piaget.Prediction) {
		if step.Outputs[0] != "" && predictions[0].Value != step.Outputs[0] {
			missed++
		}
	})
	if missed > strings/100 {
		t.Errorf("missed %d labels of %d, with elements of %s values", missed, strings, shape(model))
	}
}

// BenchmarkLargeMachines learns random machines from logs of 2,000 steps for each state.
func BenchmarkLargeMachines(b *testing.B) {
	const stepsPerState, batch = 2000, 10_000
	for _, states := range []int{200, 500, 2000, 5000} {
		truth := must(mealy.Random(states, 5, 3, 1))
		b.Run(strconv.Itoa(states), func(b *testing.B) {
			learner := must(piaget.NewLearner(simple, piaget.Options{}))
			for seed := range uint64(states * stepsPerState / batch) {
				b.StopTimer()
				steps := machine(truth).episodes(batch, seed)
				b.StartTimer()
				for _, step := range steps {
					must(0, learner.Observe(b.Context(), step))
				}
			}
			model := learner.Model(b.Context())
			b.StopTimer()
			b.ReportMetric(1e6*b.Elapsed().Seconds()/float64(states*stepsPerState), "µs/step")
			if !exact(model, truth) {
				b.Errorf("got another machine, with elements of %s values", shape(model))
			}
		})
	}
}

func TestATableCarriesOverToAMachineThatDiffersNearItsStart(t *testing.T) {
	truth := must(mealy.Random(150, 4, 3, 2))
	earlier := learn(t, simple, machine(truth).episodes(80_000, 1))
	for state, action := range map[int]string{truth.Start: "a1", 17: "a0", 90: "a3"} {
		changed := truth.States[state][action]
		changed.Next = (changed.Next + 41) % len(truth.States)
		truth.States[state][action] = changed
	}
	model := feed(t, must(earlier.Transfer(t.Context(), simple, piaget.Options{})), machine(truth).episodes(10_000, 2))
	if n := wrong(model, machine(truth).episodes(10_000, 3)); n > 50 {
		t.Errorf("%d of 10,000 are wrong, with elements of %s values", n, shape(model))
	}
}
