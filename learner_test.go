package piaget_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

func written(model *piaget.Model) []byte {
	var text bytes.Buffer
	must(0, model.Write(&text))
	return text.Bytes()
}

func TestTheSameStepsAndSeedGiveTheSameBytes(t *testing.T) {
	layout, steps := drinks(700, 1)
	if !bytes.Equal(written(learn(t, layout, steps)), written(learn(t, layout, steps))) {
		t.Error("two models differ")
	}
}

func TestAModelSharesNothingWithItsCaller(t *testing.T) {
	layout, noise := simple.Clone(), 0.01
	model := feed(t, must(piaget.NewLearner(layout, piaget.Options{Noise: &noise})), papersWalk())
	before := written(model)
	layout.Outputs[0], noise, model.Layout().Inputs[0] = "other", 0.2, "other"
	if !bytes.Equal(before, written(model)) {
		t.Error("the model changed")
	}
}

func TestInterleavedEpisodesAreToldApart(t *testing.T) {
	var steps []piaget.Step
	walks := [][]piaget.Step{counter(3).walk(300, 1), counter(3).walk(300, 2), counter(3).walk(300, 3)}
	for i := range 300 {
		for name, walk := range walks {
			walk[i].Episode = fmt.Sprint(name)
			steps = append(steps, walk[i])
		}
	}
	if model := learn(t, simple, steps); shape(model) != "[3]" || wrong(model, steps) > 0 {
		t.Error(model.Explain())
	}
}

func TestEpisodesThatRunSideBySideAreNoChange(t *testing.T) {
	var steps []piaget.Step
	walks := make([][]piaget.Step, 100)
	for name := range walks {
		walks[name] = delayLine.walk(60, uint64(name))
	}
	for i := range 60 {
		for name, walk := range walks {
			walk[i].Episode = fmt.Sprint(name)
			steps = append(steps, walk[i])
		}
	}
	if model := learn(t, simple, steps); model.Explain().Remembered != len(steps) || wrong(model, steps) > 0 {
		t.Error(model.Explain())
	}
}

func TestLearningGoesOnFromASavedModel(t *testing.T) {
	truth := must(mealy.Random(8, 3, 3, 500))
	steps := machine(truth).episodes(3000, 1)
	cut := slices.IndexFunc(steps[150:], func(s piaget.Step) bool { return s.Last }) + 151
	first := learn(t, simple, steps[:cut])
	before := written(first)
	model := feed(t, must(reloaded(first).Learner(piaget.Options{})), steps[cut:])
	feed(t, must(first.Learner(piaget.Options{})), steps[cut:])
	if exact(first, truth) || !exact(model, truth) || model.Steps() != 3000 || !bytes.Equal(before, written(first)) {
		t.Error(model.Explain())
	}
}

func TestAFullMemoryKeepsRulesThatAreNoLongerUsed(t *testing.T) {
	truth := builtin.Flip()
	idle := stateful("u", func(*int, string) any { return 0 })
	learner := must(piaget.NewLearner(simple, piaget.Options{Memory: 1000}))
	model := feed(t, learner, slices.Concat(machine(truth).episodes(3000, 1), idle.episodes(9000, 2)))
	if e := model.Explain(); !exact(model, truth) || e.Remembered > 1000 || e.Steps != 12000 {
		t.Error(e)
	}
}

func TestOneWalkLongerThanMemoryKeepsItsElements(t *testing.T) {
	for want, system := range map[string]system{"[5]": counter(5), "[2 2 2 2 2 2 2 2]": delayLine} {
		model := feed(t, must(piaget.NewLearner(simple, piaget.Options{Memory: 1000})), system.walk(9000, 1))
		if text := model.Explain().String(); shape(model) != want || strings.Contains(text, "exception") || strings.Contains(text, "chance") {
			t.Error(text)
		}
	}
}

func TestAnInterruptedLearnerLosesNoStep(t *testing.T) {
	done, cancel := context.WithCancel(t.Context())
	cancel()
	learner := must(piaget.NewLearner(simple, piaget.Options{}))
	for _, step := range machine(builtin.Flip()).walk(300, 1) {
		must(0, learner.Observe(done, step))
	}
	hasty := learner.Model(done)
	if shape(hasty) != "[]" || !exact(must(hasty.Learner(piaget.Options{})).Model(t.Context()), builtin.Flip()) || !exact(learner.Model(t.Context()), builtin.Flip()) {
		t.Error(hasty.Explain())
	}
}

