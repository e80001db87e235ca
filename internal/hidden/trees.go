package hidden

// Growing a draft's trees.

import (
	"slices"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/internal/schema"
)

// outputTask is the task of predicting an output from every feature worth trying.
func (d *draft) outputTask(j int) schema.Task {
	task := d.task(j)
	if slices.Contains(d.Given, j) {
		return schema.Task{Target: task.Target}
	}
	task.Context = slices.Concat(d.hiddenFeatures(), d.relevant[j])
	if own := d.Feature(Previous, j); slices.Contains(d.relevant[j], own) {
		task.Earlier, task.Scale = d.features[own].Rows, d.Scales[j]
	}
	task.Choices, task.Doubt = d.choices, d.doubts[j]
	if task.Exact = d.exactly; d.exactly {
		task.Doubt = bits.Doubt{}
	}
	return task
}

// grow grows an output's tree. The last step's outputs often echo the hidden state, and can lure a
// greedy search away from it, so a tree that reads both has to beat one that does without them.
func (d *draft) grow(task schema.Task) *schema.Schema {
	const preference = 8 // bits
	tree := schema.Grow(task)
	if d.sighted(tree) && len(d.hiddenFeatures()) > 0 {
		if blind := schema.Grow(d.blinded(task)); blind.Bits() < tree.Bits()+preference {
			return blind
		}
	}
	return tree
}

// blinded returns a task without the last step's outputs.
func (d *draft) blinded(task schema.Task) schema.Task {
	task.Context, task.Earlier = slices.DeleteFunc(slices.Clone(task.Context), d.is(Previous)), nil
	return task
}

// sighted reports whether a tree goes by the last step's outputs.
func (d *draft) sighted(tree *schema.Schema) bool {
	for _, s := range tree.Excited(nil) {
		if s.Relative() || !s.IsDecider() && d.is(Previous)(s.Feature) {
			return true
		}
	}
	return false
}

// echoed reports whether there are several sensors, and some tree goes by them.
func (d *draft) echoed() bool { return len(d.sensors) > 1 && slices.ContainsFunc(d.outputs, d.sighted) }

// updateTask is the task of predicting an element's next value from its own and its drivers.
func (d *draft) updateTask(k int) schema.Task {
	task := d.task(0)
	task.Choices, task.Doubt, task.Exact = d.choices, d.updateDoubt(), d.exactly
	task.Target, task.Earlier = d.next(k, task.Rows), d.path(k).Rows
	candidates := d.elements[k].Drivers
	if d.elements[k].Chance { // its values were drawn with the results in view, and may betray a further driver
		candidates = slices.Concat(candidates, d.hiddenFeatures(), d.sensors)
	}
	task.Context = []int{d.Feature(Hidden, k)}
	for _, f := range candidates {
		if f >= d.Inputs && !slices.Contains(task.Context, f) {
			task.Context = append(task.Context, f)
		}
	}
	return task
}

// anticipate grows the trees that give an element its values: the paper's abstract anticipation.
// The element's drivers become the inputs and whatever else its update turns out to need.
func (d *draft) anticipate(k int) {
	e, own := *d.elements[k], d.Feature(Hidden, k)
	e.update = schema.Grow(d.updateTask(k))
	e.Drivers = union(
		slices.DeleteFunc(slices.Clone(e.Drivers), func(f int) bool { return f >= d.Inputs }),
		slices.DeleteFunc(e.update.Features(), func(f int) bool { return f == own }))

	start := schema.Task{Target: d.features[own], Doubt: d.updateDoubt()}
	for _, run := range d.reading.Table.Runs {
		if run.Starts {
			start.Rows = append(start.Rows, int32(run.From))
		}
	}
	e.start = schema.Grow(start)
	d.elements[k] = &e
}

func (d *draft) anticipateAll() {
	for k := range d.live {
		d.anticipate(k)
	}
	d.dropUnread()
}

// played returns the values that an element's update alone gives it, from its first in each run.
func (d *draft) played(k int, features []schema.Variable) []Value {
	path := slices.Clone(d.path(k).Rows)
	features = slices.Clone(features)
	features[d.Feature(Hidden, k)].Rows = path
	for row := range path {
		if !d.ends[row] {
			path[row+1] = d.elements[k].update.DecideRow(features, row).Expected(path[row])
		}
	}
	return path
}
