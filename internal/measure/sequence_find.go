package measure

// The search for sequences. A switch that comes once a cycle cuts the log into cycles, and signals are then
// added by forward selection, each if that saves bits against its switching on its own.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
)

const (
	fewestCycles = 6
	// brief is the most rows of jitter, or of a glitch.
	brief = 3
)

// A signal is a status that holds its values for rows on end. Those go by their places in the column's.
type signal struct {
	column, values int
	// It takes the i-th of the values To at the i-th of the rows. The first is what it starts with.
	rows []int32
	to   []byte
	// bits is what each of its switches costs if nothing foretells them.
	bits float64
}

// signalOf returns a column as a signal, or nil if it is none.
func signalOf(s *feature.Series, columns []feature.Column, c int) *signal {
	if !columns[c].Choice() || columns[c].Data {
		return nil
	}
	g, values, last := &signal{column: c, values: len(columns[c].Values)}, columns[c].Values, missing
	held, left := make([]int, g.values), make([]int, g.values)
	for row, x := range s.Values[c] {
		if x != last && slices.Contains(values, x) {
			g.rows, g.to, last = append(g.rows, int32(row)), append(g.to, byte(slices.Index(values, x))), x
			left[g.to[len(g.to)-1]]++
		}
		if known(last) {
			held[g.to[len(g.to)-1]]++
		}
	}
	if !Lasting(len(g.rows), s.Len()) {
		return nil
	}
	for v := range held {
		g.bits += mdl.Entropy(left[v], held[v]-left[v]) / float64(len(g.rows))
	}
	g.bits += math.Log2(float64(g.values - 1))
	return g
}

// Lasting reports whether a status that switches so often in so many rows could be a signal of a sequence.
func Lasting(switches, rows int) bool {
	const fewest, shortestStay = 4, 2.5 // the second in rows on average, where a coin's is 2
	return switches >= fewest && shortestStay*float64(switches) <= float64(rows)
}

// steadyIn reports whether a signal switches equally often between most of some rows and the next. Its
// switches may jitter around those very rows, so it is also tried with cuts that come just after them.
func (g *signal) steadyIn(cuts []int32) bool {
	return slices.ContainsFunc([]int32{0, brief + 1}, func(delay int32) bool {
		cycles, most := map[int]int{}, 0
		from, _ := slices.BinarySearch(g.rows, cuts[0]+delay)
		for _, cut := range cuts[1:] {
			switches, _ := slices.BinarySearch(g.rows[from:], cut+delay)
			from += switches
			cycles[switches] += numeric.Count(switches > 0)
			most = max(most, cycles[switches])
		}
		return 10*most >= 7*(len(cuts)-1)
	})
}

// An anchor is a signal's taking a value, as the start of a cycle. Some other signals are steady in those cycles.
type anchor struct {
	*signal
	value  byte
	cycles int
	steady []*signal
}

// anchors returns the best anchor for each of a few lengths of cycle, the shortest first.
func anchors(signals []*signal) (best []anchor) {
	const tried, mostRanked, sampled = 3, 256, 32
	var all []anchor
	for _, g := range signals {
		for v := range byte(g.values) {
			var cuts []int32
			for i, row := range g.rows[1:] {
				if g.to[i+1] == v {
					cuts = append(cuts, row)
				}
			}
			if len(cuts) <= fewestCycles {
				continue
			}
			latest := cuts[max(len(cuts)-sampled, 0):]
			steady := lists.Keep(signals, func(other *signal) bool { return other != g && other.steadyIn(latest) })
			if len(steady) > 0 || g.values > 3 && g.steadyIn(latest) {
				all = append(all, anchor{g, v, len(cuts), steady})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b anchor) int { return len(b.steady) - len(a.steady) })
	for _, a := range all[:min(len(all), mostRanked)] {
		alike := func(b anchor) bool { return 20*max(a.cycles-b.cycles, b.cycles-a.cycles) <= a.cycles+20 }
		if len(best) < tried && !slices.ContainsFunc(best, alike) && align([]*signal{a.signal}, a.value) != nil {
			best = append(best, a)
		}
	}
	slices.SortStableFunc(best, func(a, b anchor) int { return cmp.Compare(b.cycles, a.cycles) })
	return best
}

// grow returns the cycle from an anchor with those of some signals that belong in it.
func (a anchor) grow(signals []*signal) *cycle {
	const mostTried, mostCopies = 48, 2
	others := lists.Keep(signals, func(g *signal) bool { return g != a.signal && !slices.Contains(a.steady, g) })
	others = slices.Concat(a.steady, others)
	best := align([]*signal{a.signal}, a.value)
	for _, g := range others[:min(len(others), mostTried)] {
		// A flag that stays up over many steps in some cycles would give each of those a copy, and no reader is helped by that.
		wider := align(append(slices.Clip(best.signals), g), a.value)
		if wider != nil && wider.saved > best.saved && wider.inherited() <= len(best.nodes)+mostCopies {
			best = wider
		}
	}
	return best
}

// bestCycle returns the cycle that some signals go through, or nil.
func bestCycle(signals []*signal) (best *cycle) {
	for _, a := range anchors(signals) {
		// Parts of two kinds that happen to alternate make a cycle of twice the steps, which says little more.
		c := a.grow(signals)
		if c.stands() && (best == nil || c.saved > 2*best.saved || c.saved > best.saved && 2*len(c.nodes) <= 3*len(best.nodes)) {
			best = c
		}
	}
	return best
}

func signalsOf(s *feature.Series, columns []feature.Column) (signals []*signal) {
	for c := range s.Values {
		if g := signalOf(s, columns, c); g != nil {
			signals = append(signals, g)
		}
	}
	return signals
}

// Cyclic reports whether some statuses of a series go through a cycle of steps.
func Cyclic(s *feature.Series, columns []feature.Column) bool {
	return bestCycle(signalsOf(s, columns)) != nil
}

// findSequences adds a column for each sequence that it finds, and no more than so many.
func (st *study) findSequences(most int) {
	signals := lists.Keep(signalsOf(st.Series, st.Columns), func(g *signal) bool { return !st.isMode(g.column) })
	for range min(most, mostSequences) {
		c := bestCycle(signals)
		if c == nil || st.ctx.Err() != nil {
			return
		}
		st.addSequence(c.sequence(st.Columns))
		signals = lists.Keep(signals, func(g *signal) bool { return !slices.Contains(c.signals, g) })
	}
}
