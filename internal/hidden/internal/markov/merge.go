package markov

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// A pair is two states, with the bits that merging them is likely to cost, less those it saves.
type pair struct {
	first, second int
	cost          float64
}

// pairs returns all pairs of states, the best to merge first. As Petrov and others did for grammars,
// it adds up what would be lost if the two were confused at one tick only. So it goes by their
// futures, and finds twins even if those lead on to other twins.
func (m *model) pairs() []pair {
	const present = 1e-3 // the belief from which a state counts at a tick
	k := m.states
	visits, _ := m.visits()
	lost, kept := make([]float64, k*k), slices.Repeat([]float64{1}, k*k)
	m.emStep(0, func(past, future []float64) {
		for i := origin + 1; i < k; i++ {
			if past[i] < present {
				continue
			}
			for j := origin + 1; j < k; j++ {
				if j <= i && past[j] >= present {
					continue
				}
				share, at := (visits[i]+epsilon)/(visits[i]+visits[j]+2*epsilon), i*k+j
				kept[at] *= max(1+(future[i]-future[j])*(share*past[j]-(1-share)*past[i]), epsilon)
				if kept[at] < 1e-100 || kept[at] > 1e100 {
					lost[at] -= math.Log2(kept[at])
					kept[at] = 1
				}
			}
			m.work += k
		}
	})
	degrees := make([]float64, k)
	for a := range m.all {
		degrees[a.from]++
	}
	var pairs []pair
	for i := origin + 1; i < k; i++ {
		for j := i + 1; j < k; j++ {
			loss := lost[i*k+j] + lost[j*k+i] - math.Log2(kept[i*k+j]*kept[j*k+i])
			pairs = append(pairs, pair{i, j, loss - mdl.HMMState - mdl.HMMArc*min(degrees[i], degrees[j])})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.cost, b.cost) })
	return pairs
}

// pruned returns the model without the arcs and states that plainly do not pay.
func (m *model) pruned(ctx context.Context) *model {
	for {
		m = m.baumWelch(ctx, 3, mdl.ArcPruning).merged() // which drops the states that have fallen out of use
		var chosen []pair
		taken := make([]bool, m.states)
		for _, p := range m.pairs() {
			if p.cost < 0 && !taken[p.first] && !taken[p.second] {
				chosen = append(chosen, p)
				taken[p.first], taken[p.second] = true, true
			}
		}
		if chosen == nil || ctx.Err() != nil {
			return m.baumWelch(ctx, passes, mdl.ArcPruning)
		}
		m = m.merged(chosen...)
	}
}

// shrunk returns the model without the states that others can learn to stand in for.
func (m *model) shrunk(ctx context.Context) *model {
	const tries = 2
	for m.work < 1.5*mostWork && ctx.Err() == nil {
		var better *model
		pairs := m.pairs()
		for _, p := range pairs[:min(len(pairs), tries)] {
			if r := m.merged(p).smoothed(exploring).stepwiseEM(ctx, batches/2).pruned(ctx); r.bits() < m.bits() {
				better = r
				break
			}
		}
		if better == nil {
			break
		}
		m = better
	}
	return m
}
