package diff

// Step sequences that have changed.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/rule"
)

// stepDifferences words the steps that only one model's sequence has, and those that take another time. It notes
// the signals of such a sequence as retuned.
func (h *crossEvaluation) stepDifferences() (differences []Difference) {
	later := h.parties[1].Model.Wording().Sequences()
	for _, a := range h.parties[0].Model.Wording().Sequences() {
		i := slices.IndexFunc(later, func(b rule.StepSequence) bool { return slices.EqualFunc(a.Signals, b.Signals, strings.EqualFold) })
		if i < 0 {
			continue
		}
		for _, texts := range stepsApart(a, later[i]) {
			differences = append(differences, Difference{Column: a.Name, Before: texts[0], After: texts[1]})
			h.retuned = append(h.retuned, a.Signals...)
		}
	}
	return differences
}

// stepsApart words each step that differs, as it was and as it is.
func stepsApart(a, b rule.StepSequence) (apart [][2]string) {
	const noSuchStep = "(no such step)"
	words := func(q rule.StepSequence, i int) string {
		return fmt.Sprintf("step %d (%s) takes %s", i+1, q.Steps[i].Text, q.Steps[i].Lasts(q.Unit))
	}
	partners := lineUp(a.Steps, b.Steps)
	for i, j := range partners {
		switch {
		case j < 0 && expected(a, i, b):
			apart = append(apart, [2]string{words(a, i), noSuchStep})
		case j >= 0 && a.Unit == b.Unit && retimed(a.Steps[i], b.Steps[j]):
			apart = append(apart, [2]string{words(a, i), words(b, j) + ": usually " + b.Unit.Spell(b.Steps[j].Usual) + ", and not " + a.Unit.Spell(a.Steps[i].Usual)})
		}
	}
	for j := range b.Steps {
		if !slices.Contains(partners, j) && expected(b, j, a) {
			apart = append(apart, [2]string{noSuchStep, words(b, j)})
		}
	}
	return apart
}

// expected reports whether one sequence's step comes so often that another's cycles should have shown it.
func expected(q rule.StepSequence, step int, other rule.StepSequence) bool {
	const fewest = 10
	return q.Steps[step].Visits*other.Cycles >= fewest*q.Cycles || !q.Steps[step].Optional
}

// retimed reports whether a step's usual duration has moved by more than chance would move it.
func retimed(a, b rule.SequenceStep) bool {
	const least = 0.1
	// A median of whole rows may fall on either of two neighbours, however many the visits.
	doubt := func(s rule.SequenceStep) float64 {
		return (s.Longest - s.Shortest) * (0.15 + 2/math.Sqrt(float64(s.Visits)))
	}
	moved := math.Abs(a.Usual - b.Usual)
	return !(a.Shortest == b.Shortest && a.Longest == b.Longest) && moved > least*a.Usual && moved > math.Hypot(doubt(a), doubt(b))
}

// lineUp returns the place of each step's like in another cycle, or -1. It is the longest common subsequence,
// from whichever step the other starts.
func lineUp(a, b []rule.SequenceStep) (best []int) {
	most := -1
	for start := range b {
		same := func(i, j int) bool { return slices.Equal(a[i].Shows, b[(start+j)%len(b)].Shows) }
		partners, common := lists.Common(len(a), len(b), same), 0
		for i, j := range partners {
			if j >= 0 {
				partners[i] = (start + j) % len(b)
				common++
			}
		}
		if common > most {
			best, most = partners, common
		}
	}
	return best
}
