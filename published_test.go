package piaget_test

// CALM as published: against the paper, against the truth, and as the naive reference for the default learner.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/random"
)

var (
	published = piaget.Options{Setting: piaget.PaperSetting}
	// basic is the mechanism of the paper's sections 4 and 5, for worlds with nothing hidden.
	basic = piaget.Options{Setting: piaget.PaperSetting, MaxHidden: -1}
)

func learnWith(t testing.TB, options piaget.Options, layout piaget.Layout, steps []piaget.Step) *piaget.Model {
	t.Helper()
	return feed(t, must(piaget.NewLearner(layout, options)), steps)
}

func randomWorld(settings string, seed uint64) *random.World {
	return must(random.New(must(random.ParseSettings(fmt.Sprint(settings, ",seed=", seed)))))
}

func TestThePublishedJournalFollowsSection7(t *testing.T) {
	var journal []string
	options := published
	options.Journal = func(c piaget.Change) {
		journal = append(journal, strings.NewReplacer("action = ", "", "output = ", "", "hidden1 = ", "").Replace(fmt.Sprint(c.Step, " ", c.Kind, " ", c.Text)))
	}
	model := learnWith(t, options, simple, papersWalk())
	want := []string{
		// Figure 7
		"2 differentiation (r -> 1) (u -> 0)",
		"3 differentiation (l -> 1)",
		// Figure 8
		"8 new element supposed, with 2 values",
		"8 abstract differentiation (r, clear -> 1) (r, set -> 0)",
		"8 abstract anticipation (r, clear -> 1, set)",
		// Figure 9
		"9 abstract anticipation (r, set -> 0, set)",
		// Figure 10
		"11 abstract differentiation (l, clear -> 0) (l, set -> 1)",
		"11 abstract anticipation (l, set -> 1, clear)",
		"12 abstract anticipation (l, clear -> 0, clear)",
		// Figure 11
		"14 abstract anticipation (u -> 0, clear)",
		"17 differentiation (u, clear -> 0, clear) (u, set -> 0, set)",
	}
	if !slices.Equal(journal, want) {
		t.Errorf("the journal is\n%s", strings.Join(journal, "\n"))
	}
	if !exact(model, builtin.Flip()) || shape(model) != "[2]" {
		t.Errorf("not flip:\n%v", model.Explain())
	}
}

// flipWalk and drinkWalk return random steps, with whether the past settles the result of each.
func flipWalk(n int, seed uint64) (piaget.Layout, []piaget.Step, []bool) {
	steps := machine(builtin.Flip()).walk(n, seed)
	settled := make([]bool, n)
	moved := false // one walk cannot teach how walks start
	for i, step := range steps {
		settled[i] = moved
		moved = moved || step.Inputs[0] != "u"
	}
	return simple, steps, settled
}

func drinkWalk(n int, seed uint64) (layout piaget.Layout, steps []piaget.Step, settled []bool) {
	layout, steps = drinks(n, seed)
	tried := false
	for _, step := range steps {
		action := step.Inputs[0]
		settled = append(settled, action != "" && (tried || action != "press"))
		tried = action == "press" || tried && action == "insert"
	}
	return layout, steps, settled
}

type settledWalk func(n int, seed uint64) (piaget.Layout, []piaget.Step, []bool)

// rightSeeds counts the seeds whose model predicts all that the past settles in 1,000 fresh steps.
func rightSeeds(t testing.TB, options piaget.Options, walk settledWalk, steps, seeds int) (right int) {
	for seed := range uint64(seeds) {
		layout, training, _ := walk(steps, seed+1000)
		_, fresh, settled := walk(1000, seed+1e6)
		missed := false
		follow(learnWith(t, options, layout, training), fresh, func(step piaget.Step, predictions []piaget.Prediction) {
			for j, p := range predictions {
				missed = missed || settled[0] && p.Value != step.Outputs[j]
			}
			settled = settled[1:]
		})
		if !missed {
			right++
		}
	}
	return right
}

