package hidden

import (
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A Comparison is a feature that tells how two others stand to each other.
type Comparison struct {
	A int `json:"a"`
	B int `json:"b"`
	// RanksA and RanksB put the two features' values, from 1 on, on one scale.
	RanksA schema.Scale `json:"ranks_a"`
	RanksB schema.Scale `json:"ranks_b"`
	// Ordered says that the scale has an order. Otherwise ranks are the same or not.
	Ordered bool `json:"ordered,omitempty"`
	// Across says that the features are of two columns, and not of one at two steps.
	Across bool `json:"across,omitempty"`
}

// The values of a comparison. Ranks without an order that differ are Above.
const (
	Same Value = iota + 1
	Above
	Below
)

// Of compares two values. It is missing if either is.
func (comparison *Comparison) Of(a, b Value) Value {
	switch {
	case a == experience.Missing || b == experience.Missing || int(a) > len(comparison.RanksA) || int(b) > len(comparison.RanksB):
		return experience.Missing
	case comparison.RanksA[a-1] == comparison.RanksB[b-1]:
		return Same
	case comparison.Ordered && comparison.RanksA[a-1] < comparison.RanksB[b-1]:
		return Below
	}
	return Above
}
