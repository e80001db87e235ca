package explain

// Names for the values of an element by the results that they lead to.

import (
	"maps"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/schema"
)

// An effect is a value of an output.
type effect struct {
	feature int
	value   experience.Value
}

// action words the one action that a context asks for, or returns "".
func (w Wording) action(context schema.Context) string {
	for _, c := range context {
		if c.Feature < w.Theory.Logged() && len(c.Values) == 1 {
			return w.eventWord(c)
		}
	}
	return ""
}

// probe returns the action that most often shows an element, if that is needed to tell it from others that chance sets.
func (w Wording) probe(k int) (action string) {
	rivals := 0
	for other := range w.Theory.Elements {
		rivals += numeric.Count(other != k && (w.drawn(other) || w.Theory.Elements[other].Start.Chance))
	}
	if rivals == 0 {
		return ""
	}
	steps := map[string]int{}
	for _, o := range w.Theory.Outputs {
		for context, decider := range o.Tree.Deciders(nil) {
			if context.Defines(w.Theory.Feature(hidden.Hidden, k)) {
				steps[w.action(context)] += decider.Support
			}
		}
	}
	for _, other := range slices.Sorted(maps.Keys(steps)) {
		if steps[other] > steps[action] {
			action = other
		}
	}
	return action
}

// effects returns how often each result came under the rules that ask for an element to have a value, and for an action unless that is "".
func (w Wording) effects(k int, v experience.Value, action string) map[effect]float64 {
	shares := map[effect]float64{}
	for j, o := range w.Theory.Outputs {
		counts, steps := map[experience.Value]int{}, 0
		for context, decider := range o.Tree.Deciders(nil) {
			if action != "" && w.action(context) != action {
				continue
			}
			for _, c := range context {
				if c.Feature != w.Theory.Feature(hidden.Hidden, k) || !slices.Contains(c.Values, v) {
					continue
				}
				steps += decider.Support
				for _, count := range decider.Counts {
					counts[count.Value] += decider.Seen(count.Value, experience.Missing)
				}
			}
		}
		for value, count := range counts {
			shares[effect{w.Theory.Feature(hidden.Result, j), value}] = float64(count) / float64(max(steps, 1))
		}
	}
	return shares
}

// soleResult returns the one result that a value leads to, or "".
func (w Wording) soleResult(k int, v experience.Value) string {
	if effects := slices.Collect(maps.Keys(w.effects(k, v, ""))); len(effects) == 1 {
		return phrase.Quote(w.Symbol(effects[0].feature, effects[0].value))
	}
	return ""
}

// nameByEffect names the values of an element that no event settles, each by the result that it favours most.
func (w Wording) nameByEffect(k int, n *naming) {
	n.label = w.Name(w.Theory.Feature(hidden.Hidden, k))
	shares, probe := make([]map[effect]float64, len(n.ids)), ""
	if len(n.ids) == 3 {
		probe = w.probe(k)
	}
	for v := 1; v < len(shares); v++ {
		shares[v] = w.effects(k, experience.Value(v), probe)
	}
	// Among many values, one is bound to lead by a little.
	const few, clearLead = 4, 0.1
	favoured := make([]string, len(shares))
	for v := 1; v < len(shares); v++ {
		most := 0.0
		if len(shares)-1 > few {
			most = clearLead
		}
		for e, lead := range shares[v] {
			for other := 1; other < len(shares); other++ {
				if other != v {
					lead = min(lead, shares[v][e]-shares[other][e])
				}
			}
			words := phrase.Quote(w.Name(e.feature)) + " = " + phrase.Quote(w.Symbol(e.feature, e.value))
			if !Measured(w.Laws, w.Column(e.feature)) && (lead > most || lead == most && words < favoured[v]) {
				most, favoured[v] = lead, words
			}
		}
	}
	if len(shares) == 3 && favoured[2] != "" {
		if probe != "" {
			favoured[2] += " at " + probe
		}
		n.label = ""
		n.predicates = []predicate{{set: setOf(2), yes: "chance favours " + favoured[2], no: "chance is against " + favoured[2]}}
		return
	}
	for v, words := range favoured {
		if words != "" {
			n.names[v] = "in favour of " + words
		}
	}
}
