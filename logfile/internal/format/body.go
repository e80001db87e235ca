package format

// What stands among the rows of a grid and is no step: units under the header, the header again, and a footer.

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

const (
	unitRows   = 10  // the most that describe columns
	footerRows = 100 // the most in a footer
)

var (
	// unitWord matches what a row of units holds besides well-known units.
	unitWord = regexp.MustCompile(`^(-+|–|—|[\[(].*[\])]|(?i:units?:?|avg|smp|utc|yyyy.*|dd.mm.*|mm.dd.*|hh:mm.*)|TS|RN)$`)
	// fieldFormats matches the widths and types under the header of an RDB table, as from the USGS.
	fieldFormats = regexp.MustCompile(`^(\d+[sn]? )*\d+s (\d+[sn]? )*\d+d( \d+[sdn]?)+$`)
	// summary matches the first cell of a row that sums up a log.
	summary = regexp.MustCompile(`^((Grand |GRAND )?([Tt]otals?|TOTALS?):|(Grand [Tt]|T)otals?|TOTALS?|Summe|Gesamt|Average|\x60{3}|\(\d+ rows?( affected)?\))$`)
)

// A body yields those of a grid's rows that are steps. They may have any number of cells.
type body struct {
	*file
	names []string
	rows  *table.Buffer
	begun bool
	clock int    // the column that has a time in the first step, or -1
	time  string // of the latest step
}

func newBody(t *file, header table.Header, next func() (table.Row, error)) *body {
	return &body{file: t, names: header.Names, rows: table.Buffered(table.New(header, next))}
}

func (b *body) next() (table.Row, error) {
	if !b.begun {
		b.begin()
	}
	r, err := b.rows.Next()
	if err != nil || !b.isAside(r) {
		return r, err
	}
	// Such rows are passed over if no step follows them, or the log starts anew.
	aside := []table.Row{r.Clone()}
	for len(aside) < footerRows && !b.isHeader(aside[len(aside)-1]) {
		ahead, err := b.rows.Peek(len(aside))
		if err == io.EOF {
			b.Notef(r.Line, "passed over %s and all below it, as a footer", b.quote(aside[0]))
			b.rows.Ahead = nil
			return table.Row{}, io.EOF
		} else if err != nil || !b.isAside(ahead[len(ahead)-1]) {
			return aside[0], nil
		}
		aside = append(aside, ahead[len(ahead)-1])
	}
	if last := aside[len(aside)-1]; b.isHeader(last) {
		b.NoteOncef(r.Line, "passed over the header, which comes again on line %d, and any others like it", last.Line)
		b.rows.Ahead, b.begun = b.rows.Ahead[len(aside)-1:], false
		return b.next()
	}
	return aside[0], nil
}

// begin passes over rows of units, and finds the clock.
func (b *body) begin() {
	b.begun, b.clock = true, -1
	for range b.countUnitRows() {
		r, _ := b.rows.Next() // it has been peeked at
		b.NoteOncef(r.Line, "passed over %s, as a row of units", b.quote(r))
	}
	if first, err := b.rows.Peek(1); err == nil {
		b.clock = b.findClock(first[0])
	}
}

func (b *body) findClock(r table.Row) int {
	for i, text := range r.Cells[:min(len(r.Cells), len(b.names), clockColumns)] {
		if b.namesClock(b.names[i]) && (cell.IsNumber(text) || isTime(text)) || i == 0 && isTime(text) {
			return i
		}
	}
	return -1
}

func (b *body) namesClock(name string) bool {
	role, _ := table.Meaning(name)
	return role == "time" || clock.Named(name) || b.Known != nil && name != "" && table.Key(name) == table.Key(b.Known.Time)
}

// countUnitRows waits for a second row only if the first holds no data, and has units or lacks its time.
func (b *body) countUnitRows() int {
	for n := 1; n <= unitRows; n++ {
		rows, err := b.rows.Peek(n)
		if err != nil {
			break
		}
		r := rows[n-1]
		if n == 1 && fieldFormats.MatchString(strings.Join(r.Cells, " ")) {
			return 1
		} else if hasData(r) {
			describes := func(above table.Row) bool { return b.describes(above, r) }
			if n > 1 && slices.ContainsFunc(rows[:n-1], describes) {
				return n - 1
			}
			break
		} else if !isUnits(r) && !slices.ContainsFunc(b.names, b.namesClock) || b.isHeader(r) {
			break
		}
	}
	return 0
}

// describes reports whether a row has a unit over one of a step's numbers, or any word there and no time.
func (b *body) describes(above, step table.Row) bool {
	timed := b.findClock(step)
	onlyDashes := len(b.names) > 1 && strings.Trim(strings.Join(above.Cells, ""), "-") == ""
	for i, text := range step.Cells {
		word := above.At(i)
		if word == "" || word == "-" && !onlyDashes || cell.MeansMissing(word) || i != timed && !cell.IsNumber(text) {
			continue
		}
		if isUnit(word) || timed >= 0 && !cell.HasDigit(above.At(timed)) || i == timed && !isTime(word) && len(word) < len("2024") {
			return true
		}
	}
	return false
}

func isUnit(text string) bool { return cell.IsUnit(text) || unitWord.MatchString(text) }

// isUnits reports whether at least half of a row's filled cells are units.
func isUnits(r table.Row) bool {
	lead := 0
	for _, text := range r.Cells {
		if isUnit(text) {
			lead++
		} else if text != "" {
			lead--
		}
	}
	return lead >= 0
}

// isAside reports whether a row may be no step: it has words in place of its time, or is a remark or a sum.
func (b *body) isAside(r table.Row) bool {
	short := len(r.Cells) < len(b.names)
	if b.clock >= 0 {
		text := r.At(b.clock)
		digits, _ := cell.CutDigits(text)
		if likely := digits != "" || len(text) > 3 && strings.HasPrefix(b.time, text[:3]); likely && !short && width(r) > 1 || cell.IsNumber(text) || isTime(text) {
			b.time = text
			return false
		} else if short || text != "" && !cell.MeansMissing(text) && len(b.names) > 1 {
			return true
		}
	}
	if len(b.names) == 1 || b.isHeader(r) && slices.ContainsFunc(b.names, table.HasMeaning) {
		return len(b.names) > 1
	}
	isWord := func(text string) bool { return text != "" && !cell.IsNumber(text) }
	return len(r.Cells) == 1 && strings.Contains(r.Cells[0], " ") || !slices.ContainsFunc(r.Cells[1:], isWord) && summary.MatchString(r.Cells[0])
}

func (b *body) isHeader(r table.Row) bool { return slices.Equal(r.Cells[:width(r)], b.names) }

func (b *body) quote(r table.Row) string {
	return table.Quote(strings.Join(r.Cells[:width(r)], string(b.Separator)))
}
