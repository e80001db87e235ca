package clock

// Where no name or option gives a log its clock, the cells do.

import (
	"regexp"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// fewStamps is as many as may well stand in no order, in a column that is no clock.
const fewStamps = 32

var (
	// These keep out what only parses as a time, such as the version 1.2.3 or the score 3:1.
	plainDate = regexp.MustCompile(`^\d{4}[-/.]\d|[-/. ]\d{4}\b|^\d\d?[-/.]\w{2,3}[-/.]\d\d\b|^\d\d?/\d\d?/\d\d\b`)
	plainHour = regexp.MustCompile(`\d:\d\d`)
	// timeWord finds names such as ts and created_at.
	timeWord = regexp.MustCompile(`time|dat[eu]|zeit|fecha|(^|[^a-z])(t|ts|at|epoch|unix|utc)($|[^a-z])`)
)

// Named reports whether a column's name speaks of time.
func Named(name string) bool { return timeWord.MatchString(table.Key(name)) }

// Resembles reports whether a cell of the named column is a time, and whether it is a stamp: a date with its hour.
func Resembles(marks *cell.Marks, name, text string) (isTime, isStamp bool) {
	return (&Parser{marks: marks}).resembles(Named(name), text)
}

func (p *Parser) resembles(named bool, text string) (isTime, isStamp bool) {
	s := &p.usual
	if s.scale > 0 || !s.read(text, false, p.marks).Known() && !s.read(text, true, p.marks).Known() {
		*s = findSpelling(text, p.marks)
	}
	switch {
	case s.scale > 0:
		isStamp = s.clock != experience.Plain && named
		return isStamp, isStamp
	case s.clock == experience.Plain:
		return plainHour.MatchString(text), false
	case s.clock == experience.Local:
		isStamp = plainHour.MatchString(text) || strings.Contains(s.layout, "04") || strings.Contains(s.layout, "15") && named
		return isStamp || named && len(s.layout) >= len("20060102") || plainDate.MatchString(text), isStamp
	}
	return false, false
}

// Find returns the one among some columns whose times keep best to one direction, or -1.
// Times in no order are a due date or the like, unless they are stamps and many: then the log may be shuffled.
func (h Head) Find(marks *cell.Marks, names []string, columns []int) int {
	best, bestLead := -1, -1
	for _, i := range columns {
		isTime, manyStamps := holdsTimes(marks, names[i], h.Rows, i)
		if !isTime && !timeInUnits.MatchString(table.Key(names[i])) {
			continue
		}
		p := NewParser(marks, h.Rows, i)
		p.ChooseOrder(h, i)
		var moves tally
		for _, interval := range h.intervals(p, func(r *table.Row) { p.Stamp(r, i) }) {
			moves.add(interval)
		}
		lead := max(moves.forward-moves.back, moves.back-moves.forward)
		if all := moves.forward + moves.back; lead > bestLead && (2*lead > all || manyStamps && 2*all > len(h.Rows)) {
			best, bestLead = i, lead
		}
	}
	return best
}

// holdsTimes allows for a row of units and one of totals.
func holdsTimes(marks *cell.Marks, name string, rows []table.Row, column int) (isTime, manyStamps bool) {
	const mostOthers = 2
	p, named := &Parser{marks: marks}, Named(name)
	times, others := 0, 0
	stamps := map[string]bool{}
	for _, r := range rows {
		text := r.Cells[column]
		if text == "" || cell.MeansMissing(text) {
			continue
		}
		isTime, isStamp := p.resembles(named, text)
		if isTime {
			times++
		} else {
			others++
		}
		if others > mostOthers {
			return false, false
		} else if isStamp && len(stamps) <= fewStamps {
			stamps[text] = true
		}
	}
	return times > 4*others && 2*times > len(rows), len(stamps) > fewStamps
}
