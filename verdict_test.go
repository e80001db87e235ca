package piaget_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

func judged(t testing.TB, steps []piaget.Step) (*piaget.Model, rule.Verdict) {
	learner := must(piaget.NewLearner(simple, piaget.Options{}))
	model := feed(t, learner, steps)
	return model, learner.Verdict()
}

func TestTheVerdictAgreesWithErrorsOnFreshSteps(t *testing.T) {
	t.Parallel()
	grades := map[rule.Grade]bool{}
	for seed := range uint64(seeds(2)) {
		for _, size := range [][2]int{{4, 60}, {4, 500}, {8, 150}, {8, 400}, {8, 1000}, {15, 500}, {15, 4000}} {
			truth := must(mealy.Random(size[0], 3, 3, seed))
			model, verdict := judged(t, machine(truth).episodes(size[1], seed))
			errors := float64(wrong(model, machine(truth).episodes(2000, seed+50))) / 2000
			good := verdict.Grade == rule.Explained || verdict.Grade == rule.MostlyExplained
			if good && errors > 0.2 || verdict.Grade == rule.Explained && errors > 0.05 || verdict.Grade != rule.Explained && errors == 0 {
				t.Errorf("%v, seed %d: %.2f of fresh steps are wrong, and\n%s", size, seed, errors, verdict)
			}
			grades[verdict.Grade] = true
		}
	}
	if len(grades) < 3 {
		t.Errorf("the logs were all alike: %v", grades)
	}
}

func TestRulesLearnedByHeartAreNotCalledGood(t *testing.T) {
	// Each of a hundred actions has its own answer, and comes once or twice.
	var steps []piaget.Step
	for i := range 150 {
		steps = append(steps, piaget.Step{Inputs: []string{fmt.Sprint("a", i*2/3)}, Outputs: []string{fmt.Sprint("x", i*2/3%7)}})
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] }) // or their order would tell
	learner := must(piaget.NewLearner(simple, piaget.Options{Noise: new(0.0)}))
	model := feed(t, learner, steps)
	if verdict := learner.Verdict(); wrong(model, steps) > 0 || verdict.Grade != rule.Unconfirmed {
		t.Errorf("%s\n%s", verdict, model.Explain())
	}
}

func TestAdviceFitsTheCause(t *testing.T) {
	t.Parallel()
	dice := system(func(rng *rand.Rand) func() (string, string) {
		return func() (string, string) { return oneOf(rng, "a b"), oneOf(rng, "x y z") }
	})
	large := machine(must(mealy.Random(200, 3, 3, 1)))
	for _, c := range []struct {
		steps []piaget.Step
		want  string
		warns bool // in Explain too
	}{
		{dice.episodes(3000, 1), "unlogged input is at work", true},
		{noisy(machine(builtin.Flip()), 0.04, "x").episodes(3000, 1), "unlogged input is at work", false},
		{large.episodes(2000, 1), "hidden state, not chance", true},
		{large.walk(1000, 1), "episodes from a reset would tell", true},
		{large.walk(10, 1), "too few steps", true},
	} {
		model, verdict := judged(t, c.steps)
		if !strings.Contains(verdict.String(), c.want) {
			t.Errorf("want %q in\n%s", c.want, verdict)
		}
		if text := model.Explain().String(); strings.HasPrefix(text, "Verdict") != c.warns {
			t.Errorf("%s:\n%s", c.want, text)
		}
	}
}

func TestTheVerdictCountsWhatATrackerMisses(t *testing.T) {
	layout, steps := drinks(2000, 1)
	learner := must(piaget.NewLearner(layout, piaget.Options{}))
	model, missed := feed(t, learner, steps), 0
	follow(model, steps, func(step piaget.Step, predictions []piaget.Prediction) {
		for j, p := range predictions {
			if step.Outputs[j] != "" && p.Value != step.Outputs[j] {
				missed++
			}
		}
	})
	if text := learner.Verdict().String(); missed == 0 || !strings.Contains(text, fmt.Sprintf("miss %d of", missed)) {
		t.Errorf("a tracker misses %d:\n%s", missed, text)
	}
}

func TestMeasurementsOfPureNoiseAreNotExplained(t *testing.T) {
	rng, level := rand.New(rand.NewPCG(1, 1)), 0.0
	var steps []piaget.Step
	for range 2000 {
		level += rng.NormFloat64()
		steps = append(steps, piaget.Step{Outputs: []string{fmt.Sprintf("%.3f", rng.NormFloat64()), fmt.Sprintf("%.3f", level)}})
	}
	learner := must(piaget.NewLearner(piaget.Layout{Outputs: []string{"white", "walk"}, Numbers: []string{"white", "walk"}}, piaget.Options{}))
	feed(t, learner, steps)
	if verdict := learner.Verdict(); verdict.Grade != rule.Unexplained {
		t.Error(verdict)
	}
}

func TestASummaryFitsItsRoom(t *testing.T) {
	small := learn(t, simple, machine(builtin.Flip()).walk(300, 1)).Explain()
	small.Machine = nil // which only says the rules again, and is in no summary
	if got := small.Summary(60); got != small.String() {
		t.Errorf("a small model is not whole:\n%s", got)
	}
	large := learn(t, simple, machine(must(mealy.Random(15, 4, 3, 1))).episodes(4000, 1)).Explain()
	long := strings.Repeat("né", 150)
	large.Changes = slices.Repeat([]rule.Shift{{Column: long, Step: 7, Before: long + " " + long, After: "y"}}, 30)
	large.Exceptions = slices.Repeat([]rule.Exception{{Column: "output", What: "read 9"}}, 100)
	for _, room := range []int{25, 40, 70} {
		text := large.Summary(room)
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		tooWide := slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > 100 })
		listed := strings.Count(text, "output read 9")
		if len(lines) > room || tooWide || listed == 0 || !strings.Contains(text, fmt.Sprint(100-listed, " exceptions")) || !strings.Contains(text, large.Rules[0].Then()) {
			t.Errorf("in %d lines:\n%s", room, text)
		}
	}
}
