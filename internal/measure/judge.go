package measure

// How well some causes account for a switch.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// A confusion counts how some causes fare at the rows where they can be read.
type confusion struct {
	rows, events int
	due, hits    int // rows at which a cause held, and those of them with the switch
	// At so many rows a reading was on its threshold: ties with the switch, and idle ones without.
	ties, idle int
	// A delay is several rows on end at which the switch was due and did not come.
	delays, delayed int
}

// shortestDelay is the fewest rows of a delay. Noise in a reading makes a switch a row or two late.
const shortestDelay = 3

func (q *causeSearch) confusion(causes [][]feature.Test) (c confusion) {
	tests := slices.Concat(causes...)
	// A rounded reading that is on a threshold counts as on whichever side the row bears out.
	lenient := q.lenient(causes)
	// A shutdown is one delay, though a schedule comes due on each of its days.
	scheduled := len(tests) == 1 && tests[0].Kind == feature.Schedule
	overdue, latest := 0, int32(-1)
	for _, row := range q.rows {
		if slices.ContainsFunc(tests, func(t feature.Test) bool { return !known(q.At(t.Feature, int(row))) }) {
			continue
		}
		c.rows++
		if q.happens(int(row)) {
			hit := numeric.Count(q.caused(int(row), lenient))
			overdue = 0
			c.events++
			c.due += hit
			c.hits += hit
			c.ties += hit - numeric.Count(q.caused(int(row), causes))
		} else if q.caused(int(row), causes) {
			if row != latest+1 && !scheduled {
				overdue = 0
			}
			latest = row
			overdue++
			c.due++
			if overdue == shortestDelay {
				c.delays++
				c.delayed += shortestDelay
			} else if overdue > shortestDelay {
				c.delayed++
			}
		} else if q.caused(int(row), lenient) {
			c.idle++
		}
	}
	if c.mostlyTies() {
		return q.confusion(lenient)
	}
	const idleForTie = 8
	if c.idle > idleForTie*(c.ties+1) { // the reading rests there, so being there foretells nothing
		c.hits -= c.ties
		c.due -= c.ties
	}
	return c
}

// mostlyTies reports whether too many hits are on a threshold for rounding to be the reason.
func (c confusion) mostlyTies() bool { return 3*c.ties > 2*c.hits }

// excuses reports whether the delays are so few that they are faults of the plant, and not of the causes.
// A mode is itself only supposed, so the plant is never at fault for it.
func (q *causeSearch) excuses(c confusion) bool {
	const switchesForFault, few, rowsForDelayed = 8, 2, 8
	return !q.isMode(q.column) && switchesForFault*c.delays <= c.hits && (c.delays <= few || rowsForDelayed*c.delayed <= c.rows)
}

// judge returns how often some causes are wrong, and the share of the switch's bits that they save.
// A fault counts once however long it lasts, or it would pay for a clause that excuses it.
func (q *causeSearch) judge(causes [][]feature.Test) (wrong int, explained float64) {
	c := q.confusion(causes)
	if 2*c.events < q.happens.count(q.rows) {
		return len(q.rows), 0
	}
	if q.excuses(c) {
		c.rows -= c.delayed - c.delays
		c.due -= c.delayed - c.delays
	}
	wrong = c.due - c.hits + c.events - c.hits
	if wrong == 0 {
		return 0, 1
	}
	return wrong, saving(c.hits, c.due, c.events, c.rows) / max(eventBits(c.events, c.rows), 1)
}

func (q *causeSearch) exact(causes [][]feature.Test) bool {
	wrong, _ := q.judge(causes)
	return wrong == 0
}

func (q *causeSearch) lenient(causes [][]feature.Test) [][]feature.Test {
	lenient := make([][]feature.Test, len(causes))
	for i, tests := range causes {
		for _, test := range tests {
			lenient[i] = append(lenient[i], q.inclusive(test))
		}
	}
	return lenient
}

// inclusive returns a strict test of a measurement with its threshold let in.
func (st *study) inclusive(t feature.Test) feature.Test {
	switch {
	case !t.Measured(st.Columns):
	case t.Op == feature.Below:
		t.Op = feature.AtMost
	case t.Op == feature.Above:
		t.Op = feature.AtLeast
	}
	return t
}

func (q *causeSearch) caused(row int, causes [][]feature.Test) bool {
	return slices.ContainsFunc(causes, func(tests []feature.Test) bool { return q.Passes(row, tests) })
}

// shorter returns whichever causes take fewer bits, with their exceptions.
func (q *causeSearch) shorter(a, b [][]feature.Test) [][]feature.Test {
	if q.bits(b) < q.bits(a) {
		return b
	}
	return a
}

// testBits is the price of naming what a test reads.
const testBits = 8

func (q *causeSearch) bits(causes [][]feature.Test) float64 {
	_, explained := q.judge(causes)
	cost := (1 - explained) * eventBits(q.happens.count(q.rows), len(q.rows))
	for _, test := range slices.Concat(causes...) {
		cost += testBits + complexityOf(test)
	}
	return cost
}

// pruned returns causes without the thresholds that only excuse a fault or two: among so many features,
// some threshold sets any few rows apart.
func (q *causeSearch) pruned(causes [][]feature.Test) [][]feature.Test {
	const fewestExcused = 3
	wrong, _ := q.judge(causes)
	for i := range causes {
		for j, test := range causes[i] {
			fewer := slices.Clone(causes)
			fewer[i] = slices.Delete(slices.Clone(causes[i]), j, j+1)
			fewer = slices.DeleteFunc(fewer, func(tests []feature.Test) bool { return len(tests) == 0 })
			if len(fewer) == 0 || !test.Compares() {
				continue
			}
			if more, _ := q.judge(fewer); more < wrong+fewestExcused {
				return q.pruned(fewer)
			}
		}
	}
	return causes
}
