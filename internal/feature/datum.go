package feature

// Features of the data in messages: values that are copied, added up and compared exactly.

import (
	"slices"
	"strconv"
)

// A Term is a column's value in the row in hand or, given a Register, in an earlier one.
type Term struct {
	Column   int       `json:"column"`
	Register *Register `json:"register,omitempty"`
	Minus    bool      `json:"minus,omitempty"`
}

// A Datum is a value that can be worked out at any row: a literal, the copy of one term, or a sum of whole numbers.
type Datum struct {
	Literal string `json:"literal,omitempty"`
	Terms   []Term `json:"terms,omitempty"`
	Offset  int64  `json:"offset,omitempty"`
	// Width is the number of bits at which a sum wraps around, or 0.
	Width int `json:"width,omitempty"`
}

// Copy reports whether the datum is one term as it is, which need not be a number.
func (d *Datum) Copy() bool {
	return len(d.Terms) == 1 && !d.Terms[0].Minus && d.Offset == 0 && d.Width == 0
}

// Columns returns those that the datum reads, some more than once.
func (d *Datum) Columns() (columns []int) {
	for _, t := range d.Terms {
		columns = append(columns, t.Column)
		if t.Register != nil {
			columns = append(columns, t.Register.Columns()...)
		}
	}
	return columns
}

// Valid reports whether a decoded datum can be read among so many columns.
func (d *Datum) Valid(columns int) bool {
	outside := func(c int) bool { return c < 0 || c >= columns }
	return (d.Literal == "") != (len(d.Terms) == 0) && d.Width >= 0 && d.Width < 64 && !slices.ContainsFunc(d.Columns(), outside)
}

// Whole returns the number that some text spells, if that is a whole one in its plainest spelling.
func Whole(text string) (n int64, ok bool) {
	if text == "" || text[0] > '9' || text[0] == '+' || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// Wrap returns a number's lowest so many bits, or with a width of 0 the number itself.
func Wrap(n int64, width int) int64 {
	if width == 0 {
		return n
	}
	return n & (1<<width - 1)
}

// Read returns a datum at a row that has not been taken in yet.
func (r *Registers) Read(d *Datum, row *Row) Reading {
	if d.Terms == nil {
		return Reading{Text: d.Literal}
	}
	sum := d.Offset
	for i := range d.Terms {
		reading := r.read(&d.Terms[i], row)
		if reading.Lost {
			return Reading{Lost: true}
		}
		if d.Copy() {
			return reading
		}
		n, ok := Whole(reading.Text)
		if !ok {
			return Reading{}
		}
		if d.Terms[i].Minus {
			n = -n
		}
		sum += n
	}
	return Reading{Text: strconv.FormatInt(Wrap(sum, d.Width), 10)}
}

// A Guard tests a datum: whether a column Is the same or is Above it, or merely whether it is Held.
type Guard struct {
	Column int   `json:"column"`
	Op     Op    `json:"op"`
	Datum  Datum `json:"datum"`
}

// Held is the comparison of a guard that asks only if there is a value. Its Column is the key, if there is one.
const Held Op = "held"

// Valid reports whether a decoded guard can be read among so many columns.
func (g *Guard) Valid(columns int) bool {
	return (g.Op == Is || g.Op == Above || g.Op == Held) && g.Column >= 0 && g.Column < columns && len(g.Datum.Terms) > 0 && g.Datum.Valid(columns)
}

// Passes reports whether a row passes a guard, and whether that can be told.
func (r *Registers) Passes(g *Guard, row *Row) (passes, known bool) {
	reading, own := r.Read(&g.Datum, row), row.read(g.Column)
	switch {
	case reading.Lost:
		return false, false
	case g.Op == Held:
		return reading.Text != "", true
	case g.Op == Is:
		return own.Text == reading.Text && own.Text != "", !own.Lost
	}
	x, isWhole := Whole(own.Text)
	y, held := Whole(reading.Text)
	return isWhole && held && x > y, !own.Lost
}
