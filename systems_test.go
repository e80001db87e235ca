package piaget_test

// Small systems whose truth is known, and ways to compare a model with it.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

var simple = piaget.Layout{Inputs: []string{"action"}, Outputs: []string{"output"}}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// seeds returns how many seeds to try: fewer with -short.
func seeds(n int) int {
	if testing.Short() {
		return max(1, n/20)
	}
	return n
}

func feed(t testing.TB, learner *piaget.Learner, steps []piaget.Step) *piaget.Model {
	t.Helper()
	for _, step := range steps {
		if err := learner.Observe(t.Context(), step); err != nil {
			t.Fatal(err)
		}
	}
	return learner.Model(t.Context())
}

func learn(t testing.TB, layout piaget.Layout, steps []piaget.Step) *piaget.Model {
	t.Helper()
	return feed(t, must(piaget.NewLearner(layout, piaget.Options{})), steps)
}

// follow tracks steps, and calls visit with what was predicted for each.
func follow(model *piaget.Model, steps []piaget.Step, visit func(piaget.Step, []piaget.Prediction)) {
	tracker := model.Tracker()
	for _, step := range steps {
		visit(step, must(tracker.PredictStep(step)))
		must(0, tracker.Observe(step))
	}
}

// wrong counts the wrong predictions of the first output.
func wrong(model *piaget.Model, steps []piaget.Step) (n int) {
	follow(model, steps, func(step piaget.Step, predictions []piaget.Prediction) {
		if predictions[0].Value != step.Outputs[0] {
			n++
		}
	})
	return n
}

func exact(model *piaget.Model, truth mealy.Machine) bool {
	flat, err := model.Mealy()
	return err == nil && mealy.Distinguish(flat, truth) == nil
}

// shape lists the number of values of each hidden element.
func shape(model *piaget.Model) string {
	var sizes []int
	for _, element := range model.Explain().Hidden {
		sizes = append(sizes, len(element.Values))
	}
	slices.Sort(sizes)
	return fmt.Sprint(sizes)
}

// A system starts an episode, and returns the function that takes its next step.
type system func(rng *rand.Rand) func() (action, output string)

// walk returns one episode.
func (s system) walk(n int, seed uint64) []piaget.Step {
	return s.play(n, seed, func(*rand.Rand) int { return n })
}

// episodes returns episodes of 10 to 50 steps.
func (s system) episodes(n int, seed uint64) []piaget.Step {
	return s.play(n, seed, func(rng *rand.Rand) int { return 10 + rng.IntN(41) })
}

func (s system) play(n int, seed uint64, length func(*rand.Rand) int) []piaget.Step {
	rng, steps := rand.New(rand.NewPCG(seed, 0x5eed)), make([]piaget.Step, 0, n)
	for len(steps) < n {
		next, episode := s(rng), strconv.Itoa(len(steps))
		for range min(length(rng), n-len(steps)) {
			action, output := next()
			steps = append(steps, piaget.Step{Episode: episode, Inputs: []string{action}, Outputs: []string{output}})
		}
		steps[len(steps)-1].Last = true
	}
	return steps
}

func oneOf(rng *rand.Rand, words string) string {
	choices := strings.Fields(words)
	return choices[rng.IntN(len(choices))]
}

func machine(m mealy.Machine) system {
	actions := m.Actions()
	return func(rng *rand.Rand) func() (string, string) {
		state := m.Start
		return func() (string, string) {
			action := actions[rng.IntN(len(actions))]
			transition := m.States[state][action]
			state = transition.Next
			return action, transition.Output
		}
	}
}

// noisy replaces a share of a system's outputs by one of some words.
func noisy(s system, share float64, words string) system {
	return func(rng *rand.Rand) func() (string, string) {
		next := s(rng)
		return func() (string, string) {
			action, output := next()
			if rng.Float64() < share {
				output = oneOf(rng, words)
			}
			return action, output
		}
	}
}

// interleaved takes each step in one of several systems, whose number it adds to the action.
func interleaved(parts ...system) system {
	return func(rng *rand.Rand) func() (string, string) {
		var nexts []func() (string, string)
		for _, part := range parts {
			nexts = append(nexts, part(rng))
		}
		return func() (string, string) {
			part := rng.IntN(len(parts))
			action, output := nexts[part]()
			return action + "." + strconv.Itoa(part), output
		}
	}
}

// stateful is a system whose whole state is a number, which starts at 0.
func stateful(actions string, step func(state *int, action string) any) system {
	return func(rng *rand.Rand) func() (string, string) {
		state := 0
		return func() (string, string) {
			action := oneOf(rng, actions)
			return action, fmt.Sprint(step(&state, action))
		}
	}
}

// withJunk adds so many random outputs.
func withJunk(steps []piaget.Step, columns int) (piaget.Layout, []piaget.Step) {
	layout, rng := piaget.Layout{Inputs: simple.Inputs, Outputs: slices.Clone(simple.Outputs)}, rand.New(rand.NewPCG(7, uint64(len(steps))))
	for column := range columns {
		layout.Outputs = append(layout.Outputs, fmt.Sprint("junk", column))
		for i := range steps {
			steps[i].Outputs = append(steps[i].Outputs, "ab"[rng.IntN(2):][:1])
		}
	}
	return layout, steps
}

// explore acts at random in a world for one episode, and keeps its sensors. Before, if not nil, is
// called ahead of each action.
func explore(w world.World, n int, seed uint64, before func(action []string)) (piaget.Layout, []piaget.Step) {
	spec, rng := w.Spec(), rand.New(rand.NewPCG(seed, 0x5eed))
	spec.Reward = false
	steps := []piaget.Step{{Inputs: make([]string, len(spec.Effectors)), Outputs: slices.Clone(must(w.Reset(seed)).Sensors)}}
	for range n {
		action := spec.RandomAction(rng)
		if before != nil {
			before(action)
		}
		steps = append(steps, piaget.Step{Inputs: action, Outputs: slices.Clone(must(w.Step(action)).Sensors)})
	}
	return spec.Layout(), steps
}

func drinks(n int, seed uint64) (piaget.Layout, []piaget.Step) {
	return explore(must(builtin.Open("drink-machine")), n, seed, nil)
}
