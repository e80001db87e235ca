package hidden

// Greedy structure search: the one loop that grows trees on what is proposed, and accepts what saves bits.

import (
	"context"
	"iter"
	"slices"
)

// accept returns the candidate that the first proposal to save bits leads to, or else c itself.
func (c *candidate) accept(ctx context.Context, proposals iter.Seq[proposal]) *candidate {
	for p := range proposals {
		grown := c.grown(ctx, p)
		accepted := grown.bits() < c.bits()-p.margin
		if p.weighed != nil {
			p.weighed(grown, accepted)
		}
		if accepted {
			c.race.note(grown)
			return grown
		}
	}
	return c
}

// grown returns the candidate that a proposal leads to, with its trees.
func (c *candidate) grown(ctx context.Context, p proposal) *candidate {
	if p.rival != nil {
		return p.rival
	}
	best := c.revised(p.replaces, p.adds...)
	if p.factor {
		best = best.factored(ctx, p.adds[0].version)
	}
	for _, variant := range p.variants {
		if r := c.revised(p.replaces, variant...); r.bits() < best.bits() {
			best = r
		}
	}
	return best
}

// improve runs the greedy stage, until no proposal saves bits or the system turns out to have changed.
func (c *candidate) improve(ctx context.Context) *candidate {
	all := proposers(greedy)
	for i := 0; i < len(all) && ctx.Err() == nil && c.changedAt == 0; {
		better := c.accept(ctx, all[i].propose(ctx, c))
		i++
		if better != c {
			c, i = better, 0
		}
	}
	return c
}

// consult asks each proposer of a stage once.
func (c *candidate) consult(ctx context.Context, s stage) *candidate {
	for _, p := range proposers(s) {
		c = c.accept(ctx, p.propose(ctx, c))
	}
	return c
}

// manyRows is the number of rows past which a plan does not wait for slow work on small elements.
const manyRows = 1 << 12

// optimise runs the planning stage and the greedy one. Where the first has found a rival and the steps are
// many, small elements are worked on only while they are ahead and need no chance.
func (c *candidate) optimise(ctx context.Context) *candidate {
	if ctx.Err() != nil {
		return c
	}
	var rivals []proposal
	ahead := true
	for _, search := range proposers(planning) {
		for p := range search.propose(ctx, c) {
			p.rival = c.grown(ctx, p)
			rivals = append(rivals, p)
			ahead = ahead && c.bits() < p.rival.bits()
		}
	}
	if len(rivals) == 0 {
		return c.warmStart(ctx).improve(ctx)
	}
	c.detectsChange = false // a rule that lacks some of the state fails at another rate whenever an agent changes its ways
	if len(c.ends) <= manyRows || ahead && !slices.ContainsFunc(c.liveElements(), c.approximate) {
		c = c.warmStart(ctx).improve(ctx)
	}
	return c.accept(ctx, offer(rivals...)).consult(ctx, closing)
}

// warmStart gives a thorough search a head start: a machine is quicker to extend before it is divided.
func (c *candidate) warmStart(ctx context.Context) *candidate {
	if live := c.liveElements(); c.Thorough && len(live) == 1 && !c.approximate(live[0]) && c.path(live[0]).Size >= 4 {
		c.Thorough = false
		c = c.improve(ctx)
		c.Thorough = true
		clear(c.tried)
	}
	return c
}
