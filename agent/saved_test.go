package agent_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

func fileOf(t *testing.T, model *piaget.Model) string {
	t.Helper()
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func withoutSteps(t *testing.T, model *piaget.Model) *piaget.Model {
	t.Helper()
	alone, err := piaget.Parse("model", []byte(fileOf(t, model)))
	if err != nil {
		t.Fatal(err)
	}
	return alone
}

func TestASavedModelIsPlannedOnWithoutItsSteps(t *testing.T) {
	flip, err := builtin.Open("flip")
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	maze := func() *grid { return &grid{rows: []string{"S.#.", "....", ".#.G"}, step: -1, limit: 50} }
	thermometer := func(int, *world.Outcome) float64 { return 20 + rng.NormFloat64() }
	tolls := func(_ int, o *world.Outcome) float64 {
		o.Reward *= 1 + rng.NormFloat64()/10
		return 1
	}
	for name, c := range map[string]struct {
		world         world.World
		goal, another string
		shows         string
	}{
		"slippery":       {&grid{rows: []string{"S..", ".H.", "..G"}, slippery: true, limit: 50}, "", "row == 2", "comes out"},
		"goal":           {maze(), "row == 0 and column == 3", "row == 2 and column == 0", ""},
		"hidden state":   {flip, `output == "1"`, `output == "0"`, ""},
		"graded rewards": {&gauged{World: maze(), gauge: tolls}, "", "row == 2 and column == 0", "reward by chance (-"},
		"thermometer":    {&gauged{World: maze(), gauge: thermometer}, "", "row == 2 and column == 0", "learned for row, column, reward, terminated alone"},
	} {
		task := piaget.Task{Goal: c.goal}
		learned := resultOf(t, c.world, agent.Config{Task: task}, agent.Options{Steps: 500})
		alone := withoutSteps(t, learned.Model)
		explanation := alone.Explain()
		if shown := explanation.String(); shown != learned.Model.Explain().String() || !strings.Contains(shown, learned.Plan.String()) || !strings.Contains(explanation.PlannedOn(), c.shows) {
			t.Errorf("%s: the policy or its rules are not in\n%s", name, shown)
		}
		played := func(model *piaget.Model, task piaget.Task) agent.Score {
			return resultOf(t, c.world, agent.Config{Task: task, From: model, Frozen: true}, agent.Options{Episodes: 20}).Played
		}
		for _, task := range []piaget.Task{task, {Goal: c.another}} {
			want, got := played(learned.Model, task), played(alone, task)
			if got.Actions != want.Actions || got.Won != want.Won || task.Goal != "" && got.Won < 0.5 {
				t.Errorf("%s, for %q: got %+v, want %+v", name, task.Goal, got, want)
			}
		}
		if _, err := agent.NewPlan(alone.WithPolicy(nil), c.world.Spec(), task); !errors.Is(err, piaget.ErrNoSteps) {
			t.Errorf("%s: without the policy, got %v", name, err)
		}
	}
}

// outcomesOf lists the starts, and the outcomes of each action in each state that follows.
func outcomesOf(t *testing.T, model *piaget.Model, spec world.Spec) (all [][]piaget.Outcome) {
	t.Helper()
	note := func(outcomes []piaget.Outcome, err error) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, outcomes)
	}
	actions, _ := spec.Actions()
	u := model.Unfold(actions)
	note(u.Starts())
	for state := 0; state < u.States(); state++ {
		for action := range actions {
			note(u.Outcomes(state, action))
		}
	}
	return all
}

func TestTheSavedRulesUnfoldAsTheStepsDo(t *testing.T) {
	w := &grid{rows: []string{"S...", ".H..", "...G"}, slippery: true, limit: 50}
	model := resultOf(t, w, agent.Config{}, agent.Options{Steps: 800}).Model
	got, want := outcomesOf(t, withoutSteps(t, model), w.Spec()), outcomesOf(t, model.WithPolicy(nil), w.Spec())
	if len(want) < 40 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPlanIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	w := &grid{rows: []string{"S...", ".H..", "...G"}, slippery: true, limit: 50}
	var files []string
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		files = append(files, fileOf(t, resultOf(t, w, agent.Config{}, agent.Options{Steps: 400}).Model))
	}
	if files[0] != files[1] {
		t.Errorf("on one core:\n%s\non four:\n%s", files[0], files[1])
	}
}

func TestASavedPolicyStatesItsWorthAndIsCheckedWhenRead(t *testing.T) {
	w := &grid{rows: []string{"S..G"}, limit: 30}
	model := withoutSteps(t, resultOf(t, w, agent.Config{Task: piaget.Task{Discount: 0.5}}, agent.Options{Steps: 200}).Model)
	if worth := model.Explain().Policy.Worth; math.Abs(worth-0.25) > 1e-3 {
		t.Errorf("a reward two steps after the first is worth %v", worth)
	}
	file := fileOf(t, model)
	for from, to := range map[string]string{
		`"parts":[`:              `"parts":[9,`,
		`"rows":[[`:              `"rows":[[],[`,
		`"worth"`:                `"graph":[{"otherwise":1},{"otherwise":2}],"worth"`,
		`"trees":{`:              `"trees":{"9":{},`,
		`"joint":{`:              `"joint":{"margins":{"0":null},`,
		`"settled":[`:            `"settled":[99,`,
		`"comparisons":[`:        `"comparisons":[{"a":-1},`,
		`"starts":[{"outputs":[`: `"starts":[{"outputs":[1,`,
	} {
		if _, err := piaget.Parse("model", []byte(strings.Replace(file, from, to, 1))); err == nil || !strings.Contains(err.Error(), "its policy does not fit") {
			t.Errorf("with %s, got %v", to, err)
		}
	}
}

func TestAnInterruptedAgentKeepsItsModelAndNoPlanOnUnlearnedRules(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	plain := &grid{rows: []string{"S..G"}, limit: 30}
	for w, planned := range map[world.World]bool{
		plain: true,
		&gauged{World: plain, gauge: func(int, *world.Outcome) float64 { return rng.Float64() }}: false,
	} {
		a, err := agent.New(t.Context(), w, agent.Config{Kind: agent.SchemasAgent})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := a.Run(t.Context(), agent.Options{Steps: 200}); err != nil {
			t.Fatal(err)
		}
		done, cancel := context.WithCancel(t.Context())
		cancel()
		r, err := a.Result(done)
		if err != nil || r.Model.Steps() != 200 || (r.Plan != nil) != planned || (r.Model.Policy() != nil) != planned {
			t.Errorf("got %d steps, the plan %v, and %v", r.Model.Steps(), r.Plan, err)
		}
	}
}
