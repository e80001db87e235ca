package hidden

// How a tracker keeps its beliefs, and descends a tree under them.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// A way is one descent of a tree, with the guesses that it makes and their probability.
type way struct {
	decider  *schema.Schema
	weight   float64
	from, to int // in guesses
}

type guess struct {
	element int
	value   Value
}

// negligible is the probability below which a value is ruled out, so that beliefs settle.
const negligible = 1e-6

// Likeliest returns an element's likeliest value, with its probability.
func (t *Tracker) Likeliest(element int) (Value, float64) {
	if v := t.of(Hidden)[element]; v != experience.Missing {
		return v, 1
	}
	most := slices.Max(t.beliefs[element])
	return Value(slices.Index(t.beliefs[element], most)), most
}

// lost reports whether some deterministic element's value is in real doubt.
func (t *Tracker) lost() bool {
	for k := range t.theory.Elements {
		if _, p := t.Likeliest(k); p < 0.99 && !t.theory.Elements[k].Chance {
			return true
		}
	}
	return false
}

// Belief returns the probability that an element has a value.
func (t *Tracker) Belief(element int, v Value) float64 {
	switch t.of(Hidden)[element] {
	case experience.Missing:
		return t.beliefs[element][v]
	case v:
		return 1
	}
	return 0
}

// loosen moves a share of an element's belief to all its values, by how often each is held.
func (t *Tracker) loosen(k int, share float64) {
	held, steps := t.theory.Elements[k].Held, 0
	for _, n := range held {
		steps += n + 1
	}
	for i, n := range held {
		usual := (float64(n+1)/float64(steps) + 1/float64(len(held))) / 2
		t.beliefs[k][i+1] = (1-share)*t.Belief(k, Value(i+1)) + share*usual
	}
	t.of(Hidden)[k] = experience.Missing
}

// settle normalises a belief and rules out its negligible values. It returns the only one left, or Missing.
func settle(belief []float64) Value {
	least, sum, left := negligible*slices.Max(belief), 0.0, 0
	var only Value
	for v, p := range belief {
		if p > least {
			sum, left, only = sum+p, left+1, Value(v)
		} else {
			belief[v] = 0
		}
	}
	if left == 1 {
		return only
	}
	for v := range belief {
		belief[v] /= sum
	}
	return experience.Missing
}

// decide returns a tree's decider, or nil if more than one may apply.
func (t *Tracker) decide(s *schema.Schema) *schema.Schema {
	for s != nil && !s.IsDecider() {
		s = s.Child(t.situation[s.Feature])
	}
	return s
}

// descend finds the ways down a tree.
func (t *Tracker) descend(tree *schema.Schema) {
	t.ways, t.guesses, t.read = t.ways[:0], t.guesses[:0], t.read[:0]
	t.branch(tree, 1)
}

func (t *Tracker) branch(s *schema.Schema, weight float64) {
	if s.IsDecider() {
		from := len(t.guesses)
		t.guesses = append(t.guesses, t.assuming...)
		t.ways = append(t.ways, way{s, weight, from, len(t.guesses)})
		return
	}
	v := t.situation[s.Feature]
	if k := s.Feature - t.theory.Feature(Hidden, 0); k >= 0 {
		t.read = lists.Including(t.read, k)
		if v == experience.Missing {
			for v, p := range t.beliefs[k] {
				if p*weight > negligible*negligible {
					t.situation[s.Feature], t.assuming = Value(v), append(t.assuming, guess{k, Value(v)})
					t.branch(s, p*weight)
					t.situation[s.Feature], t.assuming = experience.Missing, t.assuming[:len(t.assuming)-1]
				}
			}
			return
		}
	}
	if child := s.Child(v); child != nil {
		t.branch(child, weight)
		return
	}
	for child, p := range s.Guesses {
		t.branch(child, weight*p)
	}
}
