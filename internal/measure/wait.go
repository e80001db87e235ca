package measure

// How long things take. Where rows come at any time, the wait for the next has a tail like any error's, though of its
// logarithm. It may depend on the events at either end, as an answer follows its request sooner than the next request does.

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
)

// Waits bound the time from one row of an episode to the next.
type Waits struct {
	// Column holds the events.
	Column int    `json:"column"`
	Kinds  []Wait `json:"kinds"`
	// Ordered says that rows came in the order of time across episodes, so that any row tells the time for all.
	Ordered bool `json:"ordered,omitempty"`
}

// Ends are the events before and after a wait. A missing one stands for any.
type Ends struct {
	After experience.Value `json:"after,omitempty"`
	For   experience.Value `json:"for,omitempty"`
}

// A Wait sums up the waits with some ends.
type Wait struct {
	Ends
	Count  int     `json:"count"`
	Median float64 `json:"median"`
	// Tail is that of their logarithms.
	Tail Tail `json:"tail"`
	// Due says that hardly any episode stopped at the event that it comes after.
	Due bool `json:"due,omitempty"`
}

// UsualLateness is the share of normal waits that may be found too long by default.
const UsualLateness = UsualFalseAlarms / 2

// Limit returns the longest wait, of two digits, if a share of normal ones may be longer. It is far beyond any that was seen.
func (w *Wait) Limit(falseAlarms float64) float64 {
	const far, heaviest = 3, 1 // a heavier tail has no mean, and is seen only where quick and slow waits are mixed
	tail := w.Tail
	tail.Decay = min(tail.Decay, heaviest)
	limit := max(math.Exp(tail.reach(-math.Log(falseAlarms))), far*math.Exp(tail.Edge))
	return numeric.RoundBy(numeric.Up, limit, limit/10)
}

// FindWaits returns those of a table whose clock is irregular, or nil if there are too few to tell.
func FindWaits(table *experience.Table) *Waits {
	const fewest, rarely, leastDecay = 20, 500, 0.1
	rows, logs := logWaits(table)
	if len(rows) < fewest {
		return nil
	}
	waits := &Waits{Ordered: inTimeOrder(table)}
	groups := map[Ends][]float64{{}: logs}
	pooled := waitBits(groups)
	least := pooled
	for c, events := range table.Columns {
		byEnds := map[Ends][]float64{}
		for i, row := range rows {
			ends := Ends{events[row-1], events[row]}
			byEnds[ends] = append(byEnds[ends], logs[i])
		}
		// Events are worth naming even if all take as long, and a status only if it tells.
		bits := waitBits(byEnds) + termGain*float64(len(rows))
		if changes := lists.Keep(rows, func(row int) bool { return events[row] != events[row-1] }); 2*len(changes) > len(rows) {
			bits = min(bits, pooled-1)
		}
		if bits < least {
			waits.Column, groups, least = c, byEnds, bits
		}
	}
	if least < pooled {
		maps.DeleteFunc(groups, func(ends Ends, _ []float64) bool { return min(ends.After, ends.For) == experience.Missing })
		for i, row := range rows {
			if after := (Ends{After: table.Columns[waits.Column][row-1]}); after.After != experience.Missing {
				groups[after] = append(groups[after], logs[i])
			}
		}
	}
	stops := lastEvents(table, waits.Column)
	for ends, logs := range groups {
		if len(logs) >= fewest {
			usual := math.Exp(median(logs))
			waits.Kinds = append(waits.Kinds, Wait{
				Ends: ends, Count: len(logs), Median: numeric.Round(usual, usual/10), Tail: tailOf(normal(logs, leastDecay), 1, leastDecay),
				Due: ends.After != experience.Missing && rarely*stops[ends.After] < len(logs),
			})
		}
	}
	slices.SortFunc(waits.Kinds, func(a, b Wait) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.After, b.After), cmp.Compare(a.For, b.For))
	})
	return waits
}

// logWaits returns the rows that follow another, with the logarithm of each one's wait. One that the clock
// is too coarse to show counts as its least tick.
func logWaits(table *experience.Table) (rows []int, logs []float64) {
	tick := math.Inf(1)
	for _, run := range table.Runs {
		for row := run.From + 1; row < run.To; row++ {
			if wait := table.Time(row).Since(table.Time(row - 1)); wait >= 0 {
				rows, logs = append(rows, row), append(logs, wait)
				tick = min(tick, cmp.Or(wait, tick))
			}
		}
	}
	if math.IsInf(tick, 1) {
		return nil, nil
	}
	for i, wait := range logs {
		logs[i] = math.Log(max(wait, tick))
	}
	return rows, logs
}

// waitBits is the code length of some groups of logarithms, each normal.
func waitBits(groups map[Ends][]float64) (bits float64) {
	const naming, grain = 24, 0.05
	var costs []float64
	for _, logs := range groups {
		costs = append(costs, naming+mdl.Residuals(len(logs), stat.PopStdDev(logs, nil), grain))
	}
	for _, cost := range slices.Sorted(slices.Values(costs)) { // so that the sum is the same every time
		bits += cost
	}
	return bits
}

// lastEvents counts the runs that stopped at each event, but for those that the end of the log cut off.
func lastEvents(table *experience.Table, column int) map[experience.Value]int {
	stops, newest := map[experience.Value]int{}, 0
	for _, stamp := range table.Stamps {
		newest = max(newest, stamp.Number)
	}
	for _, run := range table.Runs {
		if recent := newest - table.Stamps[run.To-1].Number; recent > table.Len()/100 {
			stops[table.Columns[column][run.To-1]]++
		}
	}
	return stops
}

func inTimeOrder(table *experience.Table) bool {
	rows := make([]int, table.Len())
	for row := range rows {
		rows[row] = row
	}
	slices.SortFunc(rows, func(a, b int) int { return table.Stamps[a].Number - table.Stamps[b].Number })
	return slices.IsSortedFunc(rows, func(a, b int) int { return cmp.Compare(table.Time(a).Seconds, table.Time(b).Seconds) })
}

// Valid reports whether decoded waits, which may be nil, fit columns with so many symbols.
func (w *Waits) Valid(sizes []int) bool {
	return w == nil || w.Column >= 0 && w.Column < len(sizes) && !slices.ContainsFunc(w.Kinds, func(k Wait) bool {
		return int(max(k.After, k.For)) > sizes[w.Column]
	})
}
