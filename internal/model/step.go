package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
)

// Cell returns a step's value in a column, of the inputs and then the outputs.
func Cell(step experience.Step, column int) string { return step.Cell(column) }

// IsEmpty reports whether a cell is empty, or holds one of its column's codes for no reading. A word is
// one too in a measurement that had such holes in training.
func (m *Model) IsEmpty(column int, symbol string) bool {
	switch {
	case symbol == "" || m.Laws == nil:
		return symbol == ""
	case explain.Measured(m.Laws, column) && m.Census.Columns[column].Dropouts.Count+m.Census.Columns[column].Unfitted > 0:
		return math.IsNaN(m.Laws.Columns[column].Reading(explain.ParseNumber(symbol)))
	}
	return m.Laws.Columns[column].IsCode(symbol)
}

// BlankReset reports whether a step, as an episode's first, would be a reset at which nothing is seen.
func BlankReset(step experience.Step) bool { return len(step.Inputs) > 0 && Blank(step) }

// Blank reports whether all of a step's cells are empty.
func Blank(step experience.Step) bool {
	filled := func(symbol string) bool { return symbol != "" }
	return !slices.ContainsFunc(step.Inputs, filled) && !slices.ContainsFunc(step.Outputs, filled)
}

// CheckShape reports a step that has not one value for each column.
func CheckShape(layout experience.Layout, step experience.Step) error {
	if len(step.Inputs) != len(layout.Inputs) || len(step.Outputs) != len(layout.Outputs) {
		return fmt.Errorf("the step has %d inputs and %d outputs, and the model has %d and %d",
			len(step.Inputs), len(step.Outputs), len(layout.Inputs), len(layout.Outputs))
	}
	return nil
}

// Sizes returns the number of symbols in each vocabulary.
func Sizes(vocabularies []*experience.Vocabulary) []int {
	sizes := make([]int, len(vocabularies))
	for c, vocabulary := range vocabularies {
		sizes[c] = vocabulary.Len()
	}
	return sizes
}
