package regress

// Least absolute deviations, by iteratively reweighted least squares.

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/lists"
)

// FitAbsolute is [Fit] for the least absolute error, which suits errors that are mostly small and now and then large.
// Each term must take the share Gain off that error, besides what chance would. The solution's Spread is its mean.
func FitAbsolute(task Task) Solution {
	n := len(task.Target)
	if floats.Norm(task.Target, 1) == 0 {
		return Solution{}
	}
	best := solveAbsolute(task, nil, task.Target)
	errors := task.Errors(best)
	for len(best.Terms) < task.Most && best.Spread > 0 {
		const coarse = 0.5 // so that the rows that fit already do not hide what a term would do for the others
		s := newSearch(task.reweighted(errors, coarse*best.Spread))
		terms := s.extend(best.Terms).Terms
		spare.Put(s)
		longer := solveAbsolute(task, terms, errors)
		if chance := 2 * math.Log(float64(len(task.Terms)+1)) / float64(n); !(longer.Spread < best.Spread*(1-task.Gain-chance)) {
			break
		}
		best, errors = longer, task.Errors(longer)
	}
	return best
}

// solveAbsolute returns the relation with some of a task's terms, starting from another's errors.
func solveAbsolute(task Task, terms []int, errors []float64) (solved Solution) {
	task.Terms = lists.Pick(task.Terms, terms)
	mean := floats.Norm(errors, 1) / float64(len(errors))
	for _, floor := range []float64{0.5, 0.2, 0.1, 0.05, 0.02, 0.02} {
		solved = Solve(task.reweighted(errors, floor*mean))
		errors = task.Errors(solved)
	}
	solved.Terms = lists.Pick(terms, solved.Terms)
	solved.Spread = floats.Norm(errors, 1) / float64(len(errors))
	return solved
}

// reweighted returns a task whose squared errors are absolute ones, near some errors. None counts as less than a floor.
func (task Task) reweighted(errors []float64, floor float64) Task {
	weighted := Task{Ones: make([]float64, len(errors))}
	for i, e := range errors {
		weighted.Ones[i] = 1 / math.Sqrt(max(math.Abs(e), floor))
	}
	times := func(values []float64) []float64 {
		return floats.MulTo(make([]float64, len(values)), values, weighted.Ones)
	}
	weighted.Target = times(task.Target)
	for _, term := range task.Terms {
		weighted.Terms = append(weighted.Terms, times(term))
	}
	return weighted
}
