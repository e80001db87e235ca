package markov

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/mdl"
)

// A model gives, for each state and action, the joint odds of the result and the next state. Its arcs are
// sparse. So that no step is impossible, it backs off from them to the action's usual results, and the states
// in which each result usually lands.
type model struct {
	*sample
	// states counts the origin too: state 0, from which each stretch is entered.
	states   int
	arcs     []arc   // in order of symbol, then of the states that they join
	dataBits float64 // the bits of the sample, at the last pass over it

	first    []int32     // by symbol, then state: the first arc that leaves it
	backoff  []float64   // by action, then state: the probability of taking no arc
	landing  [][]float64 // by result, then state: the probability of landing there by no arc
	landings [][]int32   // by result: the states for which that is above 0
}

// An arc is a way from one state to another that shows a symbol.
type arc struct {
	way
	p     float64
	count float64 // of its uses in the whole sample
	// A possible slip has a count to expect, and the share by which its own is drawn towards that.
	prior, shrinkage float64
	// The E-step adds up its expected uses, and the nats that the results would lose without it.
	uses, need float64
}

// precision returns the bits of an arc's odds, stated as precisely as the results pin them down.
func (a *arc) precision() float64 { return math.Log2(1+min(a.count, 2*a.need)) / 2 }

type way struct{ symbol, from, to int32 }

const origin = 0

// bits is the length of the model's description with that of its sample.
func (m *model) bits() float64 {
	return m.dataBits + total(m.stateBits())
}

// stateBits returns the price of each state with the arcs that leave it. An arc is named among those that
// its symbol could have, and has its odds. One that saves less than that is as good as dropped, and costs what
// the results would then lose.
func (m *model) stateBits() []float64 {
	bits := slices.Repeat([]float64{mdl.HMMState}, m.states)
	for symbol, s := range m.symbols {
		arcs := m.showing(int32(symbol))
		naming := mdl.Entropy(len(arcs), m.states*len(m.landings[s.result])-len(arcs)) / float64(len(arcs))
		for _, a := range arcs {
			bits[a.from] += min(naming+a.precision(), a.need/math.Ln2)
		}
	}
	return bits
}

// leaving returns the arcs for a symbol that leave a state, and the index of the first.
func (m *model) leaving(symbol, state int32) ([]arc, int) {
	at := int(symbol)*m.states + int(state)
	return m.arcs[m.first[at]:m.first[at+1]], int(m.first[at])
}

// showing returns the arcs for a symbol.
func (m *model) showing(symbol int32) []arc {
	return m.arcs[m.first[int(symbol)*m.states]:m.first[int(symbol+1)*m.states]]
}

// newModel returns one with some arcs, which it takes over, among at most so many states. Equal arcs are
// joined, and states that no arc leads to are dropped.
func (s *sample) newModel(states int, arcs []arc) *model {
	m := &model{sample: s}
	reached := make([]bool, states)
	reached[origin] = true
	for _, a := range arcs {
		reached[a.to] = true
	}
	names := make([]int32, states)
	for state := range names {
		if reached[state] {
			names[state] = int32(m.states)
			m.states++
		}
	}
	slices.SortStableFunc(arcs, func(a, b arc) int { return a.compare(b.way) })
	m.arcs = arcs[:0]
	for _, a := range arcs {
		if !reached[a.from] {
			continue
		}
		a.from, a.to = names[a.from], names[a.to]
		if last := len(m.arcs) - 1; last >= 0 && m.arcs[last].way == a.way {
			m.arcs[last].count += a.count
		} else {
			m.arcs = append(m.arcs, a)
		}
	}
	m.index()
	m.reestimate()
	return m
}

func (w way) compare(other way) int {
	return int(cmp.Or(w.symbol-other.symbol, w.from-other.from, w.to-other.to))
}

func (m *model) clone() *model {
	c := *m
	c.arcs = slices.Clone(m.arcs)
	c.backoff = slices.Clone(m.backoff)
	return &c
}

// index notes where each state's arcs are, and where each result lands.
func (m *model) index() {
	k := m.states
	m.first = make([]int32, len(m.symbols)*k+1)
	m.landing = slices.Collect(slices.Chunk(make([]float64, m.results*k), k))
	for _, a := range m.arcs {
		m.first[int(a.symbol)*k+int(a.from)+1]++
		m.landing[m.symbols[a.symbol].result][a.to] += a.count
	}
	for i := 1; i < len(m.first); i++ {
		m.first[i] += m.first[i-1]
	}
	visits := m.visits()
	m.landings = make([][]int32, m.results)
	for result, odds := range m.landing {
		if result < entrances || slices.Max(odds) == 0 {
			copy(odds, visits)
		}
		floats.Scale(1/total(odds), odds)
		for state, p := range odds {
			if p > 0 {
				m.landings[result] = append(m.landings[result], int32(state))
			}
		}
	}
	m.work += len(m.first) + m.results*k
}

// reestimate sets the odds by the counts: the M-step.
func (m *model) reestimate() {
	totals := slices.Repeat([]float64{mdl.HMMBackoff}, m.actions*m.states)
	row := func(a *arc) int { return m.symbols[a.symbol].action*m.states + int(a.from) }
	for i := range m.arcs {
		totals[row(&m.arcs[i])] += m.arcs[i].count
	}
	for i := range m.arcs {
		m.arcs[i].p = m.arcs[i].count / totals[row(&m.arcs[i])]
	}
	for i, total := range totals {
		totals[i] = mdl.HMMBackoff / total
	}
	m.backoff = totals
	m.work += 4*len(m.arcs) + len(totals)
}

// visits returns how often each state is reached.
func (m *model) visits() []float64 {
	visits := make([]float64, m.states)
	for _, a := range m.arcs {
		visits[a.to] += a.count
	}
	return visits
}

// total is not floats.Sum, whose rounding depends on where a slice lies in memory.
func total(terms []float64) (sum float64) {
	for _, x := range terms {
		sum += x
	}
	return sum
}
