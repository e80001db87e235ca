package hidden

import "github.com/piaget/piaget/experience"

// A Bookmark is where a tracker stands between two steps, in little space.
type Bookmark struct {
	values  []Value   // the last outputs, then the elements
	beliefs []float64 // of the elements in doubt
}

// Mark returns the tracker's place in an episode that has begun. It may reuse the space of an old bookmark.
func (t *Tracker) Mark(old Bookmark) Bookmark {
	b := Bookmark{append(append(old.values[:0], t.of(Previous)...), t.of(Hidden)...), old.beliefs[:0]}
	for k, v := range t.of(Hidden) {
		if v == experience.Missing {
			b.beliefs = append(b.beliefs, t.beliefs[k]...)
		}
	}
	return b
}

// Resume returns to a place.
func (t *Tracker) Resume(b Bookmark) {
	t.begun = true
	outputs := copy(t.of(Previous), b.values)
	copy(t.of(Hidden), b.values[outputs:])
	for k, v := range t.of(Hidden) {
		if v == experience.Missing {
			used := copy(t.beliefs[k], b.beliefs)
			b.beliefs = b.beliefs[used:]
		}
	}
}
