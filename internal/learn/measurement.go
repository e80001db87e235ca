package learn

// How the laws of measurements and the theory share one table.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
)

// lawColumns describes the columns to the laws. Symbols that are all numbers stand for themselves,
// and others for their place in the vocabulary.
func (l *Learner) lawColumns() []feature.Column {
	var columns []feature.Column
	for c, name := range l.layout.Columns() {
		column := feature.Column{Role: feature.Result, Ordered: l.memory.Measured(c), Data: l.data.Of(c) != nil}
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

// study finds the thresholds among the remembered steps, and returns nil if there is no need of laws. The
// theory starts anew if the bands of the measurements are not those that it knew.
func (l *Learner) study(ctx context.Context, promoted bool) *measure.Draft {
	table, columns := l.memory.Recall(), l.lawColumns()
	if !promoted && l.laws == nil && !l.mayNeedLaws(table) && !l.cyclic(table, columns) {
		return nil
	}
	draft := measure.Study(ctx, feature.NewSeries(model.Numbers(table, l.vocabularies, columns), table), columns, l.maxHidden())
	if draft.Abandoned() {
		return draft
	}
	found := knowledge{theory: l.theory, guards: l.data.AllGuards()}
	if draft.Needed() {
		found.laws = draft.Laws
	} else {
		draft = nil
	}
	places := placesOfDerived(l.laws, found.laws)
	for i := range found.guards {
		places = append(places, l.laws.DerivedInputs()+i)
	}
	found.theory = l.theory.WithDerived(places)
	if promoted || !sameBands(l.laws, found.laws, len(table.Columns)) {
		found.theory = hidden.NewTheory(found.theory.Frame).WithRecordOf(l.theory)
	}
	l.adopt(found)
	return draft
}

// mayNeedLaws is a quick test of whether a log of symbols alone could hold more than hidden counters can tell: some
// column has switched several times after a stay too long for them. With a clock it is enough that a column
// often stays for a few rows, or that the latest steps were not all foreseen.
func (l *Learner) mayNeedLaws(table *experience.Table) bool {
	const fewest, few = 3, 4 // stays, rows
	timed := table.Times != nil
	if l.hasTask { // a plan over symbols cannot read the laws
		return false
	}
	if timed && slices.ContainsFunc(l.scorer[len(l.scorer)-1].scores, func(s Score) bool { return s.Wrong > 0 }) {
		return true
	}
	return slices.ContainsFunc(table.Columns, func(column []experience.Value) bool {
		return stays(table, column, measure.LongestCount) >= fewest || timed && 3*stays(table, column, few) > stays(table, column, 1)
	})
}

// stays counts the times that a column switched after keeping a value for at least so many rows.
func stays(table *experience.Table, column []experience.Value, rows int) (n int) {
	for _, run := range table.Runs {
		since := run.From
		for row := run.From + 1; row < run.To; row++ {
			if column[row] != column[row-1] {
				n += numeric.Count(row-since >= rows)
				since = row
			}
		}
	}
	return n
}

// cyclic reports whether a log of symbols alone is of a machine that goes through a sequence of steps.
func (l *Learner) cyclic(table *experience.Table, columns []feature.Column) bool {
	lasting := func(column []experience.Value) bool { return measure.Lasting(switches(column), len(column)) }
	if l.hasTask || l.maxHidden() <= 0 || !slices.ContainsFunc(table.Columns, lasting) {
		return false
	}
	return measure.Cyclic(feature.NewSeries(model.Numbers(table, l.vocabularies, columns), table), columns)
}

// switches counts the times that a column took another value than its last.
func switches(column []experience.Value) (n int) {
	last := experience.Missing
	for _, v := range column {
		if v != experience.Missing {
			n += numeric.Count(v != last)
			last = v
		}
	}
	return n
}

// placesOfDerived returns where each derived input of some laws was among those of earlier ones, or -1. A test
// is the same one if its threshold has merely moved. Either laws may be nil.
func placesOfDerived(earlier, laws *measure.Laws) (places []int) {
	for i := range laws.DerivedInputs() {
		test, place := laws.Derived[i], -1
		distance := func(at int) float64 { return math.Abs(earlier.Derived[at].Threshold - test.Threshold) }
		for at := range earlier.DerivedInputs() {
			if earlier.Derived[at].Feature == test.Feature && !slices.Contains(places, at) && (place < 0 || distance(at) < distance(place)) {
				place = at
			}
		}
		places = append(places, place)
	}
	return places
}

// withoutUnread returns some knowledge without the derived inputs that saved the theory no bits, and without
// laws if nothing is left of them.
func (k knowledge) withoutUnread() knowledge {
	read := k.theory.ReadsDerived()
	kept := knowledge{theory: k.theory.WithDerived(read)}
	tests, _ := slices.BinarySearch(read, k.laws.DerivedInputs())
	for _, place := range read[tests:] {
		kept.guards = append(kept.guards, k.guards[place-k.laws.DerivedInputs()])
	}
	if k.laws == nil {
		return kept
	}
	laws := *k.laws
	laws.Derived = lists.Pick(laws.Derived, read[:tests])
	if laws.Needed() || len(laws.Controls) > 0 {
		kept.laws = &laws
	}
	return kept
}

// recall returns the remembered steps, as the theory reads them.
func (l *Learner) recall() *experience.Table {
	return model.WithDerived(l.memory.Recall(), l.vocabularies, l.laws, l.data)
}

// sameBands reports whether two sets of laws leave the same of so many columns to a theory, in the same bands.
// Either may be nil.
func sameBands(a, b *measure.Laws, columns int) bool {
	part := func(laws *measure.Laws, c int) (predicted bool, bands []string) {
		if laws == nil {
			return false, nil
		}
		return laws.Predicts(c), bandNames(laws.Thresholds[c])
	}
	for c := range columns {
		was, before := part(a, c)
		is, now := part(b, c)
		if was != is || !slices.Equal(before, now) {
			return false
		}
	}
	return true
}

// knowledge is a theory with the laws whose bands it reads, and the guards.
type knowledge struct {
	theory *hidden.Theory
	laws   *measure.Laws
	guards []feature.Guard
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
	l.setGuards(k.guards)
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
