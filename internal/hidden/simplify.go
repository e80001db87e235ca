package hidden

// Revisions that begin with an element, and not with a result to explain.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
)

// polish returns a draft with some element divided, deduced anew or made deterministic, or nil.
func (d *draft) polish(ctx context.Context) *draft {
	for k, e := range d.live {
		if e.Chance || unstable(e.update) {
			if r := d.firmer(ctx, k); r != nil {
				return r
			}
		} else if d.Thorough && d.untried("factor", e.version) {
			if r := d.factored(ctx, e.version); r != d {
				return r
			}
		}
		// Where the results leave a transition open, it is best made like those in other circumstances.
		if d.Thorough && !e.Chance && slices.ContainsFunc(e.Drivers, d.is(Hidden)) && thin(e.update) {
			if r := d.try(ctx, attempt{Recipe: e.Recipe, row: noRow, replaces: []int{k}}); r != nil {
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
		least, total = min(least, decider.Support), total+decider.Support
	}
	return 100*least < total
}

// firmer returns a draft that leaves less of an element to chance, or nil. Each deduction can show
// the element's tree a further driver, and so allow a better deduction.
func (d *draft) firmer(ctx context.Context, k int) *draft {
	e := d.elements[k]
	recipes := []Recipe{{Drivers: e.Drivers}}
	if slices.ContainsFunc(e.Drivers, func(f int) bool { return f >= d.Inputs }) {
		recipes = append(recipes, Recipe{Drivers: e.Drivers, Chance: true})
	}
	if d.echoed() {
		recipes = append(recipes, Recipe{Drivers: union(e.Drivers, d.sensors), Chance: true})
	}
	for _, recipe := range recipes {
		if r := d.try(ctx, attempt{Recipe: recipe, row: noRow, replaces: []int{k}}); r != nil {
			return r
		}
	}
	if !d.untried("deepen", e.version) {
		return nil
	}
	// Chance may be standing in for a larger machine, which has no unstable decider left to call for it.
	if target, row := d.decidedBy(k); row != noRow {
		a := attempt{
			Recipe: Recipe{Drivers: d.inputs(), Blind: true}, target: target, row: row,
			replaces: d.part([]int{k}), effort: d.patience(), modest: d.echoed(),
		}
		if r := d.try(ctx, a); r != nil {
			return r
		}
	}
	// What looks like chance in an update may be the work of a further element.
	var flukes []int32
	path := d.path(k).Rows
	for _, row := range d.task(0).Rows {
		if !d.ends[row] && e.update.DecideRow(d.features, int(row)).Expected(path[row]) != path[row+1] {
			flukes = append(flukes, row)
		}
	}
	if len(flukes) == 0 {
		return nil
	}
	return d.try(ctx, attempt{
		Recipe: Recipe{Drivers: d.inputs(), Blind: true},
		target: d.Feature(Hidden, k), row: int(flukes[d.rng.IntN(len(flukes))]), effort: 6,
	})
}

// decidedBy returns an output and a row at which an element decides it, or noRow.
func (d *draft) decidedBy(k int) (target, row int) {
	for j, tree := range d.outputs {
		if !d.readsAny(tree, []int{k}) {
			continue
		}
		for _, row := range d.task(j).Rows {
			if tree.Context(d.features, int(row)).Defines(d.Feature(Hidden, k)) {
				return d.Feature(Result, j), int(row)
			}
		}
	}
	return 0, noRow
}

// factored returns the draft with one version of an element divided into smaller ones, as far as
// that saves bits.
func (d *draft) factored(ctx context.Context, version int) *draft {
	best, newest := d, d.versions
	for next := version; ctx.Err() == nil && len(d.hiddenFeatures()) < d.MaxElements; {
		k := slices.IndexFunc(d.elements, func(e *element) bool { return e != nil && e.version == next })
		if k < 0 || d.elements[k].Chance || d.path(k).Size < 4 {
			break
		}
		recipe := d.elements[k].Recipe
		p := d.pose(attempt{Recipe: recipe, row: noRow, replaces: []int{k}})
		if p == nil {
			break
		}
		first, second := automaton.Factor(p, d.rng)
		if first == nil {
			break
		}
		rest := supposition{&element{Recipe: recipe}, renumber(second)}
		d = d.revised([]int{k}, supposition{&element{Recipe: recipe}, renumber(first)}, rest)
		// A division that costs a little may still open the way to one that pays.
		if next = rest.version; d.bits() < best.bits() {
			best = d
		} else if d.bits() > 1.1*best.bits() {
			break
		}
	}
	for _, piece := range best.versionsOf(best.since(newest + 1)) {
		best.untried("factor", piece)
	}
	best.untried("factor", version)
	return best
}

// patch reports whether an element leans on chance or on the sensors.
func (d *draft) patch(k int) bool {
	e := d.elements[k]
	return e.Chance || !e.Blind || unstable(e.update)
}

// economise returns a draft with fewer elements or values, or nil.
func (d *draft) economise(ctx context.Context) *draft {
	const mostElements = 8 // in a larger theory the trees are left to drop what they do not need
	if live := d.since(0); len(live) > mostElements || !d.Thorough && !slices.ContainsFunc(live, d.patch) {
		return nil
	}
	actions := d.inputs()
	for k, e := range d.live {
		part := d.part([]int{k})
		patched := slices.ContainsFunc(part, d.patch)
		if (patched || len(part) == 1 || len(d.sensors) > 1) && d.untried("drop", e.version, len(d.hiddenFeatures())) {
			if r := d.revised([]int{k}); r.bits() < d.bits() {
				return r
			}
		}
		// A part may get by with less as one element, or with the sensors to drive it.
		var recipes []Recipe
		if len(part) == 2 || len(part) > 2 && patched {
			recipes = append(recipes, Recipe{Drivers: actions, Blind: true})
		}
		if len(d.sensors) > 1 && (len(part) > 1 || d.path(k).Size > 2) {
			recipes = append(recipes, Recipe{Drivers: union(actions, d.sensors)})
		}
		for _, recipe := range recipes {
			if r := d.try(ctx, attempt{Recipe: recipe, row: noRow, replaces: part, effort: 4}); r != nil {
				return r
			}
		}
	}
	return nil
}
