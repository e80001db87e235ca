package hidden

// A large HMM is weighed by trees on one drawn path, like any element. Those that are kept are grown on
// its expected counts, which are free of the draw's noise and hold what it knows of moves that were seldom made.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/markov"
	"github.com/piaget/piaget/internal/schema"
)

// A fitted is the HMM that an element's values were drawn from.
type fitted struct {
	scope
	arcs []markov.Arc
}

// keepFitted regrows the trees of an element that was drawn from an HMM, but for those that read more than it did.
func (c *candidate) keepFitted(k int) {
	e, own := c.elements[k], c.Feature(Hidden, k)
	known := slices.Concat(e.fitted.inputs, c.featuresOfKind(Result, e.fitted.outputs), []int{own})
	unknown := func(feature int) bool { return !slices.Contains(known, feature) }
	table, next := c.arcTable(k, known)
	regrown := func(tree *schema.Schema, task schema.Task, target schema.Variable, earlier []Value) *schema.Schema {
		if slices.ContainsFunc(tree.Features(), unknown) || c.autoregressive(tree) && earlier == nil {
			return tree
		}
		task.Target, task.Earlier = target, earlier
		task.Features, task.Rows, task.Weights = table.Features, table.Rows, table.Weights
		task.Actions = e.fitted.inputs
		task.Context = slices.DeleteFunc(slices.Clone(task.Context), unknown)
		task.Scale = nil
		return schema.Grow(task)
	}
	for _, j := range e.fitted.outputs {
		c.outputs[j] = regrown(c.outputs[j], c.outputTask(j), table.Features[c.Feature(Result, j)], nil)
	}
	e.update = regrown(e.update, c.updateTask(k), next, table.Features[own].Rows)
}

// arcTable returns a row of some features for each arc behind an element, weighted by its count, and the element's next value.
func (c *candidate) arcTable(k int, features []int) (table schema.Task, next schema.Variable) {
	own, path := c.Feature(Hidden, k), c.path(k)
	table.Features = make([]schema.Variable, len(c.features))
	next.Size = path.Size
	for _, a := range c.elements[k].fitted.arcs {
		if a.Count < 0.5 {
			continue
		}
		table.Rows = append(table.Rows, int32(len(table.Rows)))
		table.Weights = append(table.Weights, int32(math.Round(a.Count)))
		for _, f := range features {
			row := a.Step
			if f == own {
				row = a.From
			}
			table.Features[f] = schema.Variable{Rows: append(table.Features[f].Rows, c.features[f].Rows[row]), Size: c.features[f].Size}
		}
		var to Value
		if a.To != markov.NoRow {
			to = path.Rows[a.To]
		}
		next.Rows = append(next.Rows, to)
	}
	return table, next
}
