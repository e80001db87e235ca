package measure

import (
	"math"

	"github.com/piaget/piaget/internal/numeric"
)

// noPlace is the last place of zero and of a missing value, which could have been rounded to any.
const noPlace = 400

func lastPlace(x float64) int {
	if !known(x) || x == 0 {
		return noPlace
	}
	_, place := numeric.Decimal(x)
	return place
}

// grainOf returns the coarsest of the usual steps (1, 2, 2.5 or 5 times a power of ten) to which some
// values could have been rounded. It is infinite if they are all zero or missing.
func grainOf(values []float64) float64 {
	finest := noPlace
	for _, x := range values {
		finest = min(finest, lastPlace(x))
	}
	return stepOf(values, finest)
}

// stepOf is grainOf for values whose finest place is known.
func stepOf(values []float64, finest int) float64 {
	if finest == noPlace {
		return math.Inf(1)
	}
	unit := math.Pow10(finest)
steps:
	for _, step := range []float64{25, 5, 2} {
		for _, x := range values {
			if known(x) && math.Mod(math.Round(x/unit), step) != 0 {
				continue steps
			}
		}
		return step * unit
	}
	return unit
}
