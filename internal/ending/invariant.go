// Package ending learns what holds of an episode by its end: which events it has held and how often,
// how their counts are related, and after which events it never stops. An event is a value of an output.
//
// An invariant must hold in nearly all episodes, and chance must be no explanation of that: it has
// to fail often when the rows are dealt out anew among the episodes, and, if it waits for an
// episode's end, also when episodes are cut off at random.
package ending

import (
	"errors"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
)

// An Event is a value of an output.
type Event = experience.Value

// A Kind says what an invariant claims of its event.
type Kind string

// The kinds of invariant.
const (
	AtLeast Kind = "at_least" // an episode holds it Count times or more
	AtMost  Kind = "at_most"  // Count times or fewer
	Sum     Kind = "sum"      // Count times, plus the Terms
	NotLast Kind = "not_last" // another event follows it
)

// An Invariant is a claim about the events of one output.
type Invariant struct {
	Output int  `json:"output"`
	Kind   Kind `json:"kind"`
	// If limits the claim to the episodes that hold this event, unless it is Missing.
	If    Event  `json:"if,omitempty"`
	Event Event  `json:"event"`
	Count int    `json:"count,omitempty"`
	Terms []Term `json:"terms,omitempty"`
	// Support is the number of episodes that the claim bore on, and Exceptions of those that broke it.
	Support    int `json:"support"`
	Exceptions int `json:"exceptions,omitempty"`
	// Risk is the false alarms a row to expect of this invariant and all safer ones together.
	Risk float64 `json:"risk,omitempty"`
}

// A Term is a multiple of an event's count.
type Term struct {
	Times int   `json:"times"`
	Event Event `json:"event"`
}

// A Tally sums up one output over an episode so far.
type Tally struct {
	counts []int32         // by event
	late   map[Event]int32 // of the events that a column met after its first few, which may be thousands
	Last   Event
}

// Add counts one more event. A missing value is none.
func (t *Tally) Add(e Event) {
	if e == experience.Missing {
		return
	}
	t.Last = e
	if e == experience.Unseen {
		return
	}
	const few = 128
	if e >= few {
		if t.late == nil {
			t.late = map[Event]int32{}
		}
		t.late[e]++
		return
	}
	t.counts = lists.Reach(t.counts, int(e))
	t.counts[e]++
}

// Count returns how often the episode has held an event.
func (t *Tally) Count(e Event) int {
	if int(e) < len(t.counts) {
		return int(t.counts[e])
	}
	return int(t.late[e])
}

func (t *Tally) meets(condition Event) bool {
	return condition == experience.Missing || t.Count(condition) > 0
}

// Due returns the count that the invariant sets for its event.
func (v *Invariant) Due(t *Tally) int {
	due := v.Count
	for _, term := range v.Terms {
		due += term.Times * t.Count(term.Event)
	}
	return due
}

// Broken reports whether an episode that ended here would break the invariant.
func (v *Invariant) Broken(t *Tally) bool {
	switch {
	case !t.meets(v.If):
		return false
	case v.Kind == AtLeast:
		return t.Count(v.Event) < v.Count
	case v.Kind == AtMost:
		return t.Count(v.Event) > v.Count
	case v.Kind == Sum:
		return t.Count(v.Event) != v.Due(t)
	}
	return t.Last == v.Event
}

// bearsOn reports whether an episode puts the invariant to a test.
func (v *Invariant) bearsOn(t *Tally) bool {
	if v.Kind == AtLeast || v.Kind == Sum && v.Count != 0 {
		return t.meets(v.If)
	}
	return t.Count(v.Event) > 0 || v.Due(t) != v.Count
}

// Validate checks decoded invariants against the number of values of each output.
func Validate(invariants []Invariant, sizes []int) error {
	for _, v := range invariants {
		if v.Output < 0 || v.Output >= len(sizes) || !slices.Contains([]Kind{AtLeast, AtMost, Sum, NotLast}, v.Kind) {
			return errors.New("an invariant of episodes is malformed")
		}
		absent := func(t Term) bool { return t.Event == experience.Missing || int(t.Event) > sizes[v.Output] }
		if int(v.If) > sizes[v.Output] || absent(Term{Event: v.Event}) || slices.ContainsFunc(v.Terms, absent) {
			return errors.New("an invariant of episodes counts a value that does not exist")
		}
	}
	return nil
}
