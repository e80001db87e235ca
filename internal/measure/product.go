package measure

// Interaction terms. Where a linear relation needs two columns, their product or ratio may be what it stands for.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/linear"
	"github.com/piaget/piaget/internal/lists"
)

// interacting returns the best of some terms and the products and ratios of pairs of them, for a task at some rows.
func (p *problem) interacting(task linear.Task, rows []int32, terms []feature.Feature) []feature.Feature {
	candidates := slices.Clone(terms)
	for _, a := range terms {
		for _, b := range terms {
			if a == b || a.Lag != b.Lag || !p.foreignLevel(a) || !p.foreignLevel(b) {
				continue
			}
			if a.Column < b.Column {
				candidates = append(candidates, feature.Feature{Kind: feature.Product, Column: a.Column, Lag: a.Lag, Other: b.Column})
			}
			if divisor := &p.Columns[b.Column]; divisor.Low > 0 || divisor.High < 0 {
				candidates = append(candidates, feature.Feature{Kind: feature.Ratio, Column: a.Column, Lag: a.Lag, Other: b.Column})
			}
		}
	}
	if len(candidates) == len(terms) {
		return terms
	}
	task.Terms = nil
	for _, g := range candidates {
		task.Terms = append(task.Terms, filled(p.Read(g, rows, nil)))
	}
	plain := task
	plain.Terms = task.Terms[:len(terms)]
	// Over a narrow range a product fits about as well as a sum, and the sum is the safer beyond it.
	const clearly = 2 * termGain
	if best := linear.Fit(task); best.Bits < linear.Solve(plain).Bits-clearly*float64(len(rows)) {
		return lists.Pick(candidates, best.Terms)
	}
	return terms
}
