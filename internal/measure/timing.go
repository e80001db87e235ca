package measure

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A Timing says how a switch stands to its causes at a row.
type Timing int

// The timings.
const (
	Idle   Timing = iota // it neither happened nor was due, or the row does not tell
	OnTime               // it happened, for a cause or between rows
	Early                // it happened, and no cause was there
	Late                 // a cause was there, and it did not happen
)

// Awaits reports whether each way for a status to leave its last value has causes, none of them a timer yet to start.
func (f *Follower) Awaits(c *Control) bool {
	for i := range c.Switches {
		sw := &c.Switches[i]
		if sw.From != f.Last(c.Column) {
			continue
		}
		if sw.Causes == nil || slices.ContainsFunc(sw.Tests(), func(t feature.Test) bool { return t.Timer() && !known(f.At(t.Feature, f.Row())) }) {
			return false
		}
	}
	return true
}

// Timings yields the timing of each switch at the row in hand, whose results have been set.
func (f *Follower) Timings(yield func(*Switch, Timing) bool) {
	f.deduce()
	for _, c := range f.laws.Controls {
		from, to := f.Last(c.Column), f.Value(c.Column)
		for i := range c.Switches {
			sw, timing := &c.Switches[i], Idle
			switch due, _ := sw.due(&f.Series, f.Row(), nil); {
			case sw.From != from || !known(due):
			case to == from && due > 0:
				timing = Late
			case to == sw.To && (due >= 0 || sw.Between):
				timing = OnTime
			case to == sw.To:
				timing = Early
			}
			if !yield(sw, timing) {
				return
			}
		}
	}
}
