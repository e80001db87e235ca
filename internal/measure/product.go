package measure

// Interaction terms. Where a linear relation needs two columns, their product or ratio may be what it stands for.

import (
	"math"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/regress"
)

// interacting returns the best of some terms and the products and ratios of pairs of them, for a task at some rows.
func (p *problem) interacting(task regress.Task, rows []int32, terms []feature.Feature) []regress.Product {
	candidates := plainly(terms)
	for _, a := range terms {
		for _, b := range terms {
			if a == b || a.Lag != b.Lag || !p.foreignLevel(a) || !p.foreignLevel(b) {
				continue
			}
			if a.Column < b.Column {
				candidates = append(candidates, regress.Product{{Feature: a}, {Feature: b}})
			}
			if divisor := &p.Columns[b.Column]; divisor.Low > 0 || divisor.High < 0 {
				candidates = append(candidates, regress.Product{{Feature: a}, {Feature: b, Shape: regress.Reciprocal}})
			}
		}
	}
	if len(candidates) == len(terms) {
		return candidates
	}
	task.Terms = nil
	for _, product := range candidates {
		task.Terms = append(task.Terms, filled(product.Read(p.Series, rows)))
	}
	plain := task
	plain.Terms = task.Terms[:len(terms)]
	// Over a narrow range a product fits about as well as a sum, and the sum is the safer beyond it.
	const clearly = 2 * termGain
	if best := regress.Fit(task); best.Bits < regress.Solve(plain).Bits-clearly*float64(len(rows)) {
		return lists.Pick(candidates, best.Terms)
	}
	return candidates[:len(terms)]
}

// plainly returns some features, each as a term of its own.
func plainly(features []feature.Feature) (terms []regress.Product) {
	for _, g := range features {
		terms = append(terms, regress.Plain(g))
	}
	return terms
}

// productSlack is [Watcher.slack] for a product or a ratio, by the product rule at the columns' extremes.
func (w *Watcher) productSlack(p regress.Product) (slack float64) {
	size := 1.0
	for _, f := range p {
		column := &w.laws.Columns[f.Column]
		low, high := math.Abs(column.Low), math.Abs(column.High)
		largest, off := max(low, high), w.slack(f.Feature)
		if f.Shape == regress.Reciprocal {
			largest = 1 / min(low, high)
			off *= largest * largest
		}
		slack = slack*largest + size*off
		size *= largest
	}
	return slack
}
