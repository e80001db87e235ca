package automaton

// Stretches that begin in one state, from which a prefix tree can be built.

import (
	"cmp"
	"slices"
	"sort"
)

// leastRoots is the number of stretches from one state that a prefix tree needs.
const leastRoots = 32

// roots returns the rows of the runs that start an episode or, if those are few, of the stretches that follow a
// synchronising sequence. It returns nil if those are few too.
func (t *trace) roots() (roots [][2]int) {
	for _, run := range t.problem.Runs {
		if run.Starts {
			roots = append(roots, [2]int{run.From, run.To})
		}
	}
	if len(roots) >= leastRoots {
		return roots
	}
	roots = t.synchronised()
	for i, ticks := range roots {
		from, _ := slices.BinarySearch(t.rows, int32(ticks[0]))
		roots[i] = [2]int{from, from + ticks[1] - ticks[0]}
	}
	return roots
}

// synchronised stands in for resets. It looks for a synchronising sequence: a frequent series of symbols
// after which the next steps always go the same way. It returns the stretches that follow it. The search
// is a beam search that lengthens series backwards, one symbol at a time.
func (t *trace) synchronised() [][2]int {
	const longestSeries, longestStretch, breadth = 12, 40, 8
	if t.channels > 1 {
		return nil
	}
	all := make([]int, 0, len(t.ticks))
	for from, to := range t.runs {
		for tick := from + longestSeries + 1; tick+2 < to; tick++ {
			all = append(all, tick)
		}
	}
	type series struct {
		after        []int // ticks
		disagreement float64
	}
	beam := []series{{after: all}}
	for back := 1; back <= longestSeries && len(beam) > 0; back++ {
		var longer []series
		for _, s := range beam {
			bySymbol := make([][]int, len(t.event))
			for _, tick := range s.after {
				bySymbol[t.ticks[tick-back]] = append(bySymbol[t.ticks[tick-back]], tick)
			}
			for _, after := range bySymbol {
				if len(after) >= leastRoots {
					longer = append(longer, series{after, t.disagreement(after)})
				}
			}
		}
		slices.SortStableFunc(longer, func(a, b series) int {
			return cmp.Or(cmp.Compare(a.disagreement, b.disagreement), len(b.after)-len(a.after))
		})
		beam = longer[:min(len(longer), breadth)]
		if len(beam) > 0 && beam[0].disagreement == 0 {
			var stretches [][2]int
			for i, from := range beam[0].after {
				to := min(from+longestStretch, t.ends[sort.SearchInts(t.ends, from+1)])
				if i+1 < len(beam[0].after) {
					to = min(to, beam[0].after[i+1])
				}
				stretches = append(stretches, [2]int{from, to})
			}
			return stretches
		}
	}
	return nil
}

// disagreement is the share of some ticks from which the same two events led to other results than at first,
// or 0 if noise could account for that.
func (t *trace) disagreement(ticks []int) float64 {
	first, differing := map[[2]int32][2]int32{}, 0
	for _, tick := range ticks {
		symbols := [2]int32(t.ticks[tick:])
		events := [2]int32{t.event[symbols[0]], t.event[symbols[1]]}
		if seen, ok := first[events]; !ok {
			first[events] = symbols
		} else if seen != symbols {
			differing++
		}
	}
	if share := float64(differing) / float64(len(ticks)-len(first)+1); share > 4*t.contexts[0].code.Noise {
		return share
	}
	return 0
}
