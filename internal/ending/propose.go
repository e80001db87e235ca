package ending

import (
	"maps"
	"slices"

	"github.com/piaget/piaget/experience"
)

// propose returns the invariants that hold in nearly all of an output's episodes.
func propose(episodes []Tally) (proposed []Invariant) {
	events := commonest(episodes)
	if len(events) < 2 { // a constant output would only tell the episodes' lengths
		return nil
	}
	for _, e := range events {
		proposed = append(proposed, Invariant{Kind: NotLast, Event: e})
	}
	meeting := make([]Tally, 0, len(episodes))
	for _, condition := range append([]Event{experience.Missing}, events...) {
		meeting = slices.DeleteFunc(append(meeting[:0], episodes...), func(t Tally) bool { return !t.meets(condition) })
		if condition != experience.Missing && len(meeting) == len(episodes) {
			continue
		}
		for _, e := range events {
			proposed = append(proposed, bounds(meeting, condition, e)...)
		}
	}
	return append(proposed, sums(episodes, events)...)
}

// commonest returns the events that most episodes hold.
func commonest(episodes []Tally) []Event {
	holding := make([]int, experience.MaxValues+1)
	for _, t := range episodes {
		for e, n := range t.counts {
			if n > 0 {
				holding[e]++
			}
		}
		for e := range t.late {
			holding[e]++
		}
	}
	var events []Event
	for e, n := range holding {
		if n > 0 {
			events = append(events, Event(e))
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return holding[b] - holding[a] })
	return events[:min(len(events), mostEvents)]
}

// bounds returns the limits on an event's count. Apart from "at least once", a limit must be an edge
// that many episodes reach, since a count that thins out towards its extreme will one day go further.
func bounds(episodes []Tally, condition, e Event) (found []Invariant) {
	histogram, lacking := map[int]int{}, 0
	for i := range episodes {
		if episodes[i].Count(e) == 0 {
			lacking++
			if condition != experience.Missing && convincing*lacking > len(episodes) {
				return nil // as with most pairs of events
			}
		}
	}
	for i := range episodes {
		histogram[episodes[i].Count(e)]++
	}
	isEdge := func(count, inward, beyond int) bool {
		at := histogram[count]
		next := at * at / max(at, histogram[count+inward]) // if the episodes went on thinning out at this rate
		return next >= convincing*max(beyond, 1)
	}
	below := 0
	for _, count := range slices.Sorted(maps.Keys(histogram)) {
		above := len(episodes) - below - histogram[count]
		switch {
		case count == 0, count == 1 && condition == e:
		case isEdge(count, +1, below):
			found = append(found, Invariant{Kind: AtLeast, If: condition, Event: e, Count: count})
		case below == histogram[0] && condition != e && len(episodes) >= convincing*max(below, 1):
			found = append(found, Invariant{Kind: AtLeast, If: condition, Event: e, Count: 1})
		}
		if count > 0 && condition == experience.Missing && isEdge(count, -1, above) {
			found = append(found, Invariant{Kind: AtMost, Event: e, Count: count})
		}
		below += histogram[count]
	}
	return found
}
