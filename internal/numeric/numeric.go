// Package numeric reads and spells numbers, the same way for every package.
package numeric

import (
	"math"
	"strconv"
)

// Count is 1 for true and 0 for false.
func Count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Finite reports whether a number is neither NaN nor infinite.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Parse returns NaN for a missing value, and for any text that is no finite number.
func Parse(text string) float64 {
	if x, ok := parseShort(text); ok {
		return x
	}
	if text != "" { // which is common, and an error costs an allocation
		if x, err := strconv.ParseFloat(text, 64); err == nil && Finite(x) {
			return x
		}
	}
	return math.NaN()
}

// parseShort reads the plain decimals that fill a log, in a third of the library's time. With at most 15 digits
// both they and their power of ten are exact, so the quotient is rounded just as the library would (Clinger, 1990).
func parseShort(text string) (float64, bool) {
	const mostDigits = 15
	sign := 1.0
	if text != "" && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	whole, point := int64(0), len(text)
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			whole = 10*whole + int64(digit)
		} else if text[i] == '.' && point == len(text) && i > 0 {
			point = i
		} else {
			return 0, false
		}
	}
	if text == "" || len(text) > mostDigits {
		return 0, false
	}
	return sign * float64(whole) / math.Pow10(max(len(text)-point-1, 0)), true
}

// Spell writes a number with all its digits, and without an exponent unless it is extreme. NaN is a missing value.
func Spell(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return ""
	case x != 0 && (size < 1e-6 || size >= 1e15):
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64) // the sum drops the sign of a zero
}
