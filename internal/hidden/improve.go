package hidden

// Greedy structure search: the first revision that saves bits is taken, until none does.

import (
	"context"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// improve revises a candidate for as long as that saves bits.
func (c *candidate) improve(ctx context.Context) *candidate {
	for {
		var better *candidate
		for _, revise := range [...]func(context.Context) *candidate{c.refineElements, c.explainResiduals, c.shrink} {
			if better == nil && ctx.Err() == nil && c.changedAt == 0 {
				better = revise(ctx)
			}
		}
		if better == nil {
			return c
		}
		c = better
	}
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

// explainResiduals returns a candidate that explains some unstable decider better, or nil.
func (c *candidate) explainResiduals(ctx context.Context) *candidate {
	const (
		mostPerOutput = 3 // foci that fail, before the output is left unpredictable
		mostClueless  = 3 // of all outputs, with nothing to suggest a hidden element
	)
	foci := c.foci()
	large := c.largeResiduals(foci)
	failed, clueless := make([]int, c.Outputs), 0
	for _, f := range foci {
		failed[f.output]++
		if failed[f.output] > mostPerOutput || ctx.Err() != nil {
			continue
		}
		read := c.reads(c.outputs[f.output])
		if !c.untried(f.output, f.context, f.decider.Support, c.versionsOf(read)) {
			clueless++
			continue
		}
		f.worst = failed[f.output] == 1
		f.largeResidual = large[f.output]
		if f.largeResidual || len(read) == 0 || c.Inputs > 1 {
			f.clues = c.clues(f)
		}
		promising := len(read) > 0 || len(f.clues) > 0 || clueless < mostClueless
		if better := c.explain(ctx, f, promising); better != nil || c.changedAt > 0 {
			return better
		}
		clueless++
	}
	return nil
}

// explain tries the ways to explain a focus, the plainest first, and returns the first candidate that
// saves bits, or nil.
func (c *candidate) explain(ctx context.Context, f focus, promising bool) *candidate {
	if better := c.delayed(f.clues); better != nil {
		return better
	}
	attempts := c.attempts(f)
	for i, a := range attempts {
		if promising {
			if better := c.try(ctx, a); better != nil {
				return better
			}
		}
		if i == 0 && c.focusChanged(f) {
			return nil // no element should be made up to explain that
		}
	}
	return nil
}

// mostHMMs is the number of small HMMs that a search may fit, unless it goes on gaining. They are by far
// the slowest attempts.
const mostHMMs = 18

// try returns the candidate that an attempt leads to, or nil if it saves no bits.
func (c *candidate) try(ctx context.Context, a attempt) *candidate {
	end := deadEnd{a.target, a.Chance}
	switch {
	case ctx.Err() != nil,
		a.Chance && c.hmmsLeft <= 0,
		a.InputOnly && (c.autoregressiveOnly || c.deadEnds[end]),
		len(a.replaces) == 0 && len(c.hiddenFeatures()) >= c.MaxElements,
		len(a.replaces) > 0 && !c.untried(a.Recipe, c.versionsOf(a.replaces), a.effort, a.limitGrowth):
		return nil
	}
	if a.Chance {
		c.hmmsLeft--
	}
	s, ok := c.solve(ctx, a)
	if !ok || ctx.Err() != nil {
		return nil
	}
	r := c.revised(a.replaces, s)
	if c.Thorough || len(a.replaces) > 1 {
		r = r.factored(ctx, s.version)
	}
	least := mdl.LeastGain
	if kind, j := c.Split(a.target); kind == Result {
		least += c.outputs[j].Bits() * mdl.LeastGainShare
	}
	if r.bits() > c.bits()-least {
		const large = 8 // values: such a machine has looked at every focus
		if a.InputOnly && (r.bits() > 1.2*c.bits() && c.readsSensors() || len(a.replaces) == 0 && slices.Max(s.values) > large) {
			c.deadEnds[end] = true
		}
		return nil
	}
	if r.bits() < c.bits()-32 {
		c.hmmsLeft = max(c.hmmsLeft, mostHMMs/3)
	}
	if !a.Chance && !a.limitGrowth && len(a.replaces) > 0 { // the search has done all that it can for these
		c.untried(a.Recipe, r.versionsOf(r.since(s.version)), a.effort, a.limitGrowth)
	}
	return r
}

// A deadEnd is a kind of attempt that is not worth making again: it came out far worse than a tree
// that reads the sensors, or built a large machine in vain.
type deadEnd struct {
	target int
	chance bool
}
