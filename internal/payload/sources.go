package payload

// Where an output's values come from, by greedy set cover: each round takes the datum that saves the most bits
// on the cells that are still unexplained.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
)

// A cover is the sources of one column.
type cover struct {
	*search
	column   int
	literals []value
	sources  []datum
	// open are the rows that none gives, and symbols has by row the place of the one that does, from 1.
	open    []int32
	symbols []int32
	bits    map[value]float64 // of a cell, by how common its value is
}

// featureBits is the price of a feature: that of picking it among all that are tried.
const featureBits = 24

func (s *search) newCover(column int) *cover {
	p := &s.columns[column]
	c := &cover{search: s, column: column, symbols: make([]int32, s.rows), bits: map[value]float64{}}
	for row, v := range p.cells {
		if v != 0 {
			c.open = append(c.open, int32(row))
		}
	}
	for _, o := range p.distinct {
		c.bits[o.value] = math.Log2(float64(p.filled) / float64(o.count))
	}
	return c
}

// take gives a new symbol to the open rows that something explains, and reports whether there are enough of them.
func (c *cover) take(explains func(row int32) bool) bool {
	taken := lists.Keep(c.open, explains)
	if len(taken) < fewest {
		return false
	}
	for _, row := range taken {
		c.symbols[row] = int32(1 + len(c.literals) + len(c.sources))
	}
	c.open = slices.DeleteFunc(c.open, explains)
	return true
}

func (c *cover) takeLiterals(values []occurrences) {
	for _, o := range values {
		if !experience.Abridged(c.texts[o.value]) && c.take(func(row int32) bool { return c.columns[c.column].cells[row] == o.value }) {
			c.literals = append(c.literals, o.value)
		}
	}
}

// findSources covers an output: by its common literals, then by features, and then by rarer literals.
func (c *cover) findSources() {
	const most = 8
	c.takeLiterals(c.columns[c.column].common())
	for len(c.sources) < most && len(c.open) >= fewest {
		d, ok := c.bestSource()
		if !ok || !c.take(func(row int32) bool { return c.hit(&d, row) }) {
			break
		}
		c.sources = append(c.sources, d)
		if r := d.register(); r != nil { // where that is lost, the rows call for no other source
			c.open = slices.DeleteFunc(c.open, func(row int32) bool { return r.reads[row] == lost })
		}
	}
	c.takeLiterals(c.columns[c.column].lasting())
}

func (c *cover) hit(d *datum, row int32) bool {
	gives, _ := c.gives(d, row, c.columns[c.column].cells[row])
	return gives
}

// bestSource returns the datum that saves the most, among those that are all but sure in most of their uses.
func (c *cover) bestSource() (best datum, ok bool) {
	const seeds = 3
	type rated struct {
		datum
		gain float64
	}
	var candidates []rated
	for _, d := range slices.Concat(c.copies(), c.sums()) {
		if gain, _ := c.gain(&d); gain > 0 {
			candidates = append(candidates, rated{d, gain})
		}
	}
	slices.SortStableFunc(candidates, func(a, b rated) int { return cmp.Compare(b.gain, a.gain) })
	most := 0.0
	for _, seed := range candidates[:min(len(candidates), seeds)] {
		d := seed.datum
		if r := d.register(); r != nil && slices.ContainsFunc(c.open, func(row int32) bool { return !c.hit(&d, row) }) {
			wider, _ := c.climb(r, false, func(next *register) float64 {
				gain, _ := c.gain(new(d.with(r, next)))
				return gain
			})
			d = d.with(r, wider)
		}
		if gain, sure := c.gain(&d); sure && gain > most+1 {
			best, most = d, gain
		}
		if ok = most > 0; ok && !slices.ContainsFunc(c.open, func(row int32) bool { return !c.hit(&best, row) }) {
			break
		}
	}
	return best, ok
}

// gain returns the bits that a datum saves on the open rows, less its price, and whether it is sure where it applies.
func (c *cover) gain(d *datum) (gain float64, sure bool) {
	type tally struct {
		hits, misses int
		bits         float64
	}
	contexts, cells := c.contexts(), c.columns[c.column].cells
	tallies := make([]tally, contexts.size)
	for _, row := range c.open {
		t := &tallies[contexts.of[row]]
		if gives, readable := c.gives(d, row, cells[row]); gives {
			t.hits++
			t.bits += c.bits[cells[row]]
		} else if readable {
			t.misses++
		}
	}
	var hits, sureHits int
	for _, t := range tallies {
		gain += max(t.bits-mdl.Entropy(t.hits, t.misses)-mdl.Choice(t.hits+t.misses), 0)
		hits += t.hits
		if t.hits >= fewest && t.hits >= 9*t.misses {
			sureHits += t.hits
		}
	}
	return gain - d.price(), 2*sureHits > hits
}

