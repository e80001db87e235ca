package hidden

// Revisions that begin with an element, and not with a result to explain.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
)

// refineElements returns a candidate with some element divided, deduced anew or made deterministic, or nil.
func (c *candidate) refineElements(ctx context.Context) *candidate {
	for k, e := range c.live {
		if e.Chance || unstable(e.update) {
			if r := c.hardened(ctx, k); r != nil {
				return r
			}
		} else if c.Thorough && c.untried("factor", e.version) {
			if r := c.factored(ctx, e.version); r != c {
				return r
			}
		}
		// Where the results leave a transition open, it is best made like those in other circumstances.
		if c.Thorough && !e.Chance && slices.ContainsFunc(e.Drivers, c.is(Hidden)) && thin(e.update) {
			if r := c.try(ctx, attempt{Recipe: e.Recipe, row: noRow, replaces: []int{k}}); r != nil {
				return r
			}
		}
	}
	return nil
}

// thin reports whether some decider of a tree has a very small share of the support.
func thin(tree *schema.Schema) bool {
	least, total := math.MaxInt, 0
	for _, decider := range tree.Deciders(nil) {
		least = min(least, decider.Support)
		total += decider.Support
	}
	return 100*least < total
}

// hardened returns a candidate that leaves less of an element to chance, or nil. Each deduction can show
// the element's tree a further driver, and so allow a better deduction.
func (c *candidate) hardened(ctx context.Context, k int) *candidate {
	e := c.elements[k]
	recipes := []Recipe{{Drivers: e.Drivers}}
	if slices.ContainsFunc(e.Drivers, func(f int) bool { return f >= c.Inputs }) {
		recipes = append(recipes, Recipe{Drivers: e.Drivers, Chance: true})
	}
	if c.readsSensors() {
		recipes = append(recipes, Recipe{Drivers: union(e.Drivers, c.sensors), Chance: true})
	}
	for _, recipe := range recipes {
		if r := c.try(ctx, attempt{Recipe: recipe, row: noRow, replaces: []int{k}}); r != nil {
			return r
		}
	}
	if !c.untried("deepen", e.version) {
		return nil
	}
	// Chance may be standing in for a larger machine, which has no unstable decider left to call for it.
	if target, row := c.decidedBy(k); row != noRow {
		a := attempt{
			Recipe: Recipe{Drivers: c.inputs(), InputOnly: true}, target: target, row: row,
			replaces: c.component([]int{k}), effort: c.patience(), limitGrowth: c.readsSensors(),
		}
		if r := c.try(ctx, a); r != nil {
			return r
		}
	}
	// What looks like chance in an update may be the work of a further element.
	var exceptions []int32
	path := c.path(k).Rows
	for _, row := range c.task(0).Rows {
		if !c.ends[row] && e.update.DecideRow(c.features, int(row)).Expected(path[row]) != path[row+1] {
			exceptions = append(exceptions, row)
		}
	}
	if len(exceptions) == 0 {
		return nil
	}
	return c.try(ctx, attempt{
		Recipe: Recipe{Drivers: c.inputs(), InputOnly: true},
		target: c.Feature(Hidden, k), row: int(exceptions[c.rng.IntN(len(exceptions))]), effort: 6,
	})
}

// decidedBy returns an output and a row at which an element decides it, or noRow.
func (c *candidate) decidedBy(k int) (target, row int) {
	for j, tree := range c.outputs {
		if !c.readsAny(tree, []int{k}) {
			continue
		}
		for _, row := range c.task(j).Rows {
			if tree.Context(c.features, int(row)).Defines(c.Feature(Hidden, k)) {
				return c.Feature(Result, j), int(row)
			}
		}
	}
	return 0, noRow
}

// factored returns the candidate with one version of an element divided into smaller ones, as far as
// that saves bits.
func (c *candidate) factored(ctx context.Context, version int) *candidate {
	best, newest := c, c.versions
	for next := version; ctx.Err() == nil && len(c.hiddenFeatures()) < c.MaxElements; {
		k := slices.IndexFunc(c.elements, func(e *element) bool { return e != nil && e.version == next })
		if k < 0 || c.elements[k].Chance || c.path(k).Size < 4 {
			break
		}
		recipe := c.elements[k].Recipe
		p := c.problem(attempt{Recipe: recipe, row: noRow, replaces: []int{k}})
		if p == nil {
			break
		}
		first, second := automaton.Factor(p, c.rng)
		if first == nil {
			break
		}
		rest := proposal{&element{Recipe: recipe}, renumber(second)}
		c = c.revised([]int{k}, proposal{&element{Recipe: recipe}, renumber(first)}, rest)
		// A division that costs a little may still open the way to one that pays.
		next = rest.version
		if c.bits() < best.bits() {
			best = c
		} else if c.bits() > 1.1*best.bits() {
			break
		}
	}
	for _, piece := range best.versionsOf(best.since(newest + 1)) {
		best.untried("factor", piece)
	}
	best.untried("factor", version)
	return best
}

// approximate reports whether an element leans on chance or on the sensors.
func (c *candidate) approximate(k int) bool {
	e := c.elements[k]
	return e.Chance || !e.InputOnly || unstable(e.update)
}

// shrink returns a candidate with fewer elements or values, or nil.
func (c *candidate) shrink(ctx context.Context) *candidate {
	const mostElements = 8 // in a larger theory the trees are left to drop what they do not need
	if live := c.liveElements(); len(live) > mostElements || !c.Thorough && !slices.ContainsFunc(live, c.approximate) {
		return nil
	}
	actions := c.inputs()
	for k, e := range c.live {
		component := c.component([]int{k})
		approximate := slices.ContainsFunc(component, c.approximate)
		if (approximate || len(component) == 1 || len(c.sensors) > 1) && c.untried("drop", e.version, len(c.hiddenFeatures())) {
			if r := c.revised([]int{k}); r.bits() < c.bits() {
				return r
			}
		}
		// A part may get by with less as one element, or with the sensors to drive it.
		var recipes []Recipe
		if len(component) == 2 || len(component) > 2 && approximate {
			recipes = append(recipes, Recipe{Drivers: actions, InputOnly: true})
		}
		if len(c.sensors) > 1 && (len(component) > 1 || c.path(k).Size > 2) {
			recipes = append(recipes, Recipe{Drivers: union(actions, c.sensors)})
		}
		for _, recipe := range recipes {
			if r := c.try(ctx, attempt{Recipe: recipe, row: noRow, replaces: component, effort: 4}); r != nil {
				return r
			}
		}
	}
	return nil
}
