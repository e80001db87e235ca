package hidden

// How a tracker keeps its beliefs, and descends a tree under them.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// A descent is one path down a tree, with the values that it assumes and their probability.
type descent struct {
	decider  *schema.Schema
	weight   float64
	from, to int // in assumptions
}

type assumption struct {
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

// diffuse moves a share of an element's belief to all its values, by how often each is held.
func (t *Tracker) diffuse(k int, share float64) {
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

// normalise normalises a belief and rules out its negligible values. It returns the only one left, or Missing.
func normalise(belief []float64) Value {
	least := negligible * slices.Max(belief)
	sum := 0.0
	left := 0
	var only Value
	for v, p := range belief {
		if p > least {
			sum += p
			left++
			only = Value(v)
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

// descend finds the descents of a tree.
func (t *Tracker) descend(tree *schema.Schema) {
	t.descents = t.descents[:0]
	t.assumptions = t.assumptions[:0]
	t.read = t.read[:0]
	t.branch(tree, 1)
}

func (t *Tracker) branch(s *schema.Schema, weight float64) {
	if s.IsDecider() {
		from := len(t.assumptions)
		t.assumptions = append(t.assumptions, t.assuming...)
		t.descents = append(t.descents, descent{s, weight, from, len(t.assumptions)})
		return
	}
	v := t.situation[s.Feature]
	if k := s.Feature - t.theory.Feature(Hidden, 0); k >= 0 {
		t.read = lists.Including(t.read, k)
		if v == experience.Missing {
			for v, p := range t.beliefs[k] {
				if p*weight > negligible*negligible {
					t.situation[s.Feature] = Value(v)
					t.assuming = append(t.assuming, assumption{k, Value(v)})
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
