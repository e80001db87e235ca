package automaton

// A hierarchical Dirichlet prior on where transitions lead, used as a sequential code.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// A transitionPrior counts where a machine's transitions go, and gives the odds for one more. It tends to go
// where the same action leads from the same state in other circumstances. Failing that it tends to
// stay if the action's other transitions stay, and otherwise to go where they go.
type transitionPrior struct {
	*machine
	reached int              // states
	counted []transitionKind // by cell

	stays, moves  []float64 // by action
	to            []float64 // by action, then state
	entered       []float64 // by state: by how many actions
	allStays, all float64
	allEntered    float64
	targets       [][]target // by action, then state; nil if no action has several events
}

// A target is a state that so many transitions lead to.
type target struct {
	after int
	n     float64
}

// A transitionKind is the component of the prior under which a transition has been counted.
type transitionKind uint8

const (
	uncounted transitionKind = iota
	staying
	moving
	repeating // what the action does in other circumstances
)

// shares divides the probability of a transition among the kinds that could account for it.
func (p *transitionPrior) shares(state, event, after int) (stay, move, repeat float64) {
	action, stays := int(p.action[event]), 0.0
	if state != origin {
		stays = (p.stays[action] + mdl.UsualStays*(p.allStays+1)/(p.all+2)) / (p.stays[action] + p.moves[action] + mdl.UsualStays)
	}
	anywhere := (p.entered[after] + 1) / (p.allEntered + float64(p.reached))
	move = (1 - stays) * (p.to[action*p.states+after] + mdl.NewTargets*anywhere) / (p.moves[action] + mdl.NewTargets)
	if after == state {
		stay = stays
	}
	others := 0.0
	if p.targets != nil {
		for _, w := range p.targets[action*p.states+state] {
			others += w.n
			if w.after == after {
				repeat = w.n
			}
		}
	}
	fresh := mdl.OtherContexts / (others + mdl.OtherContexts)
	return stay * fresh, move * fresh, repeat / (others + mdl.OtherContexts)
}

func (p *transitionPrior) probability(state, event, after int) float64 {
	stay, move, repeat := p.shares(state, event, after)
	return stay + move + repeat
}

// count changes the kind under which a transition is counted, and returns the old one.
func (p *transitionPrior) count(cell int, as transitionKind) transitionKind {
	was := p.counted[cell]
	action := int(p.action[cell%p.events])
	after := int(p.next[cell])
	p.counted[cell] = as
	weight := 1.0
	if as == uncounted {
		as, weight = was, -1
	}
	if p.targets != nil && cell%p.events < p.firstStart {
		targets := &p.targets[action*p.states+cell/p.events]
		if at := slices.IndexFunc(*targets, func(w target) bool { return w.after == after }); at >= 0 {
			(*targets)[at].n += weight
		} else {
			*targets = append(*targets, target{after, weight})
		}
	}
	switch as {
	case staying:
		p.all += weight
		p.allStays += weight
		p.stays[action] += weight
	case moving:
		to := &p.to[action*p.states+after]
		if min(*to, *to+weight) == 0 {
			p.entered[after] += weight
			p.allEntered += weight
		}
		p.all += weight
		p.moves[action] += weight
		*to += weight
	}
	return was
}

func (p *transitionPrior) likeliest(state, event int) Value {
	best, most := 1, 0.0
	for after := 1; after < p.states; after++ {
		if odds := p.probability(state, event, after); odds > most {
			best, most = after, odds
		}
	}
	return Value(best)
}

// prior counts the transitions that the trace takes, and returns the cost of naming them in turn.
func (m *machine) prior() (*transitionPrior, float64) {
	actions := m.actions
	p := &transitionPrior{
		machine: m, counted: make([]transitionKind, len(m.next)), stays: make([]float64, actions), moves: make([]float64, actions),
		to: make([]float64, actions*m.states), entered: make([]float64, m.states),
	}
	if m.circumstantial {
		p.targets = make([][]target, actions*m.states)
	}
	for state := 1; state < m.states; state++ {
		if m.visited(state) {
			p.reached++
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
				stay, move, repeat := p.shares(state, event, after)
				switch {
				case repeat > 0:
					p.count(cell, repeating)
				case loops && (stay >= move || p.to[int(m.action[event])*m.states+after] == 0):
					p.count(cell, staying)
				default:
					p.count(cell, moving)
				}
				product *= stay + move + repeat
				if product < 1e-200 {
					cost -= math.Log2(product)
					product = 1
				}
			}
		}
	}
	return p, cost - math.Log2(product)
}
