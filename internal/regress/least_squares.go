package regress

// Least squares by Gram-Schmidt, with forward selection of the few terms that save bits.

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/mdl"
)

// A Task is a number to be explained by some of many terms, row by row. No value may be NaN.
type Task struct {
	Target []float64
	Terms  [][]float64
	// Ones, if not nil, is what the constant multiplies in each row. A caller that weighs or filters
	// the target and the terms does the same to a column of ones, and gives it here.
	Ones []float64
	// Most is the limit on the terms of the relation.
	Most int
	// Grain is the finest difference in the target that is worth explaining.
	Grain float64
	// Gain is the least that a term must save on each row, in bits, besides paying for itself. It keeps
	// a relation short where the rows are so many that anything would pay.
	Gain float64
}

// A Solution gives the target as a constant plus a weighted sum of some terms.
type Solution struct {
	Constant float64
	Terms    []int
	Weights  []float64
	// Spread is the root mean square of what is left, and Bits the cost of that and of the relation.
	Spread, Bits float64
}

// Errors returns what a solution leaves of the target at each row.
func (task Task) Errors(r Solution) []float64 {
	errors := slices.Clone(task.Target)
	floats.AddConst(-r.Constant, errors)
	for i, term := range r.Terms {
		floats.AddScaled(errors, -r.Weights[i], task.Terms[term])
	}
	return errors
}

// Fit adds the best term while that saves bits, and then drops or exchanges those that later ones
// have outdone. Its time is that of one pass over the terms for each that it tries.
func Fit(task Task) Solution {
	s := newSearch(task)
	defer spare.Put(s)
	best := s.solve(nil)
	for len(best.Terms) < task.Most {
		longer := s.extend(best.Terms)
		if !s.better(longer, best) {
			break
		}
		best = longer
	}
	for _, term := range best.Terms[:max(len(best.Terms)-1, 0)] {
		rest := slices.DeleteFunc(slices.Clone(best.Terms), func(other int) bool { return other == term })
		for _, r := range []Solution{s.solve(rest), s.extend(rest)} {
			if s.better(r, best) {
				best = r
			}
		}
	}
	return best
}

// Solve returns the relation with all of the task's terms, but for those that others determine.
func Solve(task Task) Solution {
	all := make([]int, len(task.Terms))
	for i := range all {
		all[i] = i
	}
	s := newSearch(task)
	defer spare.Put(s)
	return s.solve(all)
}

// A search holds the terms and then the target, each less its mean, and their products as needed.
type search struct {
	Task
	cells          []float64
	columns        [][]float64
	means, squares []float64
	products       map[int][]float64 // of a column with every other
}

// spare holds finished searches for their cells, which would be most of a learner's garbage.
var spare = sync.Pool{New: func() any { return new(search) }}

func newSearch(task Task) *search {
	s, n := spare.Get().(*search), len(task.Target)
	size := n * (len(task.Terms) + 1)
	cells := slices.Grow(s.cells[:0], size)[:size]
	*s = search{Task: task, cells: cells, products: map[int][]float64{}}
	for i, column := range append(slices.Clip(task.Terms), task.Target) {
		centred, mean := cells[i*n:][:n], 0.0
		if n > 0 && task.Ones != nil {
			mean = floats.Dot(column, task.Ones) / floats.Dot(task.Ones, task.Ones)
			floats.AddScaledTo(centred, column, -mean, task.Ones)
			if floats.Dot(centred, centred) < 1e-20*floats.Dot(column, column) {
				clear(centred) // a constant, but for rounding
			}
		} else if n > 0 { // going by the first value keeps a constant column exactly constant
			copy(centred, column)
			floats.AddConst(-column[0], centred)
			mean = floats.Sum(centred) / float64(n)
			floats.AddConst(-mean, centred)
			mean += column[0]
		}
		s.columns = append(s.columns, centred)
		s.means = append(s.means, mean)
		s.squares = append(s.squares, floats.Dot(centred, centred))
	}
	return s
}

func (s *search) productsOf(i int) []float64 {
	if s.products[i] == nil {
		for _, column := range s.columns {
			s.products[i] = append(s.products[i], floats.Dot(s.columns[i], column))
		}
	}
	return s.products[i]
}

func (s *search) better(a, b Solution) bool {
	const clearly = 0.01
	return a.Bits+s.Gain*float64(len(s.Target)*(len(a.Terms)-len(b.Terms))) < b.Bits-clearly
}

// A basis is some terms made orthonormal, as each one's product with every column.
type basis struct {
	terms []int
	axes  [][]float64
	left  []float64 // of each column's square, outside the basis
}

// independent reports whether enough of a term lies outside the basis to tell it from rounding.
func (s *search) independent(b *basis, term int) bool { return b.left[term] > 1e-10*s.squares[term] }

func (s *search) basisOf(terms []int) *basis {
	b := &basis{left: slices.Clone(s.squares)}
	for _, term := range terms {
		if !s.independent(b, term) {
			continue
		}
		axis := slices.Clone(s.productsOf(term))
		for _, earlier := range b.axes {
			floats.AddScaled(axis, -earlier[term], earlier)
		}
		floats.Scale(1/math.Sqrt(b.left[term]), axis)
		for i, x := range axis {
			b.left[i] -= x * x
		}
		b.terms, b.axes = append(b.terms, term), append(b.axes, axis)
	}
	return b
}

// extend returns the relation with some terms and the one that adds most to them.
func (s *search) extend(terms []int) Solution {
	b, target := s.basisOf(terms), len(s.Terms)
	best, most := terms, 0.0
	for term, shared := range s.productsOf(target)[:target] {
		for _, axis := range b.axes {
			shared -= axis[term] * axis[target]
		}
		const tie = 1 + 1e-9 // goes to the term listed first
		if explained := shared * shared / b.left[term]; s.independent(b, term) && explained > most*tie {
			best, most = append(slices.Clip(terms), term), explained
		}
	}
	return s.solve(best)
}

func (s *search) solve(terms []int) Solution {
	b := s.basisOf(terms)
	target := len(s.Terms)
	n := len(s.Target)
	r := Solution{Constant: s.means[target], Terms: b.terms, Weights: make([]float64, len(b.terms))}
	for i, axis := range slices.Backward(b.axes) {
		sum := axis[target]
		for j := i + 1; j < len(b.terms); j++ {
			sum -= axis[b.terms[j]] * r.Weights[j]
		}
		r.Weights[i] = sum / axis[b.terms[i]]
		r.Constant -= r.Weights[i] * s.means[b.terms[i]]
	}
	const rounding = 1e-13 // below this share, what is left is the arithmetic's own error
	left := max(b.left[target], rounding*s.squares[target])
	r.Spread = math.Sqrt(left / float64(max(n-len(b.terms)-1, 1)))
	r.Bits = mdl.Residuals(n, r.Spread, s.Grain) + float64(len(b.terms)+1)*(mdl.Choice(target+1)+mdl.Choice(n)/2)
	return r
}
