package hidden

import (
	"cmp"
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
func (d *draft) clues(f focus) []clue {
	const sampled, farthest, narrow = 1024, 32, 8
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

	table := d.reading.Table
	heads := make([]int32, len(rows)) // the first row of each row's run
	for i, row := range rows {
		heads[i] = int32(table.Runs[table.RunOf(int(row))].From)
	}
	sample := func(feature, ago int) schema.Variable {
		v := schema.Variable{Rows: make([]Value, len(rows)), Size: d.features[feature].Size}
		for i, row := range rows {
			if row -= int32(ago); row >= heads[i] {
				v.Rows[i] = d.features[feature].Rows[row]
			}
		}
		return v
	}
	task.Target, task.Earlier = sample(result, 0), nil
	task.Rows, task.Weights, task.Features, task.Context = nil, nil, nil, nil
	for i := range rows {
		task.Rows = append(task.Rows, int32(i))
	}
	sources := map[int]clue{} // by feature of the task
	offer := func(v schema.Variable) {
		if len(task.Features) >= d.Inputs {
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
	for _, feature := range present[d.Inputs:min(len(present), d.Inputs+narrow)] {
		offer(sample(feature, 0))
	}
	columns := slices.Concat(task.Actions, d.relevant[f.output])
	for ago := 2; ago <= farthest; ago++ {
		offerPast(columns[:min(len(columns), narrow)], ago)
	}
	task.Choices = len(task.Features)

	tree := schema.Grow(task)
	var clues []clue
	for _, feature := range tree.Features() {
		if c, ok := sources[feature]; ok {
			clues = append(clues, c)
		}
	}
	if len(clues) == 1 {
		task.Context = nil
		clues[0].decisive = tree.Bits() < schema.Grow(task).Bits()/3
	}
	return clues
}

// delayed returns the best draft with a line of elements that hand a feature's value on from step to
// step, or nil if that saves no bits.
func (d *draft) delayed(clues []clue) *draft {
	const mostFillings = 4
	if len(clues) == 0 {
		return nil
	}
	c := clues[0]
	if c.ago < 2 || !c.decisive || len(d.hiddenFeatures())+c.ago > d.MaxElements || d.features[c.feature].Size >= MaxValues {
		return nil
	}
	best := d
	for filling := range min(d.features[c.feature].Size, mostFillings) + 1 { // what the line holds at first
		var line []supposition
		for v := d.features[c.feature]; len(line) < c.ago; {
			v = lag(v, d.reading.Table.Runs)
			filled := slices.Clone(v.Rows)
			for row, value := range filled {
				filled[row] = cmp.Or(value, Value(filling))
			}
			line = append(line, supposition{&element{Recipe: Recipe{Drivers: []int{c.feature}}}, renumber(filled)})
		}
		if r := d.revised(nil, line...); r.bits() < best.bits() {
			best = r
		}
	}
	if best == d {
		return nil
	}
	return best
}
