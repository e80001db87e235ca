package automaton

// The prices here stand in for those of the trees that would be grown on a machine's path. Like
// them, they make a state cheap where it behaves as other states do.

import (
	"math"

	"github.com/piaget/piaget/internal/bits"
)

// splitBits is about what a tree pays to read the element after a cue.
const splitBits = 4

// cueBits prices a cue's results, both without the state and with it.
func (m *machine) cueBits(c int) (without, with float64) {
	cue := &m.cues[c]
	code := cue.code
	commonest, spread := 0, 0.0
	for _, e := range cue.effects {
		commonest = max(commonest, m.effects[e].n)
		spread += code.Spread(m.effects[e].n)
	}
	without, _ = code.Leaf(cue.n, len(cue.effects), commonest, 0, spread)
	if commonest == cue.n {
		return without, math.Inf(1)
	}

	// Each state names its result, or chance, in a code that favours what other states named.
	var buffer [32]int
	named := append(buffer[:0], make([]int, len(cue.effects)+1)...)
	byChance, states := len(cue.effects), 0
	with = splitBits
	for state := 1; state < m.states; state++ {
		shown := m.shown[state*len(m.effects):]
		n, most, name := 0, 0, 0
		for i, e := range cue.effects {
			n += int(shown[e])
			if int(shown[e]) > most {
				most, name = int(shown[e]), i
			}
		}
		if n == 0 {
			continue
		}
		cost := code.Sure(n, most)
		if float64(n-most) > 1.5*code.Noise*float64(n) {
			if chance := m.chanceBits(cue, shown, n); chance < cost {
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
	return without, with + code.Unsure(states, spread)
}

// chanceBits prices one state's results as draws whose odds start from those of all states.
func (m *machine) chanceBits(cue *cue, shown []int32, n int) float64 {
	cost := bits.Rising(1, n)
	for _, e := range cue.effects {
		if shown[e] > 0 {
			cost -= bits.Rising(m.odds(e), int(shown[e]))
		}
	}
	return cost
}

// odds is an effect's share of its cue, flattened so that rare results are not priced out.
func (t *trace) odds(e int32) float64 {
	const flat = 0.3
	cue := &t.cues[t.effects[e].cue]
	return (1-flat)*float64(t.effects[e].n)/float64(cue.n) + flat/float64(len(cue.effects))
}

func (m *machine) transitionBits() float64 {
	const stateBits = 2
	h, cost := m.habits()
	return Discounted(cost+stateBits*float64(h.reached), h.reached)
}

// Discounted is what a deterministic element of so many values is charged for a description of so
// many bits. Any numbering of its values would do as well, which is worth something. And where a
// system has shown some deterministic hidden state, more is likelier than a general code makes it:
// a discount on all but the first few bits gives fewer errors on fresh steps.
func Discounted(cost float64, values int) float64 {
	const inFull, rate = 24, 0.6
	cost -= bits.Orders(values)
	return min(cost, inFull+rate*(cost-inFull))
}
