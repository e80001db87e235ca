package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/world/mealy"
)

// MaxFlatTransitions is the largest flat machine that [Model.Mealy] builds.
const MaxFlatTransitions = 1 << 20

// Mealy returns the model as one minimal flat machine. Several inputs or outputs are joined with
// commas, and an output that is left to chance is "?". A model with no input has the action "step".
// Measurements that decide nothing are left out.
//
// It fails if the machine would be too large, or if chance has a say in which state comes next.
func (m *Model) Mealy() (mealy.Machine, error) {
	tooLarge := fmt.Errorf("the flat machine has more than %d transitions: the rules are the compact form", MaxFlatTransitions)
	f := newFlattener(m)
	if err := f.checkMeasurements(); err != nil {
		return mealy.Machine{}, err
	}
	actions := [][]experience.Value{nil}
	for input := range m.Theory.Inputs {
		values := f.summary.taken(input)
		if len(actions)*len(values) > MaxFlatTransitions {
			return mealy.Machine{}, tooLarge
		}
		var longer [][]experience.Value
		for _, action := range actions {
			for _, v := range values {
				longer = append(longer, append(slices.Clip(action), v))
			}
		}
		actions = longer
	}
	if err := f.start(); err != nil {
		return mealy.Machine{}, err
	}
	f.states.Add(f.situation)
	var machine mealy.Machine
	for at := 0; at < len(f.states.items); at++ {
		if len(f.states.items)*len(actions) > MaxFlatTransitions {
			return mealy.Machine{}, tooLarge
		}
		state := mealy.State{}
		for _, action := range actions {
			copy(f.situation, f.states.items[at])
			output, err := f.step(action)
			if err != nil {
				return mealy.Machine{}, err
			}
			var symbols []string
			for input, v := range action {
				symbols = append(symbols, f.Symbol(input, v))
			}
			state[cmp.Or(strings.Join(symbols, ","), "step")] = mealy.Transition{Output: output, Next: f.states.number(f.situation)}
		}
		machine.States = append(machine.States, state)
	}
	return machine.Minimize(), nil
}

// A flattener walks a model through its situations.
type flattener struct {
	explain.Wording
	summary   Summary
	read      []bool // by feature
	situation []experience.Value
	states    Numbering
}

func newFlattener(m *Model) *flattener {
	read := m.Theory.Apart().Reads(m.Theory)
	return &flattener{Wording: m.Wording(), summary: m.Summary(), read: read, situation: make([]experience.Value, len(read))}
}

func (f *flattener) byChance(feature int) error {
	return errors.New(phrase.Quote(f.Name(feature)) + " is at times left to chance and decides what follows, so no Mealy machine fits: show the rules or a diagram instead")
}

// checkMeasurements refuses a model that is not a machine without its measurements.
func (f *flattener) checkMeasurements() error {
	if f.Laws == nil {
		return nil
	}
	symbolic, bound := false, len(f.Laws.Controls) > 0
	for feature := range f.Theory.Feature(hidden.Hidden, 0) {
		c := f.Column(feature)
		symbolic = symbolic || c >= f.Theory.Inputs && !f.Laws.Predicts(c)
		bound = bound || explain.Measured(f.Laws, c) && (c < f.Theory.Inputs || f.read[feature])
	}
	if bound || !symbolic {
		return errors.New("what the model does turns on measurements, so no Mealy machine fits: show the rules or a diagram instead, or learn with --ignore")
	}
	return nil
}

// start sets the situation in which an episode's first action is taken.
func (f *flattener) start() error {
	for k, e := range f.Theory.Elements {
		feature := f.Theory.Feature(hidden.Hidden, k)
		if e.Start.Chance {
			return f.byChance(feature)
		}
		f.situation[feature] = e.Start.Expected(1)
	}
	if !f.summary.SeenAtReset {
		return nil
	}
	_, err := f.step(make([]experience.Value, f.Theory.Inputs))
	return err
}

// step moves the situation on, and returns the outputs.
func (f *flattener) step(action []experience.Value) (string, error) {
	theory := f.Theory
	copy(f.situation, action)
	next := make([]experience.Value, len(f.situation))
	decide := func(tree *schema.Schema, earlier int) (experience.Value, bool) {
		decider := tree.Decide(f.situation)
		return decider.Expected(f.situation[earlier]), !decider.Chance
	}
	var symbols []string
	for j, o := range theory.Outputs {
		if f.PredictedByLaws(j) || f.Unused(j) {
			continue
		}
		previous, result := theory.Feature(hidden.Previous, j), theory.Feature(hidden.Result, j)
		v, sure := decide(o.Tree, previous)
		symbols = append(symbols, f.Symbol(result, v))
		if !sure {
			symbols[len(symbols)-1] = "?"
			if f.read[previous] || f.read[result] {
				return "", f.byChance(result)
			}
		}
		f.situation[result] = v
		if f.read[previous] {
			next[previous] = v
		}
	}
	for k, e := range theory.Elements {
		feature := theory.Feature(hidden.Hidden, k)
		v, sure := decide(e.Update, feature)
		next[feature] = v
		if !sure {
			return "", f.byChance(feature)
		}
	}
	f.situation = next
	return strings.Join(symbols, ","), nil
}
