package payload

// From text to symbols.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/numeric"
)

// A Log is remembered steps, which can be read as text.
type Log struct {
	*experience.Table
	Vocabularies []*experience.Vocabulary
	Inputs       int
}

// Cell returns the text of a column at a row.
func (l Log) Cell(column, row int) string {
	switch {
	case l.Texts != nil && l.Texts[column] != nil:
		return l.Texts[column][row]
	case l.measured(column):
		return numeric.Spell(l.Measures[column][row])
	}
	return l.Vocabularies[column].Symbol(l.Columns[column][row])
}

// Column returns all the cells of one.
func (l Log) Column(column int) []string {
	cells := make([]string, l.Len())
	for row := range cells {
		cells[row] = l.Cell(column, row)
	}
	return cells
}

func (l Log) measured(column int) bool { return l.Measures != nil && l.Measures[column] != nil }

// Symbols appends each symbol that the column's cell in a row may be read as. There is at least one: Missing, if
// the cell is empty or may be the value of a source that is lost.
func (c *Column) Symbols(symbols []experience.Value, registers *feature.Registers, row *feature.Row) []experience.Value {
	text, before, none := row.Cells[c.Column], len(symbols), Other
	if text == "" {
		return append(symbols, experience.Missing)
	}
	for i := range c.Sources {
		switch reading := registers.Read(&c.Sources[i], row); {
		case reading.Lost:
			none = experience.Missing
		case reading.Text == text:
			symbols = append(symbols, symbolOf(i))
		}
	}
	if len(symbols) == before {
		return append(symbols, none)
	}
	return symbols
}

// Outcome returns a guard's value as a derived input.
func Outcome(g *feature.Guard, registers *feature.Registers, row *feature.Row) experience.Value {
	switch passes, known := registers.Passes(g, row); {
	case !known:
		return experience.Missing
	case passes:
		return hidden.Passed
	}
	return hidden.Failed
}

// follow visits each row of a log, with the registers as they stand before it. Only the columns that the rules read are filled in.
func (r *Rules) follow(l Log, visit func(row int, cells *feature.Row, registers *feature.Registers)) {
	var read []int
	for _, c := range r.Columns {
		read = append(read, c.Column)
	}
	for _, g := range r.Guards {
		read = append(read, g.Column)
	}
	for _, d := range r.features() {
		read = append(read, d.Columns()...)
	}
	slices.Sort(read)
	read = slices.Compact(read)
	cells, held := &feature.Row{Cells: make([]string, len(l.Columns))}, r.Held()
	for _, run := range l.Runs {
		registers := feature.NewRegisters(held)
		if !run.Starts {
			registers.Break()
		}
		for row := run.From; row < run.To; row++ {
			for _, c := range read {
				cells.Cells[c] = l.Cell(c, row)
			}
			visit(row, cells, registers)
			registers.Advance(cells)
		}
	}
}

// Derive returns the outcomes of each guard, by row.
func (r *Rules) Derive(l Log) (derived [][]experience.Value) {
	for range r.AllGuards() {
		derived = append(derived, make([]experience.Value, l.Len()))
	}
	if derived != nil {
		r.follow(l, func(row int, cells *feature.Row, registers *feature.Registers) {
			for i := range r.Guards {
				derived[i][row] = Outcome(&r.Guards[i], registers, cells)
			}
		})
	}
	return derived
}

// Encode returns the log's table with the symbols of its data. Of several sources that give a value, it takes the
// one that is right most often under the same inputs, since the others are then right by chance. An opaque output is missing
// throughout, so that no search spends time on it.
func (r *Rules) Encode(l Log) *experience.Table {
	if r == nil {
		return l.Table
	}
	type use struct {
		column, inputs int
		symbol         experience.Value
	}
	type tie struct {
		use
		row     int
		symbols []experience.Value
	}
	table := *l.Table
	table.Columns = slices.Clone(table.Columns)
	for _, c := range r.Columns {
		table.Columns[c.Column] = make([]experience.Value, l.Len())
	}
	var ties []tie
	var symbols []experience.Value
	uses := map[use]int{}
	r.follow(l, func(row int, cells *feature.Row, registers *feature.Registers) {
		inputs := r.inputsAt(l, row)
		for _, c := range r.Columns {
			if c.Column >= l.Inputs && len(c.Sources) == 0 {
				continue
			}
			symbols = c.Symbols(symbols[:0], registers, cells)
			table.Columns[c.Column][row] = symbols[0]
			if len(c.Sources) < 2 {
				continue
			}
			for _, v := range symbols {
				uses[use{c.Column, inputs, v}]++
			}
			if len(symbols) > 1 {
				ties = append(ties, tie{use{column: c.Column, inputs: inputs}, row, slices.Clone(symbols)})
			}
		}
	})
	for _, t := range ties {
		table.Columns[t.column][t.row] = slices.MaxFunc(t.symbols, func(a, b experience.Value) int {
			return uses[use{t.column, t.inputs, a}] - uses[use{t.column, t.inputs, b}]
		})
	}
	return &table
}

// inputsAt returns a hash of those inputs of a row that have few values.
func (r *Rules) inputsAt(l Log, row int) (hash int) {
	for c, vocabulary := range l.Vocabularies[:l.Inputs] {
		if vocabulary.Len() <= few && r.Of(c) == nil {
			hash = hash*(few+1) + int(l.Columns[c][row])
		}
	}
	return hash
}
