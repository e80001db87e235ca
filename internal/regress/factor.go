package regress

// The basis functions of regression splines (MARS; Friedman 1991), and a few more.

import (
	"math"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// A Factor is a feature in some shape.
type Factor struct {
	feature.Feature
	Shape Shape   `json:"shape,omitempty"`
	Knot  float64 `json:"knot,omitempty"`
}

// A Shape is a way in which a feature can enter a product. Model files hold these numbers, so a new shape goes last.
type Shape int

// The shapes.
const (
	Linear     Shape = iota // the feature less the knot
	Absolute                // how far it is from the knot, to either side
	HingeAbove              // how far it is above the knot, or 0
	HingeBelow              // how far it is below the knot, or 0
	Step                    // 1 if it is below the knot, or 0
	Indicator               // 1 if it is at the knot, or 0
	Reciprocal              // 1 over the feature less the knot
	Sine                    // of the feature less the knot, in radians
	Cosine                  // likewise
	shapes                  // their number
)

// Of returns the factor for a value of its feature. It is NaN if that is missing, or a divisor is 0.
func (f *Factor) Of(x float64) float64 {
	switch {
	case math.IsNaN(x), f.Shape == Reciprocal && x == f.Knot:
		return math.NaN()
	case f.Shape == Reciprocal:
		return 1 / (x - f.Knot)
	case f.Shape == Sine:
		return math.Sin(x - f.Knot)
	case f.Shape == Cosine:
		return math.Cos(x - f.Knot)
	}
	return f.Piecewise(x)
}

// Piecewise is Of for a known value, and any shape before Reciprocal. It is short enough to be inlined in a rollout.
func (f *Factor) Piecewise(x float64) float64 {
	x -= f.Knot
	switch {
	case f.Shape == Linear, f.Shape == HingeAbove && x > 0:
		return x
	case f.Shape == Absolute, f.Shape == HingeBelow && x < 0:
		return math.Abs(x)
	case f.Shape == Step && x < 0, f.Shape == Indicator && x == 0:
		return 1
	}
	return 0
}

// Words says what the factor reads. A condition in square brackets is 1 where it holds, and otherwise 0.
func (f Factor) Words(names feature.Names) string {
	name := f.Feature.Words(names)
	offset := name
	if f.Knot > 0 {
		offset += " - " + numeric.Spell(f.Knot)
	} else if f.Knot < 0 {
		offset += " + " + numeric.Spell(-f.Knot)
	}
	switch f.Shape {
	case Absolute:
		return "abs(" + offset + ")"
	case Sine:
		return "sin(" + offset + ")"
	case Cosine:
		return "cos(" + offset + ")"
	case HingeAbove:
		return "max(0, " + offset + ")"
	case HingeBelow:
		return "max(0, " + numeric.Spell(f.Knot) + " - " + name + ")"
	case Step:
		return "[" + name + " < " + numeric.Spell(f.Knot) + "]"
	case Indicator:
		return "[" + name + " = " + phrase.Quote(names.Spell(f.Column, f.Knot)) + "]"
	}
	if f.Knot != 0 {
		offset = "(" + offset + ")"
	}
	if f.Shape == Reciprocal {
		return "1 / " + offset
	}
	return offset
}
