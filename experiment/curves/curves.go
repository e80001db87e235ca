// Package curves judges transfer from learning curves, as section 6.1 of the Jean paper does.
//
// In the control condition, B, a learner starts afresh on a task. In the transfer condition, AB,
// it has learned another task, A, first. [Compare] sets the areas under their curves side by side.
// The package knows nothing of learners, so the curves may come from anywhere.
package curves

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// A Condition holds the learning curves of some replications, all tested at the same points.
type Condition struct {
	// Trials are the numbers of training trials after which there was a test, in rising order.
	Trials []float64 `json:"trials"`
	// Scores has a row for each replication, with a score for each test.
	Scores [][]float64 `json:"scores"`
}

// A Set holds the conditions of one experiment. A may be empty, since it is only drawn.
type Set struct{ A, B, AB Condition }

// Names are those of a set's conditions, in the order of [Set.Conditions].
var Names = [3]string{"A", "B", "AB"}

// Conditions returns A, B and AB.
func (s *Set) Conditions() [3]*Condition { return [3]*Condition{&s.A, &s.B, &s.AB} }

// Areas returns the area under each curve, by the trapezoid rule. Their mean is the area under the
// mean curve. The condition must be one that [Compare] accepts.
func (c Condition) Areas() []float64 {
	areas := make([]float64, len(c.Scores))
	for i, scores := range c.Scores {
		areas[i] = integrate.Trapezoidal(c.Trials, scores)
	}
	return areas
}

// Mean returns the mean curve, and the standard error of each point, which is 0 for a single curve.
func (c Condition) Mean() (means, errs []float64) {
	means, errs = make([]float64, len(c.Trials)), make([]float64, len(c.Trials))
	column := make([]float64, len(c.Scores))
	for test := range c.Trials {
		for i, scores := range c.Scores {
			column[i] = scores[test]
		}
		if means[test] = stat.Mean(column, nil); len(column) > 1 {
			errs[test] = stat.StdErr(stat.StdDev(column, nil), float64(len(column)))
		}
	}
	return means, errs
}

// largest keeps areas and variances finite.
const largest = 1e100

func usable(x float64) bool { return math.Abs(x) <= largest }

func (c Condition) validate() error {
	switch {
	case len(c.Scores) < 2:
		return fmt.Errorf("the statistics need at least 2 replications, and it has %d", len(c.Scores))
	case len(c.Trials) < 2:
		return fmt.Errorf("an area needs at least 2 tests a curve, and it has %d", len(c.Trials))
	}
	for i, trials := range c.Trials {
		if !usable(trials) || i > 0 && trials <= c.Trials[i-1] {
			return errors.New("the numbers of trials must be finite and rising")
		}
	}
	for i, scores := range c.Scores {
		if len(scores) != len(c.Trials) || slices.ContainsFunc(scores, func(x float64) bool { return !usable(x) }) {
			return fmt.Errorf("replication %d needs a finite score for each of the %d tests", i+1, len(c.Trials))
		}
	}
	return nil
}
