package model

// What a plan is made on. It is fitted to the remembered steps once, and then stays with the policy.

import (
	"errors"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
)

// A Joint is all that unfolding needs beside a model's theory: the odds of a step's outputs together, what
// each reward is worth, and how episodes start.
type Joint struct {
	hidden.Joint
	// Grades holds the mean reward of each grade from 1 on, if the trees predict those in the reward's place.
	Grades []float64 `json:"grades,omitempty"`
	// Starts holds what has been seen at a reset, in order of appearance.
	Starts []Start `json:"starts,omitempty"`
}

// A Start is the outputs that so many resets showed.
type Start struct {
	Outputs []experience.Value `json:"outputs"`
	N       int                `json:"n"`
}

// savedJoint returns the one that the model's policy was made on, or nil.
func (m *Model) savedJoint() *Joint {
	if m.Policy == nil {
		return nil
	}
	return m.Policy.Joint
}

// form returns the one that the joint is of.
func (j *Joint) form() hidden.Form {
	switch {
	case j.Table != nil:
		return hidden.Tabular
	case j.Myopic:
		return hidden.Myopic
	}
	return hidden.Factored
}

// serves reports whether the joint, which may be nil, foresees some outputs.
func (j *Joint) serves(needed []int) bool {
	return j != nil && !slices.ContainsFunc(needed, func(output int) bool { return slices.Contains(j.Idle, output) })
}

// fitJoint fits one to a decoding of the remembered steps.
func (m *Model) fitJoint(decoding *hidden.Decoding, options hidden.JointOptions) *Joint {
	if m.Settings.Paper { // a plan has only the published method's own rules to go by
		return &Joint{Joint: *m.Theory.Apart()}
	}
	joint := &Joint{Grades: m.gradeRewards(decoding)}
	if joint.Grades != nil {
		options.Graded = []int{m.Output(experience.Reward)}
	}
	settings := ColumnSettings(m.Theory.Frame, m.Layout, m.Vocabularies, true)
	settings.Comparisons = append(settings.Comparisons, m.countComparisons()...)
	joint.Joint = *decoding.Joint(settings, options)
	joint.Starts = m.starts(joint.Idle)
	return joint
}

// starts leaves the idle outputs missing.
func (m *Model) starts(idle []int) (starts []Start) {
	var seen Numbering
	outputs := make([]experience.Value, len(m.Layout.Outputs))
	for _, row := range m.resets() {
		for j, column := range m.Memory.Columns[m.Theory.Logged():] {
			if !slices.Contains(idle, j) {
				outputs[j] = column[row]
			}
		}
		i := seen.number(outputs)
		if i == len(starts) {
			starts = append(starts, Start{Outputs: seen.items[i]})
		}
		starts[i].N++
	}
	return starts
}

// resets returns the remembered rows that hold what was seen at a reset.
func (m *Model) resets() (rows []int) {
	for _, run := range m.Memory.Runs {
		if m.Memory.IsReset(run.From, m.Theory.Logged()) && !m.Memory.IsBlank(run.From) {
			rows = append(rows, run.From)
		}
	}
	return rows
}

// link readies a decoded joint for use, and checks it against its model.
func (j *Joint) link(m *Model) error {
	columns, reward := Sizes(m.Vocabularies), m.Output(experience.Reward)
	outputs := columns[m.Theory.Logged():]
	known := func(v experience.Value, size int) bool { return int(v) <= size }
	for _, start := range j.Starts {
		if start.N <= 0 || start.N > m.Steps || !slices.EqualFunc(start.Outputs, outputs, known) {
			return errors.New("an episode starts with outputs that do not exist")
		}
	}
	sizes := slices.Concat(columns, outputs)
	for _, e := range m.Theory.Elements {
		sizes = append(sizes, e.Size())
	}
	if j.Grades != nil {
		if reward < 0 || j.Grown[reward] == nil && j.Table == nil {
			return errors.New("it grades a reward that it does not predict")
		}
		sizes[m.Theory.Feature(hidden.Result, reward)] = len(j.Grades)
	}
	return j.Link(m.Theory, sizes, scales(m.Layout, m.Vocabularies))
}
