package markov

// The search for a model: rounds of splitting, fitting and merging, each kept if it saves bits.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// search returns the best model that it finds, or nil if none beats the observed states.
func (s *sample) search(ctx context.Context, p Problem, rng *rand.Rand) *model {
	const (
		longest   = 512  // ticks in a stretch
		farBehind = 1.03 // times the bits
	)
	cut := s.cut(longest)
	observed := cut.fromPath(s, p.Observed).pruned(ctx, 8)
	best := observed
	if p.Start != nil {
		best = shorter(best, cut.fromPath(s, p.Start).stepwiseEM(ctx, quick.batches).pruned(ctx, 2))
	}
	best = best.grown(ctx, quick, rng)
	if p.Bar > 0 && best.bits() > farBehind*p.Bar {
		return nil
	}
	if p.Thorough {
		if best.diffuse() { // then the last result says little about the state, and its copies may be in the way
			blind := cut.fromPath(s, slices.Repeat([]Value{1}, len(p.Observed))).baumWelch(ctx, 1, 0)
			best = shorter(best, blind.grown(ctx, quick, rng))
		}
		best = best.grown(ctx, thorough, rng)
	}
	switch {
	case best == observed:
		return nil
	case p.Thorough:
		return best.shrunk(ctx).withSlips(ctx).overRelaxed(ctx)
	}
	return best
}

func shorter(a, b *model) *model {
	if b.bits() < a.bits()-1 {
		return b
	}
	return a
}

// diffuse reports whether a state and a symbol often leave the next state open.
func (m *model) diffuse() bool {
	const often = 1.5 // arcs for each
	return float64(len(m.arcs)) > often*float64(len(slices.Compact(slices.Clone(m.first))))
}

// An effort says how hard to look for further states.
type effort struct {
	batches int     // of stepwise EM, after a split
	headway float64 // the share of the bits that a round must save
	tries   int     // of splitting at random, in a row
	work    int     // the most, in arcs visited: 1e9 take about two seconds
}

var (
	quick    = effort{batches: 12, headway: 0.003, tries: 1, work: 3e10}
	thorough = effort{batches: 300, tries: 3, work: 3e9}
)

// allowance returns the work at which to give up on tries that may gain nothing.
func (s *sample) allowance() int {
	const least = 1e8
	return s.work + max(least, s.work/4)
}

// grown splits states for as long as that saves bits: by their arcs, or failing that at random.
func (m *model) grown(ctx context.Context, e effort, rng *rand.Rand) *model {
	const (
		few           = 9  // states, which are quick to fit
		randomBatches = 50 // at least, to break a symmetry
	)
	stickinesses := [...]float64{0.9, 0.5, 0.99}
	until, end := m.allowance(), m.work+e.work
	for round, failed := 0, 0; failed <= e.tries && m.work < min(until, end) && ctx.Err() == nil; round++ {
		r := m.clone()
		if failed == 0 {
			r = r.split(rng)
		}
		for i := range failed {
			if i == 0 || r.states <= few { // some states pay only together
				r = r.splitAtRandom(stickinesses[round%len(stickinesses)], rng)
			}
		}
		if r.states > m.states {
			enough := randomBatches * (1 + failed) * (1 + m.ticks/(4*leastBatch))
			r.stepwiseEM(ctx, min(max(e.batches, randomBatches*failed), enough))
		}
		r = r.pruned(ctx, 1)
		if r.states > m.states && r.bits() > m.bits()-mdl.HMMState {
			r = r.pruned(ctx, 4)
		}
		failed++
		if m.bits()-r.bits() > max(mdl.HMMState, e.headway*m.bits()) {
			failed, until = 0, m.allowance()
		}
		m = shorter(m, r)
	}
	return m
}

// pruned returns the model with the arcs that it lacks, and without the arcs and states that plainly do not pay,
// after at most so many surveys.
func (m *model) pruned(ctx context.Context, surveys int) *model {
	m = m.baumWelch(ctx, 2, mdl.ArcPruning)
	for ; surveys > 0 && ctx.Err() == nil; surveys-- {
		pairs, lacking := m.survey()
		pairs = m.paying(pairs)
		m = m.merged(pairs, lacking).baumWelch(ctx, 4, mdl.ArcPruning)
		if pairs == nil {
			break
		}
	}
	return m
}

// shrunk returns the model without the states that others can learn to stand in for.
func (m *model) shrunk(ctx context.Context) *model {
	const tries, batches = 2, 30
	for until, tried := m.allowance(), (*model)(nil); m != tried && m.work < until && ctx.Err() == nil; {
		tried = m
		pairs, lacking := m.survey()
		for i := 0; i < min(len(pairs), tries) && m == tried; i++ {
			m = shorter(m, m.merged(pairs[i:i+1], lacking).stepwiseEM(ctx, batches).pruned(ctx, 2))
		}
	}
	return m
}
