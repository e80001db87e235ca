package piaget

import (
	"iter"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/diff"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/mealy"
)

// A Model is what a [Learner] has learned. It never changes, and goroutines may share it.
type Model struct{ inner *model.Model }

type (
	// A Task is what a plan is for: a Goal and a Discount. The zero value is to earn reward.
	Task = model.Task
	// A Policy is a plan on a model's rules, as a [rule.Policy] with a table to follow it by.
	Policy = model.Policy
	// A Comparison is what differs between two models. It prints as text, and marshals as `diff --format json` does.
	Comparison = diff.Comparison
	// A Difference is two rules about one Column, Before and After, that apply to the same steps and disagree.
	Difference = diff.Difference
)

// Explain returns the model's rules and hidden elements.
func (m *Model) Explain() Explanation { return m.inner.Explain() }

// Naming returns the model with a name for a hidden element or, if any are given, for one or a set of its values.
// Those are known by their ids, such as "hidden1" and "s3". An empty name takes one away. The name is saved
// with the model, and stays with what it names through further learning.
func (m *Model) Naming(name, element string, values ...string) (*Model, error) {
	names, err := m.inner.Wording().Give(m.inner.Names, name, element, values)
	if err != nil {
		return nil, err
	}
	with := *m.inner
	with.Names = names
	return &Model{&with}, nil
}

// Layout returns the model's columns.
func (m *Model) Layout() Layout {
	layout := m.inner.Layout.Clone()
	layout.Constant = m.inner.Constant()
	return layout
}

// Symbols returns the values that a column has held, in order of appearance. A measurement has none.
func (m *Model) Symbols(column string) []string { return m.inner.Symbols(column) }

// Measurements returns the names of the columns that are continuous measurements.
func (m *Model) Measurements() []string { return m.inner.Measurements() }

// Steps returns the number of steps that the model was learned from.
func (m *Model) Steps() int { return m.inner.Steps }

// Remembered yields the steps that the model remembers, one stretch of an episode after another.
// Each stretch has a name of its own, and starts with a Gap unless it starts its episode.
func (m *Model) Remembered() iter.Seq[Step] { return m.inner.Remembered() }

// Task returns the task that the model was last used for. Its rules serve any other as well.
func (m *Model) Task() Task { return m.inner.Task }

// Gist returns the model's plan for reaching a goal, or nil if it has none. A [Learner] that goes
// on from the model learns rules only; [Model.WithGist] puts the plan into its result.
func (m *Model) Gist() *gist.Gist { return m.inner.Gist }

// WithGist returns the model with another gist.
func (m *Model) WithGist(g *gist.Gist) *Model { return &Model{m.inner.WithGist(g)} }

// Tested returns how far the experiments that made the model bear it out, or nil. Do not change it. A [Learner]
// that goes on from the model drops it.
func (m *Model) Tested() *rule.Tested { return m.inner.Tested }

// WithTested returns the model with a verdict of experiments.
func (m *Model) WithTested(t *rule.Tested) *Model { return &Model{m.inner.WithTested(t)} }

// Policy returns the plan on the rules that an agent last made, or nil. Do not change it. A [Learner] that
// goes on from the model drops it, since the rules may change: see [Model.Inheriting].
func (m *Model) Policy() *Policy { return m.inner.Policy }

// WithPolicy returns the model with a policy that was made on it.
func (m *Model) WithPolicy(p *Policy) *Model { return &Model{m.inner.WithPolicy(p)} }

// Inheriting returns the model with the policy of one that it was learned on from, if that still fits: if the task,
// the symbols and the hidden elements are the same, and [Model.Diff] finds no difference. Otherwise, or if it has
// a policy of its own, it returns the model as it is.
func (m *Model) Inheriting(earlier *Model) *Model {
	if m.Policy() != nil || earlier.Policy() == nil || m.Task() != earlier.Task() || !m.HasSteps() || !diff.Unchanged(earlier.inner, m.inner) {
		return m
	}
	return &Model{m.inner.Inheriting(earlier.inner)}
}

// WithPolicyOf returns the model with the policy of one that came of [Model.Narrow], or of its own learner
// earlier on. It keeps that one's rules too, if they differ.
func (m *Model) WithPolicyOf(narrowed *Model) *Model {
	return &Model{m.inner.WithPolicyOf(narrowed.inner)}
}

// Narrowed returns the model whose policy [Model.WithPolicyOf] took, or nil.
func (m *Model) Narrowed() *Model {
	if narrowed := m.inner.Narrowed(); narrowed != nil {
		return &Model{narrowed}
	}
	return nil
}

// Diff tells how a later model differs from this one. Columns are matched by name.
func (m *Model) Diff(later *Model) (Comparison, error) { return diff.Compare(m.inner, later.inner) }

// World returns a world that behaves as the model says, noise in symbols aside. A model without inputs has
// the one action "wait".
func (m *Model) World() (world.World, error) { return m.inner.World() }

// Mealy returns the model as one minimal flat machine. Several inputs or outputs are joined with
// commas, and an output that is left to chance is "?". It fails if the machine would be too large,
// or if chance has a say in which state comes next.
func (m *Model) Mealy() (mealy.Machine, error) { return m.inner.Mealy() }

// MealyOutputs returns the columns that the outputs of [Model.Mealy] join.
func (m *Model) MealyOutputs() []string { return m.inner.MealyOutputs() }
