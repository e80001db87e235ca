package hidden

// Growing a candidate's trees.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/internal/schema"
)

// outputTask is the task of predicting an output from every feature worth trying.
func (c *candidate) outputTask(j int) schema.Task {
	task := c.task(j)
	if slices.Contains(c.Given, j) {
		return schema.Task{Target: task.Target}
	}
	task.Context = slices.Concat(c.hiddenFeatures(), c.relevant[j])
	if own := c.Feature(Previous, j); slices.Contains(c.relevant[j], own) {
		task.Earlier, task.Scale = c.features[own].Rows, c.Scales[j]
	}
	task.Choices, task.NoiseModel = c.choices, c.noiseModels[j]
	task.Exact = c.exact
	if c.exact {
		task.NoiseModel = mdl.NoiseModel{}
	}
	return task
}

// growEach returns a tree for each output, grown on all cores. Grow may write only to its own output's state.
func (c *candidate) growEach(grow func(j int) *schema.Schema) []*schema.Schema {
	c.distinctRows() // they are cached, so they have to be found first
	return par.Map(len(c.outputs), grow)
}

// regrow returns a new tree for an output, and brings its noise model and its relevant sensors up to date.
func (c *candidate) regrow(j int) *schema.Schema {
	tree := c.grow(c.outputTask(j))
	if fitted := c.noiseModelOf(tree); math.Abs(math.Log(fitted.Noise/c.noiseModels[j].Noise)) > 1 && unstable(tree) {
		c.noiseModels[j] = fitted
		tree = c.grow(c.outputTask(j))
	}
	return c.widened(j, tree)
}

// grow grows an output's tree. One that reads the last step's outputs has to beat one that does without them.
func (c *candidate) grow(task schema.Task) *schema.Schema {
	tree := schema.Grow(task)
	if c.autoregressive(tree) && len(c.hiddenFeatures()) > 0 {
		if inputOnly := schema.Grow(c.withoutSensors(task)); inputOnly.Bits() < tree.Bits()+mdl.InputOnly {
			return inputOnly
		}
	}
	return tree
}

// withoutSensors returns a task without the last step's outputs.
func (c *candidate) withoutSensors(task schema.Task) schema.Task {
	task.Context = slices.DeleteFunc(slices.Clone(task.Context), c.is(Previous))
	task.Earlier = nil
	return task
}

// inputOnlyTree returns an output's tree without the last step's outputs. Every attempt on an element may ask for it.
func (c *candidate) inputOnlyTree(j int) *schema.Schema {
	if c.inputOnly == nil {
		c.inputOnly = map[int]*schema.Schema{}
	}
	if c.inputOnly[j] == nil {
		c.inputOnly[j] = schema.Grow(c.withoutSensors(c.outputTask(j)))
	}
	return c.inputOnly[j]
}

// autoregressive reports whether a tree goes by the last step's outputs.
func (c *candidate) autoregressive(tree *schema.Schema) bool {
	for _, s := range tree.Excited(nil) {
		if s.Relative() || !s.IsDecider() && c.is(Previous)(s.Feature) {
			return true
		}
	}
	return false
}

// readsSensors reports whether there are several sensors, and some tree goes by them.
func (c *candidate) readsSensors() bool {
	return len(c.sensors) > 1 && slices.ContainsFunc(c.outputs, c.autoregressive)
}

// updateTask is the task of predicting an element's next value from its own and its drivers.
func (c *candidate) updateTask(k int) schema.Task {
	task := c.task(0)
	task.Choices = c.choices
	task.NoiseModel = c.updateNoiseModel()
	task.Exact = c.exact || c.elements[k].Latch
	task.Target = c.next(k, task.Rows)
	task.Earlier = c.path(k).Rows
	drivers := c.elements[k].Drivers
	if c.elements[k].Chance && !c.elements[k].Factorial { // its values were drawn with the results in view, and may reveal a further driver
		drivers = slices.Concat(drivers, c.hiddenFeatures(), c.sensors)
	}
	task.Context = []int{c.Feature(Hidden, k)}
	for _, f := range drivers {
		if f >= c.Inputs && !slices.Contains(task.Context, f) {
			task.Context = append(task.Context, f)
		}
	}
	return task
}

// anticipate grows the trees that give an element its values: the paper's abstract anticipation.
// The element's drivers become the inputs and whatever else its update turns out to need.
func (c *candidate) anticipate(k int) {
	e, own := *c.elements[k], c.Feature(Hidden, k)
	e.update = schema.Grow(c.updateTask(k))
	e.Drivers = union(
		slices.DeleteFunc(slices.Clone(e.Drivers), func(f int) bool { return f >= c.Inputs }),
		slices.DeleteFunc(e.update.Features(), func(f int) bool { return f == own }))

	start := schema.Task{Target: c.features[own], NoiseModel: c.updateNoiseModel()}
	for _, run := range c.decoding.Table.Runs {
		if run.Starts {
			start.Rows = append(start.Rows, int32(run.From))
		}
	}
	e.start = schema.Grow(start)
	c.elements[k] = &e
}

func (c *candidate) anticipateAll() {
	for k := range c.live {
		c.anticipate(k)
	}
	c.dropUnread()
}

// simulated returns the values that an element's update alone gives it, from its first in each run.
func (c *candidate) simulated(k int, features []schema.Variable) []Value {
	path := slices.Clone(c.path(k).Rows)
	features = slices.Clone(features)
	features[c.Feature(Hidden, k)].Rows = path
	for row := range path {
		if !c.ends[row] {
			path[row+1] = c.elements[k].update.DecideRow(features, row).Expected(path[row])
		}
	}
	return path
}
