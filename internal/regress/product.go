package regress

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/internal/feature"
)

// A Product is its factors multiplied. That of none is 1.
type Product []Factor

// Plain returns the product that is just a feature.
func Plain(g feature.Feature) Product { return Product{{Feature: g}} }

// Is reports whether the product is just a feature.
func (p Product) Is(g feature.Feature) bool { return len(p) == 1 && p[0] == Factor{Feature: g} }

// Times returns the product with one more factor. They are in order, so that equal products are equal slices.
func (p Product) Times(f Factor) Product {
	longer := append(slices.Clip(p), f)
	slices.SortStableFunc(longer, func(a, b Factor) int {
		return cmp.Or(a.Column-b.Column, a.Lag-b.Lag, int(a.Kind-b.Kind), int(a.Shape-b.Shape), cmp.Compare(a.Knot, b.Knot))
	})
	return longer
}

// Without returns the product less one of its factors.
func (p Product) Without(i int) Product { return slices.Concat(p[:i], p[i+1:]) }

// Features returns that of each factor.
func (p Product) Features() (features []feature.Feature) {
	for _, f := range p {
		features = append(features, f.Feature)
	}
	return features
}

// At returns the product at a row.
func (p Product) At(s *feature.Series, row int) float64 {
	product := 1.0
	for i := range p {
		product *= p[i].Of(s.At(p[i].Feature, row))
	}
	return product
}

// Read returns the product at each of some rows.
func (p Product) Read(s *feature.Series, rows []int32) []float64 {
	if len(p) == 1 && p.Is(p[0].Feature) {
		return s.Read(p[0].Feature, rows, nil)
	}
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = p.At(s, int(row))
	}
	return values
}

// Words says what the product reads, as in "flow^2 * max(0, level - 2) / area".
func (p Product) Words(names feature.Names) string {
	var words []string
	for len(p) > 0 {
		word, power := p[0].Words(names), 1
		for power < len(p) && p[power] == p[0] {
			power++
		}
		if power > 1 {
			word += "^" + strconv.Itoa(power)
		}
		words = append(words, word)
		p = p[power:]
	}
	return strings.ReplaceAll(strings.Join(words, " * "), " * 1 / ", " / ")
}
