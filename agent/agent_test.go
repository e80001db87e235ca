package agent_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

func ExampleNew() {
	ctx := context.Background()
	w, err := builtin.Open("cat:scenario=push")
	if err != nil {
		log.Fatal(err)
	}
	a, err := agent.New(ctx, w, agent.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := a.Run(ctx, agent.Options{Episodes: 20}); err != nil {
		log.Fatal(err)
	}
	result, err := a.Result(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Kind, "agent; has a gist:", result.Model.Gist() != nil)
	// Output: gist agent; has a gist: true
}

func resultOf(t *testing.T, w world.World, c agent.Config, runs ...agent.Options) agent.Result {
	t.Helper()
	a, err := agent.New(t.Context(), w, c)
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range runs {
		if _, err := a.Run(t.Context(), options); err != nil {
			t.Fatal(err)
		}
	}
	r, err := a.Result(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryAgentHandsOverAModelThatAFrozenOneActsOn(t *testing.T) {
	for _, kind := range agent.Kinds() {
		w := &grid{rows: []string{"S..G"}, step: -1}
		half := agent.Options{Episodes: 10}
		learned := resultOf(t, w, agent.Config{Kind: kind, Limit: 20}, half, half)
		if learned.Kind != kind || (learned.Plan == nil) != (kind == agent.RandomAgent) {
			t.Errorf("%s handed over %+v", kind, learned)
		}
		frozen := resultOf(t, w, agent.Config{From: learned.Model, Frozen: true, Limit: 20}, agent.Options{Episodes: 1})
		if actions := frozen.Played.Actions + frozen.Trials.Ticks; actions != 3 {
			t.Errorf("%s, frozen as %s, took %v actions by\n%s", kind, frozen.Kind, actions, frozen.Plan)
		}
	}
}

func TestALimitEndsEveryAgentsEpisodes(t *testing.T) {
	for _, kind := range agent.Kinds() {
		a, err := agent.New(t.Context(), &grid{rows: []string{"S.#G"}, step: -1}, agent.Config{Kind: kind, Limit: 4})
		if err != nil {
			t.Fatal(err)
		}
		if tally, err := a.Run(t.Context(), agent.Options{Episodes: 5}); err != nil || tally.Episodes != 5 || tally.Steps > 5*(1+4) {
			t.Errorf("%s ran %+v, %v", kind, tally, err)
		}
	}
}

func TestNewSaysWhatAConfigLacks(t *testing.T) {
	w := &grid{rows: []string{"S.G"}, step: -1}
	rules := resultOf(t, w, agent.Config{Kind: agent.RandomAgent}, agent.Options{Steps: 20}).Model
	plan := resultOf(t, w, agent.Config{Kind: agent.GistAgent}).Model
	flip, _ := builtin.Open("flip")
	for _, c := range []struct {
		world  world.World
		config agent.Config
		want   error // or nil, for any
	}{
		{w, agent.Config{Kind: agent.GistAgent, From: rules, Frozen: true}, agent.ErrNoPlan},
		{w, agent.Config{Kind: agent.GistAgent, From: rules, Transfer: true}, agent.ErrNoPlan},
		{w, agent.Config{Kind: agent.SchemasAgent, From: plan, Frozen: true}, agent.ErrNoRules},
		{flip, agent.Config{Kind: agent.RandomAgent, Frozen: true}, agent.ErrNoAim},
		{flip, agent.Config{From: rules}, nil},
		{w, agent.Config{Kind: "best"}, nil},
		{w, agent.Config{Frozen: true}, nil},
		{w, agent.Config{Transfer: true}, nil},
		{w, agent.Config{Task: piaget.Task{Goal: "altitude > 1"}}, nil},
	} {
		if _, err := agent.New(t.Context(), c.world, c.config); err == nil || c.want != nil && !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v, want %v", c.config, err, c.want)
		}
	}
}
