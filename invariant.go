package piaget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/ending"
)

// An Invariant is something that holds of an episode by its end, such as the events that it has held.
type Invariant struct {
	Column string `json:"column"`
	// Claim says what holds, as in "an episode holds close at least once".
	Claim string `json:"claim"`
	// Support is the number of remembered episodes that it bore on, and Exceptions of those that broke it.
	Support    int `json:"support"`
	Exceptions int `json:"exceptions,omitempty"`
}

// String returns the claim after its column, without its support.
func (v Invariant) String() string { return quote(v.Column) + ": " + v.Claim }

func (v Invariant) evidence() string { return evidence(v.Support, "episode", v.Exceptions) }

// invariants words a model's invariants of episodes. Two bounds that meet are said as one, and so
// are all the events of an output that never came last.
func (w wording) invariants(all []ending.Invariant) (worded []Invariant) {
	var said []ending.Invariant
	for _, v := range all {
		invariant := w.invariant(v)
		at := slices.IndexFunc(said, func(other ending.Invariant) bool { return goTogether(v, other) })
		if at < 0 {
			said, worded = append(said, v), append(worded, invariant)
			continue
		}
		joined := &worded[at]
		joined.Support, joined.Exceptions = max(joined.Support, v.Support), joined.Exceptions+v.Exceptions
		if v.Kind == ending.NotLast {
			joined.Claim += " or " + w.event(v, v.Event)
		} else {
			joined.Claim = w.subject(v) + "holds " + w.event(v, v.Event) + " exactly " + times(v.Count)
		}
	}
	return worded
}

func goTogether(a, b ending.Invariant) bool {
	switch {
	case a.Output != b.Output || a.If != b.If || a.Exceptions+b.Exceptions > 1 || a.Kind == ending.Sum || b.Kind == ending.Sum:
		return false
	case a.Kind == ending.NotLast || b.Kind == ending.NotLast:
		return a.Kind == b.Kind && a.Exceptions+b.Exceptions == 0
	}
	return a.Event == b.Event && a.Count == b.Count
}

func (w wording) invariant(v ending.Invariant) Invariant {
	claim, event := w.subject(v), w.event(v, v.Event)
	switch v.Kind {
	case ending.AtLeast:
		claim += "holds " + event + " at least " + times(v.Count)
	case ending.AtMost:
		claim += "holds " + event + " at most " + times(v.Count)
	case ending.Sum:
		claim += "has counts with " + w.equation(v)
	default:
		claim += "does not end after " + event
	}
	return Invariant{w.layout.Outputs[v.Output], claim, v.Support, v.Exceptions}
}

func (w wording) subject(v ending.Invariant) string {
	if v.If == experience.Missing {
		return "an episode "
	}
	return "an episode with " + w.event(v, v.If) + " "
}

// equation writes a sum without minus signs, as in #open = #close + 2 * #fail.
func (w wording) equation(v ending.Invariant) string {
	sides := map[bool][]string{false: {"#" + w.event(v, v.Event)}}
	for _, term := range v.Terms {
		text := "#" + w.event(v, term.Event)
		if n := max(term.Times, -term.Times); n > 1 {
			text = fmt.Sprint(n, " * ", text)
		}
		sides[term.Times > 0] = append(sides[term.Times > 0], text)
	}
	if v.Count != 0 || sides[true] == nil {
		sides[v.Count >= 0] = append(sides[v.Count >= 0], fmt.Sprint(max(v.Count, -v.Count)))
	}
	return strings.Join(sides[false], " + ") + " = " + strings.Join(sides[true], " + ")
}

// event spells a value of the output that an invariant is about.
func (w wording) event(v ending.Invariant, e ending.Event) string {
	return quote(w.vocabularies[len(w.layout.Inputs)+v.Output].Symbol(e))
}

func invariantsSection(invariants []Invariant) section {
	const most = 20
	var rows [][]string
	for _, v := range invariants[:min(len(invariants), most)] {
		rows = append(rows, []string{v.String(), v.evidence()})
	}
	if len(invariants) > most {
		rows = append(rows, []string{fmt.Sprintf("and %d more, which --format json lists", len(invariants)-most)})
	}
	return section{"By its end", rows}
}
