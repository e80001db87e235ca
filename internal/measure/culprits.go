package measure

// What a watcher remembers of an episode's latest faults.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

// A culprit is a column that was blamed some rows ago, for being off by up to some doubt.
type culprit struct {
	column, ago int
	doubt       float64
}

// ageFaults is called at each row.
func (f *Follower) ageFaults() {
	const remembered = 8 // rows
	f.faults <<= 1
	for i := range f.culprits {
		f.culprits[i].ago++
	}
	f.culprits = slices.DeleteFunc(f.culprits, func(c culprit) bool { return c.ago > remembered })
}

// noteFault keeps the culprits in the order in which their faults began.
func (f *Follower) noteFault(b Breach) {
	f.faults |= 1
	if i := f.culprit(b.Column); i >= 0 {
		f.culprits[i] = culprit{b.Column, 0, b.doubt}
	} else if b.Certain {
		f.culprits = append(f.culprits, culprit{b.Column, 0, b.doubt})
	}
}

// troubled reports whether several of the episode's latest rows had faults.
func (f *Follower) troubled() bool { return bits.OnesCount8(f.faults) > 1 }

func (f *Follower) culprit(column int) int {
	return slices.IndexFunc(f.culprits, func(c culprit) bool { return c.column == column })
}

func (f *Follower) blamedLately(column int) bool { return f.culprit(column) >= 0 }

// seniority ranks the columns by how long a fault has been under way in them, from 0 for none.
func (f *Follower) seniority(column int) int {
	if i := f.culprit(column); i >= 0 {
		return 1 + len(f.culprits) - i
	}
	return numeric.Count(f.Shifted() == column)
}

// doubt returns how far off a column with a fault under way may be.
func (f *Follower) doubt(column int) float64 {
	if f.Shifted() == column {
		return 1.5 * math.Abs(f.shift.jump)
	}
	return f.culprits[f.culprit(column)].doubt
}
