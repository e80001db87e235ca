package model

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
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
	all := make([][]float64, len(vocabularies))
	copy(all, table.Measures)
	for c, vocabulary := range vocabularies {
		if all[c] == nil && columns[c].Ordered {
			all[c] = Translate(table.Columns[c], Amounts(vocabulary))
		} else if all[c] == nil {
			all[c] = Translate(table.Columns[c], Places(vocabulary.Len()))
		}
	}
	return all
}

// WithDerived returns a table with the derived inputs of some laws, and then the guards of some data. Either may be nil.
func WithDerived(table *experience.Table, vocabularies []*experience.Vocabulary, laws *measure.Laws, data *payload.Rules) *experience.Table {
	with := *table
	with.Derived = data.Derive(payload.Log{Table: table, Vocabularies: vocabularies})
	if laws.DerivedInputs() == 0 {
		return &with
	}
	series := feature.NewSeries(Numbers(table, vocabularies, laws.Columns), table)
	laws.AddSteps(series)
	for i, test := range laws.Derived {
		column := make([]experience.Value, table.Len())
		for row := range column {
			column[row] = outcome(test, series, row)
		}
		with.Derived = slices.Insert(with.Derived, i, column)
	}
	return &with
}

// outcome returns a derived input's value at a row.
func outcome(test feature.Test, series *feature.Series, row int) experience.Value {
	switch x := series.At(test.Feature, row); {
	case math.IsNaN(x):
		return experience.Missing
	case test.Passes(x):
		return hidden.Passed
	}
	return hidden.Failed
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
