package piaget_test

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

// altered returns a machine with one transition's output or target changed.
func altered(m mealy.Machine, seed uint64) mealy.Machine {
	rng := rand.New(rand.NewPCG(seed, 1))
	for {
		other := mealy.Machine{Start: m.Start}
		for _, state := range m.States {
			other.States = append(other.States, maps.Clone(state))
		}
		state, action := other.States[rng.IntN(len(m.States))], m.Actions()[rng.IntN(len(m.Actions()))]
		transition, donor := state[action], m.States[rng.IntN(len(m.States))][action]
		if seed%2 == 0 {
			transition.Output = donor.Output
		} else {
			transition.Next = donor.Next
		}
		if state[action] = transition; mealy.Distinguish(m, other) != nil {
			return other
		}
	}
}

func TestASystemThatChangesIsRelearned(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(8)) {
		old := must(mealy.Random(6, 3, 3, seed+500))
		now := altered(old, seed)
		if seed%4 == 3 {
			now = must(mealy.Random(5, 3, 3, seed+600))
		}
		model := learn(t, simple, slices.Concat(machine(old).episodes(6000, seed), machine(now).episodes(3000, seed+50)))
		if text := model.Explain().String(); !exact(model, now) || strings.Contains(text, "exception") {
			t.Errorf("seed %d:\n%s", seed, text)
		}
	}
}

func TestAChangeIsToldAndKept(t *testing.T) {
	t.Parallel()
	door := func(answer string) system {
		return stateful("push wait", func(_ *int, action string) any { return map[string]string{"push": answer, "wait": "shut"}[action] })
	}
	// After 1,000 steps, the next reflection finds the change before it has the steps to describe it.
	for _, at := range []int{700, 1000, 3000} {
		steps := slices.Concat(door("opens").episodes(at, 1), door("jams").episodes(2000, 2))
		for i := range steps {
			steps[i].Line = i + 2
		}
		first := at + 1 + slices.IndexFunc(steps[at:], func(s piaget.Step) bool { return s.Inputs[0] == "push" })
		model := learn(t, simple, steps)
		e := model.Explain()
		if len(e.Changes) != 1 {
			t.Fatalf("a change after %d steps:\n%s", at, e)
		}
		c := e.Changes[0]
		if c.Column != "output" || c.Step != first || c.Line != first+1 ||
			!strings.HasPrefix(c.Before, "action = push -> opens [") || !strings.HasPrefix(c.After, "action = push -> jams [") ||
			!strings.Contains(must(e.About("output")).String(), c.String()) {
			t.Errorf("the first jam was at step %d:\n%s", first, e)
		}

		path := filepath.Join(t.TempDir(), "model.json")
		must(0, model.Save(path))
		later := feed(t, must(must(piaget.Load(path)).Learner(piaget.Options{})), door("jams").episodes(5000, 3))
		if got := later.Explain().Changes; !slices.Equal(got, e.Changes) {
			t.Errorf("after more of the same, the changes are %v", got)
		}
		again := feed(t, must(later.Learner(piaget.Options{})), door("creaks").episodes(3000, 4)).Explain()
		if len(again.Changes) != 2 || !strings.HasPrefix(again.Changes[1].Before, "action = push -> jams [") {
			t.Errorf("after a second change:\n%s", again)
		}
		moved := feed(t, must(model.Transfer(t.Context(), simple, piaget.Options{})), door("creaks").episodes(1000, 4))
		if got := moved.Explain().Changes; got != nil {
			t.Errorf("another system has the changes %v", got)
		}
	}
}

func TestASteadySystemHasNoChanges(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(2)) {
		small, large := machine(must(mealy.Random(6, 3, 3, seed))), machine(must(mealy.Random(40, 3, 3, seed)))
		for i, steps := range [][]piaget.Step{
			small.episodes(5000, seed), noisy(small, 0.1, "x y").episodes(3000, seed), noisy(small, 0.02, "x").walk(3000, seed),
			large.episodes(1200, seed), large.walk(600, seed),
		} {
			if changes := learn(t, simple, steps).Explain().Changes; changes != nil {
				t.Errorf("log %d, seed %d: %v", i, seed, changes)
			}
		}
	}
}

func TestAShorterCountReplacesALongerOne(t *testing.T) {
	for seed := range uint64(seeds(4)) {
		model := learn(t, simple, slices.Concat(counter(7).episodes(20000, seed), counter(5).episodes(3000, seed+50)))
		e := model.Explain()
		if len(e.Hidden) != 1 || !strings.Contains(e.Hidden[0].Meaning, "comes round every 5") || strings.Contains(e.String(), "chance") ||
			len(e.Changes) != 1 || !strings.Contains(e.Changes[0].Before, "comes round every 7") {
			t.Errorf("seed %d:\n%s", seed, e)
		}
	}
}

