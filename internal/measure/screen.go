package measure

// Short cuts through many features and many rows.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/schema"
)

// screen returns the few features that look best on a sample of the rows, in their own order.
func (st *study) screen(rows []int32, e event, features []feature.Feature) []feature.Feature {
	const kept, mostEvents, mostOthers = 4, 256, 1024
	if len(features) <= kept {
		return features
	}
	events := sample(filter(rows, e), mostEvents)
	both := append(slices.Clip(events), sample(filter(rows, func(row int) bool { return !e(row) }), mostOthers)...)
	scores, order := make([]float64, len(features)), make([]int, len(features))
	var values []float64
	for i, g := range features {
		values = st.Read(g, both, values)
		scores[i], order[i] = roughSaving(values[:len(events)], values[len(events):], st.symbolic(g)), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var best []feature.Feature
	for _, i := range slices.Sorted(slices.Values(order[:kept])) {
		best = append(best, features[i])
	}
	return best
}

// roughSaving is the share of an event's bits saved by the best cut between bins that span its values.
func roughSaving(events, others []float64, symbols bool) float64 {
	const bins = 32
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range events {
		if known(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	var counts [2][bins + 3]int
	var totals [2]int
	scale := bins / max(high-low, 1e-300)
	for class, values := range [2][]float64{events, others} {
		for _, x := range values {
			switch {
			case x < low:
				counts[class][0]++
			case x > high:
				counts[class][bins+2]++
			case known(x):
				counts[class][1+int((x-low)*scale)]++
			default:
				continue
			}
			totals[class]++
		}
	}
	best := 0.0
	hits := 0
	passed := 0
	n := totals[0] + totals[1]
	for bin := range counts[0] {
		if symbols {
			hits, passed = 0, 0
		}
		if here := counts[0][bin] + counts[1][bin]; here > 0 {
			hits, passed = hits+counts[0][bin], passed+here
			best = max(best, saving(hits, passed, totals[0], n))
		}
	}
	return best / max(eventBits(totals[0], n), 0.8*eventBits(len(events), len(events)+len(others)), 1)
}

// bestCut spares a long series most of its sorting: a sample shows about where the cut is, and only the
// values near there are told apart.
func bestCut(task schema.CutTask) (schema.Cut, bool) {
	const sampled, reach = 1 << 11, 1 << 6
	if feature := task.Features[0]; len(task.Rows) > 4*sampled && !feature.Symbols {
		rough, near := task, task
		rough.Rows = sample(task.Rows, sampled)
		cut, _, ok := schema.BestCut(rough)
		var sorted []float64
		for _, row := range rough.Rows {
			sorted = append(sorted, feature.Rows[row])
		}
		slices.Sort(sorted)
		at, _ := slices.BinarySearch(sorted, cut.Threshold)
		low, high := math.Inf(-1), math.Inf(1)
		if at > reach {
			low = sorted[at-reach]
		}
		if at+reach < len(sorted) {
			high = sorted[at+reach]
		}
		near.Features = []schema.Measure{{Rows: make([]float64, len(feature.Rows))}}
		for row, x := range feature.Rows {
			near.Features[0].Rows[row] = min(max(x, low), high)
		}
		if cut, _, found := schema.BestCut(near); ok && found && cut.Below > low && cut.Above < high {
			return cut, true
		}
	}
	cut, _, ok := schema.BestCut(task)
	return cut, ok
}