func (d *datum) price() float64 {
	bits := featureBits + math.Log2(1+math.Abs(float64(d.offset))) + float64(4*len(d.terms)+4*numeric.Count(d.width > 0))
	if r := d.register(); r != nil {
		bits += float64(eventBits*(len(r.sets)+len(r.clears)+len(r.wipes)-1) + 4*numeric.Count(r.keyed) + 4)
		if r.keyed || len(r.sets[0].Event) > 0 { // none is plainer than the previous row
			bits += 1 + r.sets[0].bits
		}
	}
	return bits
}

// before reports whether a column may be read in the row in hand. Outputs are read in order, so that none explains itself.
func (c *cover) before(column int) bool { return column < c.column && c.columns[column].cells != nil }

// readable returns the registers whose key is known by the time of the column.
func (c *cover) readable() []*register {
	return lists.Keep(c.registers(), func(r *register) bool { return !r.keyed || c.before(r.under) })
}

// copies returns each column of the row, and each register of a column in which the values have come before.
func (c *cover) copies() (copies []datum) {
	const mostColumns = 6
	var earlier []int
	for column := range c.columns {
		if c.before(column) {
			copies = append(copies, datum{terms: []term{{column: column}}})
		}
		if len(earlier) < mostColumns && c.parameter(column) && c.recurs(column, c.column) {
			earlier = append(earlier, column)
		}
	}
	for _, column := range earlier {
		for _, r := range c.readable() {
			copies = append(copies, datum{terms: []term{{column: column, register: r}}})
		}
	}
	return copies
}

// sums returns the few sums of one or two terms and an offset that are right most often at some probed rows.
func (c *cover) sums() (sums []datum) {
	const mostColumns, kept = 5, 16
	if !c.columns[c.column].integers {
		return nil
	}
	columns := []int{c.column}
	for column, p := range c.columns {
		if p.integers && column != c.column && len(columns) < mostColumns && (column < c.inputs || c.parameter(column)) {
			columns = append(columns, column)
		}
	}
	var direct []term
	for _, column := range lists.Keep(columns, c.before) {
		direct = append(direct, term{column: column})
	}
	var times []int // of each sum, descending
	rows := probe(c.open)
	try := func(terms ...term) {
		offset, n := c.usualOffset(c.column, &datum{terms: terms}, rows)
		at, _ := slices.BinarySearchFunc(times, n, func(other, n int) int { return 2*(n-other) - 1 })
		if n >= fewest && at < kept && (len(terms) > 1 || offset != 0) {
			sums = slices.Insert(sums, at, datum{terms: slices.Clone(terms), offset: offset})
			times = slices.Insert(times, at, n)
		}
	}
	combine := func(a term, others []term) {
		try(a)
		for _, b := range others {
			try(b, a)
			try(b, term{a.column, a.register, true})
			try(a, term{b.column, b.register, true})
		}
	}
	for i, a := range direct {
		combine(a, direct[:i])
	}
	if len(times) == 0 || times[0] < len(rows) {
		for _, r := range c.readable() {
			others := slices.Clip(direct)
			for _, column := range columns {
				combine(term{column: column, register: r}, others)
				others = append(others, term{column: column, register: r})
			}
		}
	}
	sums = sums[:min(len(sums), kept)]
	return append(sums, c.wrapped(sums)...)
}

// wrapped returns some sums as they would be in the smallest unsigned type that holds the column.
func (c *cover) wrapped(sums []datum) (wrapped []datum) {
	for _, width := range []int{8, 16, 32} {
		exceeds := func(o occurrences) bool { return feature.Wrap(c.numbers[o.value], width) != c.numbers[o.value] }
		if slices.ContainsFunc(c.columns[c.column].distinct, exceeds) {
			continue
		}
		for _, d := range sums {
			half := int64(1) << (width - 1)
			wrapped = append(wrapped, datum{d.terms, feature.Wrap(d.offset+half, width) - half, width})
		}
		break
	}
	return wrapped
}

// exact reports whether the sources leave next to nothing unexplained but the first rows of runs, and some read an
// input. Only then is nothing lost by taking a measurement, or a fixed set of symbols, for data.
func (c *cover) exact() bool {
	unexplained := len(lists.Keep(c.open, func(row int32) bool { return c.first[row] != row }))
	readsInput := func(d datum) bool {
		return slices.ContainsFunc(d.terms, func(t term) bool { return t.column < c.inputs })
	}
	return 50*unexplained <= c.columns[c.column].filled && len(c.literals) <= handful && slices.ContainsFunc(c.sources, readsInput)
}
