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
	without, _ = code.Leaf(cue.n, commonest, spread)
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
	cost := bits.Rising(P.Conc, n)
	for _, e := range cue.effects {
		if shown[e] > 0 {
			cost -= bits.Rising(P.Conc*m.odds(e), int(shown[e]))
		}
	}
	return cost
}

// odds is an effect's share of its cue, flattened so that rare results are not priced out.
func (t *trace) odds(e int32) float64 {
	cue := &t.cues[t.effects[e].cue]
	return (1-P.Flat)*float64(t.effects[e].n)/float64(cue.n) + P.Flat/float64(len(cue.effects))
}

// habits counts where a machine's transitions go. They are the odds for one more transition: it
// tends to stay if the event's others stay, and otherwise to go where they go.
type habits struct {
	states           int
	stays, moves     []float64 // by event
	to               []float64 // by event, then state
	entered          []float64 // by state: by how many events
	allStays, all    float64
	allEntered       float64
	countedAsStaying []bool // by cell
	events           int
}

func (h *habits) odds(state, event, after int) (stay, move float64) {
	staying := 0.0
	if state != origin {
		usual := (h.allStays + 1) / (h.all + 2)
		staying = (h.stays[event] + P.Stay*usual) / (h.stays[event] + h.moves[event] + P.Stay)
	}
	anywhere := (h.entered[after] + 1) / (h.allEntered + float64(h.states))
	move = (1 - staying) * (h.to[event*len(h.entered)+after] + P.Target*anywhere) / (h.moves[event] + P.Target)
	if after == state {
		stay = staying
	}
	return stay, move
}

func (h *habits) probability(state, event, after int) float64 {
	stay, move := h.odds(state, event, after)
	return stay + move
}

// count adds a transition, or with a weight of -1 takes it back.
func (h *habits) count(state, event, after int, weight float64) {
	h.all += weight
	if h.countedAsStaying[state*h.events+event] {
		h.stays[event] += weight
		h.allStays += weight
		return
	}
	to := &h.to[event*len(h.entered)+after]
	if min(*to, *to+weight) == 0 {
		h.entered[after] += weight
		h.allEntered += weight
	}
	*to += weight
	h.moves[event] += weight
}

func (h *habits) likeliest(state, event int) Value {
	best, most := 1, 0.0
	for after := 1; after < len(h.entered); after++ {
		if p := h.probability(state, event, after); p > most {
			best, most = after, p
		}
	}
	return Value(best)
}

// habits counts the transitions that the trace takes, and returns the cost of naming them in turn.
func (m *machine) habits() (*habits, float64) {
	h := &habits{
		events: m.events, stays: make([]float64, m.events), moves: make([]float64, m.events),
		to: make([]float64, m.events*m.states), entered: make([]float64, m.states),
		countedAsStaying: make([]bool, len(m.next)),
	}
	for state := 1; state < m.states; state++ {
		if m.visited(state) {
			h.states++
		}
	}
	cost, product := 0.0, 1.0
	for event := wait + 1; event < m.events; event++ {
		// Loops come last, so that each can count as a move if others move to its state.
		for _, loops := range [...]bool{false, true} {
			for state := range m.states {
				cell := state*m.events + event
				after := int(m.next[cell])
				if m.visits[cell] == 0 || after == state != loops {
					continue
				}
				stay, move := h.odds(state, event, after)
				h.countedAsStaying[cell] = loops && (stay >= move || h.to[event*m.states+after] == 0)
				h.count(state, event, after, 1)
				if product *= stay + move; product < 1e-200 {
					cost, product = cost-math.Log2(product), 1
				}
			}
		}
	}
	return h, cost - math.Log2(product)
}

func (m *machine) transitionBits() float64 {
	h, cost := m.habits()
	return cost - P.Sym*bits.Orders(h.states) + P.State*float64(h.states) // any numbering of the states would do
}
