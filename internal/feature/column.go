package feature

import (
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
)

// A Column says what one column of a [Series] holds.
type Column struct {
	Role Role `json:"role"`
	// Values lists those of a column that has few: its numbers if it is Ordered, and otherwise numbers
	// that stand for its symbols. It is empty for a measurement.
	Values  []float64 `json:"values,omitempty"`
	Ordered bool      `json:"ordered,omitempty"`
	// Grain is the step to which a measurement was rounded, and Range the distance between its extremes.
	Grain float64 `json:"grain,omitempty"`
	Range float64 `json:"range,omitempty"`
	// Low and High are the extremes of a column of numbers, wild values aside. Codes stand for no reading.
	Low   float64   `json:"low,omitempty"`
	High  float64   `json:"high,omitempty"`
	Codes []float64 `json:"codes,omitempty"`

	// Guessed says that it is a hidden element in which chance has a say. It may serve a forecast, but no value is
	// at fault for going against a guess.
	Guessed bool `json:"-"`
	// Data says that its symbols only tell how a value comes about, which is no status for the laws to predict.
	Data bool `json:"-"`
	// Resolution is the usual distance between neighbouring values, which a converter may leave far above the grain.
	Resolution float64 `json:"-"`
}

// A Role says when a column's value is known.
type Role string

// The roles of columns.
const (
	Given  Role = "given"  // before the step: an input, or a hidden element
	Result Role = "result" // after it
)

// Measured reports whether the column is a measurement.
func (c *Column) Measured() bool { return c.Ordered && len(c.Values) == 0 }

// Amount reports whether sums and thresholds make sense for the column.
func (c *Column) Amount() bool { return c.Measured() || c.Ordered && len(c.Values) > 2 }

// Choice reports whether the column has several values, yet few enough to try each.
func (c *Column) Choice() bool {
	return len(c.Values) > 1 && len(c.Values) <= 32 && (!c.Ordered || len(c.Values) <= MostStatusValues)
}

// Reading returns a column's value, or NaN if it is a code for no reading. A high one that training never
// showed is taken as it is, since a total may well get there.
func (c *Column) Reading(x float64) float64 {
	if (x < c.Low || x > c.High) && (slices.Contains(c.Codes, x) || c.Measured() && x < 0 && c.apart(x) && Customary(x)) {
		return missing
	}
	return x
}

// IsCode reports whether a cell holds a code for no reading.
func (c *Column) IsCode(cell string) bool {
	if !c.Ordered || c.Codes == nil && !strings.HasPrefix(cell, "-") { // which spares most cells a second parsing
		return false
	}
	x := numeric.Parse(cell)
	return known(x) && !known(c.Reading(x))
}

// apart reports whether a value is further from the column's others than those are from each other.
func (c *Column) apart(x float64) bool { return max(c.Low-x, x-c.High) > c.High-c.Low }

// Customary reports whether loggers use a number for no reading: all nines, the end of an integer type
// at any scale, or the end of a floating type.
func Customary(x float64) bool {
	if !(x <= -99 || x >= 999) {
		return false
	}
	digits, place := numeric.Decimal(x)
	ends := []string{"32767", "32768", "65535", "2147483647", "2147483648", "4294967295", "99925"}
	return place <= 0 && strings.Trim(digits, "9") == "" || slices.Contains(ends, digits) || math.Abs(x) >= 1e30
}

// MostStatusValues is the most values of a status.
const MostStatusValues = 8
