package markov

// The forward and backward passes (Rabiner, 1989), over the states within a beam.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// beam is the belief below which a state is left out of a tick.
const beam = 1e-4

// A trellis is what the forward pass over a stretch leaves behind.
type trellis struct {
	nodes       []node
	ends        []int     // of the nodes before each tick, and after the last
	likelihoods []float64 // by tick
	scratch     []float64
}

// A node is a state with its belief.
type node struct {
	state int32
	p     float64
}

// before returns the belief before a tick.
func (t *trellis) before(tick int) []node { return t.nodes[t.ends[tick]:t.ends[tick+1]] }

// vectors returns two of zeros.
func (t *trellis) vectors(size int) (a, b []float64) {
	t.scratch = slices.Grow(t.scratch[:0], 2*size)[:2*size]
	clear(t.scratch)
	return t.scratch[:size], t.scratch[size:]
}

// forward fills the trellis for a stretch, and returns its bits.
func (m *model) forward(stretch []int32) float64 {
	t := &m.trellis
	t.nodes = append(t.nodes[:0], node{origin, 1})
	t.ends = append(t.ends[:0], 0, 1)
	t.likelihoods = t.likelihoods[:0]
	after, _ := t.vectors(m.states)
	cost, product, work := 0.0, 1.0, 0
	for tick, number := range stretch {
		symbol := &m.symbols[number]
		backoff := m.backoff[symbol.action*m.states:]
		sum, stray := 0.0, 0.0
		for _, n := range t.before(tick) {
			stray += n.p * backoff[n.state]
			arcs, _ := m.leaving(number, n.state)
			for i := range arcs {
				p := n.p * arcs[i].p
				after[arcs[i].to] += p
				sum += p
			}
			work += nodeWork + len(arcs)
		}
		stray *= symbol.share
		sum += stray
		scale, landing, nodes := 1/sum, m.landing[symbol.result], t.nodes
		for _, state := range m.landings[symbol.result] {
			if p := (after[state] + stray*landing[state]) * scale; p > beam {
				nodes = append(nodes, node{state, p})
			}
			after[state] = 0
		}
		work += tickWork + len(m.landings[symbol.result])/4
		t.nodes = nodes
		t.ends = append(t.ends, len(nodes))
		t.likelihoods = append(t.likelihoods, sum)
		product *= sum
		if product < 1e-200 {
			cost -= math.Log2(product)
			product = 1
		}
	}
	m.work += work
	return cost - math.Log2(product)
}

// The work of a tick and of a node, in arcs.
const tickWork, nodeWork = 10, 4

// eStep adds to each arc's uses and need in a stretch, and returns the bits of the stretch.
func (m *model) eStep(stretch []int32) float64 {
	const certain = 0.02 // keeps the need for an arc finite
	cost, t := m.forward(stretch), &m.trellis
	ahead, here := t.vectors(m.states)
	for _, n := range t.before(len(stretch)) {
		ahead[n.state] = 1
	}
	for tick, number := range slices.Backward(stretch) {
		symbol := &m.symbols[number]
		backoff, landing := m.backoff[symbol.action*m.states:], m.landing[symbol.result]
		scale, stray := 1/t.likelihoods[tick], 0.0
		for _, n := range t.before(tick + 1) {
			ahead[n.state] *= scale
			stray += ahead[n.state] * landing[n.state]
		}
		stray *= symbol.share
		for _, n := range t.before(tick) {
			sum := stray * backoff[n.state]
			arcs, _ := m.leaving(number, n.state)
			for i := range arcs {
				a := &arcs[i]
				fit := a.p * ahead[a.to]
				sum += fit
				use := fit * n.p
				a.uses += use
				a.need += use * use / (2 + 2*certain - 2*use)
			}
			here[n.state] = sum
		}
		for _, n := range t.before(tick + 1) {
			ahead[n.state] = 0
		}
		ahead, here = here, ahead
	}
	return cost
}

// smooth visits each tick of a stretch but the first, from the last, with the belief before it. For every state,
// in the beam or not, it says how much likelier that makes the rest of the stretch than the belief does: as
// the state before the tick, and as the one after it.
func (m *model) smooth(stretch []int32, visit func(symbol int32, belief []node, here, ahead []float64)) {
	const most = 1e9 // keeps a state outside the beam finite
	m.forward(stretch)
	t := &m.trellis
	ahead, here := t.vectors(m.states)
	floats.AddConst(1, ahead)
	for tick := len(stretch) - 1; tick > 0; tick-- {
		symbol := &m.symbols[stretch[tick]]
		floats.ScaleTo(here, symbol.share*floats.Dot(ahead, m.landing[symbol.result]), m.backoff[symbol.action*m.states:][:m.states])
		arcs := m.showing(stretch[tick])
		for i := range arcs {
			here[arcs[i].from] += arcs[i].p * min(ahead[arcs[i].to], most)
		}
		sum := 0.0
		for _, n := range t.before(tick) {
			sum += n.p * here[n.state]
		}
		floats.Scale(1/sum, here)
		floats.Scale(1/sum, ahead)
		visit(stretch[tick], t.before(tick), here, ahead)
		ahead, here = here, ahead
		m.work += len(arcs)/2 + m.states/4
	}
}

// noArc stands for a step that backed off.
const noArc = -1

// drawPath draws the states of a stretch by forward filtering and backward sampling. It visits each tick, from
// the last, with the state before it and the arc taken. It returns the surprisal of those states.
func (m *model) drawPath(stretch []int32, rng *rand.Rand, visit func(tick int, state int32, arc int)) (surprisal float64) {
	m.forward(stretch)
	t := &m.trellis
	weights, _ := t.vectors(m.states)
	draw := func(belief []node) (state int32, p float64) {
		sum := total(weights[:len(belief)])
		i, left := 0, rng.Float64()*sum
		for ; i < len(belief)-1 && left >= weights[i]; i++ {
			left -= weights[i]
		}
		return belief[i].state, weights[i] / sum
	}
	last := t.before(len(stretch))
	for i, n := range last {
		weights[i] = n.p
	}
	next, _ := draw(last)
	for tick, number := range slices.Backward(stretch) {
		symbol := &m.symbols[number]
		backoff, stray := m.backoff[symbol.action*m.states:], symbol.share*m.landing[symbol.result][next]
		belief := t.before(tick)
		for i, n := range belief {
			p := stray * backoff[n.state]
			if at := m.find(way{number, n.state, next}); at != noArc {
				p += m.arcs[at].p
			}
			weights[i] = n.p * p
		}
		state, p := draw(belief)
		if p < 1 {
			surprisal -= math.Log2(p)
		}
		visit(tick, state, m.find(way{number, state, next}))
		next = state
	}
	return surprisal
}

// find returns the index of an arc, or noArc.
func (m *model) find(w way) int {
	arcs, first := m.leaving(w.symbol, w.from)
	for i := range arcs {
		if arcs[i].to == w.to {
			return first + i
		}
	}
	return noArc
}
