package markov

// Baum-Welch with pruning, and two ways to speed it up.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

func (m *model) resetCounts() {
	for i := range m.arcs {
		m.arcs[i].uses, m.arcs[i].need = 0, 0
	}
}

// emStep is one round of EM on the whole sample. Arcs that save fewer nats than the pruning threshold are
// shrunk and not dropped, since several may do one job: as they fade, the last one's need rises, and it stays.
// An arc with a prior is drawn towards that instead.
func (m *model) emStep(pruning float64) {
	const fastest, toll = 0.3, 0.1
	m.resetCounts()
	m.dataBits = 0
	for _, stretch := range m.stretches {
		m.dataBits += m.eStep(stretch)
	}
	for i := range m.arcs {
		a := &m.arcs[i]
		a.count = a.uses
		if a.shrinkage*a.prior > toll {
			a.count += a.shrinkage * (a.prior - a.count)
		} else if a.need < pruning {
			a.count = a.count*max(fastest, a.need/pruning) - toll*(1-a.need/pruning)
		}
	}
	m.dropUnused()
}

// dropUnused drops the arcs and states that have fallen out of use, and sets the odds of the rest.
func (m *model) dropUnused() {
	const unused = 0.01
	arcs := slices.DeleteFunc(m.arcs, func(a arc) bool { return a.count <= unused })
	if len(arcs) == len(m.arcs) {
		m.reestimate()
		return
	}
	dataBits := m.dataBits
	*m = *m.newModel(m.states, arcs)
	m.dataBits = dataBits
}

// baumWelch makes up to so many rounds of EM, and stops once they gain next to nothing.
func (m *model) baumWelch(ctx context.Context, passes int, pruning float64) *model {
	const settled = 2 // bits
	for before := math.Inf(1); passes > 0 && ctx.Err() == nil; passes-- {
		m.emStep(pruning)
		now := m.bits()
		if math.Abs(before-now) < settled {
			break
		}
		before = now
	}
	return m
}

// leastBatch is the fewest ticks in a mini-batch.
const leastBatch = 1024

// stepwiseEM (Liang and Klein, 2009) updates the parameters after each of so many mini-batches, which gets
// far in the time of a few passes. Each arc has a step size of its own, so that rare ones are not forgotten.
// The steps shrink over the second half, so that the noise of the batches dies down.
func (m *model) stepwiseEM(ctx context.Context, batches int) *model {
	const (
		ticksPerArc = 2
		memory      = 2 // uses of an arc
		fastest     = 0.8
	)
	for left := batches; left > 0 && ctx.Err() == nil; left-- {
		m.resetCounts()
		ticks := 0
		for ticks < min(max(leastBatch, ticksPerArc*len(m.arcs)), m.ticks) {
			stretch := m.stretches[m.turn%len(m.stretches)]
			m.eStep(stretch)
			m.turn += stride
			ticks += len(stretch)
		}
		share, cooling := float64(ticks)/float64(m.ticks), min(2*float64(left)/float64(batches), 1)
		for i := range m.arcs {
			a := &m.arcs[i]
			expected := a.count * share
			pace := min(max(cooling*min(expected/(expected+memory), fastest), share), 1)
			a.count += pace * (a.uses/share - a.count)
		}
		m.dropUnused()
	}
	return m
}

// stride is a prime, so going round the stretches by it mixes early and late ones and leaves none out.
const stride = 1000003

// overRelaxed returns the model fitted to convergence by adaptive over-relaxed EM (Salakhutdinov and Roweis,
// 2003): it extrapolates the last two rounds, further each time that pays.
func (m *model) overRelaxed(ctx context.Context) *model {
	const leaps, steepest, settled = 12, 1.3, 0.1
	until := m.allowance()
	for leap, reach := 0, 2.0; leap < leaps && m.work < until && ctx.Err() == nil; leap++ {
		before := m.clone()
		r := m.baumWelch(ctx, 2, 0).clone()
		if before.bits()-m.bits() < settled && leap > 0 {
			break
		}
		for i := range r.arcs {
			if at := before.find(r.arcs[i].way); at != noArc && r.states == before.states {
				r.arcs[i].count *= math.Pow(min(max(r.arcs[i].count/before.arcs[at].count, 1/steepest), steepest), reach)
			}
		}
		r.reestimate()
		if r.baumWelch(ctx, 2, 0).bits() < m.bits() {
			m = r
			reach = 2 * reach
		} else {
			reach /= 4
		}
	}
	return m.baumWelch(ctx, 2, mdl.LastArcPruning)
}
