package policysearch

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/regress"
)

// A sample holds some rows by feature, and the columns of the factors that have been asked for.
type sample struct {
	scales   []scale
	features [][]float64
	factors  map[regress.Factor][]float64
	rows     int
	// A row has the one before it added at some carry, and is then weighed. That leaves errors that
	// are independent and alike, as least squares needs.
	carries, weights []float64
	// paired, if not 0, says that the rows are states before and after moves, and is their number of features.
	// The action's parts follow, and like the constant count only after the move.
	paired int
}

// newSample takes as many features of the moves as there are scales.
func newSample(moves []*move, scales []scale) *sample {
	s := &sample{scales: scales, factors: map[regress.Factor][]float64{}, rows: len(moves)}
	s.carries = make([]float64, s.rows)
	s.weights = slices.Repeat([]float64{1}, s.rows)
	for f := range scales {
		s.features = append(s.features, each(moves, func(v *move) float64 { return v.row[f] }))
	}
	return s
}

// shaped returns a column of a move's row in some shape.
func shaped(shape regress.Shape, column int, knot float64) regress.Factor {
	return regress.Factor{Feature: feature.Feature{Column: column}, Shape: shape, Knot: knot}
}

func (s *sample) factor(f regress.Factor) []float64 {
	column := s.factors[f]
	if column == nil {
		column = make([]float64, s.rows)
		for i, x := range s.features[f.Column] {
			column[i] = f.Of(x)
		}
		for row := 0; s.paired > 0 && f.Column >= s.paired && row < s.rows; row += 2 {
			column[row] = 0
		}
		s.factors[f] = column
	}
	return column
}

// column returns a term's values in so many of the first rows.
func (s *sample) column(t regress.Product, rows int) []float64 {
	column := slices.Repeat([]float64{1}, rows)
	for _, f := range t {
		floats.Mul(column, s.factor(f)[:rows])
	}
	return column
}

// ones returns what a relation's constant multiplies, whitened.
func (s *sample) ones() []float64 {
	if s.paired > 0 {
		return slices.Clone(s.weights)
	}
	return s.whiten(s.column(regress.Product{}, s.rows))
}

// whiten carries and weighs a column in place.
func (s *sample) whiten(column []float64) []float64 {
	carried := 0.0
	for i, x := range column {
		carried = x + s.carries[i]*carried
		column[i] = carried * s.weights[i]
	}
	return column
}

// simplest returns the factors that need no search: each number as it is, and each level.
func (s *sample) simplest(from int) (factors []regress.Factor) {
	for f := from; f < len(s.scales); f++ {
		if s.scales[f].levels == nil {
			factors = append(factors, shaped(regress.Linear, f, s.scales[f].origin()))
		} else if len(s.scales[f].levels) > 1 {
			for _, level := range s.scales[f].levels {
				factors = append(factors, shaped(regress.Indicator, f, level))
			}
		}
	}
	return factors
}

func (s *sample) residuals(r regress.Relation, target []float64) []float64 {
	left := slices.Clone(target)
	for _, t := range r.Terms {
		floats.AddScaled(left, -t.Weight, s.column(t.Product, s.rows))
	}
	return floats.AddScaledTo(left, s.whiten(left), -r.Constant, s.ones())
}
