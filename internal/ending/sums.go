package ending

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/regress"
)

// sums returns relations that may give one event's count by those of a few others: the least squares,
// rounded to whole numbers. An event that has been given so is not used again, so that no relation repeats another.
func sums(episodes []Tally, events []Event) (found []Invariant) {
	const glimpsed, mostFitted = 200, 5000
	few, all := newCounts(episodes, glimpsed, events), newCounts(episodes, mostFitted, events)
	free := slices.Clone(events)
	for _, e := range events {
		others := slices.DeleteFunc(slices.Clone(free), func(other Event) bool { return other == e })
		if _, broken := few.sum(e, others); 4*broken > len(few.episodes) { // as it is for most events
			continue
		}
		if v, broken := all.sum(e, others); len(v.Terms) > 0 && convincing*broken <= len(all.episodes) {
			found, free = append(found, v), others
		}
	}
	return found
}

// counts holds how often each of the latest episodes had each event.
type counts struct {
	episodes []Tally
	of       map[Event][]float64
}

func newCounts(episodes []Tally, most int, events []Event) counts {
	c := counts{episodes[max(len(episodes)-most, 0):], map[Event][]float64{}}
	for _, e := range events {
		column := make([]float64, len(c.episodes))
		for i := range column {
			column[i] = float64(c.episodes[i].Count(e))
		}
		c.of[e] = column
	}
	return c
}

// sum returns the best relation for an event, and the number of episodes that break it.
func (c counts) sum(e Event, others []Event) (v Invariant, broken int) {
	const mostTerms = 5
	task := regress.Task{Target: c.of[e], Most: mostTerms, Grain: 0.1}
	for _, other := range others {
		task.Terms = append(task.Terms, c.of[other])
	}
	fit, v := regress.Fit(task), Invariant{Kind: Sum, Event: e}
	for i, term := range fit.Terms {
		if times := int(math.Round(fit.Weights[i])); times != 0 {
			v.Terms = append(v.Terms, Term{times, others[term]})
		}
	}
	rests := make([]int, len(c.episodes))
	for i := range rests {
		rests[i] = c.episodes[i].Count(e) - v.Due(&c.episodes[i])
	}
	slices.Sort(rests)
	v.Count = rests[len(rests)/2]
	return v, len(breaking(&v, c.episodes))
}