func TestCALMAsPublishedLearnsItsWorldsFromMostWalks(t *testing.T) {
	t.Parallel()
	if right := rightSeeds(t, published, flipWalk, 300, 40); right < 26 {
		t.Errorf("flip is right for %d seeds of 40", right)
	}
	if right := rightSeeds(t, published, drinkWalk, 3000, 20); right < 16 {
		t.Errorf("the drink machine is right for %d seeds of 20", right)
	}
}

// Where nothing is hidden, differentiation on each counterexample is sure to end at the truth. The default
// learner has to expect whatever that does, and in no more rules.
func TestTheDefaultLearnerAgreesWithTheNaiveOne(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"determinism=1", "determinism=1,values=3,properties=4,effectors=2", "determinism=0.7"} {
		for seed := range uint64(seeds(4)) {
			w := randomWorld("accessibility=1,"+settings, seed+700)
			layout, steps := explore(w, 2000, seed, nil)
			naive, model := learnWith(t, basic, layout, steps), learn(t, layout, steps)
			if a := auditOf(naive, w, 9); a.missed > a.regular/100 || a.overrule > a.chancy/100 {
				t.Errorf("%s, seed %d: the naive learner has %+v", settings, seed, a)
			}
			tracker, sure, differing := naive.Tracker(), 0, 0
			follow(model, steps, func(step piaget.Step, predictions []piaget.Prediction) {
				for j, reference := range must(tracker.PredictStep(step)) {
					if reference.Rule.Expect[0].Chance == nil && reference.Probability > 0.97 {
						sure++
						if predictions[j].Value != reference.Value {
							differing++
						}
					}
				}
				must(0, tracker.Observe(step))
			})
			if rules, naiveRules := len(model.Explain().Rules), len(naive.Explain().Rules); sure < len(steps) || differing > 0 || rules > naiveRules {
				t.Errorf("%s, seed %d: %d of %d sure predictions differ; %d rules against %d", settings, seed, differing, sure, rules, naiveRules)
			}
		}
	}
}

func TestThePublishedTreeGoesOnFromASavedModel(t *testing.T) {
	layout, first := drinks(400, 1)
	_, second := drinks(400, 2)
	whole := must(piaget.NewLearner(layout, published))
	path := t.TempDir() + "/model.json"
	must(0, feed(t, whole, first).Save(path))
	whole.EndEpisodes()
	resumed := feed(t, must(must(piaget.Load(path)).Learner(piaget.Options{})), second)
	if got, want := resumed.Explain().String(), feed(t, whole, second).Explain().String(); got != want || resumed.Setting() != piaget.PaperSetting {
		t.Errorf("under the %s setting it has\n%s\nand not\n%s", resumed.Setting(), got, want)
	}
}

// Whatever the steps, the tree is a model that can be saved, read and followed, and it keeps to its limit.
func TestThePublishedTreeIsAlwaysAModel(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(60)) {
		rng := rand.New(rand.NewPCG(seed, 1))
		layout := piaget.Layout{Inputs: []string{"a", "b"}[:rng.IntN(3)], Outputs: []string{"x", "y", "reward"}[:1+rng.IntN(3)]}
		cells := func(n int) (cells []string) {
			for range n {
				cells = append(cells, []string{"1", "1", "1", "2", "2", "3", ""}[rng.IntN(7)])
			}
			return cells
		}
		var steps []piaget.Step
		for range 1 + rng.IntN(200) {
			steps = append(steps, piaget.Step{
				Episode: oneOf(rng, "p q"), Inputs: cells(len(layout.Inputs)), Outputs: cells(len(layout.Outputs)),
				Last: rng.IntN(10) == 0, Gap: rng.IntN(30) == 0,
			})
		}
		limit := 1 + rng.IntN(3)
		path := t.TempDir() + "/model.json"
		must(0, learnWith(t, piaget.Options{Setting: piaget.PaperSetting, MaxHidden: limit}, layout, steps).Save(path))
		model := must(piaget.Load(path))
		follow(model, steps, func(piaget.Step, []piaget.Prediction) {})
		if elements := len(model.Explain().Hidden); elements > limit {
			t.Errorf("seed %d: %d elements, with a limit of %d", seed, elements, limit)
		}
	}
}

