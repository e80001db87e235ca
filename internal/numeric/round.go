package numeric

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Rounding to the digits that people read.

// Round returns x to the nearest power of ten that is no more than a step. It is the number that
// reading those digits would give.
func Round(x, step float64) float64 { return RoundBy(math.Round, x, step) }

// RoundBy is [Round] by another way to a whole number, such as [Down].
func RoundBy(whole func(float64) float64, x, step float64) float64 {
	const exact = 22 // the last power of ten that a float64 holds
	if !(step > 0) || !(math.Abs(x) < 1e14*step) || math.IsInf(step, 0) {
		return x
	}
	switch place := leadingPlace(step * (1 + 1e-9)); {
	case place < -exact || place > exact:
		x, _ = strconv.ParseFloat(fmt.Sprintf("%.0fe%d", whole(x/math.Pow10(place)), place), 64)
		return x
	case place < 0:
		return whole(x*math.Pow10(-place)) / math.Pow10(-place)
	default:
		return whole(x/math.Pow10(place)) * math.Pow10(place)
	}
}

// leadingPlace returns the power of ten of a positive number's first digit. Every forecast is rounded
// three times, and a logarithm would cost more than the forecast.
func leadingPlace(x float64) int {
	_, exponent := math.Frexp(x)
	place := int(math.Floor(float64(exponent) * (math.Ln2 / math.Ln10)))
	if x < math.Pow10(place) {
		place--
	}
	return place
}

// Down and Up round outwards, but not for the arithmetic's own error.
func Down(x float64) float64 { return math.Floor(x + 1e-3) }
func Up(x float64) float64   { return math.Ceil(x - 1e-3) }

// Roundest returns the number with the fewest digits from low to high, and of those the most central.
func Roundest(low, high float64) float64 {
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

// Nearby returns the number with the fewest digits within some distance of x.
func Nearby(x, distance float64) float64 { return Roundest(x-distance, x+distance) }

// Decimal returns the significant digits of a number, and the power of ten of the last.
func Decimal(x float64) (digits string, place int) {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	digits = strings.Replace(mantissa, ".", "", 1)
	place, _ = strconv.Atoi(exponent)
	return digits, place - len(digits) + 1
}
