package markov

// Baum-Welch (Rabiner, 1989) over sparse arcs, with pruning, and two ways to speed it up.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// The usual effort of a fit.
const batches, passes = 100, 8

// forward fills the sample's scratch space with the belief before each tick of a stretch and after the
// last, and with each tick's probability. It returns the bits of the stretch.
func (m *model) forward(stretch []int32) float64 {
	k := m.states
	m.beliefs = slices.Grow(m.beliefs[:0], (len(stretch)+1)*k)[:(len(stretch)+1)*k]
	m.likelihoods = slices.Grow(m.likelihoods[:0], len(stretch))[:len(stretch)]
	clear(m.beliefs)
	m.beliefs[origin] = 1
	cost, product := 0.0, 1.0
	for tick, symbol := range stretch {
		before, after := m.beliefs[tick*k:][:k], m.beliefs[(tick+1)*k:][:k]
		sum, arcs := epsilon*float64(k-1), m.arcs[symbol]
		for i := range arcs {
			a := &arcs[i]
			p := before[a.from] * a.p
			after[a.to] += p
			sum += p
		}
		scale := 1 / sum
		for state := origin + 1; state < len(after); state++ {
			after[state] = (after[state] + epsilon) * scale
		}
		m.likelihoods[tick] = sum
		product *= sum
		if product < 1e-200 {
			cost -= math.Log2(product)
			product = 1
		}
		m.work += len(arcs) + k
	}
	return cost - math.Log2(product)
}

// eStep adds to each arc's uses and need in a stretch by forward-backward, and returns the bits of the
// stretch. Watch, if not nil, is given the forward and backward messages at each tick.
func (m *model) eStep(stretch []int32, watch func(past, future []float64)) float64 {
	const certain = 0.02 // keeps the need for an arc finite
	cost, k := m.forward(stretch), m.states
	ahead, here := slices.Repeat([]float64{1}, k), make([]float64, k)
	for tick, symbol := range slices.Backward(stretch) {
		belief := m.beliefs[tick*k:][:k]
		scale := 1 / m.likelihoods[tick]
		stray := 0.0
		for state := origin + 1; state < len(ahead); state++ {
			ahead[state] *= scale
			stray += ahead[state]
		}
		for state := range here {
			here[state] = epsilon * stray
		}
		arcs := m.arcs[symbol]
		for i := range arcs {
			a := &arcs[i]
			fit := a.p * ahead[a.to]
			here[a.from] += fit
			use := fit * belief[a.from]
			a.uses += use
			a.need += use * use / (2 + 2*certain - 2*use)
		}
		if watch != nil && tick > 0 {
			watch(belief, here)
		}
		ahead, here = here, ahead
	}
	return cost
}

func (m *model) resetCounts() {
	for a := range m.all {
		a.uses, a.need = 0, 0
	}
}

// emStep is one round of EM on the whole sample. Arcs that save fewer nats than the pruning threshold are
// shrunk and not dropped, since several may do one job: as they fade, the last one's need rises, and it stays.
func (m *model) emStep(pruning float64, watch func(past, future []float64)) {
	const fastest, toll, unused = 0.3, 0.1, 0.01
	m.resetCounts()
	m.dataBits = 0
	for _, stretch := range m.stretches {
		m.dataBits += m.eStep(stretch, watch)
	}
	for a := range m.all {
		a.count = a.uses
		if a.need < pruning {
			a.count = a.count*max(fastest, a.need/pruning) - toll*(1-a.need/pruning)
		}
	}
	m.refit(unused)
}

// baumWelch makes up to so many rounds of EM, and stops once they gain next to nothing.
func (m *model) baumWelch(ctx context.Context, passes int, pruning float64) *model {
	const settled = 2 // bits
	for before := math.Inf(1); passes > 0 && ctx.Err() == nil; passes-- {
		m.emStep(pruning, nil)
		now := m.bits()
		if math.Abs(before-now) < settled {
			break
		}
		before = now
	}
	return m
}

// stepwiseEM (Liang and Klein, 2009) updates the parameters after each of so many mini-batches, which gets
// far in the time of a few passes. Each symbol has a step size of its own, so that rare ones are not forgotten.
func (m *model) stepwiseEM(ctx context.Context, batches int) *model {
	const (
		batch  = 1024 // ticks
		memory = 30   // uses of a symbol
		dead   = 1e-5 // count
	)
	met := make([]float64, len(m.symbols))
	for ; batches > 0 && ctx.Err() == nil; batches-- {
		m.resetCounts()
		clear(met)
		for ticks := 0; ticks < min(batch, m.ticks); {
			stretch := m.stretches[m.turn%len(m.stretches)]
			m.eStep(stretch, nil)
			for _, symbol := range stretch {
				met[symbol]++
			}
			m.turn += stride
			ticks += len(stretch)
		}
		for symbol, arcs := range m.arcs {
			if n := float64(m.symbols[symbol].n); met[symbol] > 0 {
				pace := min(max(met[symbol]/(met[symbol]+memory), met[symbol]/n), 1)
				for i, a := range arcs {
					arcs[i].count = (1-pace)*a.count + pace*a.uses*n/met[symbol]
				}
			}
		}
		m.refit(dead)
	}
	return m
}

// stride is a prime, so going round the stretches by it mixes early and late ones and leaves none out.
const stride = 1000003

// overRelaxed returns the model fitted to convergence by adaptive over-relaxed EM (Salakhutdinov and Roweis,
// 2003): it extrapolates the last two rounds, further each time that pays.
func (m *model) overRelaxed(ctx context.Context) *model {
	const leaps, steepest = 12, 1.3
	for leap, reach := 0, 2.0; leap < leaps && m.work < 2*mostWork && ctx.Err() == nil; leap++ {
		before := m.clone()
		r := m.baumWelch(ctx, 2, 0).clone()
		for symbol, arcs := range r.arcs {
			if earlier := before.arcs[symbol]; len(earlier) == len(arcs) {
				for i := range arcs {
					arcs[i].count *= math.Pow(min(max(arcs[i].count/earlier[i].count, 1/steepest), steepest), reach)
				}
			}
		}
		r.refit(0)
		if r.baumWelch(ctx, 2, 0).bits() < m.bits() {
			m = r
			reach = 2 * reach
		} else {
			reach /= 4
		}
	}
	return m.pruned(ctx)
}

// samplePath fills in the state before each tick of a stretch but the first, by forward filtering and
// backward sampling. It returns the path's surprisal.
func (m *model) samplePath(stretch []int32, path []Value, rng *rand.Rand) (bitsBack float64) {
	m.forward(stretch)
	k := m.states
	weights, next := make([]float64, k), int32(origin)
	for tick := len(stretch) - 1; tick > 0; tick-- {
		last := tick == len(stretch)-1
		for state := range weights {
			weights[state] = epsilon
		}
		for _, a := range m.arcs[stretch[tick]] {
			if last || a.to == next {
				weights[a.from] += a.p
			}
		}
		sum := 0.0
		for state, p := range m.beliefs[tick*k:][:k] {
			weights[state] *= p
			sum += weights[state]
		}
		left := rng.Float64() * sum
		for next = origin + 1; int(next) < k-1 && left >= weights[next]; next++ {
			left -= weights[next]
		}
		path[tick-1] = Value(next)
		bitsBack -= math.Log2(weights[next] / sum)
	}
	return bitsBack
}
