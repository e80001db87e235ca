package hidden

// Cascade decomposition: a machine as smaller ones, each of which may drive the later.

import (
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
)

// factoring proposes a deterministic element divided.
func factoring(ctx context.Context, c *candidate, k int) iter.Seq[proposal] {
	if e := c.elements[k]; c.Thorough && !e.uncertain() && c.untried("factor", e.version) {
		return offer(proposal{rival: c.factored(ctx, e.version)})
	}
	return offer()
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
		rest := newElement{&element{Recipe: recipe}, renumber(second)}
		c = c.revised([]int{k}, newElement{&element{Recipe: recipe}, renumber(first)}, rest)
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
