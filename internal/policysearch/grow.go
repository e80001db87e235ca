package policysearch

// Forward selection of products of hinges, as in multivariate adaptive regression splines (MARS; Friedman
// 1991). There are far too many products to try them all, so each round expands the terms that have paid so
// far by one factor, screens those by correlation with the residuals, and lets package regress choose by MDL.

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
)

const (
	mostTerms, mostFactors = 28, 5
	// newTerms is the number of new terms on offer in a round, and screenRows that of the rows that pick them.
	newTerms   = 80
	screenRows = 600
	// mostChildren bounds the products that are screened for them, whatever the number of sensors.
	mostChildren = 5000
	// leastGain is the bits that a term must save on each row. Errors are never quite normal, so among many rows
	// some term always pays for itself, and then goes wild where there have been none.
	leastGain = 0.008
	// precision is the share of a target's spread that is not worth explaining.
	precision = 0.002
)

// fit returns the relation among some terms that takes the fewest bits, and those bits less the
// naming of its terms, which depends on how many were on offer.
func (s *sample) fit(terms []regress.Product, target []float64) (regress.Relation, float64) {
	task := regress.Task{
		Target: s.whiten(slices.Clone(target)), Ones: s.ones(),
		Most: min(mostTerms, s.rows/4), Grain: precision * stat.PopStdDev(target, nil), Gain: leastGain,
	}
	for _, t := range terms {
		task.Terms = append(task.Terms, s.whiten(s.column(t, s.rows)))
	}
	fitted := regress.Fit(task)
	r := regress.Relation{Constant: fitted.Constant}
	for i, chosen := range fitted.Terms {
		r.Terms = append(r.Terms, regress.Term{Product: terms[chosen], Weight: fitted.Weights[i]})
	}
	return r, fitted.Bits - float64(len(r.Terms)+1)*mdl.Choice(len(terms)+1)
}

// grow returns a relation for a target, starting from the terms of an earlier one.
func (s *sample) grow(earlier regress.Relation, target []float64, rng *rand.Rand) regress.Relation {
	const (
		rounds   = 3
		naming   = 6 // bits for a term
		progress = 5 // bits that earn another round
	)
	if s.rows == 0 {
		return regress.Relation{}
	} else if floats.Min(target) == floats.Max(target) {
		return regress.Relation{Constant: target[0]}
	}
	best, cost := s.fit(s.opening(earlier), target)
	for range rounds {
		parents := distinctProducts([]regress.Product{{}}, s.opening(best), ancestors(best.Products()))
		r, less := s.fit(distinctProducts(parents[1:], s.powers(), s.expand(parents, s.residuals(best, target), rng)), target)
		saved := cost - less - naming*float64(len(r.Terms)-len(best.Terms))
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
func (s *sample) opening(earlier regress.Relation) (terms []regress.Product) {
	for _, f := range s.simplest(0) {
		terms = append(terms, regress.Product{f})
	}
	for _, t := range earlier.Products() {
		t = slices.Clone(t)
		for i, f := range t {
			if f.Shape == regress.Linear {
				t[i].Knot = s.scales[f.Column].origin()
			}
		}
		terms = append(terms, t)
	}
	return distinctProducts(terms)
}

// powers returns the square and the cube of each measurement. They are so like the measurement itself
// that expansion would seldom pick them.
func (s *sample) powers() (terms []regress.Product) {
	for _, f := range s.simplest(0) {
		if f.Shape == regress.Linear && !s.scales[f.Column].trace {
			terms = append(terms, regress.Product{f, f}, regress.Product{f, f, f})
		}
	}
	return terms
}

// ancestors returns some terms, and each with one factor fewer.
func ancestors(terms []regress.Product) []regress.Product {
	all := slices.Clone(terms)
	for _, t := range terms {
		for i := range t {
			all = append(all, t.Without(i))
		}
	}
	return all
}

// expand returns the products of a parent and one more factor that go best with what is left to explain.
func (s *sample) expand(parents []regress.Product, left []float64, rng *rand.Rand) []regress.Product {
	factors := slices.DeleteFunc(s.simplest(0), func(f regress.Factor) bool { return s.scales[f.Column].trace })
	for f, values := range s.features {
		if s.scales[f].levels == nil && !s.scales[f].trace {
			jump, knot := bestJump(values, left), values[rng.IntN(s.rows)]
			factors = append(factors, shaped(regress.Step, f, jump), shaped(regress.HingeAbove, f, jump), shaped(regress.HingeBelow, f, knot), shaped(regress.HingeAbove, f, knot))
			if s.scales[f].mayBeAngle() {
				factors = append(factors, shaped(regress.Sine, f, 0), shaped(regress.Cosine, f, 0))
			}
			if s.paired > 0 { // a potential is often a distance
				factors = append(factors, shaped(regress.Absolute, f, s.scales[f].origin()))
			}
		}
	}
	parents = lists.Keep(parents, func(t regress.Product) bool { return len(t) == 0 || !s.scales[t[0].Column].trace })
	for _, t := range parents {
		factors = append(factors, t...)
	}
	factors = distinct(factors)

	var children []scored[regress.Product]
	rows := min(s.rows, screenRows)
	left = left[:rows]
	for _, t := range parents {
		if len(t) == mostFactors {
			continue
		}
		parent := s.column(t, rows)
		gainOf := s.screen(parent, left)
		for _, f := range factors {
			if s.paired > 0 && len(t) > 0 && (t[0].Column < s.paired) != (f.Column < s.paired) {
				continue // a term is either of the potential or of the action's cost
			}
			if len(parents)*len(factors) > mostChildren && rng.IntN(len(parents)*len(factors)) >= mostChildren {
				continue
			}
			if gain := gainOf(s.factor(f)[:rows]); gain > 0 {
				children = append(children, scored[regress.Product]{t.Times(f), gain})
			}
		}
	}
	var best []regress.Product
	for _, child := range ranked(children) {
		if len(best) < newTerms {
			best = including(best, child)
		}
	}
	return best
}

// screen returns how much of the square of what is left goes with a parent times a factor, beyond the parent
// itself. Only a paired sample's carries are large enough to matter for that.
func (s *sample) screen(parent, left []float64) func(factor []float64) float64 {
	child, weighed := make([]float64, len(parent)), make([]float64, len(parent))
	if s.paired > 0 {
		copy(weighed, parent)
		s.whiten(weighed)
	} else {
		floats.MulTo(weighed, parent, s.weights[:len(parent)])
	}
	size := floats.Dot(weighed, weighed)
	return func(factor []float64) float64 {
		if s.paired > 0 {
			s.whiten(floats.MulTo(child, parent, factor))
		} else {
			floats.MulTo(child, weighed, factor)
		}
		if size > 0 {
			floats.AddScaled(child, -floats.Dot(child, weighed)/size, weighed)
		}
		shared := floats.Dot(child, left)
		return shared * shared / floats.Dot(child, child)
	}
}

// distinctProducts joins lists, and keeps the first of each product.
func distinctProducts(lists ...[]regress.Product) (all []regress.Product) {
	for _, p := range slices.Concat(lists...) {
		all = including(all, p)
	}
	return all
}

func including(all []regress.Product, p regress.Product) []regress.Product {
	if slices.ContainsFunc(all, func(other regress.Product) bool { return slices.Equal(p, other) }) {
		return all
	}
	return append(all, p)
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
