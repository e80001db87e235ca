package model

// The tracker's part in the data of messages: from text to symbols, and back.

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/payload"
)

// A message is the step in hand as text, with the registers of its episode.
type message struct {
	feature.Row
	registers *feature.Registers
	held      []*feature.Term
	// borrowed says that the registers are another tracker's, which alone changes them.
	borrowed bool
	symbols  []experience.Value
}

// readInputs takes in the inputs of a step as text, and corrects the Values of those that are data.
func (t *Tracker) readInputs(inputs []string) {
	t.message.Doubtful = t.message.Doubtful[:0]
	clear(t.message.Cells)
	reset := !t.Filter.Begun() && BlankReset(experience.Step{Inputs: inputs})
	for c, cell := range inputs {
		if cell == "" && !reset && t.Model.Census.Columns[c].Dropouts.Count == 0 { // it is missing, and does not mean that there is none
			t.Doubt(c)
		}
	}
	t.read(0, inputs)
}

// read takes in some cells, from a column on. Of the symbols that fit a value it takes the one that was expected,
// and where any value was expected, one that is a copy by chance is nothing more.
func (t *Tracker) read(first int, cells []string) {
	m, inputs := &t.message, len(t.Model.Layout.Inputs)
	copy(m.Cells[first:], cells)
	for i := range t.Model.Data.Columns {
		column := &t.Model.Data.Columns[i]
		c := column.Column
		if c < first || c >= first+len(cells) {
			continue
		}
		if c >= inputs && len(column.Sources) == 0 { // as in [payload.Rules.Encode]
			t.Values[c] = experience.Missing
			continue
		}
		m.symbols = column.Symbols(m.symbols[:0], m.registers, &m.Row)
		t.Values[c] = m.symbols[0]
		if source := column.Source(m.symbols[0]); c >= inputs && source != nil {
			expected := t.Filter.Predict(c - inputs).Value
			literal := slices.ContainsFunc(m.symbols, func(v experience.Value) bool { return column.Source(v).Terms == nil })
			if slices.Contains(m.symbols, expected) || expected == payload.Other && !literal {
				t.Values[c] = expected
			}
		}
	}
}

// Doubt says that a column's cell at the step in hand is not to be relied on, so that no value is held by it.
func (t *Tracker) Doubt(column int) {
	if t.Model.Data != nil {
		t.message.Doubtful = append(t.message.Doubtful, column)
	}
}

// Spell returns the text that a column's symbol stands for at the step in hand, or "" if nothing tells.
func (t *Tracker) Spell(column int, v experience.Value) string {
	data := t.Model.Data.Of(column)
	if data == nil {
		return t.Model.Vocabularies[column].Symbol(v)
	}
	if source := data.Source(v); source != nil {
		return t.message.registers.Read(source, &t.message.Row).Text
	}
	return ""
}

// hold has the registers take in the step in hand, with any empty output as its Value has been filled in.
func (t *Tracker) hold(suspects []int) {
	m, inputs := &t.message, len(t.Model.Layout.Inputs)
	if m.borrowed || len(m.held) == 0 {
		return
	}
	for _, j := range suspects {
		t.Doubt(inputs + j)
	}
	for c := inputs; c < len(t.Values); c++ {
		if m.Cells[c] == "" && t.Values[c] != experience.Missing && !t.byLaws(c-inputs) {
			m.Cells[c] = t.Spell(c, t.Values[c])
			if m.Cells[c] == "" {
				t.Doubt(c)
			}
		}
	}
	m.registers.Advance(&m.Row)
}

// drawData spells the outputs that have been drawn and are data. One that nothing gives is a new number.
func (t *Tracker) drawData(outputs []string, rng *rand.Rand) {
	inputs := len(t.Model.Layout.Inputs)
	for j := range outputs {
		c := inputs + j
		if t.Model.Data.Opaque(c) || t.Model.Data.Of(c) != nil && t.Values[c] != experience.Missing {
			outputs[j] = t.Spell(c, t.Values[c])
			if outputs[j] == "" {
				outputs[j] = fmt.Sprint(rng.Int32())
			}
		}
		t.message.Cells[c] = outputs[j]
	}
	t.hold(nil)
}
