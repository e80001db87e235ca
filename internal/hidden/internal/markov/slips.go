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
	var arcs []arc
	for _, w := range m.possibleSlips() {
		arcs = append(arcs, arc{way: w, count: faint})
	}
	if arcs == nil {
		return m
	}
	m = m.merged(nil, arcs).baumWelch(ctx, 2, 0)
	for range rounds {
		m.poolSlips()
		m.baumWelch(ctx, passes, mdl.ArcPruning)
	}
	return m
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

// poolSlips gives each possible slip a prior: the uses that it would have at the median rate.
func (m *model) poolSlips() {
	var rates []float64
	slips := m.possibleSlips()
	for _, w := range slips {
		rate := 0.0
		if at := m.find(w); at != noArc {
			rate = m.arcs[at].p
		}
		rates = append(rates, rate)
	}
	slices.Sort(rates)
	for _, w := range slips {
		if at := m.find(w); at != noArc {
			a := &m.arcs[at]
			a.prior = rates[len(rates)/2] * a.count / a.p
		}
	}
}
