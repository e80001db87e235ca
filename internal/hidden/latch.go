package hidden

// Hidden state for a table. The other searches explain one output's tree at a time, and in a view of many sensors each
// has something to explain. This one asks what would make whole outcomes certain, and prices that in the table.
//
// A latch holds a constant of its episode, from the first of a few views that show it. Its first two views are outcomes
// of the same action in the same view, since what a hidden constant shows for the first time looks like chance.

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// withLatches returns the candidate with no other elements than the latches that save bits in its table.
func (c *candidate) withLatches(ctx context.Context, idle []int) *candidate {
	const most = 3 // each divides the table's counts again
	c = c.revised(c.liveElements())
	for len(c.liveElements()) < min(most, c.MaxElements) && ctx.Err() == nil {
		s := c.newLatchSearch(c.sensorOutputs(idle))
		latch := s.best()
		if latch == nil {
			break
		}
		recipe := Recipe{Drivers: c.featuresOfKind(Result, c.sensorOutputs(idle)), Latch: true}
		c = c.revised(nil, newElement{&element{Recipe: recipe}, s.values(latch)})
	}
	return c
}

// A latchRule gives the value that each of its views sets. Those count from 1, and 0 is for before any.
type latchRule map[int32]int

type latchSearch struct {
	*candidate
	views      []int32 // by row: what was seen after it
	situations []int32 // by row: the view before it, with the action and the elements
	runs       [][]int // by view: those that hold it
	open       []openRow

	// outcomes holds the number of each open situation's first outcome, and last the number of them all.
	outcomes []int
	known    int // views
}

// An openRow is one whose situation has had several outcomes.
type openRow struct {
	outcome int
	seen    []int32 // the episode's views so far, the latest first
}

func (c *candidate) newLatchSearch(sensors []int) *latchSearch {
	const mostRows = 1 << 10
	s := &latchSearch{
		candidate: c, outcomes: []int{0}, views: c.numberRows(c.featuresOfKind(Result, sensors)),
		situations: c.numberRows(slices.Concat(c.featuresOfKind(Previous, sensors), c.inputs()[:c.Logged()], c.hiddenFeatures())),
	}
	s.known = int(slices.Max(s.views)) + 1
	s.runs = make([][]int, s.known)
	for i, run := range c.decoding.Table.Runs {
		for _, view := range s.views[run.From:run.To] {
			if runs := s.runs[view]; len(runs) == 0 || runs[len(runs)-1] != i {
				s.runs[view] = append(runs, i)
			}
		}
	}
	outcomes, rows := c.outcomeKinds(s.views), c.decoding.actedRows()
	followed := make([][]int32, len(s.situations))
	for _, row := range rows {
		if own := &followed[s.situations[row]]; !slices.Contains(*own, outcomes[row]) {
			*own = append(*own, outcomes[row])
		}
	}
	table, places := c.decoding.Table, map[int32]int{}
	for _, row := range slices.Backward(rows) {
		situation := s.situations[row]
		if len(followed[situation]) < 2 || len(s.open) == mostRows {
			continue
		}
		if _, ok := places[situation]; !ok {
			places[situation] = s.outcomes[len(s.outcomes)-1]
			s.outcomes = append(s.outcomes, places[situation]+len(followed[situation]))
		}
		seen := latestFirst(s.views[table.Runs[table.RunOf(int(row))].From:row])
		s.open = append(s.open, openRow{places[situation] + slices.Index(followed[situation], outcomes[row]), seen})
	}
	return s
}

// latestFirst returns the distinct ones among the last views of an episode.
func latestFirst(views []int32) (distinct []int32) {
	const farthest = 256
	for _, view := range slices.Backward(views[max(len(views)-farthest, 0):]) {
		if !slices.Contains(distinct, view) {
			distinct = append(distinct, view)
		}
	}
	return distinct
}

