package piaget

// How the laws of measurements and the theory share one table.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// parseNumber is [numeric.Parse], but takes a number that is too large to work with for a missing one.
func parseNumber(text string) float64 {
	const largest = 1e150 // whose square is still finite
	if x := numeric.Parse(text); math.Abs(x) < largest {
		return x
	}
	return math.NaN()
}

// amounts returns the number that each of a vocabulary's values spells, by value.
func amounts(vocabulary *experience.Vocabulary) []float64 {
	numbers := []float64{math.NaN()}
	for _, symbol := range vocabulary.Symbols() {
		numbers = append(numbers, parseNumber(symbol))
	}
	return numbers
}

func translate(column []experience.Value, numbers []float64) []float64 {
	translated := make([]float64, len(column))
	for row, v := range column {
		translated[row] = numbers[v]
	}
	return translated
}

// lawColumns describes the columns to the laws. Symbols that are all numbers stand for themselves,
// and others for their place in the vocabulary.
func (l *Learner) lawColumns() []measure.Column {
	var columns []measure.Column
	for c, name := range l.layout.Columns() {
		column := measure.Column{Role: measure.Result, Ordered: l.memory.Measured(c)}
		if c < len(l.layout.Inputs) {
			column.Role = measure.Given
		}
		if !column.Ordered {
			column.Values = amounts(l.vocabularies[c])[1:]
			column.Ordered = len(column.Values) > 0 && slices.Contains(l.layout.Numbers, name) && !slices.ContainsFunc(column.Values, math.IsNaN)
		}
		if !column.Ordered {
			column.Values = places(l.vocabularies[c].Len())[1:]
		}
		columns = append(columns, column)
	}
	return columns
}

// places returns each of so many values as a number, by value.
func places(size int) []float64 {
	numbers := []float64{math.NaN()}
	for v := range size {
		numbers = append(numbers, float64(v+1))
	}
	return numbers
}

// numbers returns a table's columns as the laws read them.
func numbers(table *experience.Table, vocabularies []*experience.Vocabulary, columns []measure.Column) [][]float64 {
	all := slices.Clone(table.Measures)
	for c, vocabulary := range vocabularies {
		if all[c] == nil && columns[c].Ordered {
			all[c] = translate(table.Columns[c], amounts(vocabulary))
		} else if all[c] == nil {
			all[c] = translate(table.Columns[c], places(vocabulary.Len()))
		}
	}
	return all
}

// study finds the thresholds among the remembered measurements. The theory starts anew if
// their bands are not those that it knew.
func (l *Learner) study(ctx context.Context, promoted bool) *measure.Draft {
	table, columns := l.memory.Recall(), l.lawColumns()
	draft := measure.Study(ctx, measure.NewSeries(numbers(table, l.vocabularies, columns), table), columns, l.maxHidden())
	found := knowledge{l.theory, draft.Laws}
	if promoted || !sameBands(l.laws, draft.Laws, len(table.Columns)) {
		found.theory = hidden.NewTheory(l.theory.Frame).WithRecordOf(l.theory)
	}
	l.adopt(found)
	return draft
}

// sameBands reports whether two sets of laws leave the same of so many columns to a theory, in the same bands.
func sameBands(a, b *measure.Laws, columns int) bool {
	for c := range columns {
		if a.Predicts(c) != b.Predicts(c) || !slices.Equal(bandNames(a.Thresholds[c]), bandNames(b.Thresholds[c])) {
			return false
		}
	}
	return true
}

// knowledge is a theory with the laws whose bands it reads.
type knowledge struct {
	theory *hidden.Theory
	laws   *measure.Laws
}

// adopt makes some knowledge the learner's, and has memory hold its bands.
func (l *Learner) adopt(k knowledge) {
	table := l.memory.Recall()
	for c, values := range table.Measures {
		if values != nil {
			table.Columns[c] = bands(k.laws, c, values)
			l.vocabularies[c] = experience.NewVocabulary(bandNames(k.laws.Thresholds[c]))
		}
	}
	l.memory.Keep(table)
	l.theory, l.laws = k.theory, k.laws
}

func bands(laws *measure.Laws, column int, values []float64) []experience.Value {
	bands := make([]experience.Value, len(values))
	for row, x := range values {
		bands[row] = experience.Value(laws.Band(column, x))
	}
	return bands
}

// bandNames names the bands between thresholds as in <3, 3..4.5 and >4.5.
func bandNames(thresholds []measure.Test) (names []string) {
	for i, t := range thresholds {
		if i == 0 {
			names = append(names, string(t.Not().Op)+numeric.Spell(t.Threshold))
		}
		if i == len(thresholds)-1 {
			return append(names, string(t.Op)+numeric.Spell(t.Threshold))
		}
		names = append(names, numeric.Spell(t.Threshold)+".."+numeric.Spell(thresholds[i+1].Threshold))
	}
	return nil
}

// hiddenValues returns what a theory believes of each element before each row of a table.
func hiddenValues(theory *hidden.Theory, table *experience.Table, sizes []int) []measure.Element {
	values := make([]measure.Element, len(theory.Elements))
	for k, e := range theory.Elements {
		values[k].Guessed = e.Chance
	}
	if len(values) > 0 {
		hidden.Read(theory, table, sizes, func(_ int, tracker *hidden.Tracker) {
			for k := range values {
				v, _ := tracker.Likeliest(k)
				values[k].Values = append(values[k].Values, float64(v))
			}
		})
	}
	return values
}

// setHidden tells a follower what a tracker believes of the hidden elements, the last of its columns.
func setHidden(f *measure.Follower, laws *measure.Laws, tracker *hidden.Tracker) {
	first := len(laws.Thresholds)
	for k := range laws.Columns[first:] {
		v, _ := tracker.Likeliest(k)
		f.Set(first+k, float64(v))
	}
}

// measured reports whether a column is a measurement, under laws that may be nil.
func measured(laws *measure.Laws, column int) bool {
	return laws != nil && laws.Columns[column].Measured()
}

// Measurements returns the names of the columns that are continuous measurements.
func (m *Model) Measurements() (names []string) {
	for c, name := range m.layout.Columns() {
		if measured(m.laws, c) {
			names = append(names, name)
		}
	}
	return names
}
