package measure

// A Timing says how a switch stands to its causes at a row.
type Timing int

// The timings.
const (
	Idle   Timing = iota // it neither happened nor was due, or the row does not tell
	OnTime               // it happened, for a cause or between rows
	Early                // it happened, and no cause was there
	Late                 // a cause was there, and it did not happen
)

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
