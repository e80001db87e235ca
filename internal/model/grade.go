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

// gradeRewards sets what each value of the reward is worth. If it has to grade them, the decoding gets the grades.
func (u *Unfolding) gradeRewards() {
	const few = 32
	if u.reward < 0 {
		return
	}
	m, c := u.model, u.model.Theory.Inputs+u.reward
	var rewards []float64
	u.rewards = Amounts(m.Vocabularies[c])
	if m.Memory.Measures != nil && m.Memory.Measures[c] != nil {
		rewards = m.Memory.Measures[c]
	} else if len(u.rewards) > few {
		rewards = Translate(m.Memory.Columns[c], u.rewards)
	} else {
		return
	}
	cuts := gradeCuts(rewards)
	grades := schema.Variable{Rows: make([]experience.Value, len(rewards)), Size: len(cuts) + 1}
	counts := make([]float64, grades.Size+1)
	u.rewards, u.graded = make([]float64, grades.Size+1), true
	for row, reward := range rewards {
		if numeric.Finite(reward) {
			below, _ := slices.BinarySearch(cuts, reward)
			grade := below + 1
			counts[grade]++
			grades.Rows[row] = experience.Value(grade)
			u.rewards[grade] += (reward - u.rewards[grade]) / counts[grade]
		}
	}
	u.decoding.Features[m.Theory.Feature(hidden.Result, u.reward)] = grades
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

// observation returns the number of some outputs. A graded reward is no part of them.
func (u *Unfolding) observation(outputs []experience.Value) int {
	if u.graded {
		outputs = slices.Clone(outputs)
		outputs[u.reward] = experience.Missing
	}
	return u.observations.number(outputs)
}