func TestAnElementThatNoLongerMattersGoes(t *testing.T) {
	plain := stateful("l r u", func(_ *int, action string) any { return action })
	old := machine(builtin.Flip()).walk(3000, 1)
	old[len(old)-1].Last = false
	if model := learn(t, simple, slices.Concat(old, plain.walk(1000, 2))); shape(model) != "[]" || len(model.Explain().Rules) != 3 {
		t.Error(model.Explain())
	}
}

// stepsToLearn returns how many steps a learner needs to hold the exact machine, to within 30%.
func stepsToLearn(t testing.TB, learner *piaget.Learner, truth mealy.Machine, seed uint64) int {
	steps, done := machine(truth).episodes(5000, seed), 0
	for n := 20; n < len(steps); n += n * 3 / 10 {
		if exact(feed(t, learner, steps[done:n]), truth) {
			return n
		}
		done = n
	}
	return len(steps)
}

// transferRatio is the median, over seeds, of the steps needed after a transfer to those needed afresh.
func transferRatio(t testing.TB, seeds int, next func(old mealy.Machine, seed uint64) mealy.Machine) float64 {
	var ratios []float64
	for seed := range uint64(seeds) {
		old := must(mealy.Random(8, 4, 3, seed+500))
		moved := must(learn(t, simple, machine(old).episodes(8000, seed)).Transfer(t.Context(), simple, piaget.Options{}))
		fresh, truth := must(piaget.NewLearner(simple, piaget.Options{})), next(old, seed)
		ratios = append(ratios, float64(stepsToLearn(t, moved, truth, seed+50))/float64(stepsToLearn(t, fresh, truth, seed+50)))
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func unrelated(_ mealy.Machine, seed uint64) mealy.Machine {
	return must(mealy.Random(8, 4, 3, seed+900))
}

func TestTransferHelpsAndDoesNoHarm(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a median over several seeds")
	}
	t.Parallel()
	if ratio := transferRatio(t, 5, altered); ratio > 1.0/3 {
		t.Errorf("with one rule changed, a moved model needs %.2f times the steps", ratio)
	}
	if ratio := transferRatio(t, 3, unrelated); ratio > 1.5 {
		t.Errorf("in an unrelated world, a moved model needs %.2f times the steps", ratio)
	}
}

func BenchmarkTransfer(b *testing.B) {
	b.ReportMetric(transferRatio(b, 21, altered), "one-rule-changed")
	b.ReportMetric(transferRatio(b, 21, unrelated), "unrelated")
}

func TestTransferMatchesColumnsByName(t *testing.T) {
	layout, steps := withJunk(machine(builtin.Flip()).episodes(1000, 1), 1)
	other := piaget.Layout{Inputs: []string{"Action"}, Outputs: []string{"echo", "output"}}
	moved := must(learn(t, layout, steps).Transfer(t.Context(), other, piaget.Options{}))
	fresh := machine(builtin.Flip()).episodes(500, 2)
	for i, step := range fresh {
		fresh[i].Outputs = []string{step.Inputs[0], step.Outputs[0]}
	}
	follow(feed(t, moved, fresh[:25]), fresh, func(step piaget.Step, predictions []piaget.Prediction) {
		if predictions[0].Value != step.Outputs[0] || predictions[1].Value != step.Outputs[1] {
			t.Fatalf("%v was predicted as %v", step, predictions)
		}
	})
}

func TestNewTerritoryIsNoReasonToForget(t *testing.T) {
	first, second := counter(3).episodes(3000, 1), noisy(machine(builtin.Flip()), 0.01, "x").episodes(3000, 2)
	model := learn(t, simple, slices.Concat(first, second))
	if e := model.Explain(); wrong(model, first) > 0 || wrong(model, machine(builtin.Flip()).episodes(500, 3)) > 0 || e.Remembered != 6000 {
		t.Error(e)
	}
}

func TestTransferForgetsTheOdds(t *testing.T) {
	mostly := func(usual, rare string) system {
		return noisy(stateful("go", func(*int, string) any { return usual }), 0.15, rare)
	}
	moved := must(learn(t, simple, mostly("y", "n").episodes(3000, 1)).Transfer(t.Context(), simple, piaget.Options{}))
	model := feed(t, moved, mostly("n", "y").episodes(100, 2))
	p := must(model.Tracker().Predict("", "go"))[0]
	if score := moved.Scores()[0]; 4*score.Wrong > score.Steps || p.Value != "n" || p.Probability < 0.75 {
		t.Errorf("%+v, %+v", score, p)
	}
}

func TestTransferToOtherOutputsStartsAfresh(t *testing.T) {
	layout, steps := drinks(300, 1)
	moved := must(learn(t, layout, steps).Transfer(t.Context(), simple, piaget.Options{}))
	if model := feed(t, moved, machine(builtin.Flip()).walk(200, 1)); model.Steps() != 200 || !exact(model, builtin.Flip()) {
		t.Error(model.Explain())
	}
}
