package learn

// How the laws of measurements and the theory share one table.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
)

// lawColumns describes the columns to the laws. Symbols that are all numbers stand for themselves,
// and others for their place in the vocabulary.
func (l *Learner) lawColumns() []feature.Column {
	var columns []feature.Column
	for c, name := range l.layout.Columns() {
		column := feature.Column{Role: feature.Result, Ordered: l.memory.Measured(c)}
		if c < len(l.layout.Inputs) {
			column.Role = feature.Given
		}
		if !column.Ordered {
			column.Values = model.Amounts(l.vocabularies[c])[1:]
			column.Ordered = len(column.Values) > 0 && slices.Contains(l.layout.Numbers, name) && !slices.ContainsFunc(column.Values, math.IsNaN)
		}
		if !column.Ordered {
			column.Values = model.Places(l.vocabularies[c].Len())[1:]
		}
		columns = append(columns, column)
	}
	return columns
}

// study finds the thresholds among the remembered measurements. The theory starts anew if
// their bands are not those that it knew.
func (l *Learner) study(ctx context.Context, promoted bool) *measure.Draft {
	table, columns := l.memory.Recall(), l.lawColumns()
	draft := measure.Study(ctx, feature.NewSeries(model.Numbers(table, l.vocabularies, columns), table), columns, l.maxHidden())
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
func bandNames(thresholds []feature.Test) (names []string) {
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
		hidden.Decode(theory, table, sizes, func(_ int, tracker *hidden.Tracker) {
			for k := range values {
				v, _ := tracker.Likeliest(k)
				values[k].Values = append(values[k].Values, float64(v))
			}
		})
	}
	return values
}
