package measure

// Spurious regression (Granger and Newbold, 1974): series that wander or trend fit one another well
// though they have nothing to do with each other, and part ways as soon as the log is over.

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/regress"
)

// foreignLevel reports whether a term is the level of another column. Changes do not wander.
func (p *problem) foreignLevel(g feature.Feature) bool {
	return (g.Kind == feature.Value || g.Paired()) && g.Column != p.column
}

// mereTrends returns the chosen terms that say no more than a smooth curve in time does.
func (p *problem) mereTrends(task regress.Task, rows []int32, chosen []int) (trends []feature.Feature) {
	const degree = 3
	if !slices.ContainsFunc(lists.Pick(p.terms, chosen), p.foreignLevel) || len(rows) < 8*degree {
		return nil
	}
	var curve [][]float64
	for power := range degree {
		values := make([]float64, len(rows))
		for i, row := range rows {
			values[i] = 2*float64(row-rows[0])/float64(rows[len(rows)-1]-rows[0]) - 1
		}
		if power > 0 {
			floats.Mul(values, curve[power-1])
		}
		curve = append(curve, values)
	}
	cost := func(terms []int) float64 {
		with := regress.Task{Target: task.Target, Terms: slices.Concat(curve, lists.Pick(task.Terms, terms))}
		return mdl.Residuals(len(rows), regress.Solve(with).Spread, task.Grain)
	}
	all := cost(chosen)
	for i, term := range chosen {
		if p.foreignLevel(p.terms[term]) && cost(slices.Delete(slices.Clone(chosen), i, i+1))-all < termGain/4*float64(len(rows)) {
			trends = append(trends, p.terms[term])
		}
	}
	return trends
}

// spurious reports whether a fit goes by other columns' levels with no sign of a real bond: its errors
// do not revert to their mean, as those of cointegrated series do, nor does it explain the changes.
func (p *problem) spurious(f *fit) bool {
	if f.Support < 3 || !slices.ContainsFunc(f.Features(), p.foreignLevel) || reverts(f.errors) {
		return false
	}
	var changes, left []float64
	values := p.Values[p.column]
	for i := 1; i < len(f.rows); i++ {
		if row := f.rows[i]; row == f.rows[i-1]+1 {
			changes = append(changes, values[row]-values[row-1])
			left = append(left, f.errors[i]-f.errors[i-1])
		}
	}
	const explained = 0.25 // of the variance
	return !(stat.Variance(left, nil) < (1-explained)*stat.Variance(changes, nil))
}

// reverts reports whether errors are stationary, by their block means and by the Dickey-Fuller statistic.
func reverts(errors []float64) bool {
	const critical = 100 // far beyond the tables' 1%, since the terms were chosen among many
	n := len(errors)
	rho := stat.Correlation(errors[:n-1], errors[1:], nil)
	return !(float64(n)*(1-rho) < min(critical, float64(n)/2)) && stationary(errors)
}
