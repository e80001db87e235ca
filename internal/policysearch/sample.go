package policysearch

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A sample holds some rows by feature, and the columns of the factors that have been asked for.
type sample struct {
	scales   []scale
	features [][]float64
	factors  map[factor][]float64
	rows     int
	// A row has the one before it added at some carry, and is then weighed. That leaves errors that
	// are independent and alike, as least squares needs.
	carries, weights []float64
}

// newSample takes as many features of the moves as there are scales.
func newSample(moves []*move, scales []scale) *sample {
	s := &sample{scales: scales, factors: map[factor][]float64{}, rows: len(moves)}
	s.carries = make([]float64, s.rows)
	s.weights = slices.Repeat([]float64{1}, s.rows)
	for f := range scales {
		s.features = append(s.features, each(moves, func(v *move) float64 { return v.row[f] }))
	}
	return s
}

func (s *sample) factor(f factor) []float64 {
	if s.factors[f] == nil {
		s.factors[f] = make([]float64, s.rows)
		for i, x := range s.features[f.feature] {
			s.factors[f][i] = f.of(x)
		}
	}
	return s.factors[f]
}

// column returns a term's values in so many of the first rows.
func (s *sample) column(t term, rows int) []float64 {
	column := slices.Repeat([]float64{1}, rows)
	for _, f := range t[:t.degree()] {
		floats.Mul(column, s.factor(f)[:rows])
	}
	return column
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
func (s *sample) simplest(from int) (factors []factor) {
	for f := from; f < len(s.scales); f++ {
		if s.scales[f].levels == nil {
			factors = append(factors, factor{plain, f, s.scales[f].origin()})
		} else if len(s.scales[f].levels) > 1 {
			for _, level := range s.scales[f].levels {
				factors = append(factors, factor{equal, f, level})
			}
		}
	}
	return factors
}

func (s *sample) residuals(r relation, target []float64) []float64 {
	left := slices.Clone(target)
	floats.AddConst(-r.constant, left)
	for i, t := range r.terms {
		floats.AddScaled(left, -r.weights[i], s.column(t, s.rows))
	}
	return s.whiten(left)
}
