// Package clock reads a column of times with a [Parser], and follows their [Pace] episode by episode.
package clock

import (
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

const (
	// voters is the number of cells that choose a column's spelling.
	voters = 15
	// patience is the number of unreadable cells on end after which only one in so many is searched for a spelling.
	patience = 100
)

// A Parser reads the times of one column. They have one spelling, and only a cell that
// lacks it is searched for its own, as when a spreadsheet drops the hour at midnight.
type Parser struct {
	marks        *cell.Marks
	usual, spare spelling
	misses       int
	order
}

// NewParser chooses the commonest spelling among a column's first cells.
func NewParser(marks *cell.Marks, rows []table.Row, column int) *Parser {
	p := &Parser{marks: marks}
	votes := map[spelling]int{}
	for i, asked := 0, 0; i < len(rows) && asked < voters; i++ {
		text := rows[i].Cells[column]
		if text == "" {
			continue
		}
		asked++
		if s := findSpelling(text, marks); s.clock != experience.NoClock {
			votes[s]++
			if votes[s] > votes[p.usual] {
				p.usual = s
			}
		}
	}
	return p
}

// MayCountDays reports whether a column's plain numbers could be a spreadsheet's dates from 1982 to 2064.
// They surely are if they have many decimals, and all fall on whole seconds.
func (p *Parser) MayCountDays(rows []table.Row, column int) (may, surely bool) {
	if p.usual != elapsed(1) {
		return false, false
	}
	whole := true
	for _, r := range rows[:min(len(rows), patience)] {
		days := p.usual.read(r.Cells[column], false, p.marks)
		if !days.Known() {
			continue
		} else if days.Seconds < 30_000 || days.Seconds >= 60_000 {
			return false, false
		}
		may, surely = true, surely || len(r.Cells[column]) > len("45352.1234567")
		whole = whole && math.Abs(math.Remainder(days.Seconds*secondsADay, 1)) < 0.001
	}
	return may, surely && whole
}

// Scale implements [table.Dial].
func (p *Parser) Scale() float64 {
	if p.usual.clock != experience.Plain {
		return 0
	}
	return p.usual.scale
}

// Stamp sets the time of the column's next row.
func (p *Parser) Stamp(r *table.Row, column int) {
	text, was := r.Cells[column], p.monthFirst
	r.Time = p.read(&p.usual, text)
	if r.Time.Known() {
		p.misses = 0
	} else if text != "" {
		r.Time = p.readOdd(text)
	}
	r.Redated = p.monthFirst != was
}

// readOdd reads a cell that lacks the usual spelling. Dates, times of day and numbers do not mix.
func (p *Parser) readOdd(text string) experience.Time {
	t := p.read(&p.spare, text)
	if !t.Known() && (p.misses < patience || p.misses%patience == 0) {
		s := findSpelling(text, p.marks)
		if p.usual.clock == experience.NoClock {
			p.usual = s
		}
		if s.clock == p.usual.clock && s.scale == p.usual.scale {
			p.spare = s
			t = p.read(&p.spare, text)
		}
	}
	p.misses++
	if t.Known() {
		p.misses = 0
	}
	return t
}

// Stamped returns the source with the time of each row set. The header names the clock's column.
func (p *Parser) Stamped(source table.Source, header table.Header) table.Source {
	header.Dial = p
	return table.New(header, func() (table.Row, error) {
		r, err := source.Next()
		if err == nil {
			p.Stamp(&r, header.Time)
		}
		return r, err
	})
}
