package schema

import (
	"math"

	"github.com/piaget/piaget/internal/mdl"
)

// Noise returns the share of exceptions that best fits the tree's deciders. Each of them either has
// about that share, or pays for a share of its own.
func (s *Schema) Noise() float64 {
	var deciders []*Schema
	steps := 0
	for _, d := range s.Deciders(nil) {
		deciders = append(deciders, d)
		steps += d.Support
	}
	best, least := mdl.MostNoise, math.Inf(1)
	for noise := mdl.MostNoise; noise > min(0.25/float64(steps+1), 0.001); noise /= 1.25 {
		code, cost := mdl.NewCode(2, mdl.NoiseModel{Noise: noise}), 0.0
		for _, d := range deciders {
			following := d.Support - d.Exceptions()
			cost += min(code.Rule(d.Support, following), 2+code.Dirichlet(d.Support, code.Spread(following)+code.Spread(d.Exceptions())))
		}
		if cost <= least {
			best, least = noise, cost
		}
	}
	return best
}
