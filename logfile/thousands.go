package logfile

// Whether the mark in a number such as 1.234 stands between thousands, by the other numbers of the log.

import (
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

func digitsOf(rows []table.Row, column int) (digits []string) {
	for _, r := range rows {
		if q, ok := cell.Undress(r.Cells[column]); ok {
			digits = append(digits, q.Digits)
		}
	}
	return digits
}

// decimalMark returns the one mark that a log's first numbers show to stand before decimals, or "".
func (t *input) decimalMark(rows []table.Row) string {
	var comma, point bool
	for _, r := range rows[:min(len(rows), awaitedRows)] {
		for i, text := range r.Cells {
			comma = comma || i != t.header.Time && showsDecimalComma(text)
			point = point || i != t.header.Time && strings.Contains(text, ".") && !cell.HasDecimalComma(text) && cell.IsNumber(text) && !cell.PointedThousands.MatchString(text)
		}
	}
	switch {
	case comma == point, t.Separator == ',':
		return ""
	case comma:
		return ","
	}
	return "."
}

func showsDecimalComma(text string) bool {
	return cell.HasDecimalComma(text) && !cell.Thousands.MatchString(text)
}

// findMarks takes a mark to group thousands if it always could, and stands twice in a number, or sets in
// just where the numbers pass 999, or the log has the other for decimals.
func (c *dressedColumn) findMarks(t *input, digits []string, decimal string) {
	if slices.ContainsFunc(digits, showsDecimalComma) {
		c.decimal = ","
	}
	for mark, grouped := range map[string]func(string) bool{",": cell.Thousands.MatchString, ".": cell.PointedThousands.MatchString} {
		var marked, twice, hundreds, thousands, other bool
		for i := 0; i < len(digits) && !other; i++ {
			d := strings.TrimLeft(digits[i], "+-")
			whole, rest := cell.CutDigits(d)
			other = len(whole) > 3 || rest != "" && (rest[:1] != mark || !grouped(d))
			marked = marked || rest != ""
			twice = twice || strings.Count(d, mark) == 2 // an address has three
			hundreds = hundreds || rest == "" && len(whole) == 3
			thousands = thousands || rest != "" && len(whole) == 1
		}
		shown := (twice || hundreds && thousands && decimal != mark) && (mark == "," || t.Separator == ';')
		if !other && (shown || marked && decimal != "" && decimal != mark) {
			c.thousands = mark
		}
	}
}
