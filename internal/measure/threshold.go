package measure

// Where a switch's true threshold lies, when the best cut of the rows is not it.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// between returns the threshold of a controller that acts between rows, if one of the best tests points to one.
func (q *causeSearch) between(ranked []candidate) (feature.Test, bool) {
	for _, c := range ranked {
		_, explained := q.judge([][]feature.Test{{c.Test}})
		if c.Lag == 0 && explained > 0.95 { // the rows do show a threshold passed
			break
		}
		if test, ok := q.betweenRows(c.Test); ok && explained > 0.25 {
			return test, true
		}
	}
	return feature.Test{}, false
}

// betweenRows tries the idea that the controller acts the moment that a measurement crosses a
// threshold, and returns that threshold.
//
// No cut finds it then, since rows show the measurement only before it got there and after it turned
// back. But it never passes the threshold while the switch is still to come, and the nearer it was,
// the more of the next change is spent turning back.
func (q *causeSearch) betweenRows(rough feature.Test) (feature.Test, bool) {
	const fewest = 8
	if rough.Kind != feature.Value || !q.Columns[rough.Column].Measured() {
		return rough, false
	}
	sign, now := 1.0, feature.Feature{Column: rough.Column}
	if !rough.Rising() {
		sign = -1
	}
	change, before := feature.Feature{Kind: feature.Change, Column: now.Column}, feature.Feature{Column: now.Column, Lag: 1}
	rows := filter(q.rows, func(row int) bool { return known(q.At(change, row)) })
	switches, stays := filter(rows, q.happens), filter(rows, func(row int) bool { return !q.happens(row) })
	if len(switches) < fewest || len(stays) < fewest {
		return rough, false
	}
	last, changes := q.Read(before, switches, nil), q.Read(change, switches, nil)
	_, turning := stat.LinearRegression(last, changes, nil, false)
	_, usual := stat.LinearRegression(q.Read(before, stays, nil), q.Read(change, stays, nil), nil, false)
	correlation := stat.Correlation(last, changes, nil)

	// Distances from the extreme. They are spread evenly up to a sharp edge, unless noise blurs it.
	reached := q.Read(now, stays, nil)
	for i := range reached {
		reached[i] *= -sign
	}
	for i := range last {
		last[i] *= -sign
	}
	slices.Sort(last)
	edge := min(last[0], slices.Min(reached))
	sharp := last[len(last)/10]-edge < 0.3*(last[len(last)/2]-edge)
	if !(turning < min(usual, 0)-0.5 && (correlation < -0.85 || correlation < -0.65 && sharp)) {
		return rough, false
	}
	doubt := 14 * (last[len(last)/2] - edge) / float64(len(last)) // seven times the usual distance to the threshold
	test := feature.Test{Feature: now, Op: feature.Below, Threshold: numeric.Roundest(edge-doubt, edge)}
	if sign > 0 {
		test = feature.Test{Feature: now, Op: feature.Above, Threshold: numeric.Roundest(-edge, -edge+doubt)}
	}
	return test, q.runsInto(test, sign, switches, stays)
}

// runsInto reports whether a measurement behaves as one does that meets a threshold between rows. It heads
// for the threshold, and is within a row's travel of it before nearly every switch. It does not come to rest
// at one reading, as an empty tank does, for then the rows would show the threshold. And if it is never
// seen past the threshold, it heads away again after the switch.
func (q *causeSearch) runsInto(test feature.Test, sign float64, switches, stays []int32) bool {
	const travel = 1.5 // times a fast row's
	change, values := feature.Feature{Kind: feature.Change, Column: test.Column}, q.Values[test.Column]
	towards := q.Read(change, stays, nil)
	floats.Scale(sign, towards)
	slices.Sort(towards)
	readings := map[float64]int{}
	var near, resting, past, away int
	for _, row := range switches {
		near += numeric.Count(sign*(test.Threshold-values[row-1]) <= travel*quantile(towards, 0.95))
		readings[values[row]]++
		resting = max(resting, readings[values[row]])
		past += numeric.Count(test.Passes(values[row]))
		away += numeric.Count(int(row)+1 < q.Len() && sign*q.At(change, int(row)+1) < 0)
	}
	n := len(switches)
	return quantile(towards, 0.5) > 0 && 10*near >= 9*n && 2*resting < n && (past > 0 || 10*away >= 9*n)
}

// admitThresholds makes a strict test of a cause let in its threshold, if the switch seldom came past it or
// all but always came on it: a tank that empties falls to 0, and never below it.
func (q *causeSearch) admitThresholds(tests []feature.Test) {
	rows := q.Passing(q.rows, q.lenient([][]feature.Test{tests})[0]...)
	for i, test := range tests {
		on := filter(rows, func(row int) bool { return !test.Passes(q.At(test.Feature, row)) })
		ties, switches := q.happens.count(on), q.happens.count(rows)
		if 3*ties > 2*switches || 4*ties > switches && 10*ties >= 9*len(on) {
			tests[i] = q.inclusive(test)
		}
	}
}

// throughNoise moves a threshold to where a noisy measurement typically stood as it crossed. The best
// cut lies to one side of that, since it would sooner cover rows without a switch than miss one with.
func (q *causeSearch) throughNoise(test feature.Test) feature.Test {
	earlier := test.Earlier()
	var crossings []float64
	for _, row := range filter(q.rows, q.happens) {
		crossings = append(crossings, (q.At(test.Feature, int(row))+q.At(earlier, int(row)))/2)
	}
	crossings = sortedKnown(crossings)
	if column := q.Columns[test.Column]; !test.Measured(q.Columns) || len(crossings) == 0 || 8*q.usualStep(test.Feature, q.rows) > column.Range {
		return test
	}
	doubt := 2 * (quantile(crossings, 0.75) - quantile(crossings, 0.25)) / math.Sqrt(float64(len(crossings)))
	middle := quantile(crossings, 0.5)
	test.Threshold = numeric.Roundest(middle-doubt, middle+doubt)
	return test
}

// roundOff drops those digits of each threshold that noise has put there, and returns the exceptions.
func (q *causeSearch) roundOff(causes [][]feature.Test) int {
	wrong, _ := q.judge(causes)
	tolerated := wrong + int(2*math.Sqrt(float64(wrong)))
	for _, tests := range causes {
		for i := range tests {
			test, exact := &tests[i], tests[i].Threshold
			for tolerated > 0 && test.Compares() && !test.Timer() && test.Threshold != 0 {
				was := test.Threshold
				test.Threshold = numeric.Round(was, math.Pow10(lastPlace(was)+1))
				more, _ := q.judge(causes)
				if more > tolerated || test.Threshold == was || math.Abs(test.Threshold-exact) > q.usualStep(test.Feature, q.rows) {
					test.Threshold = was
					break
				}
				wrong = more
			}
		}
	}
	return wrong
}
