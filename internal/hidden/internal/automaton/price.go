package automaton

// The prices here stand in for those of the trees that would be grown on a machine's path. Like
// them, they make a state cheap where it behaves as other states do.

import (
	"math"

	"github.com/piaget/piaget/internal/mdl"
)

// emissionBits prices a context's results, both without the state and with it.
func (m *machine) emissionBits(c int) (without, with float64) {
	given := &m.contexts[c]
	code := given.code
	commonest, spread := 0, 0.0
	for _, e := range given.emissions {
		commonest = max(commonest, m.emissions[e].n)
		spread += code.Spread(m.emissions[e].n)
	}
	without, _ = code.Leaf(given.n, len(given.emissions), commonest, 0, spread)
	if commonest == given.n {
		return without, math.Inf(1)
	}

	// Each state names its result, or chance, in a code that favours what other states named.
	var buffer [32]int
	named := append(buffer[:0], make([]int, len(given.emissions)+1)...)
	byChance, states := len(given.emissions), 0
	with = mdl.Split
	for state := 1; state < m.states; state++ {
		emitted := m.emitted[state*len(m.emissions):]
		n := 0
		most := 0
		name := 0
		for i, e := range given.emissions {
			n += int(emitted[e])
			if int(emitted[e]) > most {
				most = int(emitted[e])
				name = i
			}
		}
		if n == 0 {
			continue
		}
		cost := code.Rule(n, most)
		if float64(n-most) > mdl.BeyondNoise*code.Noise*float64(n) {
			if chance := m.chanceBits(given, emitted, n); chance < cost {
				cost, name = chance, byChance
			}
		}
		with += cost
		named[name]++
		states++
	}
	spread = 0
	for _, n := range named {
		spread += code.Spread(n)
	}
	if named[byChance] > 0 {
		with += code.Chance
	}
	return without, with + code.Dirichlet(states, spread)
}

// chanceBits prices one state's results as draws whose odds start from those of all states.
func (m *machine) chanceBits(given *emissionContext, emitted []int32, n int) float64 {
	cost := mdl.Rising(1, n)
	for _, e := range given.emissions {
		if emitted[e] > 0 {
			cost -= mdl.Rising(m.baseRate(e), int(emitted[e]))
		}
	}
	return cost
}

// baseRate is an emission's share of its context, flattened so that rare results are not priced out.
func (t *trace) baseRate(e int32) float64 {
	const flat = mdl.Flattening
	given := &t.contexts[t.emissions[e].context]
	return (1-flat)*float64(t.emissions[e].n)/float64(given.n) + flat/float64(len(given.emissions))
}

func (m *machine) transitionBits() float64 {
	p, cost := m.prior()
	return mdl.Deterministic(cost+mdl.DFAState*float64(p.reached), p.reached)
}
