package measure

// Screening by correlation. In a wide log, trying every column for every other takes time that grows with the square of their
// number. Each column's laws therefore go only by those that move most like it.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
)

// near yields the columns that another's laws may go by, that one included.
func (st *study) near(column int) iter.Seq2[int, feature.Column] {
	if m := st.Mode(column); m != nil {
		column = m.Measurement
	} else if q := st.Sequence(column); q != nil {
		column = q.Signals[0]
	}
	return func(yield func(int, feature.Column) bool) {
		for c, other := range st.Columns {
			if (c >= len(st.neighbours) || st.neighbours[column][c]) && !yield(c, other) {
				return
			}
		}
	}
}

// findNeighbours notes, in a wide series, the columns that move most like each one.
func (st *study) findNeighbours() {
	const wide, kept, sampled = 48, 24, 512
	if len(st.Columns) <= wide {
		return
	}
	rows := sample(st.Where(func(row int) bool { return st.Depth[row] > 0 }), sampled)
	unit := func(g feature.Feature) []float64 {
		values := filled(st.Read(g, rows, nil))
		floats.AddConst(-stat.Mean(values, nil), values)
		floats.Scale(1/max(floats.Norm(values, 2), 1e-300), values)
		return values
	}
	var now, changes, before [][]float64
	for c := range st.Columns {
		now, changes, before = append(now, unit(feature.Feature{Column: c})), append(changes, unit(feature.Feature{Kind: feature.Change, Column: c})), append(before, unit(feature.Feature{Column: c, Lag: 1}))
	}
	likeness, order := make([]float64, len(now)), make([]int, len(now))
	for c := range st.Columns {
		for other, column := range st.Columns {
			// Slow columns look alike by luck, so that counts for less than moving together.
			likeness[other] = max(math.Abs(floats.Dot(now[c], now[other]))/4, math.Abs(floats.Dot(changes[c], changes[other])), math.Abs(floats.Dot(changes[c], before[other])))
			order[other] = other
			if other == c || column.Role == feature.Given && len(column.Values) > 2 && !column.Ordered {
				likeness[other] = 2
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
		st.neighbours = append(st.neighbours, make([]bool, len(now)))
		for _, other := range append(order[:kept:kept], c) {
			st.neighbours[c][other] = true
		}
	}
}
