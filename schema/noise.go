package schema

import (
	"math"

	"github.com/piaget/piaget/internal/bits"
)

// MostNoise is the largest share of exceptions that is ever taken for noise unless it is declared.
const MostNoise = 0.05

// Noise returns the share of exceptions under which the tree's results, of a variable with so many
// values, take the fewest bits.
func (s *Schema) Noise(size int) float64 {
	var deciders []*Schema
	steps := 0
	for _, d := range s.Deciders(nil) {
		deciders = append(deciders, d)
		steps += d.Support
	}
	best, least := MostNoise, math.Inf(1)
	for noise := MostNoise; noise > min(0.25/float64(steps+1), 0.001); noise /= 1.5 {
		code, cost := bits.NewCode(size, bits.Doubt{Noise: noise}), 0.0
		for _, d := range deciders {
			spread := code.Spread(d.Unchanged)
			for _, c := range d.Counts {
				spread += code.Spread(c.N)
			}
			leaf, _ := code.Leaf(d.Support, d.Support-d.Exceptions(), spread)
			cost += leaf
		}
		if cost <= least {
			best, least = noise, cost
		}
	}
	return best
}
