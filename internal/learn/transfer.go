package learn

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/model"
)

// Transfer returns a learner for another system that may be like the model's own. It starts with the
// model's rules and hidden elements, but forgets the odds of chance results, and it drops
// whatever the new steps speak against.
//
// Columns are matched by name and symbols by spelling. A column that the model lacks starts with no
// rule. Rules that read a column which the layout lacks are made anew without it. Measurements
// and data are learned anew.
//
// Without its steps, a model can hand on its rules only as they are: to the same columns, of which
// none is a measurement. For any others the learner starts with nothing.
func Transfer(ctx context.Context, m *model.Model, layout experience.Layout, options Options) (*Learner, error) {
	const latest = 1 << 12 // steps that are kept besides the witnesses of each situation
	if err := layout.Validate(); err != nil {
		return nil, err
	}
	options.Setting = cmp.Or(options.Setting, SettingOf(m))
	if options.Setting == PaperSetting && !m.HasSteps() { // its tree is grown from them
		return nil, m.CheckSteps()
	}
	if !m.HasSteps() {
		return transferRules(m, layout, options, min(m.RememberedRows(), latest))
	}
	old := m.Decoding().WorthKeeping(latest, m.Memory.Len())
	old = old.Judged(func(row int) experience.Standing { return max(old.Stamps[row].Standing, experience.Suspect) })

	moved := &model.Model{Layout: layout.Clone(), Settings: m.Settings, Theory: m.Theory, Steps: old.Len()}
	moved.Memory = &experience.Table{Runs: old.Runs, Times: old.Times, Stamps: old.Stamps}
	same := len(layout.Inputs) == len(m.Layout.Inputs) && len(layout.Outputs) == len(m.Layout.Outputs)
	for c, name := range layout.Columns() {
		from := lists.IndexFold(m.Layout.Columns(), name)
		column, vocabulary := make([]experience.Value, old.Len()), &experience.Vocabulary{}
		if from >= 0 && !explain.Measured(m.Laws, from) && m.Data.Of(from) == nil && c < len(layout.Inputs) == (from < len(m.Layout.Inputs)) {
			column, vocabulary = old.Columns[from], m.Vocabularies[from]
		}
		same = same && from == c && m.Laws == nil && m.Data == nil
		moved.Memory.Columns, moved.Vocabularies = append(moved.Memory.Columns, column), append(moved.Vocabularies, vocabulary)
	}
	if !slices.ContainsFunc(moved.Vocabularies[len(layout.Inputs):], func(v *experience.Vocabulary) bool { return v.Len() > 0 }) {
		return NewLearner(layout, options) // the old steps say nothing about these outputs
	}
	if !same {
		moved.Theory = hidden.NewTheory(hidden.Frame{Inputs: len(layout.Inputs), Outputs: len(layout.Outputs)})
	}
	learner, err := Resume(moved, options)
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
func transferRules(m *model.Model, layout experience.Layout, options Options, steps int) (*Learner, error) {
	if m.Laws != nil || m.Data != nil || len(layout.Inputs) != len(m.Layout.Inputs) || !slices.EqualFunc(layout.Columns(), m.Layout.Columns(), strings.EqualFold) {
		return NewLearner(layout, options)
	}
	moved := &model.Model{Layout: layout.Clone(), Vocabularies: m.Vocabularies, Settings: m.Settings, Theory: m.Theory.WithoutOdds(), Memory: m.Memory, Steps: steps}
	return Resume(moved, options)
}
