package hidden

// Revisions that get by with fewer elements or values.

import (
	"context"
	"iter"
	"slices"
)

// dropping proposes to do without an element.
func dropping(_ context.Context, c *candidate, k int) iter.Seq[proposal] {
	if !c.mayShrink() {
		return offer()
	}
	component := c.component([]int{k})
	dispensable := len(component) == 1 || len(c.sensors) > 1 || slices.ContainsFunc(component, c.approximate)
	if dispensable && c.untried("drop", c.elements[k].version, len(c.hiddenFeatures())) {
		return offer(proposal{replaces: []int{k}})
	}
	return offer()
}

// merging proposes one machine for an element and all that act together with it, which the actions drive,
// or the sensors too.
func merging(ctx context.Context, c *candidate, k int) iter.Seq[proposal] {
	if !c.mayShrink() {
		return offer()
	}
	component := c.component([]int{k})
	merged := func(recipe Recipe) attempt {
		return attempt{Recipe: recipe, row: noRow, replaces: component, patience: 4}
	}
	var attempts []attempt
	if len(component) == 2 || len(component) > 2 && slices.ContainsFunc(component, c.approximate) {
		attempts = append(attempts, merged(Recipe{Drivers: c.inputs(), InputOnly: true}))
	}
	if len(c.sensors) > 1 && (len(component) > 1 || c.path(k).Size > 2) {
		attempts = append(attempts, merged(Recipe{Drivers: union(c.inputs(), c.sensors)}))
	}
	return c.solved(ctx, attempts...)
}

func (c *candidate) mayShrink() bool {
	const mostElements = 8 // in a larger theory the trees are left to drop what they do not need
	live := c.liveElements()
	return len(live) <= mostElements && (c.Thorough || slices.ContainsFunc(live, c.approximate))
}
