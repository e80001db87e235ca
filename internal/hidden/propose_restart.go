package hidden

// Restarts. With chance about, or sensors that echo the hidden state, elements that were added on little
// evidence can be a local optimum.

import (
	"context"
	"iter"
	"slices"
)

// A restart proposes what the greedy stage finds from no elements.
type restart struct {
	autoregressiveOnly bool // it reads the sensors from the outset
}

func (r restart) propose(ctx context.Context, c *candidate) iter.Seq[proposal] {
	const mostRows = 1 << 12
	live := c.liveElements()
	stochastic := len(live) > 1 && slices.ContainsFunc(live, func(k int) bool { return c.elements[k].Chance })
	suspect := c.readsSensors() || stochastic && !r.autoregressiveOnly
	if !suspect || len(live) == 0 || c.decoding.Table.Len() > mostRows || ctx.Err() != nil {
		return offer()
	}
	c.fromScratch, c.autoregressiveOnly = true, r.autoregressiveOnly
	c.hmmsLeft = mostHMMs
	clear(c.tried)
	clear(c.deadEnds)
	fresh := c.revised(live).improve(ctx)
	c.fromScratch, c.autoregressiveOnly = false, false
	return offer(proposal{rival: fresh})
}
