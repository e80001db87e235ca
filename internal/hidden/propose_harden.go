package hidden

// Revisions that leave less of an element to chance, or less of its update open.

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/schema"
)

// hardening deduces an uncertain element anew, first as a machine. Each deduction can show the element's
// tree a further driver, and so allow a better deduction.
func hardening(ctx context.Context, c *candidate, k int) iter.Seq[proposal] {
	e := c.elements[k]
	if !e.uncertain() {
		return offer()
	}
	anew := func(recipe Recipe) attempt { return attempt{Recipe: recipe, row: noRow, replaces: []int{k}} }
	attempts := []attempt{anew(Recipe{Drivers: e.Drivers})}
	if slices.ContainsFunc(e.Drivers, func(f int) bool { return f >= c.Inputs }) {
		attempts = append(attempts, anew(Recipe{Drivers: e.Drivers, Chance: true}))
	}
	if c.readsSensors() {
		attempts = append(attempts, anew(Recipe{Drivers: union(e.Drivers, c.sensors), Chance: true}))
	}
	return c.solved(ctx, attempts...)
}

// largerMachine proposes a machine in place of an uncertain element. Chance may be standing in for one, and
// leave no unstable decider to call for it.
func largerMachine(ctx context.Context, c *candidate, k int) iter.Seq[proposal] {
	if e := c.elements[k]; !e.uncertain() || !c.untried("larger", e.version) {
		return offer()
	}
	target, row := c.decidedBy(k)
	if row == noRow {
		return offer()
	}
	return c.solved(ctx, attempt{
		Recipe: Recipe{Drivers: c.inputs(), InputOnly: true}, target: target, row: row,
		replaces: c.component([]int{k}), patience: c.patience(), limitGrowth: c.readsSensors(),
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

// updateMachine proposes a further element for what looks like chance in an element's update.
func updateMachine(ctx context.Context, c *candidate, k int) iter.Seq[proposal] {
	e := c.elements[k]
	if !e.uncertain() || !c.untried("update", e.version) {
		return offer()
	}
	var exceptions []int32
	path := c.path(k).Rows
	for _, row := range c.task(0).Rows {
		if !c.ends[row] && e.update.DecideRow(c.features, int(row)).Expected(path[row]) != path[row+1] {
			exceptions = append(exceptions, row)
		}
	}
	if len(exceptions) == 0 {
		return offer()
	}
	return c.solved(ctx, attempt{
		Recipe: Recipe{Drivers: c.inputs(), InputOnly: true},
		target: c.Feature(Hidden, k), row: int(exceptions[c.rng.IntN(len(exceptions))]), patience: 6,
	})
}

// completion deduces anew a machine that other elements drive. Where the results leave a transition open,
// it is best made like those in other circumstances.
func completion(ctx context.Context, c *candidate, k int) iter.Seq[proposal] {
	e := c.elements[k]
	if !c.Thorough || e.Chance || !slices.ContainsFunc(e.Drivers, c.is(Hidden)) || !thin(e.update) {
		return offer()
	}
	return c.solved(ctx, attempt{Recipe: e.Recipe, row: noRow, replaces: []int{k}})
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

// wholeMachine proposes a machine in place of a large HMM that leaves next to nothing to chance: one that the
// actions drive, or else the results too.
func wholeMachine(ctx context.Context, c *candidate) iter.Seq[proposal] {
	// Shares of the steps. Results put a machine right after a slip, so that its discount could hide real chance.
	const mostSlips, mostSlipsGivenResults = 0.01, 0.001
	k := slices.IndexFunc(c.elements, func(e *element) bool { return e != nil && e.Whole && e.Chance })
	if k < 0 || c.Planning {
		return offer()
	}
	drivers := c.elements[k].Drivers
	actions := slices.DeleteFunc(slices.Clone(drivers), func(f int) bool { return f >= c.Inputs })
	var attempts []attempt
	harden := func(recipe Recipe, most float64) {
		if c.slips(k, recipe.Drivers) < most*float64(len(c.ends)) {
			attempts = append(attempts, attempt{Recipe: recipe, row: noRow, replaces: []int{k}})
		}
	}
	harden(Recipe{Drivers: actions, InputOnly: true}, mostSlips)
	harden(Recipe{Drivers: drivers, InputOnly: true, Whole: true}, mostSlipsGivenResults)
	return c.solved(ctx, attempts...)
}

// slips returns the number of steps after which an element did not have the value that its own and some drivers
// make likeliest.
func (c *candidate) slips(k int, drivers []int) (slips float64) {
	cells, _ := c.combine(append(slices.Clip(drivers), c.Feature(Hidden, k)), math.MaxInt)
	path, counts, most := c.path(k).Rows, map[[2]int32]int{}, make([]int, slices.Max(cells)+1)
	for row, cell := range cells {
		if c.ends[row] {
			continue
		}
		way := [2]int32{cell, int32(path[row+1])}
		counts[way]++
		if counts[way] > most[cell] {
			most[cell]++
		} else {
			slips++
		}
	}
	return slips
}
