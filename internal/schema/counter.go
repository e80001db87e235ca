package schema

import (
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// A counter tallies results by the value of a feature. It keeps its tables between uses.
type counter struct {
	task    *Task
	code    *mdl.Code
	slot    []int32 // by value: its place in the table, from 1
	values  []Value // those with a slot
	table   []int32 // by slot, then result
	results []Value // that the table's columns stand for
	local   []int32 // by row at hand: twice its column in the table, plus 1 if it is unchanged
	weights []int32 // by row at hand
	column  []int32 // by result: its column in the table, from 1
	leaves  []float64

	changes *counter // of the same rows, or nil
}

// load readies the counter for some rows.
func (c *counter) load(rows []int32) {
	if c.changes != nil {
		c.changes.load(rows)
	}
	task := c.task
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
	t := c.read(counts)
	if c.changes != nil {
		t.changes = c.changes.asChanges(c.changes.total())
	}
	return t
}

// by tallies the loaded rows for each value of a feature.
func (c *counter) by(feature Variable, rows []int32) []cell {
	cells := c.valuesBy(feature, rows)
	if c.changes != nil {
		for i, changes := range c.changes.valuesBy(feature, rows) {
			cells[i].changes = c.changes.asChanges(changes.tally)
		}
	}
	return cells
}

func (c *counter) valuesBy(feature Variable, rows []int32) []cell {
	if min(feature.Size, len(rows))*len(c.results) > 16*len(rows)+1024 { // the table would be mostly empty
		var cells []cell
		each := counter{task: c.task, code: c.code}
		for _, p := range divide(rows, feature) {
			each.load(p.rows)
			cells = append(cells, cell{each.total(), p.Values})
		}
		return cells
	}
	if len(c.slot) <= feature.Size {
		c.slot = make([]int32, feature.Size+1)
	}
	width := 2 * len(c.results)
	slot := c.slot
	table := c.table[:0]
	local := c.local[:len(rows)]
	weights := c.weights[:len(rows)]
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
			t.kinds++
			t.commonest = max(t.commonest, n)
			t.unchanged += int(counts[2*i+1])
			t.spread += c.code.Spread(n)
		}
	}
	return t
}
