package hidden

// Feature screening by chi-squared tests. In a wide log, trying every sensor for every output takes time
// that grows with the square of the columns, so the pairs are screened first, 64 rows to a machine word.

import (
	"math/bits"
	"slices"

	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/internal/schema"
)

// wide is the number of sensors past which they are screened.
const wide = 24

// A plane marks the rows at which a variable has one value.
type plane struct {
	words []uint64
	n     float64
}

// planes returns a plane for each value but the first, over so many rows that end some steps before
// the last. It returns nil for a variable with too many values to screen.
func planes(v schema.Variable, rows, ago int) []plane {
	const mostValues = 4
	if v.Size > mostValues {
		return nil
	}
	all := make([]plane, max(v.Size, 2)-1)
	for i := range all {
		all[i].words = make([]uint64, (rows+63)/64)
	}
	for row, value := range v.Rows[len(v.Rows)-ago-rows : len(v.Rows)-ago] {
		if value > 1 {
			all[value-2].words[row/64] |= 1 << (row % 64)
			all[value-2].n++
		}
	}
	return all
}

// associated reports whether two variables go together more than chance would have it, by a chi-squared
// test that one unrelated pair in a thousand passes.
func associated(a, b []plane, rows float64) bool {
	const threshold = 11
	for _, p := range a {
		for _, q := range b {
			both, words := 0, q.words[:len(p.words)]
			for i, word := range p.words {
				both += bits.OnesCount64(word & words[i])
			}
			if excess := rows*float64(both) - p.n*q.n; rows*excess*excess > threshold*p.n*(rows-p.n)*q.n*(rows-q.n) {
				return true
			}
		}
	}
	return a == nil || b == nil
}

// screen lists for each output the sensors worth trying for it, its own first: in a wide log, those
// that go with it one or two steps later.
func (s *search) screen() {
	const mostRows = 1 << 14
	features, rows := s.decoding.Features, min(s.decoding.Table.Len()-1, mostRows)
	var last, beforeLast [][]plane
	if len(s.sensors) > wide {
		for _, sensor := range s.sensors {
			last = append(last, planes(features[sensor], rows, 0))
			beforeLast = append(beforeLast, planes(features[sensor], rows, 1))
		}
	}
	s.relevant = par.Map(s.Outputs, func(j int) (relevant []int) {
		own, result := s.Feature(Previous, j), planes(features[s.Feature(Result, j)], rows, 0)
		if slices.Contains(s.sensors, own) {
			relevant = []int{own}
		}
		for i, sensor := range s.sensors {
			if sensor != own && (last == nil || associated(result, last[i], float64(rows)) || associated(result, beforeLast[i], float64(rows))) {
				relevant = append(relevant, sensor)
			}
		}
		return relevant
	})
}

// widened returns an output's tree with the sensors that were screened out, if it has found something
// but not everything and they help. They may matter in just a few contexts, and become relevant if so.
func (c *candidate) widened(j int, tree *schema.Schema) *schema.Schema {
	if len(c.relevant[j]) == len(c.sensors) || tree.IsDecider() || !unstable(tree) {
		return tree
	}
	task := c.outputTask(j)
	task.Context = slices.Concat(task.Context, slices.DeleteFunc(slices.Clone(c.sensors), func(f int) bool { return slices.Contains(c.relevant[j], f) }))
	wider := c.grow(task)
	if wider.Bits() >= tree.Bits() {
		return tree
	}
	for _, f := range wider.Features() {
		if c.is(Previous)(f) && !slices.Contains(c.relevant[j], f) {
			c.relevant[j] = append(c.relevant[j], f)
		}
	}
	return wider
}
