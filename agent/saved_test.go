package agent_test

import (
	"bytes"
	"errors"
	"math"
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

func TestASavedPolicyActsAsItsPlanDid(t *testing.T) {
	flip, err := builtin.Open("flip")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		world world.World
		goal  string
	}{
		"slippery":     {&grid{rows: []string{"S..", ".H.", "..G"}, slippery: true, limit: 50}, ""},
		"goal":         {&grid{rows: []string{"S.#.", "....", ".#.G"}, step: -1, limit: 50}, "row == 0 and column == 3"},
		"hidden state": {flip, `output == "1"`},
	} {
		task := piaget.Task{Goal: c.goal}
		learned := resultOf(t, c.world, agent.Config{Task: task}, agent.Options{Steps: 500})
		alone := withoutSteps(t, learned.Model)
		if shown := alone.Explain().String(); !strings.Contains(shown, learned.Plan.String()) {
			t.Errorf("%s: the policy is not in\n%s", name, shown)
		}
		want := resultOf(t, c.world, agent.Config{Task: task, From: learned.Model, Frozen: true}, agent.Options{})
		got := resultOf(t, c.world, agent.Config{Task: task, From: alone, Frozen: true}, agent.Options{})
		if got.Played != want.Played || got.Unplanned > 0 || max(got.Played.Won, got.Played.Return) <= 0 {
			t.Errorf("%s: got %+v with %d unplanned, want %+v", name, got.Played, got.Unplanned, want.Played)
		}
		task.Discount = 0.5
		if _, err := agent.NewPlan(alone, c.world.Spec(), task); !errors.Is(err, piaget.ErrNoSteps) {
			t.Errorf("%s: for another task, got %v", name, err)
		}
	}
}

func TestASavedPolicyStatesItsWorthAndCountsWhatItLacks(t *testing.T) {
	w := &grid{rows: []string{"S..G"}, limit: 30}
	model := withoutSteps(t, resultOf(t, w, agent.Config{Task: piaget.Task{Discount: 0.5}}, agent.Options{Steps: 200}).Model)
	if worth := model.Explain().Policy.Worth; math.Abs(worth-0.25) > 1e-3 {
		t.Errorf("a reward two steps after the first is worth %v", worth)
	}
	elsewhere := &grid{rows: []string{"...G.S"}, limit: 30}
	if r := resultOf(t, elsewhere, agent.Config{Task: model.Task(), From: model, Frozen: true}, agent.Options{Episodes: 2}); r.Unplanned == 0 {
		t.Error("no action was unplanned, beyond all the states that were seen")
	}

	file := fileOf(t, model)
	for from, to := range map[string]string{`"parts":[`: `"parts":[9,`, `"rows":[[`: `"rows":[[],[`, `"worth"`: `"graph":[{"otherwise":1},{"otherwise":2}],"worth"`} {
		if _, err := piaget.Parse("model", []byte(strings.Replace(file, from, to, 1))); err == nil || !strings.Contains(err.Error(), "its policy does not fit") {
			t.Errorf("with %s, got %v", to, err)
		}
	}
}
