package schema

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/bits"
)

// A tally counts the results of some rows, and keeps up to date what their price depends on.
type tally struct {
	counts    []Count // by ascending value
	n         int
	commonest int
	unchanged int
	spread    float64
}

// cost returns the bits of the best decider for the results, and whether that one is sure.
func (t *tally) cost(code *bits.Code) (float64, bool) {
	return code.Leaf(t.n, t.commonest, t.unchanged, t.spread)
}

func (t *tally) count(v Value) (at, n int) {
	at, found := slices.BinarySearchFunc(t.counts, v, func(c Count, v Value) int { return cmp.Compare(c.Value, v) })
	if found {
		n = t.counts[at].N
	}
	return at, n
}

// with returns the totals of two tallies together, without their counts.
func (t *tally) with(other *tally, code *bits.Code) tally {
	both := tally{n: t.n + other.n, commonest: t.commonest, unchanged: t.unchanged + other.unchanged, spread: t.spread}
	for _, c := range other.counts {
		_, n := t.count(c.Value)
		both.commonest = max(both.commonest, n+c.N)
		both.spread += code.Spread(n+c.N) - code.Spread(n)
	}
	return both
}

func (t *tally) absorb(other *tally, code *bits.Code) {
	counts := t.counts
	both := t.with(other, code)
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
func cluster(cells []cell, code *bits.Code) []cell {
	slices.SortStableFunc(cells, func(a, b cell) int { return b.n - a.n })
	var groups []cell
	for _, c := range cells {
		alone, _ := c.cost(code)
		best, most := -1, 0.0
		for i := range groups {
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
		if best < 0 {
			groups = append(groups, c)
		} else {
			groups[best].absorb(&c.tally, code)
			groups[best].values = append(groups[best].values, c.values...)
		}
	}
	return groups
}

// A counter tallies results by the value of a feature. It keeps its tables between uses.
type counter struct {
	code    *bits.Code
	slot    []int32 // by value: its place in the table, from 1
	values  []Value // those with a slot
	table   []int32 // by slot, then result
	results []Value // that the table's columns stand for
	local   []int32 // by row at hand: twice its column in the table, plus 1 if it is unchanged
	weights []int32 // by row at hand
	column  []int32 // by result: its column in the table, from 1
}

// load readies the counter for some rows of a task.
func (c *counter) load(task *Task, rows []int32) {
	if c.column == nil {
		c.column = make([]int32, task.Target.Size+1)
	}
	for _, v := range c.results {
		c.column[v] = 0
	}
	c.results = c.results[:0]
	for _, row := range rows {
		if v := task.Target.Rows[row]; c.column[v] == 0 {
			c.column[v] = 1
			c.results = append(c.results, v)
		}
	}
	slices.Sort(c.results)
	for i, v := range c.results {
		c.column[v] = int32(i + 1)
	}
	c.local = slices.Grow(c.local[:0], len(rows))[:len(rows)]
	c.weights = slices.Grow(c.weights[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		c.weights[i] = int32(task.weight(row))
		v := task.Target.Rows[row]
		c.local[i] = 2 * (c.column[v] - 1)
		if task.Earlier != nil && task.Earlier[row] == v {
			c.local[i]++
		}
	}
}

// total tallies the loaded rows.
func (c *counter) total() tally {
	counts := make([]int32, 2*len(c.results))
	for i, local := range c.local {
		counts[local] += c.weights[i]
	}
	return c.read(counts)
}

// by tallies the loaded rows for each value of a feature.
func (c *counter) by(feature Variable, rows []int32) []cell {
	if len(c.slot) <= feature.Size {
		c.slot = make([]int32, feature.Size+1)
	}
	width := 2 * len(c.results)
	slot, table, local, weights := c.slot, c.table[:0], c.local[:len(rows)], c.weights[:len(rows)]
	c.values = c.values[:0]
	for i, row := range rows {
		v := feature.Rows[row]
		if slot[v] == 0 {
			c.values = append(c.values, v)
			slot[v] = int32(len(c.values))
			table = append(table, make([]int32, width)...)
		}
		table[int(slot[v]-1)*width+int(local[i])] += weights[i]
	}
	c.table = table
	slices.Sort(c.values)
	values := slices.Clone(c.values)
	cells := make([]cell, len(values))
	for i, v := range values {
		cells[i] = cell{c.read(table[int(slot[v]-1)*width:][:width]), values[i : i+1 : i+1]}
		slot[v] = 0
	}
	return cells
}

func (c *counter) read(counts []int32) tally {
	var t tally
	for i, v := range c.results {
		if n := int(counts[2*i] + counts[2*i+1]); n > 0 {
			t.counts = append(t.counts, Count{v, n})
			t.n += n
			t.commonest = max(t.commonest, n)
			t.unchanged += int(counts[2*i+1])
			t.spread += c.code.Spread(n)
		}
	}
	return t
}
