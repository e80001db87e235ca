package model

import (
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
)

// Likelihoods appends, for each output, the probability that it has the step's symbol, given all but the step's
// outputs. It is NaN for a measurement or an empty output.
func (f *Forecaster) Likelihoods(likelihoods []float64, step experience.Step) ([]float64, error) {
	if err := CheckShape(f.Model.Layout, step); err != nil {
		return likelihoods, err
	}
	predictions, err := f.Predict(step)
	if err != nil {
		return likelihoods, err
	}
	inputs := len(step.Inputs)
	f.Values = f.Look(f.Values[:inputs], step.Outputs)
	if f.Model.Data != nil {
		f.read(inputs, step.Outputs)
	}
	for j, p := range predictions {
		likelihood := math.NaN()
		if v := f.Values[inputs+j]; !p.Measured && v != experience.Missing {
			likelihood = f.likelihood(step, j, v, p)
		}
		likelihoods = append(likelihoods, likelihood)
	}
	return likelihoods, nil
}

// likelihood returns the probability of an output's value. The laws and an ensemble give only that of
// their prediction, so the other values share the rest by weight.
func (f *Forecaster) likelihood(step experience.Step, output int, v experience.Value, p Prediction) float64 {
	c, e := len(step.Inputs)+output, f.ensembles[step.Episode]
	if step.Gap {
		e = nil
	}
	if e == nil && !f.byLaws(output) || f.Model.Data.Of(c) != nil {
		return f.Filter.Likelihood(output, v)
	}
	vocabulary := f.Model.Vocabularies[c]
	predicted := vocabulary.Value(p.Value)
	if v == predicted {
		return p.Probability
	}
	weight := func(v experience.Value) float64 {
		if v == experience.Unseen {
			return 1 / float64(f.Model.Steps+1)
		}
		drawn := 0
		if e != nil {
			for _, d := range &e.draws[output] {
				drawn += numeric.Count(d.value == float64(v))
			}
		}
		return float64(drawn) + 1/float64(vocabulary.Len())
	}
	total := weight(experience.Unseen)
	for other := experience.Value(1); int(other) <= vocabulary.Len(); other++ {
		if other != predicted {
			total += weight(other)
		}
	}
	return (1 - p.Probability) * weight(v) / total
}
