package piaget

import (
	"context"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
)

// Transfer returns a learner for another system that may be like the model's own. It starts with the
// model's rules and hidden elements, but forgets the odds of chance results, and it drops
// whatever the new steps speak against.
//
// Columns are matched by name and symbols by spelling. A column that the model lacks starts with no
// rule. Rules that read a column which the layout lacks are made anew without it. Measurements
// are learned anew.
//
// Without its steps, a model can hand on its rules only as they are: to the same columns, of which
// none is a measurement. For any others the learner starts with nothing.
func (m *Model) Transfer(ctx context.Context, layout Layout, options Options) (*Learner, error) {
	const latest = 1 << 12 // steps that are kept besides the witnesses of each situation
	if err := layout.Validate(); err != nil {
		return nil, err
	}
	if !m.HasSteps() {
		return m.transferRules(layout, options, min(m.remembered(), latest))
	}
	old := m.reading().WorthKeeping(latest, m.memory.Len())
	old = old.Judged(func(row int) experience.Standing { return max(old.Stamps[row].Standing, experience.Suspect) })

	moved := &Model{layout: layout.Clone(), settings: m.settings, theory: m.theory, steps: old.Len()}
	moved.memory = &experience.Table{Runs: old.Runs, Stamps: old.Stamps}
	same := len(layout.Inputs) == len(m.layout.Inputs) && len(layout.Outputs) == len(m.layout.Outputs)
	for c, name := range layout.Columns() {
		from := lists.IndexFold(m.layout.Columns(), name)
		column, vocabulary := make([]experience.Value, old.Len()), &experience.Vocabulary{}
		if from >= 0 && !measured(m.laws, from) && c < len(layout.Inputs) == (from < len(m.layout.Inputs)) {
			column, vocabulary = old.Columns[from], m.vocabularies[from]
		}
		same = same && from == c && m.laws == nil
		moved.memory.Columns, moved.vocabularies = append(moved.memory.Columns, column), append(moved.vocabularies, vocabulary)
	}
	if !slices.ContainsFunc(moved.vocabularies[len(layout.Inputs):], func(v *experience.Vocabulary) bool { return v.Len() > 0 }) {
		return NewLearner(layout, options) // the old steps say nothing about these outputs
	}
	if !same {
		moved.theory = hidden.NewTheory(hidden.Frame{Inputs: len(layout.Inputs), Outputs: len(layout.Outputs)})
	}
	learner, err := moved.Learner(options)
	if err != nil {
		return nil, err
	}
	if !same {
		learner.reflect(ctx, true)
	}
	learner.theory, learner.moved = learner.theory.WithoutOdds(), true
	return learner, nil
}

// transferRules returns a learner that starts its search from the rules, and remembers no step. They count
// as learned from so many steps, so that they are not dropped before the new ones can bear them out.
func (m *Model) transferRules(layout Layout, options Options, steps int) (*Learner, error) {
	if m.laws != nil || len(layout.Inputs) != len(m.layout.Inputs) || !slices.EqualFunc(layout.Columns(), m.layout.Columns(), strings.EqualFold) {
		return NewLearner(layout, options)
	}
	moved := &Model{layout: layout.Clone(), vocabularies: m.vocabularies, settings: m.settings, theory: m.theory.WithoutOdds(), memory: m.memory, steps: steps}
	return moved.Learner(options)
}
