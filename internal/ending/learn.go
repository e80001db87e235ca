package ending

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/experience"
)

const (
	// convincing is how many times as often as it was broken, or as once, chance must break an invariant.
	convincing = 12
	// mostEvents is how many of an output's events are looked at, the commonest first.
	mostEvents = 64
)

// A candidate is an invariant with the evidence on it.
type candidate struct {
	Invariant
	sample   *sample
	broken   []int // episodes
	byChance int
}

// Learn returns the invariants of a table's episodes, the safest first. The outputs follow so many inputs.
// A truncated episode shows when someone chose to stop, and nothing of how the system ends.
func Learn(t *experience.Table, inputs int) []Invariant {
	whole := wholeRuns(t)
	runs := slices.DeleteFunc(slices.Clone(whole), func(run experience.Run) bool { return t.Stamps[run.To-1].Truncated })
	// Where episodes are often cut off, the rest are the short ones, and show no upper bound.
	censored := convincing*(len(whole)-len(runs)) > len(whole)
	if len(runs) < convincing {
		return nil
	}
	var candidates []candidate
	for output, column := range t.Columns[inputs:] {
		if t.Measures != nil && t.Measures[inputs+output] != nil {
			continue // its bands are no events
		}
		if t.Texts != nil && t.Texts[inputs+output] != nil {
			continue
		}
		s := newSample(column, runs)
		for _, v := range propose(s.real) {
			if censored && v.Kind == AtMost {
				continue
			}
			v.Output = output
			if c, ok := s.weigh(v); ok {
				candidates = append(candidates, c)
			}
		}
	}
	rows := 0
	for _, run := range runs {
		rows += run.To - run.From
	}
	return choose(candidates, rows)
}

// weigh reports whether an invariant holds more often than chance explains.
func (s *sample) weigh(v Invariant) (candidate, bool) {
	c := candidate{Invariant: v, sample: s, byChance: s.byChance(&v)}
	if c.byChance < convincing {
		return c, false
	}
	c.broken = breaking(&v, s.real)
	c.Exceptions = len(c.broken)
	for i := range s.real {
		if v.bearsOn(&s.real[i]) {
			c.Support++
		}
	}
	return c, min(c.byChance, c.Support) >= convincing*max(c.Exceptions, 1)
}

// choose orders the candidates, drops those that say nothing new, and gives each its risk.
//
// The risk comes from holding out each episode in turn. Without it, an invariant that it broke has one
// exception fewer, and if that ranks as high as the one in hand, the episode is a false alarm.
// A single odd episode tells no rate, and so counts only against the invariants that it broke.
func choose(candidates []candidate, rows int) []Invariant {
	rank := func(a, b candidate) int { return cmp.Or(a.Exceptions-b.Exceptions, b.byChance-a.byChance) }
	slices.SortStableFunc(candidates, rank)
	var kept []candidate
	for _, c := range candidates {
		if !slices.ContainsFunc(kept, c.followsFrom) {
			kept = append(kept, c)
		}
	}
	var chosen []Invariant
	alarms, rest := map[int]bool{}, kept
	for _, c := range kept {
		reach := c
		for reach.Exceptions++; len(rest) > 0 && rank(rest[0], reach) <= 0; rest = rest[1:] {
			for _, episode := range rest[0].broken {
				alarms[episode] = true
			}
		}
		if len(alarms) > 1 || c.Exceptions > 0 {
			c.Risk = float64(len(alarms)) / float64(rows)
		}
		chosen = append(chosen, c.Invariant)
	}
	return chosen
}

// followsFrom reports whether another bound on the same count is as tight, and applies wherever this one does.
func (c *candidate) followsFrom(other candidate) bool {
	asTight := c.Kind == AtLeast && other.Count >= c.Count || c.Kind == AtMost && other.Count <= c.Count
	return other.Output == c.Output && other.Kind == c.Kind && other.Event == c.Event && asTight &&
		!slices.ContainsFunc(c.sample.real, func(t Tally) bool { return t.meets(c.If) && !t.meets(other.If) })
}
