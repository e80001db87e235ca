package hidden

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/schema"
)

// clues asks whether the recent past says anything about an unstable decider's results, by growing
// a tree on earlier steps' features. It returns the features that helped: they are likely to drive
// whatever hidden element is at work.
func (d *draft) clues(f focus) []int {
	const sampled, depth = 2048, 4
	var rows []int32
	for _, row := range slices.Backward(d.reading.Rows) {
		if len(rows) < sampled && d.within(f, row) {
			rows = append(rows, row)
		}
	}
	slices.Reverse(rows)
	task := d.outputTask(f.output)
	present := slices.Concat(task.Actions, task.Context)
	result := d.Feature(Result, f.output)

	runs := d.reading.Table.Runs
	heads := make([]int32, len(rows)) // the first row of each row's run
	for i, row := range rows {
		run, _ := slices.BinarySearchFunc(runs, row, func(r experience.Run, row int32) int { return r.To - 1 - int(row) })
		heads[i] = int32(runs[run].From)
	}
	sample := func(feature int, ago int32) schema.Variable {
		v := schema.Variable{Rows: make([]Value, len(rows)), Size: d.features[feature].Size}
		for i, row := range rows {
			if row-ago >= heads[i] {
				v.Rows[i] = d.features[feature].Rows[row-ago]
			}
		}
		return v
	}
	task.Target, task.Earlier = sample(result, 0), nil
	task.Rows, task.Weights, task.Features, task.Context = nil, nil, nil, nil
	for i := range rows {
		task.Rows = append(task.Rows, int32(i))
	}
	var sources []int // by feature of the task: the one it lags, or -1
	offer := func(v schema.Variable, source int) {
		if len(task.Features) >= d.Inputs {
			task.Context = append(task.Context, len(task.Features))
		}
		task.Features, sources = append(task.Features, v), append(sources, source)
	}
	for _, feature := range task.Actions {
		offer(sample(feature, 0), -1)
	}
	offer(lag(task.Target, []experience.Run{{To: len(rows)}}), result) // however long ago that was
	for _, feature := range present {
		offer(sample(feature, 1), feature)
	}
	for ago := int32(2); ago <= depth; ago++ {
		for _, feature := range append(slices.Clip(task.Actions), d.Feature(Previous, f.output)) {
			offer(sample(feature, ago), feature)
		}
	}
	for _, feature := range present[d.Inputs:min(len(present), d.Inputs+16)] {
		offer(sample(feature, 0), -1)
	}
	task.Choices = len(task.Features)

	var clues []int
	for _, feature := range schema.Grow(task).Features() {
		if source := sources[feature]; source >= 0 && !slices.Contains(clues, source) {
			clues = append(clues, source)
		}
	}
	return clues
}
