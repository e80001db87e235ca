package logfile

// Where no name or option gives a log its clock, the cells do.

import (
	"regexp"
	"slices"
	"strconv"
)

var (
	// These keep out what only parses as a time, such as the version 1.2.3 or the score 3:1.
	plainDate = regexp.MustCompile(`^\d{4}[-/.]\d|[-/. ]\d{4}\b|^\d\d?[-/.]\w{2,3}[-/.]\d\d\b|^\d\d?/\d\d?/\d\d\b`)
	plainHour = regexp.MustCompile(`\d:\d\d`)
	// timeWord finds names such as ts and created_at.
	timeWord = regexp.MustCompile(`time|date|(^|[^a-z])(t|ts|at|epoch|unix|utc)($|[^a-z])`)
)

// looksLikeTime reports whether a cell of the named column is a time, and whether it is a stamp: a date with its hour.
func looksLikeTime(name, cell string) (isTime, isStamp bool) {
	_, kind := parseTime(cell, dayFirst)
	if kind == unreadable {
		_, kind = parseTime(cell, monthFirst)
	}
	switch kind {
	case plainNumber:
		isStamp = isUnixTime(cell) && timeWord.MatchString(key(name))
		return isStamp, isStamp
	case timeOfDay:
		return plainHour.MatchString(cell), false
	case fullDate:
		isStamp = plainHour.MatchString(cell)
		return isStamp || plainDate.MatchString(cell), isStamp
	}
	return false, false
}

// isUnixTime reports whether a number counts seconds, or thousandths of them and so on, to a time from 2001 to 2065.
func isUnixTime(cell string) bool {
	x, _ := strconv.ParseFloat(cell, 64)
	return slices.ContainsFunc([]float64{1e9, 1e12, 1e15, 1e18}, func(least float64) bool { return least <= x && x < 3*least })
}

// findClock makes a clock, if there is none, of the column of times that keeps best to one direction in the first rows.
// Times in no order are a due date or the like, unless they are stamps and many: then the log may be shuffled.
func (cs columns) findClock(t *table, rows []row, claims []claim) {
	if cs.first(Time) != "" {
		return
	}
	best, bestLead := -1, -1
	for i, c := range cs {
		free := c.Role == Output || c.Role == Ignored || c.Role == SetAside
		if !free || claims[i].strength > byDefault || c.Discrete || slices.Contains(t.symbols, c.Name) {
			continue
		}
		isTime, manyStamps := holdsTimes(c.Name, rows, i)
		if !isTime {
			continue
		}
		trial := clockOn(t, i, c.Name)
		var moves tally
		trial.survey(cs, func(since moment) { moves.add(trial.choose(since)) })
		lead := max(moves.forward-moves.back, moves.back-moves.forward)
		if all := moves.forward + moves.back; lead > bestLead && (2*lead > all || manyStamps && 2*all > len(rows)) {
			best, bestLead = i, lead
		}
	}
	if best >= 0 {
		cs[best] = Column{Name: cs[best].Name, Role: Time}
	}
}

// holdsTimes allows for a row of units and one of totals.
func holdsTimes(name string, rows []row, column int) (isTime, manyStamps bool) {
	const mostOthers = 2
	times := 0
	others := 0
	stamps := map[string]bool{}
	for _, r := range rows {
		cell := r.cells[column]
		if cell == "" || meansMissing(cell) {
			continue
		}
		if isTime, isStamp := looksLikeTime(name, cell); isTime {
			times++
			if isStamp && len(stamps) <= fewValues {
				stamps[cell] = true
			}
		} else if others++; others > mostOthers {
			return false, false
		}
	}
	return times > 4*others && 2*times > len(rows), len(stamps) > fewValues
}

// findLaterClock finds the clock of a log that lacks the model's. It has only the first row to go by, so it
// asks for a default name, a stamp, or an index of dates.
func (cs columns) findLaterClock(t *table, wanted string) {
	held := slices.IndexFunc(cs, func(c Column) bool { return c.Role == Time })
	if held >= 0 {
		if !slices.Contains(t.promised, wanted) {
			return
		}
		cs[held] = Column{Name: wanted, Role: Ignored, Why: "not in the first row"}
	}
	for i, found := 0, cs.pick(Time); i < len(cs) && !found; i++ {
		isTime, isStamp := looksLikeTime(cs[i].Name, t.ahead[0].cells[i])
		found = cs[i].Role == "" && isStamp || cs[i].Role == SetAside && isTime
		if found {
			cs[i] = Column{Name: cs[i].Name, Role: Time}
		}
	}
	switch found := cs.first(Time); {
	case found == "" && held >= 0:
		cs[held] = Column{Name: wanted, Role: Time}
	case found == "" && wanted != "":
		t.notef(0, "there is no time column %s, so missing rows and rows out of order go unnoticed", quote(wanted))
	case found != wanted && wanted != "":
		t.notef(0, "there is no time column %s, so the times are taken from %s", quote(wanted), quote(found))
	}
}
