package gist

import (
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
)

// A Sum is a weighted sum of sensors. To a gist's regions it is one more sensor, named by its formula.
type Sum []Term

// A Term is one sensor of a [Sum].
type Term struct {
	Sensor string  `json:"sensor"`
	Weight float64 `json:"weight"`
}

// String returns the formula, as in "angle + 0.3*spin".
func (s Sum) String() string {
	var text strings.Builder
	for i, t := range s {
		switch {
		case i > 0 && t.Weight < 0:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		case t.Weight < 0:
			text.WriteString("-")
		}
		if size := math.Abs(t.Weight); size != 1 {
			text.WriteString(numeric.Spell(size) + "*")
		}
		text.WriteString(t.Sensor)
	}
	return text.String()
}

// sensor returns the index of the named sensor, or -1.
func (k *knowledge) sensor(name string) int {
	return slices.IndexFunc(k.Sensors, func(s sensor) bool { return s.Name == name })
}

// total works a sum out from a row of features.
func (k *knowledge) total(sum Sum, row []float64) (total float64) {
	for _, t := range sum {
		total += float64(t.Weight * row[k.sensor(t.Sensor)])
	}
	return total
}

// terms returns the features of a sum, with -1 for one that does not exist.
func (k *knowledge) terms(sum Sum) (features []int) {
	for _, t := range sum {
		features = append(features, k.sensor(t.Sensor))
	}
	return features
}

// reads returns the world's sensors that some features are made of.
func (k *knowledge) reads(features ...int) (read []int) {
	for _, f := range features {
		switch s := k.Sensors[f]; {
		case s.Sum != nil:
			read = append(read, k.reads(k.terms(s.Sum)...)...)
		case s.Recall != nil:
			for _, name := range s.Recall.Sensors() {
				read = append(read, k.sensor(name))
			}
		default:
			read = append(read, f)
		}
	}
	return slices.DeleteFunc(read, func(f int) bool { return f < 0 })
}

// soundSums reports whether every sum is of numeric sensors that are no sums, and come before it.
func (k *knowledge) soundSums() bool {
	sound := func(features []int, among []sensor) bool {
		return !slices.ContainsFunc(features, func(f int) bool { return !within(f, among) || !among[f].Number || among[f].Sum != nil })
	}
	for f, s := range k.Sensors {
		if s.Sum != nil && (!k.Composed || !s.Number || !sound(k.terms(s.Sum), k.Sensors[:f])) {
			return false
		}
	}
	return !slices.ContainsFunc(k.Controllers, func(c controller) bool { return !sound(k.fedBack(c), k.Sensors) })
}