// outcomeKinds numbers each row's view with what it earned, and whether it ended its episode. Of a reward with
// many values it tells only the side of the median.
func (c *candidate) outcomeKinds(views []int32) []int32 {
	const few = 8
	hashes := make([]uint64, len(c.ends))
	for row, view := range views {
		hashes[row] = mix(0, uint64(view))
	}
	for _, j := range c.RewardOutputs {
		results, amounts := c.features[c.Feature(Result, j)], c.amounts(j)
		sorted := slices.Sorted(slices.Values(amounts))
		varied := len(slices.CompactFunc(slices.Clone(sorted), func(a, b float64) bool { return cmp.Compare(a, b) == 0 })) > few
		for row, v := range results.Rows {
			if varied {
				v = Value(1 + cmp.Compare(amounts[row], sorted[len(sorted)/2]))
			}
			hashes[row] = mix(hashes[row], uint64(v))
		}
	}
	return numberHashes(hashes)
}

// best returns the latch that saves most bits, grown greedily from the best pair of views, or nil if none saves any.
func (s *latchSearch) best() (best latchRule) {
	least := s.bits(nil)
	consider := func(l latchRule) {
		if !s.constant(l) {
			return
		}
		if bits := s.bits(l); bits < least {
			best, least = l, bits
		}
	}
	for _, pair := range s.alternatives() {
		consider(latchRule{pair[0]: 1, pair[1]: 2})
	}
	var seen []int32
	for _, row := range s.open {
		seen = append(seen, row.seen...)
	}
	slices.Sort(seen)
	seen = slices.Compact(seen)
	for size := 0; size < len(best); {
		size = len(best)
		for _, view := range seen {
			base := best
			for value := range slices.Max(slices.Collect(maps.Values(base))) + 1 {
				wider := maps.Clone(base)
				wider[view] = value + 1
				consider(wider)
			}
		}
	}
	return best
}

// constant reports whether no episode has set a latch to two values. One that may change would also be bent to
// tell places apart, and leave most of its combinations with the views untried.
func (s *latchSearch) constant(l latchRule) bool {
	held := make([]int, len(s.decoding.Table.Runs))
	for view, value := range l {
		for _, run := range s.runs[view] {
			if held[run] != 0 && held[run] != value {
				return false
			}
			held[run] = value
		}
	}
	return true
}

// alternatives returns the pairs of views that have followed one situation.
func (s *latchSearch) alternatives() (pairs [][2]int32) {
	const mostViews, mostPairs = 32, 1 << 12
	followed := map[int32][]int32{}
	for _, row := range s.decoding.Rows {
		view, others := s.views[row], followed[s.situations[row]]
		if slices.Contains(others, view) || len(others) == mostViews || len(pairs) > mostPairs {
			continue
		}
		for _, other := range others {
			pairs = append(pairs, [2]int32{other, view})
		}
		followed[s.situations[row]] = append(others, view)
	}
	return pairs
}

// bits returns the length of a latch, and of the open rows' outcomes by their situation and its value.
func (s *latchSearch) bits(l latchRule) float64 {
	sets := make([]int, s.known)
	values := 1
	for view, value := range l {
		sets[view] = value
		values = max(values, value+1)
	}
	outcomes := s.outcomes[len(s.outcomes)-1]
	counts := make([]int, values*outcomes)
	for _, row := range s.open {
		value := 0
		if at := slices.IndexFunc(row.seen, func(view int32) bool { return sets[view] > 0 }); at >= 0 {
			value = sets[row.seen[at]]
		}
		counts[value*outcomes+row.outcome]++
	}
	bits := float64(len(l)) * (mdl.Choice(s.known) + 1)
	for value := range values {
		for i, end := range s.outcomes[1:] {
			bits += mdl.Multinomial(counts[value*outcomes:][s.outcomes[i]:end])
		}
	}
	return bits
}

// values returns a latch's value before each row, as an element has it.
func (s *latchSearch) values(l latchRule) []Value {
	values := make([]Value, len(s.views))
	for _, run := range s.decoding.Table.Runs {
		held := 0
		for row := run.From; row < run.To; row++ {
			values[row] = Value(held + 1)
			held = cmp.Or(l[s.views[row]], held)
		}
	}
	return values
}
