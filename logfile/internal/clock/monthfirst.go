package clock

// A date such as 06/01/14 may have the day or the month first. The head of a log tells which is likelier.
// That is settled by a date that exists in one order only, or by a row that is on time in one only.

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

type order struct {
	monthFirst, settled bool
	plain               bool            // the head reads better, or more regularly, in this order
	period              float64         // or 0
	latest              experience.Time // while it is not settled
}

// MonthFirst implements [table.Dial].
func (p *Parser) MonthFirst() bool { return p.monthFirst }

// DayFirst reports whether the column has dates such as 03/01/2024, and that is in January.
func (p *Parser) DayFirst() bool { return p.usual.other != "" && !p.monthFirst }

// Expect is [Parser.ChooseOrder] for a later log. It keeps to the order of the earlier one, unless the head is plainly against that.
func (p *Parser) Expect(layout experience.Layout, head Head, column int) (doubt string) {
	doubt = p.ChooseOrder(head, column)
	if !p.plain && (layout.MonthFirst || layout.Notation.DayFirst) {
		p.monthFirst, doubt = layout.MonthFirst, ""
	}
	p.period = layout.Period
	return doubt
}

// statedOrder matches names such as Date (MM/DD/YYYY).
var statedOrder = regexp.MustCompile(`\b(?:(mm?)[-/.]dd?|dd?[-/.]mm?)[-/.]yy`)

// TakeOrderFrom takes the order that a column's name states, if it states one.
func (p *Parser) TakeOrderFrom(name string) (stated bool) {
	parts := statedOrder.FindStringSubmatch(table.Key(name))
	if parts != nil {
		p.monthFirst, p.settled = parts[1] != "", true
	}
	return parts != nil
}

// read reads a cell in one spelling, and settles the order if the cell shows it.
func (p *Parser) read(s *spelling, text string) experience.Time {
	t := s.read(text, p.monthFirst, p.marks)
	if p.settled || s.other == "" {
		return t
	}
	other := s.read(text, !p.monthFirst, p.marks)
	fits, otherFits := t.Known(), other.Known()
	if fits && otherFits && p.latest.Known() {
		fits, otherFits = p.follows(t, p.latest), p.follows(other, Swapped(p.latest))
	}
	p.settled = fits != otherFits
	if p.settled && otherFits {
		p.monthFirst, t = !p.monthFirst, other
	}
	p.latest = t
	return t
}

// follows reports whether a time is a period after another, or so near it that at most midnight lies between.
func (o order) follows(t, earlier experience.Time) bool {
	return experience.OnTime(t.Since(earlier), o.period) || math.Abs(t.Since(earlier)) < secondsADay/4
}

// Swapped returns the time whose day is this one's month, and whose month is its day.
func Swapped(t experience.Time) experience.Time {
	year, month, day := time.Unix(int64(math.Floor(t.Seconds))+int64(t.Offset), 0).UTC().Date()
	from := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	to := time.Date(year, time.Month(day), int(month), 0, 0, 0, 0, time.UTC)
	t.Seconds += to.Sub(from).Seconds()
	return t
}

// A trial is how the head of a log looks in one order.
type trial struct {
	read, keeping  int
	period, travel float64
	first          experience.Time
}

// ChooseOrder takes the order that reads more of the head, or else is more regular, or else has shorter intervals.
// It words what is still in doubt, or returns "".
func (p *Parser) ChooseOrder(head Head, column int) (doubt string) {
	if p.usual.other == "" {
		return ""
	}
	day, month := p.try(head, column, false), p.try(head, column, true)
	p.plain = day.read != month.read || day.keeping != month.keeping
	switch {
	case p.takeYearFirst(head, column, day, month):
		return ""
	case day.read != month.read:
		p.monthFirst, p.settled = month.read > day.read, true
	case day.keeping != month.keeping:
		p.monthFirst = month.keeping > day.keeping
	case day.period != month.period:
		p.monthFirst = month.period < day.period
		doubt = "coming " + spellPeriod(min(day.period, month.period), false) + ", not " + spellPeriod(max(day.period, month.period), false)
	case day.travel != month.travel:
		p.monthFirst = month.travel < day.travel
	case day.first != month.first && !strings.HasPrefix(p.usual.layout, "2."): // with dots the day comes first
		p.monthFirst = strings.Contains(p.usual.layout, "PM")
		doubt = "starting at " + p.try(head, column, p.monthFirst).first.String()
	}
	p.period = day.period
	if p.monthFirst {
		p.period = month.period
	}
	return doubt
}

// takeYearFirst reads the likes of 21.04.08 as in 2021, if the rows then stay far closer together than in the other orders.
func (p *Parser) takeYearFirst(head Head, column int, day, month trial) bool {
	mark := p.usual.layout[1:2]
	rest, short := strings.CutPrefix(p.usual.layout, "2"+mark+"1"+mark+"06")
	other := *p
	other.usual.layout, other.usual.other = "06"+mark+"01"+mark+"02"+rest, ""
	year := other.try(head, column, false)
	beats := func(t trial) bool { return year.read > t.read || year.read == t.read && 8*year.travel < t.travel }
	if !short || !beats(day) || !beats(month) {
		return false
	}
	p.usual = other.usual
	return true
}

// YearFirst returns the column's layout if it starts with a year of two digits, and otherwise "".
// A later log's first row could not show that.
func (p *Parser) YearFirst() string {
	if strings.HasPrefix(p.usual.layout, "06") {
		return p.usual.layout
	}
	return ""
}

func (p Parser) try(head Head, column int, monthFirst bool) (t trial) {
	p.order = order{monthFirst: monthFirst, settled: true}
	intervals := head.intervals(&p, func(r *table.Row) {
		p.Stamp(r, column)
		if r.Time.Known() {
			t.read++
			t.first = cmp.Or(t.first, r.Time)
		}
	})
	for _, interval := range intervals {
		t.travel += math.Abs(interval)
	}
	t.period, t.keeping = experience.UsualPeriod(intervals)
	return t
}
