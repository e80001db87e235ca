package automaton

import (
	"math"
	"slices"
)

// habits counts where a machine's transitions go, and gives the odds for one more. It tends to go
// where the same action leads from the same state in other circumstances. Failing that it tends to
// stay if the action's other transitions stay, and otherwise to go where they go.
type habits struct {
	*machine
	reached int     // states
	counted []habit // by cell

	stays, moves  []float64 // by action
	to            []float64 // by action, then state
	entered       []float64 // by state: by how many actions
	allStays, all float64
	allEntered    float64
	ways          [][]way // by action, then state; nil if no action has several events
}

// A way is a state that so many transitions lead to.
type way struct {
	after int
	n     float64
}

// A habit is the way in which a transition has been counted.
type habit uint8

const (
	uncounted habit = iota
	staying
	moving
	repeating // what the action does in other circumstances
)

// odds divide the probability of a transition among the habits that could account for it.
func (h *habits) odds(state, event, after int) (stay, move, repeat float64) {
	const usualStays, newTargets, newWays = 2, 1.5, 0.3 // pseudo-counts
	action, stays := int(h.action[event]), 0.0
	if state != origin {
		stays = (h.stays[action] + usualStays*(h.allStays+1)/(h.all+2)) / (h.stays[action] + h.moves[action] + usualStays)
	}
	anywhere := (h.entered[after] + 1) / (h.allEntered + float64(h.reached))
	move = (1 - stays) * (h.to[action*h.states+after] + newTargets*anywhere) / (h.moves[action] + newTargets)
	if after == state {
		stay = stays
	}
	others := 0.0
	if h.ways != nil {
		for _, w := range h.ways[action*h.states+state] {
			if others += w.n; w.after == after {
				repeat = w.n
			}
		}
	}
	fresh := newWays / (others + newWays)
	return stay * fresh, move * fresh, repeat / (others + newWays)
}

func (h *habits) probability(state, event, after int) float64 {
	stay, move, repeat := h.odds(state, event, after)
	return stay + move + repeat
}

// count changes the way in which a transition is counted, and returns the old one.
func (h *habits) count(cell int, as habit) habit {
	was, action, after := h.counted[cell], int(h.action[cell%h.events]), int(h.next[cell])
	h.counted[cell] = as
	weight := 1.0
	if as == uncounted {
		as, weight = was, -1
	}
	if h.ways != nil && cell%h.events < h.firstStart {
		ways := &h.ways[action*h.states+cell/h.events]
		if at := slices.IndexFunc(*ways, func(w way) bool { return w.after == after }); at >= 0 {
			(*ways)[at].n += weight
		} else {
			*ways = append(*ways, way{after, weight})
		}
	}
	switch as {
	case staying:
		h.all, h.allStays, h.stays[action] = h.all+weight, h.allStays+weight, h.stays[action]+weight
	case moving:
		to := &h.to[action*h.states+after]
		if min(*to, *to+weight) == 0 {
			h.entered[after], h.allEntered = h.entered[after]+weight, h.allEntered+weight
		}
		h.all, h.moves[action], *to = h.all+weight, h.moves[action]+weight, *to+weight
	}
	return was
}

func (h *habits) likeliest(state, event int) Value {
	best, most := 1, 0.0
	for after := 1; after < h.states; after++ {
		if p := h.probability(state, event, after); p > most {
			best, most = after, p
		}
	}
	return Value(best)
}

// habits counts the transitions that the trace takes, and returns the cost of naming them in turn.
func (m *machine) habits() (*habits, float64) {
	actions := m.actions
	h := &habits{
		machine: m, counted: make([]habit, len(m.next)), stays: make([]float64, actions), moves: make([]float64, actions),
		to: make([]float64, actions*m.states), entered: make([]float64, m.states),
	}
	if m.circumstantial {
		h.ways = make([][]way, actions*m.states)
	}
	for state := 1; state < m.states; state++ {
		if m.visited(state) {
			h.reached++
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
				stay, move, repeat := h.odds(state, event, after)
				switch {
				case repeat > 0:
					h.count(cell, repeating)
				case loops && (stay >= move || h.to[int(m.action[event])*m.states+after] == 0):
					h.count(cell, staying)
				default:
					h.count(cell, moving)
				}
				if product *= stay + move + repeat; product < 1e-200 {
					cost, product = cost-math.Log2(product), 1
				}
			}
		}
	}
	return h, cost - math.Log2(product)
}
