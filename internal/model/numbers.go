package model

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
)

// Amounts returns the number that each of a vocabulary's values spells, by value.
func Amounts(vocabulary *experience.Vocabulary) []float64 {
	numbers := []float64{math.NaN()}
	for _, symbol := range vocabulary.Symbols() {
		numbers = append(numbers, explain.ParseNumber(symbol))
	}
	return numbers
}

// Translate returns a column with each value replaced by its number.
func Translate(column []experience.Value, numbers []float64) []float64 {
	translated := make([]float64, len(column))
	for row, v := range column {
		translated[row] = numbers[v]
	}
	return translated
}

// Places returns each of so many values as a number, by value.
func Places(size int) []float64 {
	numbers := []float64{math.NaN()}
	for v := range size {
		numbers = append(numbers, float64(v+1))
	}
	return numbers
}

// Numbers returns a table's columns as the laws read them.
func Numbers(table *experience.Table, vocabularies []*experience.Vocabulary, columns []feature.Column) [][]float64 {
	all := slices.Clone(table.Measures)
	for c, vocabulary := range vocabularies {
		if all[c] == nil && columns[c].Ordered {
			all[c] = Translate(table.Columns[c], Amounts(vocabulary))
		} else if all[c] == nil {
			all[c] = Translate(table.Columns[c], Places(vocabulary.Len()))
		}
	}
	return all
}

// SetHidden tells a follower what a tracker believes of the hidden elements, the last of its columns.
func SetHidden(f *measure.Follower, laws *measure.Laws, tracker *hidden.Tracker) {
	first := len(laws.Thresholds)
	for k := range laws.Columns[first:] {
		v, _ := tracker.Likeliest(k)
		f.Set(first+k, float64(v))
	}
}

// Measurements returns the names of the columns that are continuous measurements.
func (m *Model) Measurements() (names []string) {
	for c, name := range m.Layout.Columns() {
		if explain.Measured(m.Laws, c) {
			names = append(names, name)
		}
	}
	return names
}
