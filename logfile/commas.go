package logfile

// Where commas separate cells, a quoted comma may mark decimals, group thousands or part a pair such as
// "3,5". The column tells whether its cells are numbers, and the whole log which mark the comma is.

import (
	"regexp"
	"slices"
	"strings"
)

// A commaUse is what the comma of a number such as 1,234 stands for.
type commaUse int

const (
	undecided commaUse = iota
	marksDecimals
	marksThousands
)

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+$`)

// hasDecimalComma reports whether a cell can be read as a number whose last mark is a decimal comma.
func hasDecimalComma(cell string) bool {
	if strings.LastIndexByte(cell, ',') <= strings.LastIndexByte(cell, '.') {
		return false
	}
	_, ok := spellNumber(cell, ';')
	return ok
}

// decideCommas takes commas for decimal marks if in these columns any cannot stand between thousands.
func (t *table) decideCommas(rows []row, columns []int) {
	t.commas = marksThousands
	for _, r := range rows {
		if slices.ContainsFunc(columns, func(i int) bool { return hasDecimalComma(r.cells[i]) && !thousands.MatchString(r.cells[i]) }) {
			t.commas = marksDecimals
			return
		}
	}
}

// groupsThousands reports whether a cell of a column of numbers is read without its commas.
func (t *table) groupsThousands(cell string) bool {
	return t.separator == ',' && strings.Contains(cell, ",") && thousands.MatchString(cell) && (t.commas != marksDecimals || !hasDecimalComma(cell))
}

// spell is [spellNumber] for a cell of a column that is known to hold numbers.
func (t *table) spell(cell string) (string, bool) {
	if t.groupsThousands(cell) {
		cell = strings.ReplaceAll(cell, ",", "")
	}
	return spellNumber(cell, ';')
}

// commaColumns returns the columns whose numbers are written with commas, and notes those that leave it open.
func (cs columns) commaColumns(t *table, rows []row) (numbers []int) {
	if t.separator != ',' {
		return nil
	}
	shapes, proven := make([]commaShape, len(cs)), false
	for i, c := range cs {
		if c.Role == Time || c.isLearned() && !c.Discrete && !slices.Contains(t.symbols, c.Name) {
			shapes[i] = newCommaShape(rows, i)
			proven = proven || shapes[i].proven
		}
	}
	for i, s := range shapes {
		if s.thousands || s.decimals && (proven || cs[i].Role == Time) {
			numbers = append(numbers, i)
		} else if s.decimals {
			t.notef(s.first.line, "%s in column %s may be a pair or a number with a decimal comma, and is read as a symbol; save numbers with a point, or with semicolons between the cells",
				quote(s.first.value), quote(cs[i].Name))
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

func newCommaShape(rows []row, column int) commaShape {
	if !slices.ContainsFunc(rows, func(r row) bool { return strings.Contains(r.cells[column], ",") }) {
		return commaShape{}
	}
	s := commaShape{thousands: true, decimals: true}
	var marked, plain, words int
	var zeroFirst, zeroLast bool
	values, widths := map[string]bool{}, map[int]bool{}
	for _, r := range rows {
		cell := r.cells[column]
		if _, ok := spellNumber(cell, ','); ok {
			plain++
		} else if _, fraction, ok := strings.Cut(cell, ","); ok {
			marked++
			if marked == 1 {
				s.first = sighting{cell, r.line}
			}
			s.thousands, s.decimals = s.thousands && thousands.MatchString(cell), s.decimals && hasDecimalComma(cell)
			fraction, _ = cutDigits(fraction)
			if len(fraction) > 1 {
				zeroFirst, zeroLast = zeroFirst || fraction[0] == '0', zeroLast || strings.HasSuffix(fraction, "0")
			}
			values[cell], widths[len(fraction)] = true, true
		} else if cell != "" && !meansMissing(cell) {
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
func (d *decoder) settleCommas(r row) row {
	t := d.table
	if t.commas != undecided || !slices.ContainsFunc(d.numeric, func(i int) bool { return t.groupsThousands(r.cells[i]) }) {
		return r
	}
	r = r.clone()
	t.decideCommas(append([]row{r}, t.ahead...), d.numeric)
	for t.commas != marksDecimals && len(t.ahead) < headLines {
		later, err := t.read()
		if err != nil {
			t.failLater(err)
			break
		}
		t.ahead = append(t.ahead, later.clone())
		t.decideCommas([]row{later}, d.numeric)
	}
	return r
}
