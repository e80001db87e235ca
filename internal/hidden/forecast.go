package hidden

// What a tracker expects of an output.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A Forecast is the likeliest value of an output.
type Forecast struct {
	Value       Value
	Probability float64
	// Decider is the schema that does most to make the value likely.
	Decider *schema.Schema
}

// Predict returns the forecast for an output, given the inputs.
func (t *Tracker) Predict(output int) Forecast {
	o, earlier := &t.theory.Outputs[output], t.of(Previous)[output]
	f := Forecast{Decider: t.decide(o.Tree)}
	if f.Decider != nil {
		f.Value = f.Decider.Expected(earlier)
		f.Probability = o.probability(f.Decider, f.Value, earlier)
	} else {
		t.descend(o.Tree)
		f.Value = t.likeliestResult(o, earlier)
		most := 0.0
		for _, d := range t.descents {
			p := d.weight * o.probability(d.decider, f.Value, earlier)
			f.Probability += p
			if p > most {
				f.Decider, most = d.decider, p
			}
		}
	}
	f.Probability = t.tempered(output, f.Probability)
	if f.Value == experience.Missing {
		f.Probability = 0
	}
	return f
}

// likeliestResult returns the result that the present descents make likeliest. A tie goes to the first one met.
func (t *Tracker) likeliestResult(o *Output, earlier Value) Value {
	t.odds = slices.Grow(t.odds[:0], o.Size+2)[:o.Size+2]
	clear(t.odds)
	odds := func(v Value) *float64 { return &t.odds[min(int(v), o.Size+1)] }
	best := t.descents[0].decider.Expected(earlier)
	for _, d := range t.descents {
		each := d.weight / smoothedSupport(d.decider)
		for v, n := range d.decider.Results(earlier) {
			*odds(v) += each * smoothedCount(d.decider, n)
			if *odds(v) > *odds(best) {
				best = v
			}
		}
	}
	return best
}

// Likelihood returns the probability of an output's result, given the inputs. The probabilities of the values
// that the theory knows, and of [experience.Unseen] for all others, add up to 1.
func (t *Tracker) Likelihood(output int, v Value) float64 {
	o, earlier := &t.theory.Outputs[output], t.of(Previous)[output]
	p := t.likelihood(o, v, earlier)
	t.descend(o.Tree)
	for _, d := range t.descents { // a rule that goes by a missing value, or past the end of a scale, names no result
		nameless := smoothedCount(d.decider, d.decider.Seen(experience.Missing, earlier)) / smoothedSupport(d.decider)
		p += d.weight * nameless / float64(o.Size+1)
	}
	return t.tempered(output, p)
}

// tempered allows for an element having slipped, or an action never tried. Then anything may happen.
func (t *Tracker) tempered(output int, p float64) float64 {
	trust := t.reliability[output]
	if t.novel {
		trust /= 2
	}
	return trust*p + (1-trust)/float64(t.theory.Outputs[output].Size+1)
}

// blindCount is the pseudo-count that is spread over all of an output's values, and one more for those never seen.
const blindCount = 0.5

// probability is the smoothed estimate of a result.
func (o *Output) probability(decider *schema.Schema, v, earlier Value) float64 {
	return (smoothedCount(decider, decider.Seen(v, earlier)) + blindCount/float64(o.Size+1)) / smoothedSupport(decider)
}

// smoothedCount gives each result that a decider has met one more, where it leaves them to chance.
func smoothedCount(decider *schema.Schema, n int) float64 {
	if decider.Chance && n > 0 {
		n++
	}
	return float64(n)
}

func smoothedSupport(decider *schema.Schema) float64 {
	if decider.Chance {
		return float64(decider.Support+len(decider.Counts)+len(decider.Changes)) + blindCount
	}
	return float64(decider.Support) + blindCount
}
