package markov

// Slips: an action that now and then does what another usually does. Each is too rare to be found by itself.

import (
	"context"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// withSlips returns the model fitted with a prior for slips. Each common arc gets a like one for each other
// action that can have its result, and their counts are shrunk towards one rate, found by empirical Bayes.
// Where actions do not slip that rate is 0, and the new arcs fade.
func (m *model) withSlips(ctx context.Context) *model {
	const faint, rounds, passes = 1, 3, 4
	slips := m.possibleSlips()
	if slips == nil {
		return m
	}
	m = m.including(slips, faint).baumWelch(ctx, 2, 0)
	for range rounds {
		m = m.poolSlips().baumWelch(ctx, passes, mdl.ArcPruning)
	}
	return m
}

// including returns the model with an arc of some count for each way that has none.
func (m *model) including(ways []way, count float64) *model {
	var arcs []arc
	for _, w := range ways {
		if m.find(w) == noArc {
			arcs = append(arcs, arc{way: w, count: count})
		}
	}
	return m.merged(nil, arcs)
}

// possibleSlips returns the ways that are rare or absent, while another action commonly takes them to the same result.
func (m *model) possibleSlips() (slips []way) {
	const common, least = 0.3, 8 // a probability, and a count
	alike := make([][]int32, m.results)
	for number, s := range m.symbols {
		alike[s.result] = append(alike[s.result], int32(number))
	}
	for _, a := range m.arcs {
		if a.p < common || a.count < least {
			continue
		}
		for _, symbol := range alike[m.symbols[a.symbol].result] {
			w := way{symbol, a.from, a.to}
			if at := m.find(w); at == noArc || m.arcs[at].p < common {
				slips = append(slips, w)
			}
		}
	}
	slices.SortFunc(slips, way.compare)
	return slices.Compact(slips)
}

// poolSlips returns the model with a prior for each possible slip, unless most are never taken. Their rates
// are taken to have a gamma distribution, fitted by its moments, so the prior is as strong as they are alike.
func (m *model) poolSlips() *model {
	const faint, strongest = 0.1, 20
	slips := m.possibleSlips()
	rates, inverseTries := make([]float64, len(slips)), make([]float64, len(slips))
	for i, w := range slips {
		inverseTries[i] = 1 / max(m.tries(w), 1)
		if at := m.find(w); at != noArc {
			rates[i] = m.arcs[at].uses * inverseTries[i]
		}
	}
	if len(slips) < 2 || slices.Sorted(slices.Values(rates))[len(rates)/2] == 0 {
		return m
	}
	n := float64(len(slips))
	mean, variance := total(rates)/n, 0.0
	for i, rate := range rates { // less what the luck of the draw accounts for
		variance += ((rate-mean)*(rate-mean) - mean*inverseTries[i]) / n
	}
	shape := mean * mean / max(variance, mean*mean/strongest)
	m = m.including(slips, faint)
	for _, w := range slips {
		if at := m.find(w); at != noArc {
			a := &m.arcs[at]
			a.prior = mean * m.tries(w)
			a.shrinkage = shape / (shape + a.prior)
		}
	}
	return m
}

// tries returns how often a way's action was taken in the state that it leaves.
func (m *model) tries(w way) float64 {
	return mdl.HMMBackoff / m.backoff[m.symbols[w.symbol].action*m.states+int(w.from)]
}
