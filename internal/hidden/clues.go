package hidden

// Lag selection: which earlier values say something about a result.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A clue is a feature whose value some steps ago says something about a result.
type clue struct {
	feature  int
	ago      int  // 0 for the decider's own last result, however long ago that was
	decisive bool // it alone explains most of the decider
}

// clues asks whether the recent past says anything about an unstable decider's results, by growing
// a tree on earlier steps' features. It returns the features that helped: they are likely to drive
// whatever hidden element is at work.
func (c *candidate) clues(f focus) []clue {
	const sampled, farthest, narrow = 1024, 32, 8
	var rows []int32
	for _, row := range slices.Backward(c.decoding.Rows) {
		if len(rows) < sampled && c.within(f, row) {
			rows = append(rows, row)
		}
	}
	slices.Reverse(rows)
	task := c.outputTask(f.output)
	present := slices.Concat(task.Actions, task.Context)
	result := c.Feature(Result, f.output)

	table := c.decoding.Table
	heads := make([]int32, len(rows)) // the first row of each row's run
	for i, row := range rows {
		heads[i] = int32(table.Runs[table.RunOf(int(row))].From)
	}
	sample := func(feature, ago int) schema.Variable {
		v := schema.Variable{Rows: make([]Value, len(rows)), Size: c.features[feature].Size}
		for i, row := range rows {
			row -= int32(ago)
			if row >= heads[i] {
				v.Rows[i] = c.features[feature].Rows[row]
			}
		}
		return v
	}
	task.Target = sample(result, 0)
	task.Earlier = nil
	task.Rows = nil
	task.Weights = nil
	task.Features = nil
	task.Context = nil
	for i := range rows {
		task.Rows = append(task.Rows, int32(i))
	}
	sources := map[int]clue{} // by feature of the task
	offer := func(v schema.Variable) {
		if len(task.Features) >= c.Inputs {
			task.Context = append(task.Context, len(task.Features))
		}
		task.Features = append(task.Features, v)
	}
	offerPast := func(features []int, ago int) {
		for _, feature := range features {
			sources[len(task.Features)] = clue{feature: feature, ago: ago}
			offer(sample(feature, ago))
		}
	}
	for _, feature := range task.Actions {
		offer(sample(feature, 0))
	}
	sources[len(task.Features)] = clue{feature: result}
	offer(lag(task.Target, []experience.Run{{To: len(rows)}}))
	offerPast(present, 1)
	for _, feature := range present[c.Inputs:min(len(present), c.Inputs+narrow)] {
		offer(sample(feature, 0))
	}
	columns := slices.Concat(task.Actions, c.relevant[f.output])
	for ago := 2; ago <= farthest; ago++ {
		offerPast(columns[:min(len(columns), narrow)], ago)
	}
	task.Choices = len(task.Features)

	tree := schema.Grow(task)
	var clues []clue
	for _, feature := range tree.Features() {
		if past, ok := sources[feature]; ok {
			clues = append(clues, past)
		}
	}
	if len(clues) == 1 {
		task.Context = nil
		clues[0].decisive = tree.Bits() < schema.Grow(task).Bits()/3
	}
	return clues
}
