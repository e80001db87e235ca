package experience

import (
	"math"
	"slices"
	"strconv"
)

// FewestIntervals is the number of intervals that show whether a clock is regular.
const FewestIntervals = 8

// Since returns the seconds from an earlier time, or NaN if either is unknown.
func (t Time) Since(earlier Time) float64 {
	switch {
	case !t.Known() || !earlier.Known():
		return math.NaN()
	case t.Dated():
		return math.Round((t.Seconds-earlier.Seconds)*1e6) / 1e6 // Unix seconds hold no more
	}
	return t.Seconds - earlier.Seconds
}

// OnTime reports whether an interval is one period. It allows for a clock that jitters, and for months.
func OnTime(interval, period float64) bool { return math.Abs(interval-period) < period/2 }

// UsualPeriod returns the interval that nearly all steps keep to, or 0, and how many keep to it.
func UsualPeriod(intervals []float64) (period float64, keeping int) {
	const jitter, mostMissing = 0.25, 0.2
	if len(intervals) < FewestIntervals {
		return 0, 0
	}
	median := slices.Sorted(slices.Values(intervals))[len(intervals)/2]
	for _, interval := range intervals {
		if math.Abs(interval-median) < jitter*median {
			keeping++
		}
	}
	if float64(keeping) < (1-mostMissing)*float64(len(intervals)) {
		return 0, 0
	}
	period, _ = strconv.ParseFloat(strconv.FormatFloat(median, 'g', 7, 64), 64) // without the error of subtracting
	return period, keeping
}
