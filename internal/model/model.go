// Package model holds what has been learned: how it is stepped through a log, unfolded for planning, and saved.
package model

import (
	"errors"
	"fmt"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
	"github.com/piaget/piaget/rule"
)

// WithGist returns the model with another gist.
func (m *Model) WithGist(g *gist.Gist) *Model {
	with := *m
	with.Gist = g
	if m.detached != nil && g != m.Gist { // the steps file has the other gist's trials
		with.detached = &detachedSteps{summary: m.detached.summary, cause: m.detached.cause}
	}
	return &with
}

// WithTested returns the model with a verdict of experiments.
func (m *Model) WithTested(t *rule.Tested) *Model {
	with := *m
	with.Tested = t
	return &with
}

// A Model is what a [Learner] has learned. It never changes, and goroutines may share it.
type Model struct {
	Layout       experience.Layout
	Vocabularies []*experience.Vocabulary // inputs, then outputs
	Settings     Settings
	Theory       *hidden.Theory
	Laws         *measure.Laws  // or nil, if there is no measurement
	Data         *payload.Rules // or nil, if there is no data in the messages
	Endings      []ending.Invariant
	Census       Census
	Accepted     []rule.Acceptance
	Names        []explain.GivenName
	Memory       *experience.Table
	detached     *detachedSteps // or nil, if memory holds the remembered steps
	summary      *Summary       // of memory, or nil if no file has given it
	Steps        int
	Gist         *gist.Gist // or nil
	Task         Task
	Policy       *Policy      // or nil
	Tested       *rule.Tested // or nil
}

// Settings are the options that stay with a model.
type Settings struct {
	// Paper says that the rules are those of CALM as published.
	Paper     bool     `json:"paper,omitempty"`
	Noise     *float64 `json:"noise,omitempty"`
	MaxHidden int      `json:"max_hidden,omitempty"`
	Memory    int      `json:"memory,omitempty"`
}

// Validate reports settings that are out of range.
func (s Settings) Validate() error {
	const leastMemory = 64
	if s.Noise != nil && !(*s.Noise >= 0 && *s.Noise < 0.5) {
		return errors.New("noise must be at least 0 and below 0.5")
	}
	if s.Paper && s.Noise != nil && *s.Noise > 0 {
		return errors.New("CALM as published allows for no noise; leave out the noise, or use the default setting")
	}
	if s.Memory != 0 && s.Memory < leastMemory {
		return fmt.Errorf("memory must hold at least %d steps", leastMemory)
	}
	return nil
}

// Symbols returns the values that a column has held, in order of appearance. A measurement has none, and nor has data.
func (m *Model) Symbols(column string) []string { return m.Wording().Symbols(column) }

// Wording returns what puts the model into the log's own words.
func (m *Model) Wording() explain.Wording {
	return explain.Wording{Layout: m.Layout, Vocabularies: m.Vocabularies, Theory: m.Theory, Laws: m.Laws, Data: m.Data}
}

// NamedWording is Wording with names for hidden elements, which take some work to find.
func (m *Model) NamedWording() explain.Wording { return m.Wording().Named(m.Names) }

// NamedAlsoAs returns the model with the names that a user gave to another, if it has none of its own.
func (m *Model) NamedAlsoAs(other *Model) *Model {
	if len(m.Names) > 0 || len(other.Names) == 0 {
		return m
	}
	with := *m
	with.Names = other.Names
	return &with
}

// Output returns the place of an output, named in any letter case, or -1.
func (m *Model) Output(name string) int { return lists.IndexFold(m.Layout.Outputs, name) }

// Decoding returns the remembered steps, with the values of the hidden elements.
func (m *Model) Decoding() *hidden.Decoding {
	return hidden.Decode(m.Theory, WithDerived(m.Memory, m.Vocabularies, m.Laws, m.Data), Sizes(m.Vocabularies), nil)
}

// A Task is what a plan is for. The zero value is to earn reward.
type Task struct {
	// Goal is a condition on the sensors, to be met as soon and as surely as possible.
	Goal string `json:"goal,omitempty"`
	// Discount is what a reward keeps of its worth for each step that it lies ahead. Zero states none.
	Discount float64 `json:"discount,omitempty"`
}
