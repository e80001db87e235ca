package markov

// Merging states, and adding arcs. Both go by how well each state would account for the future at each tick.

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/mdl"
)

// A pair is two states, with the bits that merging them is likely to cost, less those it saves.
type pair struct {
	first, second int32
	cost          float64
}

// survey returns the pairs of states that are best to merge, the best first, and the arcs that the model lacks.
func (m *model) survey() ([]pair, []arc) {
	const least = 1.5 // uses
	confusion, lacking := m.newConfusion(), map[way]float64{}
	for _, stretch := range m.stretches {
		m.smooth(stretch, func(symbol int32, belief []node, here, ahead []float64) {
			confusion.add(belief, here)
			m.noteLacking(lacking, symbol, belief, ahead)
		})
	}
	var arcs []arc
	for _, w := range slices.SortedFunc(maps.Keys(lacking), way.compare) {
		if lacking[w] > least {
			arcs = append(arcs, arc{way: w, count: lacking[w]})
		}
	}
	return confusion.pairs(), arcs
}

// noteLacking adds to the uses that absent arcs would have at a tick, if the model backed off as readily as not.
// EM cannot bring back an arc that is not there.
func (m *model) noteLacking(uses map[way]float64, symbol int32, belief []node, ahead []float64) {
	const slight, better, anywhere = 0.02, 1.5, 0.1
	s := &m.symbols[symbol]
	landing, floor := m.landing[s.result], anywhere/float64(m.states)
	scale := s.share / (1 + s.share*floats.Dot(ahead, landing))
	for to, fit := range ahead {
		use := min(fit*(landing[to]+floor)*scale, 1)
		if use < slight || fit < better*s.share || to == origin {
			continue
		}
		for _, n := range belief {
			if w := (way{symbol, n.state, int32(to)}); n.p*use > slight && m.find(w) == noArc {
				uses[w] += n.p * use
			}
		}
	}
	m.work += m.states / 2
}

// A confusion adds up what would be lost if two states were confused at one tick only, as Petrov and others
// (2006) did for grammars. So it goes by their futures, and finds twins even if those lead on to other twins.
type confusion struct {
	*model
	visits []float64
	belief []float64 // by state, at the tick in hand
	// By pair, the share of the likelihood that is kept is kept / 2^lost.
	kept, lost []float64
}

func (m *model) newConfusion() *confusion {
	k := m.states
	return &confusion{m, m.visits(), make([]float64, k), slices.Repeat([]float64{1}, k*k), make([]float64, k*k)}
}

func (c *confusion) add(belief []node, future []float64) {
	const present, least = 0.01, 1e-8 // the belief from which a state counts at a tick
	k, past, visits := c.states, c.belief[:len(future)], c.visits[:len(future)]
	for _, n := range belief {
		past[n.state] = n.p
	}
	for _, n := range belief {
		if n.p < present && n.p*future[n.state] < present {
			continue
		}
		i := int(n.state)
		kept, own, seen := c.kept[i*k:][:len(future)], future[i], visits[i]
		for j, other := range future {
			if j <= i && (past[j] >= present || past[j]*other >= present) {
				continue
			}
			factor := 1 + (own-other)*(seen*past[j]-visits[j]*n.p)/(seen+visits[j])
			if factor < least {
				factor = least
			}
			kept[j] *= factor
			if kept[j] < 1e-100 || kept[j] > 1e100 {
				c.lost[i*k+j] -= math.Log2(kept[j])
				kept[j] = 1
			}
		}
		c.work += k
	}
	for _, n := range belief {
		past[n.state] = 0
	}
}

// pairs returns each state with its few best partners, the best pair first.
func (c *confusion) pairs() (pairs []pair) {
	const (
		partners = 4
		saved    = 0.5 // of the bits of the lesser state's arcs
	)
	k := c.states
	prices := c.stateBits()
	byCost := func(a, b pair) int { return cmp.Compare(a.cost, b.cost) }
	for i := origin + 1; i < k; i++ {
		first := len(pairs)
		for j := i + 1; j < k; j++ {
			loss := c.lost[i*k+j] + c.lost[j*k+i] - math.Log2(c.kept[i*k+j]*c.kept[j*k+i])
			pairs = append(pairs, pair{int32(i), int32(j), loss - mdl.HMMState - saved*(min(prices[i], prices[j])-mdl.HMMState)})
		}
		slices.SortFunc(pairs[first:], byCost)
		pairs = pairs[:min(len(pairs), first+partners)]
	}
	slices.SortStableFunc(pairs, byCost)
	return pairs
}

// paying returns the pairs that are likely to save bits, as far as they have no state in common.
func (m *model) paying(pairs []pair) (chosen []pair) {
	taken := make([]bool, m.states)
	for _, p := range pairs {
		if p.cost < 0 && !taken[p.first] && !taken[p.second] {
			chosen = append(chosen, p)
			taken[p.first], taken[p.second] = true, true
		}
	}
	return chosen
}

// merged returns the model with some further arcs, and the second state of each pair made one with the first.
func (m *model) merged(pairs []pair, further []arc) *model {
	into := make([]int32, m.states)
	for state := range into {
		into[state] = int32(state)
	}
	for _, p := range pairs {
		into[p.second] = p.first
	}
	arcs := slices.Concat(m.arcs, further)
	for i, a := range arcs {
		arcs[i].from, arcs[i].to = into[a.from], into[a.to]
	}
	return m.newModel(m.states, arcs)
}
