package markov

// Expectation and maximisation, by forward and backward passes over sparse arcs.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// The usual effort of a fit, and the nats for which an arc has to be needed.
const (
	batches, passes = 100, 8
	thrift          = 3
)

// forward fills the sample's scratch space with the belief before each tick of a stretch and after the
// last, and with each tick's probability. It returns the bits of the stretch.
func (m *model) forward(stretch []int32) float64 {
	k := m.states
	m.beliefs = slices.Grow(m.beliefs[:0], (len(stretch)+1)*k)[:(len(stretch)+1)*k]
	m.odds = slices.Grow(m.odds[:0], len(stretch))[:len(stretch)]
	clear(m.beliefs)
	m.beliefs[origin] = 1
	cost, product := 0.0, 1.0
	for tick, symbol := range stretch {
		before, after := m.beliefs[tick*k:][:k], m.beliefs[(tick+1)*k:][:k]
		sum, arcs := slip*float64(k-1), m.arcs[symbol]
		for i := range arcs {
			a := &arcs[i]
			p := before[a.from] * a.p
			after[a.to] += p
			sum += p
		}
		scale := 1 / sum
		for state := origin + 1; state < len(after); state++ {
			after[state] = (after[state] + slip) * scale
		}
		if m.odds[tick], product = sum, product*sum; product < 1e-200 {
			cost, product = cost-math.Log2(product), 1
		}
		m.work += len(arcs) + k
	}
	return cost - math.Log2(product)
}

// deduce adds to each arc's uses and need in a stretch, and returns the bits of the stretch. Watch,
// if not nil, is told at each tick how likely each state is by the past, and how well it fits the future.
func (m *model) deduce(stretch []int32, watch func(past, future []float64)) float64 {
	const certain = 0.02 // keeps the need for an arc finite
	cost, k := m.forward(stretch), m.states
	ahead, here := slices.Repeat([]float64{1}, k), make([]float64, k)
	for tick, symbol := range slices.Backward(stretch) {
		belief, scale, stray := m.beliefs[tick*k:][:k], 1/m.odds[tick], 0.0
		for state := origin + 1; state < len(ahead); state++ {
			ahead[state] *= scale
			stray += ahead[state]
		}
		for state := range here {
			here[state] = slip * stray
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

func (m *model) forget() {
	for a := range m.all {
		a.uses, a.need = 0, 0
	}
}

// pass deduces the whole sample, and refits the odds. Arcs that are needed for less than the
// thrift fade together, so the last that can do their job comes to be needed and stays.
func (m *model) pass(thrift float64, watch func(past, future []float64)) {
	const fastest, toll, unused = 0.3, 0.1, 0.01
	m.forget()
	m.misfit = 0
	for _, stretch := range m.stretches {
		m.misfit += m.deduce(stretch, watch)
	}
	for a := range m.all {
		if a.count = a.uses; a.need < thrift {
			a.count = a.count*max(fastest, a.need/thrift) - toll*(1-a.need/thrift)
		}
	}
	m.refit(unused)
}

// fit makes up to so many passes, and stops once they gain next to nothing.
func (m *model) fit(ctx context.Context, passes int, thrift float64) *model {
	const settled = 2 // bits
	for before := math.Inf(1); passes > 0 && ctx.Err() == nil; passes-- {
		m.pass(thrift, nil)
		now := m.bits()
		if math.Abs(before-now) < settled {
			break
		}
		before = now
	}
	return m
}

// hurry refits the odds after each of so many small batches of stretches, which gets far in the time
// of a few passes. Each symbol's arcs forget at the pace at which it comes up, so rare ones keep.
func (m *model) hurry(ctx context.Context, batches int) *model {
	const (
		batch  = 1024 // ticks
		memory = 30   // uses of a symbol
		dead   = 1e-5 // count
	)
	met := make([]float64, len(m.symbols))
	for ; batches > 0 && ctx.Err() == nil; batches-- {
		m.forget()
		clear(met)
		for ticks := 0; ticks < min(batch, m.ticks); {
			stretch := m.stretches[m.turn%len(m.stretches)]
			m.deduce(stretch, nil)
			for _, symbol := range stretch {
				met[symbol]++
			}
			m.turn, ticks = m.turn+stride, ticks+len(stretch)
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

// polished returns the model fitted to the end. Passes only creep in a direction that the results say
// little about, so it leaps on the way that the last two have gone, further each time that pays.
func (m *model) polished(ctx context.Context) *model {
	const leaps, steepest = 12, 1.3
	for leap, reach := 0, 2.0; leap < leaps && m.work < 2*mostWork && ctx.Err() == nil; leap++ {
		before := m.clone()
		r := m.fit(ctx, 2, 0).clone()
		for symbol, arcs := range r.arcs {
			if earlier := before.arcs[symbol]; len(earlier) == len(arcs) {
				for i := range arcs {
					arcs[i].count *= math.Pow(min(max(arcs[i].count/earlier[i].count, 1/steepest), steepest), reach)
				}
			}
		}
		if r.refit(0); r.fit(ctx, 2, 0).bits() < m.bits() {
			m, reach = r, 2*reach
		} else {
			reach /= 4
		}
	}
	return m.tidied(ctx)
}

// draw fills in a state that may have come before each tick of a stretch but the first, and
// returns the bits that chance put into them.
func (m *model) draw(stretch []int32, path []Value, rng *rand.Rand) (luck float64) {
	m.forward(stretch)
	k := m.states
	weights, next := make([]float64, k), int32(origin)
	for tick := len(stretch) - 1; tick > 0; tick-- {
		last := tick == len(stretch)-1
		for state := range weights {
			weights[state] = slip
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
		path[tick-1], luck = Value(next), luck-math.Log2(weights[next]/sum)
	}
	return luck
}
