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
	exact, scatter := 0, 0.0
	for _, interval := range intervals {
		off := math.Abs(interval - median)
		if off < jitter*median {
			keeping++
			scatter += off
		}
		if off == 0 {
			exact++
		}
	}
	if float64(keeping) < (1-mostMissing)*float64(len(intervals)) {
		return 0, 0
	}
	tolerance := median * 1e-7 // the error of subtracting
	if 4*exact < keeping {     // and that of a median
		tolerance = max(tolerance, 5*scatter/math.Pow(float64(keeping), 1.5))
	}
	return roundest(median, tolerance), keeping
}

// roundest returns the number with the fewest digits that is near another.
func roundest(x, tolerance float64) float64 {
	for digits := 1; ; digits++ {
		round, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if math.Abs(round-x) <= tolerance {
			return round
		}
	}
}
