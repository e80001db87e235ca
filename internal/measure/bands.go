package measure

// Supervised discretisation. To the schema trees and the hidden elements, a measurement is one more column of symbols: the
// bands between the thresholds that matter to them.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/tree"
)

// Band returns the number of a measurement's band, counted from 1. It is 0 if the value is missing,
// or the measurement has no thresholds.
func (l *Laws) Band(column int, x float64) int {
	thresholds := l.Thresholds[column]
	if len(thresholds) == 0 || !known(l.Columns[column].Reading(x)) {
		return 0
	}
	band := 1
	for i := range thresholds {
		if thresholds[i].Passes(x) {
			band++
		}
	}
	return band
}

// bands returns the number of bands between some thresholds.
func bands(thresholds []feature.Test) int {
	if len(thresholds) == 0 {
		return 0
	}
	return len(thresholds) + 1
}

// findBands gives each measurement the thresholds that say something of a result without a control.
func (st *study) findBands() {
	st.Thresholds = make([][]feature.Test, len(st.Columns))
	if !slices.ContainsFunc(st.Columns, func(c feature.Column) bool { return c.Measured() }) {
		return
	}
	for c := range st.unexplained {
		rows := st.sampleOf(c)
		for _, happens := range st.results(c, rows) {
			sought := false
			for tests, odds := range tree.Leaves(st.oddsTree(rows, happens, st.knownBefore(c), bandDepth)) {
				if odds.sure() {
					st.addThresholds(tests...)
				} else if !sought && 8*odds.Rows > len(rows)/len(st.Columns[c].Values) {
					sought = true
					st.latches(c, st.Passing(rows, slices.DeleteFunc(slices.Clone(tests), feature.Test.Compares)...), happens)
				}
			}
		}
	}
}

// bandDepth is that of the trees which find thresholds for the schema trees.
const bandDepth = 4

// unexplained yields the results that are symbols, vary, and have no control.
func (st *study) unexplained(yield func(column int) bool) {
	for c, column := range st.Columns {
		if column.Role == feature.Result && len(column.Values) > 1 && !st.Expects(c) && st.Sequence(c) == nil && !yield(c) {
			return
		}
	}
}

// sampleOf returns some of the rows at which a column has a value.
func (st *study) sampleOf(column int) []int32 {
	return sample(st.Where(func(row int) bool { return known(st.Values[column][row]) }), 1<<15)
}

// results returns the events of a column's having each of its commonest values at some rows. Of two, one says all.
func (st *study) results(column int, rows []int32) (events []event) {
	const most = 8
	values, counts := slices.Clone(st.Columns[column].Values), map[float64]int{}
	for _, row := range rows {
		counts[st.Values[column][row]]++
	}
	if len(values) > most {
		slices.SortStableFunc(values, func(a, b float64) int { return counts[b] - counts[a] })
	}
	for _, v := range values[numeric.Count(len(values) == 2):min(len(values), most)] {
		events = append(events, func(row int) bool { return st.Values[column][row] == v })
	}
	return events
}

// sure reports whether the event nearly always or nearly never happened.
func (o *Odds) sure() bool { return 20*min(o.Events, o.Rows-o.Events) <= o.Rows }

// knownBefore returns what a schema tree for a result can read, with measurements in place of their bands.
func (st *study) knownBefore(target int) (features []feature.Feature) {
	for c, column := range st.near(target) {
		if column.Measured() && column.Role == feature.Given {
			features = append(features, feature.Feature{Column: c})
		} else if (column.Measured() || column.Choice()) && !st.isMode(c) && st.Sequence(c) == nil {
			features = append(features, feature.Feature{Column: c, Lag: 1})
		}
		if column.Choice() && column.Role == feature.Given {
			features = append(features, feature.Feature{Column: c})
		}
	}
	return features
}

func (st *study) addThresholds(tests ...feature.Test) {
	const most = 7
	for _, test := range tests {
		if !test.Rising() {
			test = test.Not()
		}
		test.Feature = feature.Feature{Column: test.Column}
		thresholds := st.Thresholds[test.Column]
		if st.Columns[test.Column].Measured() && len(thresholds) < most && !slices.ContainsFunc(thresholds, func(t feature.Test) bool { return t.Threshold == test.Threshold }) {
			test.Margin = st.margin(test)
			st.Thresholds[test.Column] = append(thresholds, test)
			slices.SortFunc(st.Thresholds[test.Column], func(a, b feature.Test) int { return cmp.Compare(a.Threshold, b.Threshold) })
		}
	}
}

// margin is the distance from a threshold to its few nearest values, which is how well they fix it.
func (st *study) margin(t feature.Test) float64 {
	const nearest = 8
	var distances []float64
	for _, x := range st.Values[t.Column] {
		distances = append(distances, math.Abs(x-t.Threshold))
	}
	distances = sortedKnown(distances)
	return distances[min(nearest, len(distances)/16)]
}

// latches looks for a threshold whose passing is remembered: one on a measurement's highest or lowest
// value since the episode began, or since an input last had some value.
func (st *study) latches(target int, rows []int32, happens event) {
	const mostFeatures = 256
	resets := [][]feature.Test{{{Op: feature.Is, Threshold: missing}}}
	for c, column := range st.near(target) {
		for _, v := range column.Values {
			if column.Role == feature.Given && column.Choice() {
				resets = append(resets, []feature.Test{{Feature: feature.Feature{Column: c}, Op: feature.Is, Threshold: v}})
			}
		}
	}
	// The extremes stand in a study of their own, as its columns.
	extremes, sources := &study{Laws: &Laws{}, Series: &feature.Series{Depth: st.Depth}}, []int(nil)
	var features []feature.Feature
	for _, reset := range resets {
		for c, column := range st.near(target) {
			for _, further := range []func(x, y float64) float64{math.Max, math.Min} {
				if column.Measured() && len(features) < min(mostFeatures, 1<<22/st.Len()) {
					features, sources = append(features, feature.Feature{Column: len(features), Lag: 1}), append(sources, c)
					extremes.Columns, extremes.Values = append(extremes.Columns, column), append(extremes.Values, st.extremes(c, reset, further))
				}
			}
		}
	}
	if ranked := extremes.rank(rows, happens, features); len(ranked) > 0 && ranked[0].saved > eventBits(happens.count(rows), len(rows))/2 {
		ranked[0].Column = sources[ranked[0].Column]
		st.addThresholds(ranked[0].Test)
	}
}

// extremes returns a column's extreme at each row, since its run began or a row passed some tests.
func (st *study) extremes(column int, reset []feature.Test, further func(x, y float64) float64) []float64 {
	extremes, extent := slices.Clone(st.Values[column]), spanOf(st.Values[column])
	for row, x := range extremes {
		switch {
		case st.Passes(row, reset):
			extremes[row] = -further(-extent.Low, -extent.High) // the other extreme
		case st.Depth[row] == 0 || !known(extremes[row-1]):
		case known(x):
			extremes[row] = further(x, extremes[row-1])
		default:
			extremes[row] = extremes[row-1]
		}
	}
	return extremes
}
