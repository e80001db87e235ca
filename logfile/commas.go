package logfile

// Where commas separate cells, a quoted comma may mark decimals, group thousands or part a pair such as
// "3,5". The column tells whether its cells are numbers, and the whole log which mark the comma is.

import (
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// awaitedRows is the most rows that a live log is held up for.
const awaitedRows = 100

// decideCommas takes commas for decimal marks if in these columns any cannot stand between thousands.
func (t *input) decideCommas(rows []table.Row, columns []int) {
	t.Commas = cell.MarksThousands
	for _, r := range rows {
		if slices.ContainsFunc(columns, func(i int) bool { return showsDecimalComma(r.Cells[i]) }) {
			t.Commas = cell.MarksDecimals
			return
		}
	}
}

// commaColumns returns the columns whose numbers are written with commas, and notes those that leave it open.
func (cs columns) commaColumns(t *input, rows []table.Row) (numbers []int) {
	if t.Separator != ',' {
		return nil
	}
	shapes, proven := make([]commaShape, len(cs)), false
	for i, c := range cs {
		if c.Role == Time || c.isLearned() && !c.Discrete && !slices.Contains(t.header.Symbols, c.Name) {
			shapes[i] = newCommaShape(rows, i)
			proven = proven || shapes[i].proven
		}
	}
	for i, s := range shapes {
		if s.thousands || s.decimals && (proven || cs[i].Role == Time) {
			numbers = append(numbers, i)
		} else if s.decimals {
			t.Notef(s.first.line, "%s in column %s may be a pair or a number with a decimal comma, and is read as a symbol; save numbers with a point, or with semicolons between the cells",
				table.Quote(s.first.value), table.Quote(cs[i].Name))
		}
	}
	if numbers != nil {
		t.decideCommas(rows, numbers)
	}
	return numbers
}

// A commaShape tells how all the commas of a column could be read.
type commaShape struct {
	first               sighting
	thousands, decimals bool
	proven              bool // they mark decimals: no pair is written 12,07, or stands among many plain numbers
}

func newCommaShape(rows []table.Row, column int) commaShape {
	if !slices.ContainsFunc(rows, func(r table.Row) bool { return strings.Contains(r.Cells[column], ",") }) {
		return commaShape{}
	}
	s := commaShape{thousands: true, decimals: true}
	var marked, plain, words int
	var zeroFirst, zeroLast bool
	values, widths := map[string]bool{}, map[int]bool{}
	for _, r := range rows {
		text := r.Cells[column]
		if _, ok := cell.Number(text, ','); ok {
			plain++
		} else if _, fraction, ok := strings.Cut(text, ","); ok {
			marked++
			if marked == 1 {
				s.first = sighting{text, r.Line}
			}
			s.thousands, s.decimals = s.thousands && cell.Thousands.MatchString(text), s.decimals && cell.HasDecimalComma(text)
			fraction, _ = cell.CutDigits(fraction)
			if len(fraction) > 1 {
				zeroFirst, zeroLast = zeroFirst || fraction[0] == '0', zeroLast || strings.HasSuffix(fraction, "0")
			}
			values[text], widths[len(fraction)] = true, true
		} else if text != "" && !cell.MeansMissing(text) {
			words++
		}
	}
	if marked == 0 || words >= marked+plain {
		return commaShape{}
	}
	// Decimals have one width or no last zero, so 1,1 beside 1,10 are pairs.
	s.decimals = s.decimals && (zeroFirst || !zeroLast || len(widths) == 1)
	s.proven = s.decimals && !s.thousands && (zeroFirst || plain > 0 && len(values) > fewValues)
	return s
}

// settleCommas looks ahead, if this is the first row with a number such as 1,234, for one that shows what it means.
func (d *decoder) settleCommas(r table.Row) table.Row {
	t := d.in
	if t.Commas != cell.Undecided || r.Unquoted || !slices.ContainsFunc(d.numeric, func(i int) bool { return t.GroupsThousands(r.Cells[i]) }) {
		return r
	}
	r = r.Clone()
	t.awaitCommas([]table.Row{r}, d.numeric)
	return r
}

// settleClockCommas does the same for a clock whose first cells have such numbers.
func (cs columns) settleClockCommas(t *input) {
	if !slices.ContainsFunc(t.Ahead, func(r table.Row) bool { return t.GroupsThousands(r.Cells[t.header.Time]) }) {
		return
	}
	var numeric []int
	for i, c := range cs {
		if i == t.header.Time || c.Numbers || c.isJudged(t) && !c.Discrete && newCommaShape(t.Ahead, i).proven {
			numeric = append(numeric, i)
		}
	}
	t.awaitCommas(nil, numeric)
}

// awaitCommas decides by some rows and those that follow, of which it waits for no more than it needs.
func (t *input) awaitCommas(rows []table.Row, columns []int) {
	t.decideCommas(append(rows, t.Ahead...), columns)
	for t.Commas != cell.MarksDecimals && len(t.Ahead) < awaitedRows {
		later, err := t.Peek(len(t.Ahead) + 1)
		if err != nil {
			return
		}
		t.decideCommas(later[len(later)-1:], columns)
	}
}
