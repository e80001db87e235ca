package markov

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// A model gives, for each state and action, the joint odds of the result and the next state.
type model struct {
	*sample
	// states counts the origin too: state 0, from which each stretch is entered.
	states   int
	arcs     [][]arc // by symbol
	dataBits float64 // the bits of the sample, at the last pass over it
}

// An arc is a way from one state to another that shows a symbol.
type arc struct {
	from, to int32
	p        float64
	count    float64 // of its uses in the whole sample
	// The E-step adds up its expected uses, and the nats that the results would lose without it.
	uses, need float64
}

const origin = 0

// epsilon is the probability of landing in a given state by no arc, so that no result is impossible.
const epsilon = 1e-8

// bits is the length of the model's description with that of its sample.
func (m *model) bits() float64 {
	total := m.dataBits + mdl.HMMState*float64(m.states)
	for a := range m.all {
		total += 1 + mdl.Choice(m.states) + math.Log2(1+a.count)/2
	}
	return total
}

func (m *model) all(yield func(*arc) bool) {
	for _, arcs := range m.arcs {
		for i := range arcs {
			if !yield(&arcs[i]) {
				return
			}
		}
	}
}

func (m *model) clone() *model {
	c := *m
	c.arcs = slices.Clone(m.arcs)
	for symbol, arcs := range c.arcs {
		c.arcs[symbol] = slices.Clone(arcs)
	}
	return &c
}

// refit drops the arcs with no more than the least count, and sets the odds by the counts.
func (m *model) refit(least float64) {
	totals := make([]float64, m.actions*m.states)
	for symbol := range m.arcs {
		m.arcs[symbol] = slices.DeleteFunc(m.arcs[symbol], func(a arc) bool { return a.count <= least })
		for _, a := range m.arcs[symbol] {
			totals[m.symbols[symbol].action*m.states+int(a.from)] += a.count
		}
	}
	for symbol, arcs := range m.arcs {
		for i, a := range arcs {
			arcs[i].p = a.count / totals[m.symbols[symbol].action*m.states+int(a.from)]
		}
	}
}

// An adder adds an arc.
type adder func(from, to int32, count float64)

// rebuilt returns a model with so many states, and the arcs that a function adds for each symbol.
// Equal arcs are joined, and states that no arc leads to are dropped.
func (m *model) rebuilt(states int, build func(symbol int, add adder)) *model {
	r := &model{sample: m.sample, arcs: make([][]arc, len(m.symbols))}
	reached := make([]bool, states)
	for symbol := range r.arcs {
		build(symbol, func(from, to int32, count float64) {
			r.arcs[symbol] = append(r.arcs[symbol], arc{from: from, to: to, count: count})
			reached[to] = true
		})
	}
	names := make([]int32, states)
	for state := range names {
		if state == origin || reached[state] {
			names[state] = int32(r.states)
			r.states++
		}
	}
	for symbol, arcs := range r.arcs {
		slices.SortStableFunc(arcs, func(a, b arc) int { return int(cmp.Or(a.from-b.from, a.to-b.to)) })
		joined := arcs[:0]
		for _, a := range arcs {
			if a.from != origin && !reached[a.from] {
				continue
			}
			a.from, a.to = names[a.from], names[a.to]
			if last := len(joined) - 1; last >= 0 && joined[last].from == a.from && joined[last].to == a.to {
				joined[last].count += a.count
			} else {
				joined = append(joined, a)
			}
		}
		r.arcs[symbol] = joined
	}
	r.refit(0)
	return r
}

// merged returns the model with the second state of each pair made one with the first.
func (m *model) merged(pairs ...pair) *model {
	into := make([]int32, m.states)
	for state := range into {
		into[state] = int32(state)
	}
	for _, p := range pairs {
		into[p.second] = int32(p.first)
	}
	return m.rebuilt(m.states, func(symbol int, add adder) {
		for _, a := range m.arcs[symbol] {
			add(into[a.from], into[a.to], a.count)
		}
	})
}

// split returns the model with a twin for as many states as there is room for, and the parameters jittered.
// Stickiness is the probability that a twin leads to a twin: near 1, being a twin is a memory that lasts.
func (m *model) split(stickiness float64, rng *rand.Rand) *model {
	const jitter = 0.7
	states := rng.Perm(m.states - 1)[:max(min(m.states-1, MostStates+1-m.states), 0)]
	forms := make([][]int32, m.states)
	for state := range forms {
		forms[state] = []int32{int32(state)}
	}
	for i, state := range states {
		forms[state+1] = append(forms[state+1], int32(m.states+i))
	}
	return m.rebuilt(m.states+len(states), func(symbol int, add adder) {
		for _, a := range m.arcs[symbol] {
			froms, tos := forms[a.from], forms[a.to]
			for i, from := range froms {
				for j, to := range tos {
					share := 1 / float64(len(froms)*len(tos))
					if len(froms) > 1 && len(tos) > 1 {
						share = [...]float64{stickiness, 1 - stickiness}[i^j] / 2
					}
					add(from, to, a.count*share*math.Exp(rng.NormFloat64()*jitter))
				}
			}
		}
	})
}

// smoothed returns the model with a faint arc for each symbol from every state to every one that its
// result ever leads to. Fitting cannot bring back an arc that is not there.
func (m *model) smoothed(share float64) *model {
	landings := make([]float64, m.results*m.states)
	for symbol, arcs := range m.arcs {
		for _, a := range arcs {
			landings[m.symbols[symbol].result*m.states+int(a.to)] += a.count
		}
	}
	visits, ticks := m.visits()
	return m.rebuilt(m.states, func(symbol int, add adder) {
		for _, a := range m.arcs[symbol] {
			add(a.from, a.to, a.count)
		}
		s := m.symbols[symbol]
		targets := landings[s.result*m.states:][:m.states]
		if slices.Max(targets) == 0 || symbol < entrances {
			targets = visits
		}
		most := slices.Max(targets)
		for to, n := range targets {
			if n == 0 || s.n == 0 {
				continue
			}
			if faint := share * float64(s.n) * n / most; symbol < entrances {
				add(origin, int32(to), faint)
			} else {
				for from := origin + 1; from < m.states; from++ {
					add(int32(from), int32(to), faint*visits[from]/ticks)
				}
			}
		}
	})
}

// visits returns how often each state is reached, and the sum.
func (m *model) visits() (visits []float64, all float64) {
	visits = make([]float64, m.states)
	for a := range m.all {
		visits[a.to] += a.count
		all += a.count
	}
	return visits, all
}
