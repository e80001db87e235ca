package logfile

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A dressedColumn is one whose numbers may have units, currencies or marks that a plain number lacks.
type dressedColumn struct {
	index   int
	name    string
	unit    string
	settled bool // the unit is that of the model, or of the first rows
	// thousands is the mark that the first rows have shown to stand between thousands, and decimal the one for decimals.
	thousands, decimal string
}

// undress is the stage that makes plain numbers of dressed ones, each column's in one unit.
// It comes after a log has its shape, since until then a column may hold many tags.
func (o Options) undress(log *table.Log, source table.Source) (table.Source, error) {
	t := newInput(log, source)
	dressed, err := o.findDressed(t)
	if len(dressed) == 0 {
		return t.Buffer, err
	}
	return table.Rewritten(t.Buffer, func(r table.Row) (err error) {
		for i := 0; i < len(dressed) && err == nil; i++ {
			c := &dressed[i]
			if text := r.Cells[c.index]; c.thousands != "" || !cell.IsBare(text) {
				r.Cells[c.index], err = c.plain(t, text, r.Line)
			}
		}
		return err
	}), nil
}

// findDressed returns a model's columns of numbers, or else those whose first rows are dressed or hold no number yet.
func (o Options) findDressed(t *input) (dressed []dressedColumn, err error) {
	if t.Known != nil {
		var rows []table.Row
		if t.Separator != ',' && !t.Verbatim() {
			rows = t.firstRows()
		}
		decimal := t.decimalMark(rows)
		for i, c := range match(t.header, *t.Known) {
			if unit, settled := t.Notation.Units[c.Name]; c.Numbers {
				column := dressedColumn{index: i, name: c.Name, unit: unit, settled: settled}
				column.findMarks(t, digitsOf(rows, i), decimal)
				dressed = append(dressed, column)
			}
		}
		return dressed, nil
	}
	rows, whole, err := t.Head()
	if err != nil {
		return nil, err
	}
	cs, _, _ := o.assign(t, 0) // errors come again when the roles are given
	decimal := t.decimalMark(rows)
	for i, c := range cs {
		if !c.isJudged(t) || c.Discrete {
			continue
		}
		column := dressedColumn{index: i, name: c.Name}
		if column.survey(t, rows, decimal) || !whole && !slices.ContainsFunc(rows, func(r table.Row) bool { return cell.HasDigit(r.Cells[i]) }) && beginsLate(rows, i) {
			dressed = append(dressed, column)
		}
	}
	return dressed, nil
}

// survey reports whether a column's cells are dressed numbers, and finds their unit and marks.
func (c *dressedColumn) survey(t *input, rows []table.Row, decimal string) bool {
	var digits []string
	var words, bracketed, dressed int
	var fractions, spaced bool
	units, values := map[string]int{}, map[string]bool{}
	for _, r := range rows {
		text := r.Cells[c.index]
		if text == "" || cell.MeansMissing(text) {
			continue
		}
		q, ok := cell.Undress(text)
		if !ok && cell.HasDigit(text) {
			return false
		} else if !ok {
			words++
			continue
		}
		digits, values[q.Digits] = append(digits, q.Digits), true
		units[q.Unit]++
		fractions = fractions || strings.ContainsAny(q.Digits, ".,")
		spaced = spaced || strings.Contains(text, " ")
		if q.Bracketed && q.Unit == "" {
			bracketed++
		}
		if q.Digits != text {
			dressed++
		}
	}
	unit, ok := commonUnit(units)
	// A few whole numbers with an unknown unit, or hard by one letter as in 4A and 5A, are codes.
	doubtful := unit != "" && !cell.IsUnit(unit) || len(unit) == 1 && unicode.IsLetter(rune(unit[0])) && !spaced
	codes := doubtful && (!fractions && len(values) <= fewValues/4 || !spaced && len(values) <= 2)
	tuples := bracketed == len(digits)
	if !ok || codes || tuples || words >= len(digits) {
		return false
	}
	c.findMarks(t, digits, decimal)
	if dressed == 0 && (c.thousands == "" || t.Separator == ',') {
		return false
	}
	c.settle(t, unit)
	return true
}

// commonUnit returns the smallest of some units, if all others convert to it. A bare number goes with any.
func commonUnit(units map[string]int) (string, bool) {
	for _, smallest := range slices.Sorted(maps.Keys(units)) {
		fits := smallest != "" || 20*units[""] > units["K"]+units["B"]+units["M"] // these are units as well as counts
		for unit := range units {
			factor, ok := cell.Convert(unit, smallest)
			fits = fits && (unit == "" || ok && factor >= 1)
		}
		if fits {
			return smallest, true
		}
	}
	return "", false
}

func (c *dressedColumn) settle(t *input, unit string) {
	c.unit, c.settled = unit, true
	if t.Notation.Units == nil {
		t.Notation.Units = map[string]string{}
	}
	t.Notation.Units[c.name] = unit
}

// plain returns a cell's number, or the cell as it is if that is none in the column's unit.
func (c *dressedColumn) plain(t *input, text string, line int) (string, error) {
	if text == "" || c.thousands == "" && cell.IsNumber(text) {
		return text, nil
	}
	q, ok := cell.Undress(text)
	if !ok || q.Digits == text && c.thousands == "" {
		return text, nil
	}
	if !c.settled && c.unit == "" && cell.IsUnit(q.Unit) {
		c.unit = q.Unit
		t.NoteOncef(line, "%s in column %s is read without its unit, and so are others like it", table.Quote(text), table.Quote(c.name))
	}
	factor, ok := cell.Convert(q.Unit, c.unit)
	switch {
	case q.Unit == "":
		factor = 1
	case !ok:
		return text, nil
	case factor != 1 && !c.settled && t.Known != nil:
		return "", t.Errorf(line, "column %s has both %s and %s, and the model was learned without units; write plain numbers in the unit that it was learned in",
			table.Quote(c.name), table.Quote(c.unit), table.Quote(q.Unit))
	}
	return c.scaled(t, q.Digits, factor), nil
}

// scaled leaves the marks that are still in doubt to the decoder, where it can.
func (c *dressedColumn) scaled(t *input, digits string, factor float64) string {
	if c.thousands != "" && (cell.Thousands.MatchString(digits) || cell.PointedThousands.MatchString(digits)) {
		digits = strings.ReplaceAll(digits, c.thousands, "")
	}
	marks := t.Marks
	if c.decimal == "," {
		marks.Commas = cell.MarksDecimals
	}
	number, ok := marks.Spell(digits)
	switch {
	case !ok, factor == 1 && c.decimal == "":
		return digits
	case factor == 1:
		return number
	}
	x, _ := strconv.ParseFloat(number, 64)
	if math.IsInf(x*factor, 0) {
		return digits
	}
	return cell.Respell(strconv.FormatFloat(x*factor, 'g', 15, 64))
}
