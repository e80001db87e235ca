package schema

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
)

// A tally counts the results of some rows, and keeps up to date what their price depends on.
type tally struct {
	counts    []Count // by ascending value
	n         int
	kinds     int
	commonest int
	unchanged int
	spread    float64
	changes   *changeTally // or nil, if they are not counted
}

// cost returns the bits of the best decider for the results, and whether that one is sure.
func (t *tally) cost(code *mdl.Code) (float64, bool) {
	cost, sure := code.Leaf(t.n, t.kinds, t.commonest, t.unchanged, t.spread)
	if t.changes != nil {
		if shorter, sure := t.changes.cost(code); shorter < cost {
			return shorter, sure
		}
	}
	return cost, sure
}

// expected returns the commonest result, or Missing if no change is commoner.
func (t *tally) expected() Value {
	if t.unchanged > t.commonest {
		return experience.Missing
	}
	return t.counts[slices.IndexFunc(t.counts, func(c Count) bool { return c.N == t.commonest })].Value
}

func (t *tally) count(v Value) (at, n int) {
	at, found := slices.BinarySearchFunc(t.counts, v, func(c Count, v Value) int { return cmp.Compare(c.Value, v) })
	if found {
		n = t.counts[at].N
	}
	return at, n
}

// with returns the totals of two tallies together, without their counts.
func (t *tally) with(other *tally, code *mdl.Code) tally {
	both := t.plus(other, code)
	if c := t.changes; c != nil {
		both.changes = &changeTally{c.plus(&other.changes.tally, c.code), c.code, c.unknown + other.changes.unknown}
	}
	return both
}

// plus is with, for the values alone.
func (t *tally) plus(other *tally, code *mdl.Code) tally {
	both := tally{n: t.n + other.n, kinds: t.kinds, commonest: t.commonest, unchanged: t.unchanged + other.unchanged, spread: t.spread}
	for _, c := range other.counts {
		_, n := t.count(c.Value)
		both.kinds = both.kinds + 1 - min(n, 1)
		both.commonest = max(both.commonest, n+c.N)
		both.spread += code.Spread(n+c.N) - code.Spread(n)
	}
	return both
}

func (t *tally) absorb(other *tally, code *mdl.Code) {
	counts := t.counts
	both := t.plus(other, code)
	both.changes = t.changes
	if t.changes != nil {
		t.changes.absorb(&other.changes.tally, t.changes.code)
		t.changes.unknown += other.changes.unknown
	}
	for _, c := range other.counts {
		if at, n := t.count(c.Value); n > 0 {
			counts[at].N += c.N
		} else {
			counts = slices.Insert(counts, at, c)
			t.counts = counts
		}
	}
	both.counts = counts
	*t = both
}

// A cell is the rows that share a value of some feature, or a group of such values.
type cell struct {
	tally
	values []Value
}

// cluster joins the cells whose results are alike, as long as that saves bits.
func cluster(cells []cell, code *mdl.Code) []cell {
	// A cell is compared with the first groups, which are the largest, and one that expects what it does.
	const mostCompared = 24
	slices.SortStableFunc(cells, func(a, b cell) int { return b.n - a.n })
	var groups []cell
	expecting := map[Value]int{}
	for _, c := range cells {
		alone, _ := c.cost(code)
		best, most := -1, 0.0
		compare := func(i int) {
			g := &groups[i]
			apart, _ := g.cost(code)
			both := g.with(&c.tally, code)
			together, _ := both.cost(code)
			// A value is cheaper to place in a large group than in a small or a new one.
			placing := math.Log2((float64(len(g.values)) + 0.5) / 0.5)
			if saved := alone + apart - together + placing; saved > most {
				best, most = i, saved
			}
		}
		for i := range min(len(groups), mostCompared) {
			compare(i)
		}
		if len(groups) >= mostCompared {
			if i, ok := expecting[c.expected()]; ok {
				compare(i)
			} else if best < 0 {
				expecting[c.expected()] = len(groups)
			}
		}
		if best < 0 {
			groups = append(groups, c)
		} else {
			groups[best].absorb(&c.tally, code)
			groups[best].values = append(groups[best].values, c.values...)
		}
	}
	return groups
}
