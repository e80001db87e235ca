package hidden

// How a tracker judges results against the rules, and keeps one fault from looking like many.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A Rarity gives the probability that a decider meets a result as rare as v, after an earlier value.
type Rarity func(decider *schema.Schema, v, earlier Value) float64

// A Verdict says how far a result is from what the rules expect.
type Verdict struct {
	// Rarity is the probability of so rare a result, over all that the elements may be. It is 1 where
	// the situation is unknown, or was never met.
	Rarity float64
	// Decider is the likeliest to apply, and Expected is its likeliest result.
	Decider  *schema.Schema
	Expected Value
}

// faultShare is the share of a belief that a fault spreads over all values. It is also the probability of
// an unsupported descent past which a tree is not relied on.
const faultShare = 0.5

// Judge returns the verdict on an output's result, given the inputs.
func (t *Tracker) Judge(output int, v Value, rarity Rarity) Verdict {
	tree, earlier := t.theory.Outputs[output].Tree, t.of(Previous)[output]
	if d := t.decide(tree); d != nil {
		return Verdict{rarity(d, v, earlier), d, d.Expected(earlier)}
	}
	verdict := Verdict{Rarity: t.unsupported(tree)}
	if verdict.Rarity > faultShare {
		return Verdict{Rarity: 1}
	}
	t.descend(tree)
	most := 0.0
	for _, d := range t.descents {
		verdict.Rarity += d.weight * rarity(d.decider, v, earlier)
		if d.weight > most {
			verdict.Decider = d.decider
			verdict.Expected = d.decider.Expected(earlier)
			most = d.weight
		}
	}
	return verdict
}

// unsupported returns the probability that the descent of a tree meets a value for which it has no branch,
// or ends in a decider that has too little support to go by.
func (t *Tracker) unsupported(s *schema.Schema) (p float64) {
	if s == nil || s.IsDecider() && s.Support < schema.RealSupport {
		return 1
	} else if s.IsDecider() {
		return 0
	}
	kind, k := t.theory.Split(s.Feature)
	if v := t.situation[s.Feature]; kind != Hidden || v != experience.Missing {
		return t.unsupported(s.Child(v))
	}
	for v, belief := range t.beliefs[k] {
		if belief > 0 {
			t.situation[s.Feature] = Value(v)
			p += belief * t.unsupported(s.Child(Value(v)))
		}
	}
	t.situation[s.Feature] = experience.Missing
	return p
}

// AdvanceWarily is Deduce and Advance for a step with some suspect outputs. Either such a result was
// recorded wrongly or the system is not where it was thought to be, so nothing is deduced from it, and
// the elements tied to it are made uncertain until later steps settle them. So are those whose update is unsupported.
func (t *Tracker) AdvanceWarily(outputs []Value, suspects []int) {
	for _, j := range suspects {
		outputs[j] = experience.Missing
	}
	t.evidence = append(t.evidence[:0], outputs...)
	for j, o := range t.theory.Outputs {
		if t.decide(o.Tree) == nil && t.unsupported(o.Tree) > faultShare {
			t.evidence[j] = experience.Missing
		}
	}
	t.Deduce(t.evidence)
	copy(t.of(Result), outputs)
	var uncertain []int
	for k, e := range t.theory.Elements {
		if t.unsupported(e.Update) > faultShare {
			uncertain = append(uncertain, k)
		}
	}
	for _, j := range suspects {
		if t.tied == nil {
			t.tied = map[int][]int{}
		}
		if _, ok := t.tied[j]; !ok {
			t.tied[j] = t.theory.tiedTo(j)
		}
		uncertain = union(uncertain, t.tied[j])
	}
	t.Advance()
	for _, k := range uncertain {
		t.diffuse(k, faultShare)
	}
	for j, v := range outputs {
		if v == experience.Missing { // which as a previous value would mean an episode's start
			t.of(Previous)[j] = experience.Unseen
		}
	}
}

// tiedTo returns the elements that an output depends on or drives, directly or through one another.
func (t *Theory) tiedTo(output int) (elements []int) {
	tied := append(t.Outputs[output].Tree.Features(), t.Feature(Result, output), t.Feature(Previous, output))
	tied = slices.DeleteFunc(tied, func(f int) bool {
		kind, i := t.Split(f)
		return kind == Input || kind != Hidden && i != output
	})
	for grown := true; grown; {
		grown = false
		for k, e := range t.Elements {
			links := append(e.Update.Features(), t.Feature(Hidden, k))
			if slices.Contains(elements, k) || !slices.ContainsFunc(links, func(f int) bool { return slices.Contains(tied, f) }) {
				continue
			}
			tied = append(tied, slices.DeleteFunc(links, func(f int) bool { return !t.is(Hidden)(f) })...)
			elements = append(elements, k)
			grown = true
		}
	}
	return elements
}
