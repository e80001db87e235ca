package hidden

// An agent that experiments holds a machine of its own, to choose its tests by. Each of that machine's
// rare states rests on a few steps that were chosen to show it, which the search here would put down
// to noise. So the machine is offered as one more proposal, and bits decide between the two.

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// Advice is a deterministic element that is said to account for the outputs.
type Advice struct {
	// Trace returns its value at each row of a table and after each run, and marks the runs that speak against it.
	Trace func(*experience.Table) (values, after []Value, against []bool)
	// Exact says that the system has never contradicted itself, so that no result is noise.
	Exact bool
	// Settled says that it has long passed every test, so that no theory with exceptions can beat it.
	Settled bool
	// Proven says that advice from the same source was taken the last time.
	Proven bool
	// Large says that it has more states than a search of steps chosen by experiment is likely to find.
	Large bool
}

// FitWithAdvice is [Fit] with advice. It also returns the length of the theory that follows the advice, against
// that of the one that it finds itself. Where it takes the advice, it returns that other one too.
func FitWithAdvice(ctx context.Context, r *Decoding, advice Advice, settings Settings, rng *rand.Rand) (best *Decoding, unadvised *Theory, ratio float64) {
	const slowRows = 1 << 14
	if r.hasGaps() {
		return Fit(ctx, r, settings, rng), nil, 1
	}
	r = r.withGaps(false)
	advice.Large = advice.Large && r.Theory.leavesToChance()                         // or else it may be the product of its elements
	if advice.Exact && (advice.Proven || advice.Large) && r.Table.Len() > slowRows { // a search would be slow, and has had its chance
		if c := r.follow(ctx, advice, settings, rng); c.exact || advice.Large && settings.Thorough {
			return c.finish(), r.Theory, mdl.AdviceShare
		} else if advice.Large { // it is still growing, and with its exceptions would be slow to follow
			return r, nil, 1
		}
	}
	own := r.fit(ctx, settings, rng)
	if own == nil { // it was cut short, and only advice that gives every step is sure to do no worse
		if c := r.follow(ctx, advice, settings, rng); c.exact {
			return c.finish(), r.Theory, mdl.AdviceShare
		}
		return r, nil, 1
	}
	own.advice = &weighedAdvice{Advice: advice}
	if taken := own.consult(ctx, advised); taken != own {
		return taken.finish(), own.finish().Theory, own.advice.ratio
	}
	return own.finish(), nil, own.advice.ratio
}

// A weighedAdvice is advice, with the length of its theory against that of the search's own.
type weighedAdvice struct {
	Advice
	ratio float64
}

// advisedMachine proposes the advice in place of all elements. It may be somewhat longer than they are.
func advisedMachine(ctx context.Context, c *candidate) iter.Seq[proposal] {
	rival, ownBits := c.decoding.follow(ctx, c.advice.Advice, c.Settings, c.rng), c.bits()
	if n := c.exceptions(); rival.exact && c.advice.Settled && n > 0 {
		ownBits = math.Inf(1)
	} else if rival.exact {
		ownBits += mdl.AdviceException * float64(n)
	}
	c.advice.ratio = mdl.AdviceShare * rival.bits() / ownBits
	return offer(proposal{rival: rival, margin: c.bits() - ownBits/mdl.AdviceShare})
}

// follow returns the candidate whose elements are the advice, divided as far as that saves bits.
func (r *Decoding) follow(ctx context.Context, advice Advice, settings Settings, rng *rand.Rand) *candidate {
	table := r.Table
	values, after, against := advice.Trace(table)
	if advice.Exact && advice.Settled && slices.Contains(against, true) { // they are from before the system changed
		r = r.Of(table.Judged(func(row int) experience.Standing {
			if against[table.RunOf(row)] {
				return experience.SetAside
			}
			return table.Stamps[row].Standing
		}))
	}
	s := newSearch(r, settings, rng)
	c := s.inherit()
	c.features, c.elements = c.features[:c.Feature(Hidden, 0)], nil
	s.relevant = make([][]int, s.Outputs) // the last step's outputs could only blur it
	c.set(0, &element{Recipe: Recipe{Drivers: c.inputs(), InputOnly: true}, sequels: sequels(table, values, after)}, renumber(values))
	grow := func() {
		for j := range c.outputs {
			c.outputs[j] = schema.Grow(c.outputTask(j))
		}
	}
	s.exact = advice.Exact && (s.Noise == nil || s.strict())
	grow()
	if !s.exact || c.exceptions() > 0 {
		for j, tree := range c.outputs {
			s.noiseModels[j] = s.noiseModelOf(tree)
		}
		s.exact = false
		grow()
	}
	c.anticipateAll()
	if s.Thorough && c.elements[0] != nil && (s.exact || !advice.Large) {
		return c.factored(ctx, c.elements[0].version)
	}
	return c
}

// leavesToChance reports whether a theory lacks a rule for some result.
func (t *Theory) leavesToChance() bool {
	for _, tree := range t.Trees() {
		for _, decider := range tree.Deciders(nil) {
			if decider.Chance {
				return true
			}
		}
	}
	return t.blank()
}

// sequels returns, by the last row of a run, a row that has the value after it. An experiment often ends on a transition
// that no other step has taken, and the advice has the better guess at where that leads.
func sequels(table *experience.Table, values, after []Value) map[int32]int32 {
	having := map[Value]int32{}
	for row, v := range values {
		having[v] = int32(row)
	}
	rows := map[int32]int32{}
	for i, run := range table.Runs {
		if row, ok := having[after[i]]; ok {
			rows[int32(run.To-1)] = row
		}
	}
	return rows
}

// exceptions counts the results and updates that are not the ones expected.
func (c *candidate) exceptions() (n int) {
	trees := slices.Clone(c.outputs)
	for _, e := range c.live {
		if e.update != nil {
			trees = append(trees, e.update)
		}
	}
	for _, tree := range trees {
		for _, decider := range tree.Deciders(nil) {
			n += decider.Exceptions()
		}
	}
	return n
}
