package model

import (
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// A Census counts what a [Checker] has to know of the training log, so that it needs none of the steps.
// The longest stretches that it has met outlast the memory of them.
type Census struct {
	Rows    int            `json:"rows"`
	Columns []columnCensus `json:"columns"`
	// Gaps are the stretches of rows that were missing.
	Gaps experience.Stays `json:"gaps,omitzero"`
	// Clock is nil if no step had a time.
	Clock *clockCensus `json:"clock,omitempty"`
	// Waits is nil unless that clock is irregular.
	Waits *measure.Waits `json:"waits,omitempty"`
}

type columnCensus struct {
	// Once is the number of symbols that came just once.
	Once int `json:"once,omitempty"`
	// Dropouts are the stretches of empty cells, other than the Unfitted rows before a late sensor's first value.
	Dropouts experience.Stays `json:"dropouts,omitzero"`
	Unfitted int              `json:"unfitted,omitempty"`
	// Stays holds, for each value of a status, how long it was kept.
	Stays []experience.Stays `json:"stays,omitempty"`
}

// Constant returns the columns that training showed with one value throughout, or with none, and ids that bear on nothing.
// It passes over terminated.
func (m *Model) Constant() (names []string) {
	for c, name := range m.Layout.Columns()[:len(m.Census.Columns)] {
		size := m.Vocabularies[c].Len()
		if m.Data.Of(c) != nil {
			if m.Data.Idle(c) {
				names = append(names, name)
			}
		} else if name != experience.Terminated && !explain.Measured(m.Laws, c) && (size == 0 || size == 1 && m.Census.Columns[c].Dropouts.Count == 0) {
			names = append(names, name)
		}
	}
	return names
}

// NoteGap counts the rows that are missing before a step.
func (c *Census) NoteGap(step experience.Step) {
	if step.Lost > 0 {
		c.Gaps.Count++
		c.Gaps.Longest = max(c.Gaps.Longest, step.Lost)
	}
}

// With returns the census brought up to date with a table, which some words describe.
func (c Census) With(table *experience.Table, w explain.Wording) Census {
	const mostStatusValues = 64
	c.Rows, c.Clock = table.Len(), c.Clock.with(table)
	c.Waits = nil
	if c.Clock != nil && c.Clock.Period == 0 {
		c.Waits = measure.FindWaits(table)
	}
	c.Columns = lists.Reach(slices.Clone(c.Columns), len(table.Columns)-1)
	for i, column := range table.Columns {
		counts, size := &c.Columns[i], w.Vocabularies[i].Len()
		counts.Once = SeenOnce(column, size)
		dropouts, unfitted := dropoutsOf(table, w, i)
		counts.Dropouts = counts.Dropouts.Merged(dropouts)
		counts.Unfitted = max(counts.Unfitted, unfitted)
		earlier := counts.Stays
		counts.Stays = nil
		if i < len(w.Layout.Inputs) || size < 2 || size > mostStatusValues || explain.Measured(w.Laws, i) || w.Data.Of(i) != nil {
			continue
		}
		counts.Stays = staysOf(table, i, size)
		for v := range min(len(earlier), size) {
			counts.Stays[v].Longest = max(counts.Stays[v].Longest, earlier[v].Longest)
		}
	}
	return c
}

// SeenOnce returns how many of a column's so many symbols came just once.
func SeenOnce(column []experience.Value, size int) (once int) {
	counts := make([]int, size+1)
	for _, v := range column {
		counts[v]++
	}
	for _, n := range counts[1:] {
		once += numeric.Count(n == 1)
	}
	return once
}

// dropoutsOf sums up a column's stretches of empty cells. It counts apart the rows before a sensor was fitted.
func dropoutsOf(table *experience.Table, w explain.Wording, column int) (dropouts experience.Stays, unfitted int) {
	var before, after experience.Stays // its first value
	stays, empty := &before, emptiness(table, w, column)
	for _, run := range table.Runs {
		rows := 0
		for row := run.From; row < run.To; row++ {
			switch {
			case !empty(row):
				rows, stays = 0, &after
			case row > run.From || !table.IsReset(row, len(w.Layout.Inputs)):
				rows++
				stays.Note(rows)
				unfitted += numeric.Count(stays == &before)
			}
		}
	}
	const late = 64 // rows
	if stays == &before || unfitted <= max(late, after.Tolerated()) {
		return experience.Stays{Count: before.Count + after.Count, Longest: max(before.Longest, after.Longest)}, 0
	}
	return after, unfitted
}

// emptiness returns a test of whether a column holds no value at a row.
func emptiness(table *experience.Table, w explain.Wording, column int) func(row int) bool {
	described := &feature.Column{}
	if w.Laws != nil {
		described = &w.Laws.Columns[column]
	}
	if table.Measures != nil && table.Measures[column] != nil {
		return func(row int) bool { return math.IsNaN(described.Reading(table.Measures[column][row])) }
	}
	if w.Data.Of(column) != nil {
		return func(row int) bool { return table.Texts[column][row] == "" }
	}
	empty := []bool{true}
	for _, symbol := range w.Vocabularies[column].Symbols() {
		empty = append(empty, described.IsCode(symbol))
	}
	return func(row int) bool { return empty[table.Columns[column][row]] }
}

// staysOf sums up, for each of a column's so many values, how long it was kept.
func staysOf(table *experience.Table, column, size int) []experience.Stays {
	stays, values := make([]experience.Stays, size+1), table.Columns[column]
	for _, run := range table.Runs {
		rows := 0
		for row := run.From; row < run.To; row++ {
			if rows > 0 && values[row] != values[row-1] {
				rows = 0
			}
			rows++
			stays[values[row]].Note(rows)
		}
	}
	return stays[1:]
}
