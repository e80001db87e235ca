// Package regress holds the one form of a relation among numbers, and the least squares that fit it.
//
// A [Relation] is a constant plus weighted terms, each a [Product] of features in some [Shape]. A measurement's
// laws have a few terms, to be read. The dynamics that a plan is made on have many, to be simulated.
package regress

import (
	"encoding/json"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A Relation is a constant plus a weighted sum of products.
type Relation struct {
	Constant float64 `json:"constant"`
	Terms    []Term  `json:"terms,omitempty"`
}

// A Term is a product of one factor or more, with its weight.
type Term struct {
	Product
	Weight float64
}

// At returns the relation's value at a row, or NaN if a feature is missing there.
func (r *Relation) At(s *feature.Series, row int) float64 {
	sum := r.Constant
	for _, term := range r.Terms {
		f := &term.Product[0]
		x, plain := s.Plain(&f.Feature, row)
		if plain && f.Shape == Linear && len(term.Product) == 1 { // as nearly all are, in the loops that check a log
			sum += term.Weight * (x - f.Knot)
		} else {
			sum += term.Weight * term.At(s, row)
		}
	}
	return sum
}

// Products returns those of the terms.
func (r *Relation) Products() (products []Product) {
	for _, term := range r.Terms {
		products = append(products, term.Product)
	}
	return products
}

// Features returns those that the terms read, some more than once.
func (r *Relation) Features() []feature.Feature { return slices.Concat(r.Products()...).Features() }

// Valid reports whether a decoded relation can be read among so many columns.
func (r *Relation) Valid(columns int) bool {
	return !slices.ContainsFunc(slices.Concat(r.Products()...), func(f Factor) bool { return !f.Valid(columns) || f.Shape < 0 || f.Shape >= shapes })
}

// Carries reports whether a term is a column's last value, whole. Its relation then gives a change.
func (t Term) Carries(column int) bool {
	return t.Weight == 1 && t.Is(feature.Feature{Column: column, Lag: 1})
}

// A storedTerm leads with its first factor, since most terms have no other.
type storedTerm struct {
	Factor
	Times  Product `json:"times,omitempty"`
	Weight float64 `json:"weight"`
}

// MarshalJSON writes the term as docs/model-file.md describes it.
func (t Term) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedTerm{t.Product[0], t.Product[1:], t.Weight})
}

// UnmarshalJSON reads what [Term.MarshalJSON] wrote.
func (t *Term) UnmarshalJSON(text []byte) error {
	var stored storedTerm
	err := json.Unmarshal(text, &stored)
	*t = Term{append(Product{stored.Factor}, stored.Times...), stored.Weight}
	return err
}
