package hidden

import (
	"math/rand/v2"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// Ancestral sampling: a tracker that draws what it would otherwise hold a belief over. Noise is left out.

// DrawStart begins an episode with a value for each element, drawn as episodes have started.
func (t *Tracker) DrawStart(rng *rand.Rand) {
	t.Start()
	for k, e := range t.theory.Elements {
		t.of(Hidden)[k] = draw(e.Start, 1, rng)
	}
}

// DrawElements gives each element that is in doubt one value, drawn from its belief.
func (t *Tracker) DrawElements(rng *rand.Rand) {
	for k := range t.theory.Elements {
		left := rng.Float64()
		for v := 1; t.of(Hidden)[k] == experience.Missing; v++ {
			left -= t.beliefs[k][v]
			if left < 0 || v == len(t.beliefs[k])-1 {
				t.of(Hidden)[k] = Value(v)
			}
		}
	}
}

// DrawResult returns a result of an output, given the inputs. No element may be in doubt.
func (t *Tracker) DrawResult(output int, rng *rand.Rand) Value {
	return draw(t.theory.Outputs[output].Tree.Decide(t.situation), t.of(Previous)[output], rng)
}

// DrawAdvance ends a step that had some outputs, and draws the elements' next values.
func (t *Tracker) DrawAdvance(outputs []Value, rng *rand.Rand) {
	copy(t.of(Result), outputs)
	for k, e := range t.theory.Elements {
		t.after[k] = draw(e.Update.Decide(t.situation), t.of(Hidden)[k], rng)
	}
	t.begun = true
	copy(t.of(Hidden), t.after)
	copy(t.of(Previous), outputs)
}

// draw returns what a decider expects, or a result by its odds if it leaves that to chance.
func draw(decider *schema.Schema, earlier Value, rng *rand.Rand) Value {
	if decider.Chance {
		left := rng.Float64() * float64(decider.Support)
		for v, n := range decider.Results(earlier) {
			left -= float64(n)
			if left < 0 {
				return v
			}
		}
	}
	return decider.Expected(earlier)
}
