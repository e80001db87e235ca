package measure

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Round returns x to the nearest power of ten that is no more than a step. It is the number that
// reading those digits would give.
func Round(x, step float64) float64 { return roundBy(math.Round, x, step) }

func roundBy(whole func(float64) float64, x, step float64) float64 {
	const exact = 22 // the last power of ten that a float64 holds
	if !(step > 0) || !(math.Abs(x) < 1e14*step) || math.IsInf(step, 0) {
		return x
	}
	switch place := int(math.Floor(math.Log10(step * (1 + 1e-9)))); {
	case place < -exact || place > exact:
		x, _ = strconv.ParseFloat(fmt.Sprintf("%.0fe%d", whole(x/math.Pow10(place)), place), 64)
		return x
	case place < 0:
		return whole(x*math.Pow10(-place)) / math.Pow10(-place)
	default:
		return whole(x/math.Pow10(place)) * math.Pow10(place)
	}
}

// down and up round outwards, but not for the arithmetic's own error.
func down(x float64) float64 { return math.Floor(x + 1e-3) }
func up(x float64) float64   { return math.Ceil(x - 1e-3) }

// roundest returns the number with the fewest digits from low to high, and of those the most central.
func roundest(low, high float64) float64 {
	if low <= 0 && high >= 0 {
		return 0
	}
	middle := low/2 + high/2
	for step, tries := 1.5*math.Pow10(int(math.Floor(math.Log10(math.Abs(middle))))), 17; tries > 0; step, tries = step/10, tries-1 {
		if x := Round(middle, step); x >= low && x <= high {
			return x
		}
	}
	return high
}

// nearby returns the number with the fewest digits within some distance of x.
func nearby(x, distance float64) float64 { return roundest(x-distance, x+distance) }

// decimal returns the significant digits of a number, and the power of ten of the last.
func decimal(x float64) (digits string, place int) {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	digits = strings.Replace(mantissa, ".", "", 1)
	place, _ = strconv.Atoi(exponent)
	return digits, place - len(digits) + 1
}

// noPlace is the last place of zero and of a missing value, which could have been rounded to any.
const noPlace = 400

func lastPlace(x float64) int {
	if !known(x) || x == 0 {
		return noPlace
	}
	_, place := decimal(x)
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
