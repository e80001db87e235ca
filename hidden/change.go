package hidden

// Noticing that the system has changed.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/internal/bits"
)

// turned reports whether a focus's results changed once and for all at some step, and notes the step.
// Results that change back and forth are left for a hidden element to explain.
func (d *draft) turned(f focus) bool {
	const (
		sure, plain   = 32, 14 // bits that a turn must save: to be believed, and to cast doubt on another
		leastSteps    = 16
		leastEpisodes = 3
	)
	if !d.watchful || f.decider.Exceptions() < leastSteps/4 {
		return false
	}
	table := d.reading.Table
	rows := slices.DeleteFunc(slices.Clone(d.reading.Rows), func(row int32) bool { return !d.within(f, row) })
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(table.Stamps[a].Number, table.Stamps[b].Number) })
	results, previous := d.features[d.Feature(Result, f.output)].Rows, d.features[d.Feature(Previous, f.output)].Rows
	failed := make([]bool, len(rows))
	for i, row := range rows {
		failed[i] = results[row] != f.decider.Expected(previous[row])
	}
	at, saved := turn(failed)
	if saved < sure || min(at, len(rows)-at) < leastSteps {
		return false
	}
	episodes := map[int]bool{}
	for _, row := range rows[at:] {
		if episodes[table.RunOf(int(row))] = true; len(episodes) == leastEpisodes {
			break
		}
	}
	_, before := turn(failed[:at])
	_, after := turn(failed[at:])
	if max(before, after) < plain && len(episodes) >= min(leastEpisodes, 1+len(table.Runs)/(4*leastEpisodes)) {
		d.changed = table.Stamps[rows[at]].Number
	}
	return d.changed > 0
}

// turn returns the place that best divides a series into two with steady rates, and the bits that saves.
func turn(failed []bool) (at int, saved float64) {
	all := 0
	for _, f := range failed {
		if f {
			all++
		}
	}
	whole, sofar := bits.Entropy(all, len(failed)-all), 0
	for i := 1; i < len(failed); i++ {
		if failed[i-1] {
			sofar++
		}
		if failed[i] != failed[i-1] {
			if s := whole - bits.Entropy(sofar, i-sofar) - bits.Entropy(all-sofar, len(failed)-i-all+sofar); s > saved {
				at, saved = i, s
			}
		}
	}
	return at, saved
}
