package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// Invariants words a model's invariants of episodes. Two bounds that meet are said as one, and so
// are all the events of an output that never came last.
func (w Wording) Invariants(all []ending.Invariant) (worded []rule.Invariant) {
	var said []ending.Invariant
	for _, v := range all {
		invariant := w.Invariant(v)
		at := slices.IndexFunc(said, func(other ending.Invariant) bool { return goTogether(v, other) })
		if at < 0 {
			said, worded = append(said, v), append(worded, invariant)
			continue
		}
		joined := &worded[at]
		joined.Support, joined.Exceptions = max(joined.Support, v.Support), joined.Exceptions+v.Exceptions
		if v.Kind == ending.NotLast {
			joined.Claim += " or " + w.Event(v, v.Event)
		} else {
			joined.Claim = w.subject(v) + "holds " + w.Event(v, v.Event) + " exactly " + phrase.Times(v.Count)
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

// Invariant words one invariant of episodes.
func (w Wording) Invariant(v ending.Invariant) rule.Invariant {
	claim, event := w.subject(v), w.Event(v, v.Event)
	switch v.Kind {
	case ending.AtLeast:
		claim += "holds " + event + " at least " + phrase.Times(v.Count)
	case ending.AtMost:
		claim += "holds " + event + " at most " + phrase.Times(v.Count)
	case ending.Sum:
		claim += "has counts with " + w.equation(v)
	default:
		claim += "does not end after " + event
	}
	return rule.Invariant{Column: w.Layout.Outputs[v.Output], Claim: claim, Support: v.Support, Exceptions: v.Exceptions}
}

func (w Wording) subject(v ending.Invariant) string {
	if v.If == experience.Missing {
		return "an episode "
	}
	return "an episode with " + w.Event(v, v.If) + " "
}

// equation writes a sum without minus signs, as in #open = #close + 2 * #fail.
func (w Wording) equation(v ending.Invariant) string {
	sides := map[bool][]string{false: {"#" + w.Event(v, v.Event)}}
	for _, term := range v.Terms {
		text := "#" + w.Event(v, term.Event)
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

// Event spells a value of the output that an invariant is about.
func (w Wording) Event(v ending.Invariant, e ending.Event) string {
	return phrase.Quote(w.Vocabularies[len(w.Layout.Inputs)+v.Output].Symbol(e))
}
