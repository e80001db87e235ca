package gist_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

var background = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func train(l *gist.Learner, w world.World, trials int) *gist.Gist {
	if err := l.Train(background, w, trials); err != nil {
		panic(err)
	}
	return l.Gist()
}

func learn(name string, options gist.Options, trials int) (world.World, *gist.Gist) {
	w := must(builtin.Open(name))
	return w, train(must(gist.NewLearner(w.Spec(), options)), w, trials)
}

func Example() {
	w, err := builtin.Open("squad:scenario=far")
	if err != nil {
		log.Fatal(err)
	}
	learner, err := gist.NewLearner(w.Spec(), gist.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	if err := learner.Train(context.Background(), w, 300); err != nil {
		log.Fatal(err)
	}
	for _, state := range learner.Gist().Describe().States {
		fmt.Println(state.Controller)
	}
	// Output:
	// run
	// crawl
	// run
	// stop-and-fire
}

func TestASavedGistGoesOnLearning(t *testing.T) {
	w, g := learn("cat", gist.Options{Seed: 2}, 60)
	text := must(json.Marshal(g))
	if _, again := learn("cat", gist.Options{Seed: 2}, 60); string(must(json.Marshal(again))) != string(text) {
		t.Error("the same seed gave another gist")
	}
	var loaded gist.Gist
	if err := json.Unmarshal(text, &loaded); err != nil {
		t.Fatal(err)
	}
	a, b := train(must(g.Learner(w.Spec(), 5)), w, 40), train(must(loaded.Learner(w.Spec(), 5)), w, 40)
	if a.String() != b.String() || a.Describe().Trials != 100 {
		t.Errorf("the gist went on to\n%sand its copy to\n%s", a, b)
	}
	if string(must(json.Marshal(g))) != string(text) || string(must(json.Marshal(&loaded))) != string(text) {
		t.Error("learning on from a gist changed it")
	}
}

func TestTestingDoesNotDisturbLearning(t *testing.T) {
	w, want := learn("squad", gist.Options{}, 60)
	l := must(gist.NewLearner(w.Spec(), gist.Options{}))
	for range 6 {
		must(train(l, w, 10).Test(background, w, 2, 0))
	}
	if got := l.Gist(); got.String() != want.String() {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestDamagedGistsAreRefused(t *testing.T) {
	_, g := learn("squad:scenario=near", gist.Options{}, 60)
	text := string(must(json.Marshal(g)))
	for _, damage := range [][2]string{
		{`"regions":`, `"lost":`}, {`"cut":{"feature":`, `"cut":{"feature":99`}, {`"controller":`, `"controller":9`},
		{`"features":"`, `"features":"!`}, {`"limit":`, `"limit":-`}, {`"to":-1`, `"to":77`}, {`"parts":[`, `"parts":[{},`},
	} {
		if err := json.Unmarshal([]byte(strings.Replace(text, damage[0], damage[1], 1)), new(gist.Gist)); err == nil {
			t.Errorf("%s was accepted", damage[1])
		}
	}
}

func TestTransferKeepsThePolicyAndForgetsTheTransitions(t *testing.T) {
	_, g := learn("squad", gist.Options{Seed: 1}, 200)
	w := must(builtin.Open("squad:irrelevant=4"))
	l := must(g.Transfer(w.Spec(), gist.Options{}))
	same := func(a, b gist.State) bool {
		return a.When() == b.When() && a.Controller == b.Controller && len(b.Arcs) == 0
	}
	if !slices.EqualFunc(g.Describe().States, l.Gist().Describe().States, same) {
		t.Errorf("got\n%sfrom\n%s", l.Gist(), g)
	}
	near := must(builtin.Open("squad:scenario=near,irrelevant=4"))
	if score := must(train(l, near, 60).Test(background, w, 20, 0)); score.Won < 0.9 {
		t.Errorf("training on near starts alone lost the way from far ones: %+v\n%s", score, l.Gist())
	}
	unrelated := must(builtin.Open("cat:scenario=push"))
	if score := must(train(must(g.Transfer(unrelated.Spec(), gist.Options{})), unrelated, 100).Test(background, unrelated, 20, 0)); score.Won < 0.9 {
		t.Errorf("in an unrelated world it scored %+v", score)
	}
}

// Experiments may replace the step with the world's own actions, so it need not stay on every seed.
func TestAGistIsAStepInALargerOne(t *testing.T) {
	_, approach := learn("squad:scenario=far", gist.Options{Goal: "distance < 90", Seed: 1}, 200)
	uses := 0
	for seed := range uint64(5) {
		w, g := learn("squad:scenario=far", gist.Options{Steps: []gist.Step{{Name: "approach", Gist: approach}}, Seed: seed + 1}, 200)
		var loaded gist.Gist
		if err := json.Unmarshal(must(json.Marshal(g)), &loaded); err != nil {
			t.Fatal(err)
		}
		score := must(loaded.Test(background, w, 20, 0))
		t.Logf("scored %+v with\n%s", score, g)
		if _, used := loaded.Describe().Steps["approach"]; used && score.Won > 0.949 && score.Ticks <= 200 {
			uses++
		}
	}
	if uses < 3 {
		t.Errorf("%d of 5 gists use the step and do well", uses)
	}
}

func TestDecisionRegions(t *testing.T) {
	w, g := learn("squad:scenario=far", gist.Options{Seed: 1}, 300)
	f := must(g.Follow(w.Spec()))
	// reasons follows the gist, except that it does something else at some ticks.
	reasons := func(other string, from, to int) map[gist.Reason]int {
		first := map[gist.Reason]int{}
		f.Reset()
		for tick, o := 0, must(w.Reset(7)); !o.Truncated; tick++ {
			d := must(f.Decide(o.Sensors))
			if _, seen := first[d.Reason]; !seen {
				first[d.Reason] = tick
			}
			if o.Terminated {
				break
			} else if tick >= from && tick < to {
				d.Action = []string{other}
			}
			o = must(w.Step(d.Action))
		}
		return first
	}
	if got := reasons("", 0, 0); got[gist.GoalReached] == 0 || got[gist.OutOfBounds]+got[gist.GoalOutOfReach] > 0 {
		t.Errorf("undisturbed, the first ticks were %v", got)
	}
	got := reasons("move-lateral", 5, 600)
	if got[gist.OutOfBounds] != 6 || got[gist.GoalOutOfReach] < 380 || got[gist.GoalOutOfReach] > 520 {
		t.Errorf("held back from tick 5 on, the first ticks were %v", got)
	}
}

func TestTheDynamicSchemaHoldsWhatMovesByItself(t *testing.T) {
	_, g := learn("cat", gist.Options{}, 60)
	var moving []string
	for _, m := range g.Describe().Dynamics {
		moving = append(moving, m.Sensor)
	}
	if !slices.Contains(moving, "cat_distance") || slices.Contains(moving, "block_distance") || slices.Contains(moving, "speed") {
		t.Errorf("got %v", moving)
	}
}

func TestRewardAloneSuffices(t *testing.T) {
	w, g := learn("squad:scenario=far", gist.Options{Reward: true, Seed: 1}, 300)
	if score := must(g.Test(background, w, 20, 0)); score.Reward < -200 {
		t.Errorf("scored %+v with\n%s", score, g)
	}
}

func TestItSettles(t *testing.T) {
	w := must(builtin.Open("squad:scenario=near"))
	l := must(gist.NewLearner(w.Spec(), gist.Options{}))
	for trials := 0; !l.Settled(); trials++ {
		if must(l.Trial(background, w)); trials > 1000 {
			t.Fatalf("still experimenting on\n%s", l.Gist())
		}
	}
	if score := must(l.Gist().Test(background, w, 50, 0)); score.Won < 0.95 || score.Ticks > 18 {
		t.Errorf("settled for %+v", score)
	}
	if !strings.Contains(l.Gist().String(), "would gain at most") {
		t.Errorf("no bound is stated by\n%s", l.Gist())
	}
}

func TestAnInterruptedTrialLosesNothing(t *testing.T) {
	w, g := learn("squad", gist.Options{}, 30)
	l := must(g.Learner(w.Spec(), 0))
	ctx, cancel := context.WithCancel(background)
	cancel()
	if err := l.Train(ctx, w, 5); !errors.Is(err, context.Canceled) || l.Gist().String() != g.String() {
		t.Errorf("got %v and\n%s", err, l.Gist())
	}
}

func TestBadTasks(t *testing.T) {
	squad, flip := must(builtin.Open("squad")).Spec(), must(builtin.Open("flip")).Spec()
	_, push := learn("cat:scenario=push", gist.Options{}, 1)
	for want, c := range map[string]struct {
		spec    world.Spec
		options gist.Options
	}{
		"has neither":      {flip, gist.Options{}},
		"unknown name":     {squad, gist.Options{Goal: "range < 1"}},
		"not both":         {squad, gist.Options{Goal: "distance < 1", Reward: true}},
		"negative limit":   {squad, gist.Options{Limit: -1}},
		"a name and":       {squad, gist.Options{Steps: []gist.Step{{}}}},
		"cannot carry out": {squad, gist.Options{Steps: []gist.Step{{Name: "push", Gist: push}}}},
	} {
		if _, err := gist.NewLearner(c.spec, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTransferFromFarStartsSpeedsLearningOnMixedOnes(t *testing.T) {
	mixed := must(builtin.Open("squad"))
	cost := func(l *gist.Learner) (total float64) {
		for range 5 {
			total -= must(train(l, mixed, 20).Test(background, mixed, 10, 0)).Reward
		}
		return total
	}
	var fresh, transferred float64
	for seed := range uint64(4) {
		options := gist.Options{Seed: seed}
		_, far := learn("squad:scenario=far", options, 200)
		fresh += cost(must(gist.NewLearner(mixed.Spec(), options)))
		transferred += cost(must(far.Transfer(mixed.Spec(), options)))
	}
	if t.Logf("transfer ratio %.2f", fresh/transferred); fresh < 1.2*transferred {
		t.Errorf("the tests cost %.0f steps after transfer, and %.0f from scratch", transferred, fresh)
	}
}