func TestThePaperSettingRefusesWhatIsBeyondIt(t *testing.T) {
	for want, c := range map[string]struct {
		memory int
		output func(i int) string
	}{
		"more than 32 values":        {0, func(i int) string { return fmt.Sprint(i, ".5") }},
		"more than 1000 values":      {0, func(i int) string { return fmt.Sprint("id", i) }},
		"memory of 64 steps is full": {64, func(int) string { return "x" }},
	} {
		learner := must(piaget.NewLearner(simple, piaget.Options{Setting: piaget.PaperSetting, Memory: c.memory}))
		var err error
		for i := 0; i < 1100 && err == nil; i++ {
			err = learner.Observe(t.Context(), piaget.Step{Inputs: []string{"a"}, Outputs: []string{c.output(i)}})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThePaperSettingRefusesATreeThatOnlyListsNoise(t *testing.T) {
	layout, steps := withJunk(machine(builtin.Flip()).walk(100, 1), 4000)
	learner := must(piaget.NewLearner(layout, published))
	refused := func(step piaget.Step) bool {
		err := learner.Observe(t.Context(), step)
		return err != nil && strings.Contains(err.Error(), "grown past 49 schemas")
	}
	if !slices.ContainsFunc(steps, refused) {
		t.Error("no step was refused")
	}
}

// BenchmarkCurvesOfCALMsWorlds reports, by the steps learned from, how many of 100 seeds come out right.
func BenchmarkCurvesOfCALMsWorlds(b *testing.B) {
	for _, w := range []struct {
		name  string
		walk  settledWalk
		steps []int
	}{{"flip", flipWalk, []int{20, 30, 50, 100, 300, 1000}}, {"drink-machine", drinkWalk, []int{50, 100, 300, 500, 1000, 3000}}} {
		for _, setting := range []piaget.Setting{piaget.PaperSetting, piaget.DefaultSetting} {
			b.Run(fmt.Sprint(w.name, "/", setting), func(b *testing.B) {
				for _, steps := range w.steps {
					b.ReportMetric(float64(rightSeeds(b, piaget.Options{Setting: setting}, w.walk, steps, 100)), fmt.Sprintf("%04d-steps", steps))
				}
			})
		}
	}
}

// BenchmarkCurvesOfRandomWorlds reports, by the steps learned from, the percentage of deterministic results that are
// predicted wrongly in ten worlds, and the mean number of rules at the end.
func BenchmarkCurvesOfRandomWorlds(b *testing.B) {
	const base, worlds = "properties=10,determinism=1,accessibility=1,informativeness=0.8,", 10
	for _, axis := range []string{"determinism=1", "determinism=0.9", "determinism=0.7", "accessibility=0.9", "accessibility=0.7", "informativeness=0.6", "informativeness=0.4"} {
		for _, method := range []struct {
			name    string
			options piaget.Options
		}{{"paper", published}, {"basic", basic}, {"default", piaget.Options{}}} {
			b.Run(axis+"/"+method.name, func(b *testing.B) {
				for _, steps := range []int{30, 100, 300, 1000, 3000} {
					wrong, rules := 0.0, 0
					for seed := range uint64(worlds) {
						w := randomWorld(base+axis, seed+1000)
						layout, training := explore(w, steps, seed, nil)
						model := learnWith(b, method.options, layout, training)
						wrong += shareMispredicted(model, w, seed+1e6)
						rules += len(model.Explain().Rules)
					}
					b.ReportMetric(100*wrong/worlds, fmt.Sprintf("%04d-steps", steps))
					b.ReportMetric(float64(rules)/worlds, "rules")
				}
			})
		}
	}
}

// shareMispredicted returns that of the deterministic results in 1,000 fresh steps.
func shareMispredicted(model *piaget.Model, w *random.World, seed uint64) float64 {
	steps, truths := exploreWithTruths(w, seed)
	regular, missed := 0, 0
	follow(model, steps, func(_ piaget.Step, predictions []piaget.Prediction) {
		for j, truth := range truths[0] {
			if truth == "" {
				continue
			}
			regular++
			if predictions[j].Value != truth {
				missed++
			}
		}
		truths = truths[1:]
	})
	return float64(missed) / float64(regular)
}
