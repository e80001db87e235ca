package measure

// Prediction intervals, from the errors that each relation has made.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/tree"
)

// calibrate gives a tree's relations intervals that hold 95% of its values. A relation that is exact,
// as for a stopped pump's flow, holds all of its own, so then the others may hold as few as 90%.
func (p *problem) calibrate(root *Tree[Relation]) {
	const tolerated = 0.963
	for _, r := range tree.Leaves(root) {
		p.errors[r] = slices.Clone(p.errors[r])
		slices.Sort(p.errors[r])
	}
	for percent := 95; percent >= 90; percent-- {
		held, rows := 0.0, 0.0
		for _, r := range tree.Leaves(root) {
			if r.Support == 0 {
				continue
			}
			// New rows miss by more than those that the weights were fitted to.
			n, fitted := float64(r.Support), float64(len(r.Terms)+1)
			widening := math.Sqrt((n + fitted) / max(n-fitted, 1))
			low, high, share := interval(p.errors[r], float64(percent)/100, p.Columns[p.column].Grain)
			r.Low = widening * low
			r.High = widening * high
			held = held + share*n
			rows = rows + n
		}
		if held <= tolerated*rows {
			return
		}
	}
}

// interval returns bounds for a share of new values, given sorted earlier ones, and the share that they
// hold. Where rounding has left many the same, each bound takes those in or leaves them out, whichever
// comes nearer.
func interval(sorted []float64, wanted, grain float64) (low, high, share float64) {
	low, high = quantile(sorted, (1-wanted)/2), quantile(sorted, (1+wanted)/2)
	place := func(x float64) int {
		i, _ := slices.BinarySearch(sorted, x)
		return i
	}
	n, hair := float64(len(sorted)), grain/100
	starts, ends := [2]int{place(low - hair), place(low + hair)}, [2]int{place(high + hair), place(high - hair)}
	share = float64(ends[0]-starts[0]) / n
	for _, from := range starts {
		for _, to := range ends {
			if other := float64(to-from) / n; other > wanted-0.015 && math.Abs(other-wanted) < math.Abs(share-wanted)-0.002 {
				low = sorted[from]
				high = sorted[to-1]
				share = other
			}
		}
	}
	return low, high, share
}