func TestScoresAreOnStepsNotYetLearned(t *testing.T) {
	layout, steps := withJunk(machine(builtin.Flip()).walk(3000, 1), 1)
	learner := must(piaget.NewLearner(layout, piaget.Options{}))
	feed(t, learner, steps)
	flip, junk := learner.Scores()[0], learner.Scores()[1]
	about := func(n, of int, share float64) bool {
		return float64(n) > 0.9*share*float64(of) && float64(n) < 1.1*share*float64(of)
	}
	if flip.Steps < 750 || flip.Wrong > 0 || !about(flip.BaselineWrong, flip.Steps, 1.0/3) || !about(junk.Wrong, junk.Steps, 0.5) {
		t.Errorf("%+v, %+v", flip, junk)
	}
}

func TestBadStepsAndOptionsAreRefused(t *testing.T) {
	for _, options := range []piaget.Options{{Noise: new(-0.1)}, {Noise: new(0.5)}, {Memory: 3}} {
		if _, err := piaget.NewLearner(simple, options); err == nil {
			t.Errorf("%+v passed", options)
		}
	}
	learner := must(piaget.NewLearner(simple, piaget.Options{MaxHidden: -1}))
	err := learner.Observe(t.Context(), piaget.Step{Outputs: []string{"x"}})
	if err == nil || !strings.Contains(err.Error(), "0 inputs") {
		t.Error(err)
	}
	learner.Aim(piaget.Task{}) // a plan needs symbols
	for i := 0; i <= experience.MaxValues; i++ {
		err = learner.Observe(t.Context(), piaget.Step{Inputs: []string{fmt.Sprint(i)}, Outputs: []string{"x"}})
	}
	if err == nil || !strings.Contains(err.Error(), `"action" has more than 4000`) {
		t.Error(err)
	}
}

func TestAModelOfNothingStillAnswers(t *testing.T) {
	model := reloaded(learn(t, simple, nil))
	if p := must(model.Tracker().Predict("", "l")); p[0].Value != "" || p[0].Probability != 0 || !strings.Contains(model.Explain().String(), "output was never seen") {
		t.Error(p, model.Explain())
	}
}

func TestTheUnseenLowersConfidenceAndStopsNothing(t *testing.T) {
	tracker := learn(t, simple, machine(builtin.Flip()).episodes(2000, 1)).Tracker()
	confidence := func(action, output string) float64 {
		p := must(tracker.Predict("", action))[0]
		must(0, tracker.Observe(piaget.Step{Inputs: []string{action}, Outputs: []string{output}}))
		return p.Probability
	}
	usual, strange, afterAction := confidence("r", "1"), confidence("jump", "1"), confidence("r", "0")
	confidence("l", "boom")
	if recovered := confidence("l", "0"); usual < 0.99 || strange > 0.7 || afterAction > 0.97 || recovered < 0.99 {
		t.Error(usual, strange, afterAction, recovered)
	}
}

func TestATrackerRecoversFromAnUnknownStart(t *testing.T) {
	truth := machine(must(mealy.Random(6, 3, 3, 500)))
	model := learn(t, simple, truth.episodes(3000, 1))
	for skipped := 1; skipped < 10; skipped++ {
		if n := wrong(model, truth.walk(500, 2)[skipped:]); n > 3 {
			t.Errorf("%d wrong after missing %d steps", n, skipped)
		}
	}
}

func TestASettledTrackerDoesNotAllocate(t *testing.T) {
	tracker, steps := learn(t, simple, flips(3).walk(2000, 1)).Tracker(), flips(3).walk(2000, 2)
	if n := testing.AllocsPerRun(1500, func() {
		must(tracker.Predict("", steps[0].Inputs...))
		steps[0].Episode = ""
		must(0, tracker.Observe(steps[0]))
		steps = steps[1:]
	}); n > 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func TestAFlatMachineIsRefusedWhereNoneFits(t *testing.T) {
	layout, steps := drinks(1000, 1)
	if _, err := learn(t, layout, steps).Mealy(); err == nil || !strings.Contains(err.Error(), "left to chance") {
		t.Error(err)
	}
}

func TestAnEndIsExplainedHoweverItIsSpelt(t *testing.T) {
	for _, spelling := range [][2]string{{"false", "true"}, {"False", "True"}, {"0", "1"}} {
		var steps []piaget.Step
		for i := range 120 {
			last := i % 3 / 2
			steps = append(steps, piaget.Step{Inputs: []string{[]string{"go", "quit"}[last]}, Outputs: []string{"ok", spelling[last]}, Last: last == 1})
		}
		text := learn(t, piaget.Layout{Inputs: []string{"action"}, Outputs: []string{"output", "terminated"}}, steps).Explain().String()
		if !strings.Contains(text, "terminated = "+spelling[1]) {
			t.Errorf("with %q:\n%s", spelling, text)
		}
	}
}
