package automaton

import "math"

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
	const usualStays, newTargets = 2, 1.5 // pseudo-counts
	staying := 0.0
	if state != origin {
		usual := (h.allStays + 1) / (h.all + 2)
		staying = (h.stays[event] + usualStays*usual) / (h.stays[event] + h.moves[event] + usualStays)
	}
	anywhere := (h.entered[after] + 1) / (h.allEntered + float64(h.states))
	move = (1 - staying) * (h.to[event*len(h.entered)+after] + newTargets*anywhere) / (h.moves[event] + newTargets)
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
