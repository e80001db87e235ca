package agent_test

import (
	"fmt"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
)

// A fenced grid masks the moves that would not leave their cell, and fails if it is sent one.
type fenced struct{ grid }

func (f *fenced) Spec() world.Spec {
	spec := f.grid.Spec()
	for _, move := range spec.Effectors[0].Values {
		spec.Sensors = append(spec.Sensors, world.Sensor{Name: "can_" + move, Mask: &world.Mask{Value: move}})
	}
	return spec
}

func (f *fenced) flags() (flags []string) {
	for _, move := range f.grid.Spec().Effectors[0].Values {
		trial := f.grid
		trial.Step([]string{move})
		flags = append(flags, fmt.Sprint(trial.at != f.at))
	}
	return flags
}

func (f *fenced) Reset(seed uint64) (world.Outcome, error) {
	o, err := f.grid.Reset(seed)
	o.Sensors = append(o.Sensors, f.flags()...)
	return o, err
}

func (f *fenced) Step(action []string) (world.Outcome, error) {
	if indices, err := f.Spec().Indices(action); err == nil && f.flags()[indices[0]] == "false" {
		return world.Outcome{}, fmt.Errorf("%s is forbidden at %v", action, f.at)
	}
	o, err := f.grid.Step(action)
	o.Sensors = append(o.Sensors, f.flags()...)
	return o, err
}

func TestAgentsKeepToMasks(t *testing.T) {
	rows := []string{"S.#...", ".##.#.", "....#G"}
	w := &fenced{grid{rows: rows, step: -1, limit: 50}}
	if err := world.Check(w); err != nil {
		t.Error(err)
	}
	for _, kind := range []agent.Kind{agent.RandomAgent, agent.GistAgent} {
		resultOf(t, w, agent.Config{Kind: kind, Task: piaget.Task{Goal: "column == 5"}}, agent.Options{Steps: 100})
	}
	model := resultOf(t, w, agent.Config{}, agent.Options{Steps: 100}).Model
	if score, policy := played(t, w, model, piaget.Task{}, 1); score.Return != -float64(shortest(rows)) {
		t.Errorf("got %+v by\n%s", score, policy)
	}
}

func TestAModelWithoutMasksActsInAWorldWithThem(t *testing.T) {
	rows := []string{"S.#...", ".##.#.", "....#G"}
	plain := grid{rows: rows, step: -1, limit: 50}
	model := resultOf(t, new(plain), agent.Config{}, agent.Options{Steps: 300}).Model
	score := resultOf(t, &fenced{plain}, agent.Config{From: model, Frozen: true}, agent.Options{Episodes: 1}).Played
	if score.Return != -float64(shortest(rows)) {
		t.Errorf("got %+v", score)
	}
}
