package measure

// Holding the finished laws against the series as it was logged, so that each count which is stated can
// be made again from the log, and what was left out of the limits is told.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/internal/tree"
)

// An Exception is some rows in a row at which a column broke the laws that were learned from it.
type Exception struct {
	Column int   `json:"column"`
	First  Place `json:"first"`
	Last   Place `json:"last"`
	// Value is that of the first row, and Rows the number up to the last.
	Value float64 `json:"value"`
	Rows  int     `json:"rows"`
	// Fault says what was wrong with it.
	Fault Fault `json:"fault"`
}

// A Fault is a way to break a law.
type Fault string

// The faults.
const (
	Outside Fault = "outside" // an envelope
	Stuck   Fault = "stuck"
	TooSoon Fault = "early" // a switch
	Overdue Fault = "late"
)

// recount counts each law's support and exceptions anew, with the wild values back in the series.
func (st *study) recount() {
	restored := false
	for c, values := range st.logged {
		if values != nil {
			st.Values[c], restored = values, true
		}
	}
	laws := st.Invariants
	if restored {
		st.ForgetTimers()
		laws = slices.Concat(laws, slices.DeleteFunc(slices.Clone(st.Forecasts), Law.running))
	}
	threshold := st.Threshold(UsualFalseAlarms)
	par.Map(len(laws), func(i int) bool {
		st.recountLaw(&laws[i], threshold)
		return true
	})
	for _, c := range st.Controls {
		for i := range c.Switches {
			st.recountSwitch(c.Column, &c.Switches[i])
		}
	}
}

// recountLaw counts as exceptions the errors beyond an envelope's limits at a threshold of surprise.
func (st *study) recountLaw(law *Law, threshold float64) {
	for _, r := range tree.Leaves(law.Tree) {
		r.Support, r.Exceptions = 0, 0
	}
	for row, x := range st.Values[law.Column] {
		r := leafAt(law.Tree, st.Series, row)
		if r == nil {
			continue
		}
		err := x - r.At(st.Series, row)
		r.Support += numeric.Count(known(err))
		if r.Over.Rows > 0 && (err > r.Over.Edge || -err > r.Under.Edge) && !r.Limits(law.Column, threshold).holds(err) {
			r.Exceptions++
		}
	}
}

// recountSwitch gives each cause the switches at which it held, and as exceptions the rows at which it held
// in vain. A switch at which none held counts for the first, and is an exception too unless it came between rows.
func (st *study) recountSwitch(column int, sw *Switch) {
	if len(sw.Causes) == 0 {
		return
	}
	for i := range sw.Causes {
		sw.Causes[i] = Cause{Tests: sw.Causes[i].Tests, Steps: sw.Causes[i].Steps}
	}
	q := st.searchCauses(column, sw)
	tests, lenient := sw.Tests(), q.lenient(sw.causes())
	for _, row := range q.rows {
		happened, caused := q.happens(int(row)), false
		for i := range sw.Causes {
			if cause := &sw.Causes[i]; st.Passes(int(row), cause.Tests) {
				caused = true
				cause.Count += numeric.Count(happened)
				cause.Exceptions += numeric.Count(!happened)
			}
		}
		if happened && !caused {
			unread := slices.ContainsFunc(tests, func(t feature.Test) bool { return !known(st.At(t.Feature, int(row))) })
			sw.Causes[0].Count++
			sw.Causes[0].Exceptions += numeric.Count(!sw.Between && !unread)
			sw.Causes[0].Ties += numeric.Count(!sw.Between && !unread && q.caused(int(row), lenient))
		}
	}
	sw.Exceptions = 0
	for _, cause := range sw.Causes {
		sw.Exceptions += cause.Exceptions - cause.Ties
	}
}

// findExceptions lists what a watcher finds in the series itself.
func (st *study) findExceptions() {
	const most, reach = 100, 6 // exceptions, and rows between the faults of one
	if !st.hasExceptions() {
		return
	}
	watcher, blank := st.Watch(UsualFalseAlarms), st.Follow()
	var f *Follower
	type open struct{ at, row int }
	latest := map[int]open{}
	for row := 0; row < st.Len() && st.ctx.Err() == nil; row++ {
		if st.Depth[row] == 0 {
			f = blank.Fresh()
		}
		f.SetTime(st.Time(row))
		for c, values := range st.Values {
			f.Set(c, values[row])
		}
		for _, b := range watcher.Check(f, row) {
			if b.Switch != nil && row < b.Switch.since || b.Drift != 0 {
				continue
			}
			if o, ok := latest[b.Column]; ok && row-o.row <= reach {
				st.Exceptions[o.at].Last = st.place(row)
				st.Exceptions[o.at].Rows += row - o.row
				latest[b.Column] = open{o.at, row}
			} else if len(st.Exceptions) < most && b.Certain && known(st.Values[b.Column][row]) {
				latest[b.Column] = open{len(st.Exceptions), row}
				st.Exceptions = append(st.Exceptions, Exception{b.Column, st.place(row), st.place(row), st.Values[b.Column][row], 1, b.Fault})
			}
		}
		f.Advance()
	}
}

func (st *study) hasExceptions() bool {
	for _, law := range st.Invariants {
		for _, r := range tree.Leaves(law.Tree) {
			if r.Exceptions > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(st.Controls, func(c Control) bool {
		return slices.ContainsFunc(c.Switches, func(sw Switch) bool { return sw.Exceptions > 0 })
	})
}
