package payload

// Which comparisons of data decide an output, by greedy splitting: each round takes the guard that saves the most
// bits, given the actions and the guards so far.

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// A guard is a [feature.Guard] on the sample, of one term.
type guard struct {
	column int
	op     feature.Op
	datum
}

// The outcomes of a guard.
const (
	unknown int32 = iota
	unheld
	failed
	passed
	outcomes
)

func (s *sample) outcome(g *guard, row int32) int32 {
	own := s.columns[g.column].cells[row]
	switch r := g.terms[0].register; {
	case r != nil && r.reads[row] == lost:
		return unknown
	case r != nil && r.reads[row] == empty:
		return unheld
	case g.op == feature.Held:
		return passed
	case g.op == feature.Above:
		limit, ok := s.sum(&g.datum, row)
		return failed + int32(numeric.Count(ok && s.whole[own] && s.numbers[own] > limit))
	}
	same, _ := s.gives(&g.datum, row, own)
	return failed + int32(numeric.Count(same))
}

// presence returns the guard that asks only whether a register holds anything.
func presence(r *register, column int) guard {
	g := guard{column, feature.Held, datum{terms: []term{{column: column, register: r}}}}
	if r.keyed {
		g.column = r.under
	}
	return g
}

// resembles reports whether two guards compare the same columns in the same way, and only their events differ.
func (g guard) resembles(other guard) bool {
	a, b := g.register(), other.register()
	return g.column == other.column && g.op == other.op && g.terms[0].column == other.terms[0].column &&
		a != nil && b != nil && a.sameKeys(b)
}

// findCandidates returns the guards that are tried. All can be told from a row's inputs.
func (s *search) findCandidates() (candidates []guard) {
	const mostPairs = 18
	var pairs []guard // with the columns compared, and no register yet
	for c := range s.inputs {
		for other, p := range s.columns {
			if !s.parameter(c) || !s.parameter(other) {
				continue
			}
			d := datum{terms: []term{{column: other}}}
			ordered := p.integers && s.columns[c].integers
			if other < c {
				candidates = append(candidates, guard{c, feature.Is, d})
			}
			if other < s.inputs && other != c && ordered {
				candidates = append(candidates, guard{c, feature.Above, d})
			}
			if ordered || s.recurs(other, c) {
				pairs = append(pairs, guard{c, feature.Is, d})
			}
			if ordered {
				pairs = append(pairs, guard{c, feature.Above, d})
			}
		}
	}
	if !slices.ContainsFunc(s.everyInput(), s.parameter) {
		return candidates
	}
	registers := lists.Keep(s.registers(), func(r *register) bool { return !r.keyed || r.under < s.inputs })
	for _, r := range registers {
		if r.keyed && s.parameter(r.under) {
			candidates = append(candidates, presence(r, r.key))
			candidates = append(candidates, s.cleared(r)...)
		}
		rows := probe(s.events()[0].rows)
		for _, g := range pairs[:min(len(pairs), mostPairs)] {
			if r.keyed && r.under == g.column && r.key == g.terms[0].column {
				continue
			}
			g.datum = g.with(nil, r)
			candidates = append(candidates, g)
			if offset, n := s.usualOffset(g.column, &g.datum, rows); g.op == feature.Is && offset != 0 && n >= fewest {
				g.offset = offset
				candidates = append(candidates, g)
			}
		}
	}
	return candidates
}

// cleared returns the presence of a register that is set by one of the first few events, with each other of those to
// clear it. In a long run every key has been set at some time, so the register alone would tell nothing to climb from.
func (s *search) cleared(r *register) (guards []guard) {
	const first = 10
	events := s.events()[1:min(1+first, len(s.events()))]
	if !slices.ContainsFunc(events, func(e event) bool { return slices.Equal(e.Event, r.sets[0].Event) }) {
		return nil
	}
	for i := range events {
		if cleared := *r; &events[i] != r.sets[0] {
			cleared.clears = []*event{&events[i]}
			guards = append(guards, presence(s.run(cleared), r.key))
		}
	}
	return guards
}

func (s *sample) everyInput() (inputs []int) {
	for c := range s.inputs {
		inputs = append(inputs, c)
	}
	return inputs
}

// A decision is an output's symbols, and the contexts that explain them so far.
type decision struct {
	*search
	symbols  []int32 // by row, below mostSymbols, and 0 where it is empty
	contexts partition
	rows     []int32 // of the contexts that leave anything to explain
	costs    []float64
}

// mostSymbols is the number of an output's symbols that are told apart.
const mostSymbols = 16

type counts [mostSymbols]int32

// weights holds n log n.
var weights = sync.OnceValue(func() (weights []float64) {
	for n := range sampleRows + 1 {
		weights = append(weights, float64(n)*math.Log2(float64(max(n, 1))))
	}
	return weights
})

