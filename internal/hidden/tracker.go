package hidden

// Filtering with a fully factored belief, as in Boyen and Koller (1998): each element has its own marginal.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Tracker follows one episode with a belief over each element's values.
//
// The beliefs are kept apart, so that independent elements cost their sum and not their product.
// While every element is known and nothing surprises, a step is one descent of each tree.
type Tracker struct {
	theory *Theory
	// situation has a value for each feature. An element in doubt is Missing there, and has a belief.
	situation   []Value
	beliefs     [][]float64 // by element, then value
	reliability []float64   // by output: the probability that the elements behind it have not slipped
	broken      []bool      // by output: its last value broke a rule
	novel       bool        // the inputs hold a value never seen
	begun       bool        // the episode has had a step

	tied map[int][]int // by output, as [Theory.tiedTo] has been asked

	// Scratch space.
	after       []Value
	next        [][]float64
	odds        []float64 // by result
	evidence    []Value   // the outputs from which something can be deduced
	descents    []descent
	assumptions []assumption // those of all the descents
	assuming    []assumption // those on the way down
	read        []int        // the elements met on the descents
}

// NewTracker returns a tracker at the start of an episode.
func NewTracker(theory *Theory) *Tracker {
	t := &Tracker{
		theory:    theory,
		situation: make([]Value, theory.Feature(Hidden, len(theory.Elements))),
		broken:    make([]bool, len(theory.Outputs)),
		after:     make([]Value, len(theory.Elements)),
	}
	for _, e := range theory.Elements {
		t.beliefs = append(t.beliefs, make([]float64, e.Size()+1))
		t.next = append(t.next, make([]float64, e.Size()+1))
	}
	for _, o := range theory.Outputs {
		slip := 0.0
		for _, k := range theory.reads(o.Tree) {
			slip = max(slip, theory.Elements[k].Slip)
		}
		const lasting = 3 // steps that a slip tends to upset
		t.reliability = append(t.reliability, math.Pow(1-slip, lasting))
	}
	t.Start()
	return t
}

func (t *Tracker) of(kind Kind) []Value {
	if kind == Hidden {
		return t.situation[t.theory.Feature(Hidden, 0):]
	}
	return t.situation[t.theory.Feature(kind, 0):t.theory.Feature(kind+1, 0)]
}

// Start begins an episode.
func (t *Tracker) Start() {
	const convincing = 3 // episodes that show how episodes start
	clear(t.of(Previous))
	t.begun = false
	for k := range t.theory.Elements {
		start, belief := t.theory.Elements[k].Start, t.beliefs[k]
		clear(belief)
		for _, c := range start.Counts {
			belief[c.Value] = float64(c.N) / float64(start.Support)
		}
		t.of(Hidden)[k] = experience.Missing
		if start.Support < convincing {
			t.diffuse(k, 1/float64(start.Support+1))
		}
		t.of(Hidden)[k] = normalise(belief)
	}
}

// Join begins to follow an episode that is already under way.
func (t *Tracker) Join() {
	t.begun = true
	for j := range t.of(Previous) {
		t.of(Previous)[j] = experience.Unseen
	}
	for k := range t.theory.Elements {
		t.diffuse(k, 1)
	}
}

// Begun reports whether the episode has had a step.
func (t *Tracker) Begun() bool { return t.begun }

// Last returns the last step's outputs. Do not change them.
func (t *Tracker) Last() []Value { return t.of(Previous) }

// Act gives this step's inputs, the derived ones last.
func (t *Tracker) Act(inputs []Value) {
	t.novel = false
	for i, v := range inputs {
		t.novel = t.novel || v == experience.Unseen
		t.situation[i] = v
		if v == experience.Missing && t.theory.Gaps && t.begun && i < t.theory.Logged() {
			t.situation[i] = experience.Unseen
		}
	}
}

// Deduce corrects the beliefs by this step's outputs: the paper's a-posteriori deduction. It reports
// whether any of them broke a rule. A value that did so and merely stays is no further surprise.
func (t *Tracker) Deduce(outputs []Value) (surprised bool) {
	const unlikely, surprising = 0.1, 0.02
	copy(t.of(Result), outputs)
	for j, v := range outputs {
		o, earlier := &t.theory.Outputs[j], t.of(Previous)[j]
		lingers := t.broken[j] && v == earlier
		t.broken[j] = false
		if v == experience.Missing {
			continue
		}
		if d := t.decide(o.Tree); d != nil && d.Expected(earlier) == v {
			continue
		}
		p := t.likelihood(o, v, earlier)
		t.broken[j] = !t.novel && p < surprising && slices.ContainsFunc(t.descents, func(d descent) bool { return !d.decider.Chance })
		surprised = surprised || t.broken[j] && !lingers
		if p < unlikely && len(t.read) > 0 {
			for _, k := range t.read {
				t.diffuse(k, t.theory.Elements[k].Slip)
			}
			t.likelihood(o, v, earlier)
		}
		t.updateBeliefs()
	}
	return surprised
}

// likelihood finds the descents to a result, and returns its probability.
func (t *Tracker) likelihood(o *Output, v, earlier Value) (total float64) {
	t.descend(o.Tree)
	for i := range t.descents {
		t.descents[i].weight *= o.probability(t.descents[i].decider, v, earlier)
		total += t.descents[i].weight
	}
	return total
}

// updateBeliefs sets the beliefs by the weights of the descents.
func (t *Tracker) updateBeliefs() {
	for _, k := range t.read {
		if t.of(Hidden)[k] == experience.Missing {
			clear(t.next[k])
			for _, d := range t.descents {
				t.carry(k, d, d.weight)
			}
			t.beliefs[k], t.next[k] = t.next[k], t.beliefs[k]
			t.of(Hidden)[k] = normalise(t.beliefs[k])
		}
	}
}

// carry adds weight to an element's next belief, at the value that the element has along a descent.
func (t *Tracker) carry(k int, d descent, weight float64) {
	if v := t.of(Hidden)[k]; v != experience.Missing {
		t.next[k][v] += weight
		return
	}
	for _, g := range t.assumptions[d.from:d.to] {
		if g.element == k {
			t.next[k][g.value] += weight
			return
		}
	}
	for v, p := range t.beliefs[k] {
		t.next[k][v] += weight * p
	}
}

// Advance updates the elements, and ends the step.
func (t *Tracker) Advance() {
	hidden := t.of(Hidden)
	for k := range t.theory.Elements {
		update := t.theory.Elements[k].Update
		if d := t.decide(update); d != nil && d.Exceptions() == 0 {
			t.after[k] = d.Expected(hidden[k])
			if t.after[k] == experience.Missing {
				copy(t.next[k], t.beliefs[k])
			}
			continue
		}
		t.descend(update)
		clear(t.next[k])
		for _, d := range t.descents {
			each := d.weight / float64(max(d.decider.Support, 1))
			if d.decider.Unchanged > 0 || d.decider.Support == 0 {
				t.carry(k, d, each*float64(max(d.decider.Unchanged, 1)))
			}
			for _, c := range d.decider.Counts {
				t.next[k][c.Value] += each * float64(c.N)
			}
		}
		t.after[k] = normalise(t.next[k])
	}
	t.begun = true
	t.beliefs, t.next = t.next, t.beliefs
	copy(hidden, t.after)
	copy(t.of(Previous), t.of(Result))
	if t.novel {
		for k := range t.theory.Elements {
			t.diffuse(k, 0.1)
		}
	}
}
