package model

// A plan needs only a reward's mean. One that takes too many values for rules is put into a few
// grades, each of which stands for the mean of its rewards.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// gradeRewards returns the mean of each grade, and gives the decoding the grades in the reward's place.
// It returns nil if the rewards are few enough as they are.
func (m *Model) gradeRewards(decoding *hidden.Decoding) (means []float64) {
	const few = 32
	output := m.Output(experience.Reward)
	if output < 0 {
		return nil
	}
	c := m.Theory.Logged() + output
	var rewards []float64
	if m.Memory.Measures != nil && m.Memory.Measures[c] != nil {
		rewards = m.Memory.Measures[c]
	} else if amounts := Amounts(m.Vocabularies[c]); len(amounts) > few {
		rewards = Translate(m.Memory.Columns[c], amounts)
	} else {
		return nil
	}
	cuts := gradeCuts(rewards)
	grades := schema.Variable{Rows: make([]experience.Value, len(rewards)), Size: len(cuts) + 1}
	counts := make([]float64, grades.Size)
	means = make([]float64, grades.Size)
	for row, reward := range rewards {
		if numeric.Finite(reward) {
			i, _ := slices.BinarySearch(cuts, reward)
			counts[i]++
			grades.Rows[row] = experience.Value(i + 1)
			means[i] += (reward - means[i]) / counts[i]
		}
	}
	decoding.Features[m.Theory.Feature(hidden.Result, output)] = grades
	return means
}

// gradeCuts returns the highest reward of each grade. Rewards that recur get a grade each. Otherwise
// the cuts are spread both by rank and by size, so that neither a crowd nor an outlier is blurred.
func gradeCuts(rewards []float64) (cuts []float64) {
	const most, spread = 256, 4
	sorted := lists.Keep(rewards, numeric.Finite)
	slices.Sort(sorted)
	if distinct := slices.Compact(slices.Clone(sorted)); len(distinct) <= min(most, len(sorted)/2) {
		return distinct
	}
	low, high := sorted[0], sorted[len(sorted)-1]
	for i := 1; i < spread; i++ {
		cuts = append(cuts, sorted[i*len(sorted)/spread], low+(high-low)*float64(i)/spread)
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// observation returns the number of some outputs. A graded reward is no part of them, and nor is an idle output.
func (u *Unfolding) observation(outputs []experience.Value) int {
	outputs = slices.Clone(outputs)
	for _, j := range u.joint.Idle {
		outputs[j] = experience.Missing
	}
	if u.joint.Grades != nil {
		outputs[u.reward] = experience.Missing
	}
	return u.observations.number(outputs)
}
