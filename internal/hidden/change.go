package hidden

// Change-point detection, by a likelihood-ratio test for one change in a Bernoulli rate.

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// changeTest proposes nothing. If a focus's results changed once and for all it notes at which step, and
// that ends the search.
func changeTest(_ context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if c.detectsChange && f.decider.Exceptions() >= 4 {
		rows := slices.DeleteFunc(slices.Clone(c.decoding.Rows), func(row int32) bool { return !c.within(f, row) })
		c.changedAt = c.decoding.rateChange(rows, func(row int32) bool { return c.fails(f, row) })
	}
	return offer()
}

// changePoint returns the step from which the decoding's theory was surprised far more often, or 0. That
// shows a change even where the trees can tell the eras apart by the results, and so stay stable.
// Only steps that the theory was not learned from count, since it does better on the others anyway.
func (r *Decoding) changePoint(learned int) int {
	fresh := slices.DeleteFunc(slices.Clone(r.Rows), func(row int32) bool { return r.Table.Stamps[row].Number <= learned })
	if step := r.rateChange(fresh, func(row int32) bool { return r.surprised[row] }); step > 0 && r.Drifted(step-1) {
		return step
	}
	return 0
}

// deterministic reports whether a candidate explains everything by the actions and deterministic elements alone.
// A change could not pass for that.
func (c *candidate) deterministic() bool {
	return !slices.ContainsFunc(c.outputs, c.autoregressive) && !slices.ContainsFunc(c.outputs, unstable) && !slices.ContainsFunc(c.liveElements(), c.approximate)
}

// rateChange returns the step at which some rows' rate of failure changed once and for all, or 0.
// A rate that changes back and forth is left for a hidden element to explain.
func (r *Decoding) rateChange(rows []int32, fails func(row int32) bool) int {
	const (
		leastSteps    = 16
		leastEpisodes = 3
		early         = 64 // steps of an episode
	)
	table := r.Table
	byTime := func(a, b int32) int { return cmp.Compare(table.Stamps[a].Number, table.Stamps[b].Number) }
	if !slices.IsSortedFunc(rows, byTime) {
		slices.SortStableFunc(rows, byTime)
	}
	failed := make([]bool, len(rows))
	for i, row := range rows {
		failed[i] = fails(row)
	}
	at, saved := bestSplit(failed)
	if saved < mdl.ChangePoint || min(at, len(rows)-at) < leastSteps {
		return 0
	}
	// A burst in one episode is no change. Nor is what comes early in many episodes that run side by side.
	episodes := map[int]bool{}
	for _, row := range rows[at:] {
		run := table.RunOf(int(row))
		if from := table.Runs[run].From; table.Stamps[from].Number >= table.Stamps[rows[at]].Number || table.Stamps[min(from+early, int(row))].Number < table.Stamps[rows[at]].Number {
			episodes[run] = true
		}
		if len(episodes) == leastEpisodes {
			break
		}
	}
	_, before := bestSplit(failed[:at])
	_, after := bestSplit(failed[at:])
	if max(before, after) > max(mdl.SecondChangePoint, saved/10) || len(episodes) < min(leastEpisodes, 1+len(table.Runs)/(4*leastEpisodes)) {
		return 0
	}
	// The change is placed late, since it is known only to within a few failures.
	// A new step taken for an old one does no harm.
	failing := failed[at:]
	if failed[at-1] {
		failing = failed[:at]
	}
	gap := len(failing) / len(slices.DeleteFunc(slices.Clone(failing), func(f bool) bool { return !f }))
	at = min(at+8*gap, at+(len(rows)-at)/4)
	return table.Stamps[rows[at]].Number
}

// bestSplit returns the place that best divides a series into two with steady rates, and the bits that saves.
func bestSplit(failed []bool) (at int, saved float64) {
	all := 0
	for _, f := range failed {
		if f {
			all++
		}
	}
	whole, sofar := mdl.Entropy(all, len(failed)-all), 0
	for i := 1; i < len(failed); i++ {
		if failed[i-1] {
			sofar++
		}
		if failed[i] != failed[i-1] {
			if s := whole - mdl.Entropy(sofar, i-sofar) - mdl.Entropy(all-sofar, len(failed)-i-all+sofar); s > saved {
				at, saved = i, s
			}
		}
	}
	return at, saved
}
