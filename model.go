// Package piaget learns how a black box works from what goes in and what comes out, and writes it
// down as short rules with the hidden state behind them.
//
// A [Learner] takes [Step]s and gives a [Model]. A model can be read ([Model.Explain]), saved and
// loaded, and can follow new episodes with a [Tracker], which predicts each output with its
// probability and the rule behind it. A [Checker] reports where a log departs from it, [Model.Diff]
// compares it with another, and package agent plans on it.
//
// The learner is CALM, from Perotto, Buisson and Alvares, "Constructivist Anticipatory Learning
// Mechanism" (2007).
package piaget

import (
	"errors"
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
)

type (
	// A Layout names the inputs and outputs.
	Layout = experience.Layout
	// A Step is one action and what followed it.
	Step = experience.Step
)

// A Model is what a [Learner] has learned. It never changes, and goroutines may share it.
type Model struct {
	layout       Layout
	vocabularies []*experience.Vocabulary // inputs, then outputs
	settings     settings
	theory       *hidden.Theory
	laws         *measure.Laws // or nil, if there is no measurement
	endings      []ending.Invariant
	census       census
	memory       *experience.Table
	detached     *detachedSteps // or nil, if memory holds the remembered steps
	steps        int
	gist         *gist.Gist // or nil
	task         Task
}

// settings are the options that stay with a model.
type settings struct {
	Noise     *float64 `json:"noise,omitempty"`
	MaxHidden int      `json:"max_hidden,omitempty"`
	Memory    int      `json:"memory,omitempty"`
}

func (s settings) validate() error {
	const leastMemory = 64
	if s.Noise != nil && !(*s.Noise >= 0 && *s.Noise < 0.5) {
		return errors.New("noise must be at least 0 and below 0.5")
	}
	if s.Memory != 0 && s.Memory < leastMemory {
		return fmt.Errorf("memory must hold at least %d steps", leastMemory)
	}
	return nil
}

// Layout returns the model's columns.
func (m *Model) Layout() Layout { return m.layout.Clone() }

// Symbols returns the values that a column has held, in order of appearance. A measurement has none.
func (m *Model) Symbols(column string) []string { return m.wording().symbols(column) }

// Symbols is [Model.Symbols] for the steps so far.
func (l *Learner) Symbols(column string) []string { return l.wording().symbols(column) }

func (w wording) symbols(column string) []string {
	if c := slices.Index(w.layout.Columns(), column); c >= 0 && !measured(w.laws, c) {
		return w.vocabularies[c].Symbols()
	}
	return nil
}

// Steps returns the number of steps that the model was learned from.
func (m *Model) Steps() int { return m.steps }

func (m *Model) wording() wording { return wording{m.layout, m.vocabularies, m.theory, m.laws} }

func (l *Learner) wording() wording { return wording{l.layout, l.vocabularies, l.theory, l.laws} }

// output returns the place of an output, named in any letter case, or -1.
func (m *Model) output(name string) int { return lists.IndexFold(m.layout.Outputs, name) }

// reading has the theory read the remembered steps.
func (m *Model) reading() *hidden.Reading {
	return hidden.Read(m.theory, m.memory, sizes(m.vocabularies), nil)
}