// cost is that of some symbols and of their odds.
func (c *counts) cost() (bits float64) {
	const symbolBits = 5
	total, weights := int32(0), weights()
	for _, n := range c[1:] {
		if n > 0 {
			total += n
			bits += symbolBits - weights[n]
		}
	}
	return bits + weights[total]
}

// under returns the decision with other contexts, and what it then costs.
func (d decision) under(contexts partition) (*decision, float64) {
	tallies := make([]counts, contexts.size)
	for row, context := range contexts.of {
		tallies[context][d.symbols[row]]++
	}
	d.contexts, d.rows, d.costs = contexts, nil, nil
	total := 0.0
	for i := range tallies {
		d.costs = append(d.costs, tallies[i].cost())
		total += d.costs[i]
	}
	for row, context := range contexts.of {
		if v := d.symbols[row]; v != 0 && d.costs[context] > eventBits {
			d.rows = append(d.rows, int32(row))
		}
	}
	return &d, total
}

// gain returns the bits that a guard saves, in the contexts where it saves any.
func (d *decision) gain(g *guard) (gain float64) {
	tallies := make([][outcomes]counts, d.contexts.size)
	for _, row := range d.rows {
		tallies[d.contexts.of[row]][d.outcome(g, row)][d.symbols[row]]++
	}
	for context, saved := range d.costs {
		if saved <= eventBits {
			continue
		}
		for i := range tallies[context] {
			saved -= tallies[context][i].cost()
		}
		gain += max(saved-unlikeness(tallies[context][unknown], tallies[context][unheld]), 0)
	}
	return gain
}

// unlikeness is a small price for the ways in which lost rows differ from those where nothing is held. Most lost keys are
// new ones, so it tells "set, until delete" from "deleted, until set" where the sample has no episode's start.
func unlikeness(lost, unheld counts) float64 {
	both := lost
	for v, n := range unheld {
		both[v] += n
	}
	return max(both.cost()-lost.cost()-unheld.cost(), 0) / 8
}

// withoutData returns what a guard would save if it compared no values. Hidden elements can tell as much.
func (d *decision) withoutData(g *guard) float64 {
	r := g.register()
	switch {
	case r == nil:
		return 0
	case g.op == feature.Held:
		r = d.run(register{sets: r.sets, clears: slices.Concat(r.clears, r.wipes)})
	}
	return d.gain(new(presence(r, g.terms[0].column)))
}

// findGuards returns those that decide some symbols.
func (s *search) findGuards(symbols []int32) (found []guard) {
	const most = 4
	d, cost := decision{search: s, symbols: symbols}.under(s.unpartitioned())
	refine := func(by func(row int) int32, share float64) {
		if contexts, ok := d.contexts.split(by); ok {
			if finer, less := d.under(contexts); less < share*cost {
				d, cost = finer, less
			}
		}
	}
	for c, p := range s.columns[:s.inputs] {
		if s.choice(c) || c == s.lead() {
			refine(func(row int) int32 { return p.cells[row] }, 1)
		}
	}
	// A status mostly stays as it is, and then any guard that does so too would seem to tell.
	refine(func(row int) int32 { return symbols[max(row-1, 0)] }, 0.5)
	for len(found) < most && len(d.rows) > 0 {
		g, ok := d.bestGuard(max(2*featureBits, cost/20))
		if !ok {
			break
		}
		found = append(found, g)
		before := cost
		refine(func(row int) int32 { return s.outcome(&g, int32(row)) }, 1)
		if cost == before {
			break
		}
	}
	return found
}

// bestGuard returns the one that saves the most by comparing data, if that is more than so many bits.
func (d *decision) bestGuard(least float64) (best guard, ok bool) {
	const seeds, alike = 6, 2
	type rated struct {
		guard
		gain float64
	}
	var candidates []rated
	for _, g := range d.candidates() {
		if gain := d.gain(&g); gain > featureBits {
			candidates = append(candidates, rated{g, gain - g.price() + featureBits - d.withoutData(&g)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b rated) int { return cmp.Compare(b.gain, a.gain) })
	most := 0.0
	var tried []guard
	for _, seed := range candidates {
		if seed.gain < least/2 || len(tried) == seeds {
			break
		}
		if len(lists.Keep(tried, seed.resembles)) == alike {
			continue
		}
		tried = append(tried, seed.guard)
		g, gain := seed.guard, d.gain(&seed.guard)
		if r := g.register(); r != nil {
			var wider *register
			wider, gain = d.climb(r, true, func(next *register) float64 { return d.gain(&guard{g.column, g.op, g.with(r, next)}) })
			g.datum = g.with(r, wider)
		}
		if gain-g.price() > most && gain-d.withoutData(&g) > least {
			best, most, ok = g, gain-g.price(), true
		}
	}
	return best, ok
}
