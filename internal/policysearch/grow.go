package policysearch

// Forward selection of products of hinges, as in multivariate adaptive regression splines (MARS; Friedman
// 1991). There are far too many products to try them all, so each round expands the terms that have paid so
// far by one factor, screens those by correlation with the residuals, and lets package linear choose by MDL.

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/linear"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/tree"
)

const (
	mostTerms = 28
	// newTerms is the number of new terms on offer in a round, and screenRows that of the rows that pick them.
	newTerms   = 80
	screenRows = 600
	// mostChildren bounds the products that are screened for them, whatever the number of sensors.
	mostChildren = 5000
	// precision is the share of a target's spread that is not worth explaining.
	precision = 0.002
)

// fit returns the relation among some terms that takes the fewest bits, and those bits less the
// naming of its terms, which depends on how many were on offer.
func (s *sample) fit(terms []term, target []float64) (relation, float64) {
	task := linear.Task{
		Target: s.whiten(slices.Clone(target)), Ones: s.whiten(s.column(term{}, s.rows)),
		Most: min(mostTerms, s.rows/4), Grain: precision * stat.PopStdDev(target, nil),
	}
	for _, t := range terms {
		task.Terms = append(task.Terms, s.whiten(s.column(t, s.rows)))
	}
	fitted := linear.Fit(task)
	r := relation{constant: fitted.Constant, weights: fitted.Weights}
	for _, i := range fitted.Terms {
		r.terms = append(r.terms, terms[i])
	}
	return r, fitted.Bits - float64(len(r.terms)+1)*mdl.Choice(len(terms)+1)
}

// grow returns a relation for a target, starting from the terms of an earlier one.
func (s *sample) grow(earlier relation, target []float64, rng *rand.Rand) relation {
	const (
		rounds   = 3
		naming   = 6 // bits for a term
		progress = 5 // bits that earn another round
	)
	if s.rows == 0 {
		return relation{}
	} else if floats.Min(target) == floats.Max(target) {
		return relation{constant: target[0]}
	}
	best, cost := s.fit(s.opening(earlier), target)
	for range rounds {
		parents := distinct([]term{{}}, s.opening(best), ancestors(best.terms))
		r, less := s.fit(distinct(parents[1:], s.powers(), s.expand(parents, s.residuals(best, target), rng)), target)
		saved := cost - less - naming*float64(len(r.terms)-len(best.terms))
		if saved > 0 {
			best, cost = r, less
		}
		if saved < progress {
			break
		}
	}
	return best
}

// opening returns the simplest terms, and those of an earlier relation about the present origins.
func (s *sample) opening(earlier relation) (terms []term) {
	for _, f := range s.simplest(0) {
		terms = append(terms, term{f})
	}
	for _, t := range earlier.terms {
		for i, f := range t {
			if f.shape == plain {
				t[i].knot = s.scales[f.feature].origin()
			}
		}
		terms = append(terms, t)
	}
	return distinct(terms)
}

// powers returns the square and the cube of each measurement. They are so like the measurement itself
// that expansion would seldom pick them.
func (s *sample) powers() (terms []term) {
	for _, f := range s.simplest(0) {
		if f.shape == plain && !s.scales[f.feature].trace {
			terms = append(terms, term{f, f}, term{f, f, f})
		}
	}
	return terms
}

// ancestors returns some terms, and each with one factor fewer.
func ancestors(terms []term) []term {
	all := slices.Clone(terms)
	for _, t := range terms {
		for i := range t.degree() {
			all = append(all, t.without(i))
		}
	}
	return all
}

// expand returns the products of a parent and one more factor that go best with what is left to explain.
func (s *sample) expand(parents []term, left []float64, rng *rand.Rand) []term {
	factors := slices.DeleteFunc(s.simplest(0), func(f factor) bool { return s.scales[f.feature].trace })
	for f, values := range s.features {
		if s.scales[f].levels == nil && !s.scales[f].trace {
			jump, knot := bestJump(values, left), values[rng.IntN(s.rows)]
			factors = append(factors, factor{below, f, jump}, factor{hingeAbove, f, jump}, factor{hingeBelow, f, knot}, factor{hingeAbove, f, knot})
		}
	}
	for _, t := range parents {
		factors = append(factors, t[:t.degree()]...)
	}
	factors = distinct(factors)

	var children []scored[term]
	rows := min(s.rows, screenRows)
	left, child := left[:rows], make([]float64, rows)
	for _, t := range parents {
		if t.degree() == len(t) {
			continue
		}
		parent := s.column(t, rows)
		floats.Mul(parent, s.weights[:rows])
		size := floats.Dot(parent, parent)
		for _, f := range factors {
			if len(parents)*len(factors) > mostChildren && rng.IntN(len(parents)*len(factors)) >= mostChildren {
				continue
			}
			floats.MulTo(child, parent, s.factor(f)[:rows])
			floats.AddScaled(child, -floats.Dot(child, parent)/size, parent) // what it adds to its parent
			shared := floats.Dot(child, left)
			if gain := shared * shared / floats.Dot(child, child); gain > 0 {
				children = append(children, scored[term]{t.times(f), gain})
			}
		}
	}
	best := distinct(ranked(children))
	return best[:min(len(best), newTerms)]
}

// bestJump returns the threshold at which one step up or down explains most of what is left.
func bestJump(values, left []float64) float64 {
	points := make([]tree.Point[float64], len(values))
	for i, x := range values {
		points[i] = tree.Point[float64]{X: x, Y: left[i]}
	}
	tree.Sort(points)
	lower := tree.Jump(points)
	return (points[max(lower-1, 0)].X + points[lower].X) / 2
}
