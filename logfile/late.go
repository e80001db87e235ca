package logfile

// A column begins late if at first it holds only empty cells, the likes of NA, or one word such as
// "offline", as a sensor's does before it is fitted. It is then surveyed from the row at which it begins.

import (
	"slices"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A lateColumn has not begun yet.
type lateColumn struct {
	index       int    // in the row
	placeholder string // the one word so far, or ""
	sawNA       bool
	named       bool // by an option, so that it is never set aside
}

// begins takes the column's next cell, and reports whether that is a number or a second word.
func (l *lateColumn) begins(text string) bool {
	switch {
	case text == "", text == l.placeholder:
	case cell.MeansMissing(text):
		l.sawNA = true
	case l.placeholder != "", cell.IsNumber(text):
		return true
	default:
		l.placeholder = text
	}
	return false
}

// beginsLate reports whether a column does not begin in the first half of the surveyed rows.
func beginsLate(rows []table.Row, index int) bool {
	column := lateColumn{index: index}
	early := rows[:min(len(rows), max(len(rows)/2, fewValues))]
	return !slices.ContainsFunc(early, func(r table.Row) bool { return column.begins(r.Cells[index]) })
}

// SurveyLate is for a reader from [OpenAs] whose steps are to be learned, given the symbols that each column
// has held so far. As with [Open], a column that begins late is then surveyed, which may wait for
// 10,000 more rows, and the step at which it begins tells of any change to the layout.
func (r *Reader) SurveyLate(symbols func(column string) []string) {
	if r.surveyed {
		return
	}
	r.surveyed = true
	for i, c := range r.rows.columns {
		column := lateColumn{index: i}
		undecided := c.isJudged(r.rows.in) && !c.Numbers && !c.Discrete && !c.Ids && !slices.Contains(r.rows.layout.SetAside, c.Name)
		if undecided && !slices.ContainsFunc(symbols(c.Name), column.begins) {
			r.rows.late = append(r.rows.late, column)
		}
	}
}

// surveyBegun surveys the late columns that begin at a row. It returns the row, since looking ahead reuses its cells.
func (d *decoder) surveyBegun(r table.Row) table.Row {
	waiting := d.late[:0]
	for _, column := range d.late {
		if column.begins(r.Cells[column.index]) {
			r = r.Clone()
			d.surveyFrom(r, column)
		} else {
			waiting = append(waiting, column)
		}
	}
	d.late = waiting
	return r
}

// surveyFrom judges a column by the rows from its first, as [survey] does the others by the log's first.
func (d *decoder) surveyFrom(first table.Row, column lateColumn) {
	t, i := d.in, column.index
	_, whole, _ := t.Head() // any error comes again in its turn
	rows := append([]table.Row{first}, t.Ahead...)
	spell := func(text string) (string, bool) { return cell.Number(text, t.Separator) }
	if shape := newCommaShape(rows, i); shape.thousands || shape.proven || shape.decimals && t.Commas == cell.MarksDecimals {
		spell = t.Spell
	}
	p, c := newProfile(rows, i, spell), &d.columns[i]
	f := &d.fields[slices.IndexFunc(d.fields, func(f field) bool { return f.index == i })]
	switch why := p.objection(*c, whole, d.columns.mayHoldEvents(i)); {
	case why == rowCounter && !column.named:
		t.Notef(first.Line, "column %s is set aside from here on as %s, and read as missing", table.Quote(c.Name), why)
		f.setAside = true
		d.layout.SetAside = append(d.layout.SetAside, c.Name)
	case why != "" && why != rowCounter && !(column.named && p.holdsNumbers()):
		t.Notef(first.Line, "column %s holds %s from here on", table.Quote(c.Name), why)
		c.Ids = true
		d.layout.Ids = append(d.layout.Ids, c.Name)
	case p.holdsNumbers():
		t.Notef(first.Line, "column %s holds numbers from here on; if they are codes, name it in --discrete", table.Quote(c.Name))
		c.Numbers, f.Numbers = true, true
		f.keepsNA = column.sawNA
		d.numeric = append(d.numeric, i)
		d.layout.Numbers = append(d.layout.Numbers, c.Name)
	default:
		p.noteDoubts(t, c.Name)
		return
	}
	d.step.Revised = new(d.layout.Clone())
}
