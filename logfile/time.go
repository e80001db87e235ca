package logfile

import (
	"strconv"
	"strings"
	"time"
)

// A dateOrder is a way to read a date such as 06/01/14.
type dateOrder int

const (
	dayFirst dateOrder = iota
	monthFirst
	dateOrders
)

const (
	secondsAnHour = 60 * 60
	secondsADay   = 24 * secondsAnHour
)

// A timeKind is what a cell of the time column holds.
type timeKind int

const (
	unreadable timeKind = iota
	plainNumber
	timeOfDay
	fullDate
)

// parseTime reads a cell of the time column: a number as it is, and a date or a time of day in seconds.
func parseTime(cell string, order dateOrder) (float64, timeKind) {
	return new(timeScanner).parse(cell, order)
}

func (s *timeScanner) parse(cell string, order dateOrder) (float64, timeKind) {
	if number, ok := spellNumber(cell, ';'); ok {
		if day, err := time.Parse("20060102", number); len(number) == 8 && err == nil && day.Year() >= 1970 && day.Year() < 2100 {
			return float64(day.Unix()), fullDate
		}
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return 0, unreadable
		}
		return value, plainNumber
	}
	s.rest = cell
	day, kind := 0.0, timeOfDay
	if _, rest := cutDigits(cell); !strings.HasPrefix(rest, ":") {
		day, kind = s.date(order), fullDate
	}
	seconds := s.clock()
	s.offset = s.zone()
	seconds -= s.offset
	if s.failed || s.rest != "" {
		return 0, unreadable
	}
	return day + seconds, kind
}

// A timeScanner reads a date and time piece by piece.
type timeScanner struct {
	rest   string
	failed bool
	zoned  bool
	offset float64
}

// skip passes over one of some marks, and reports whether there was one.
func (s *timeScanner) skip(marks string) bool {
	found := s.rest != "" && strings.IndexByte(marks, s.rest[0]) >= 0
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// number reads a whole number up to a limit, and tells how many digits it had.
func (s *timeScanner) number(most int) (n, width int) {
	var digits string
	digits, s.rest = cutDigits(s.rest)
	n, err := strconv.Atoi(digits)
	s.failed = s.failed || err != nil || n > most
	return n, len(digits)
}

// letters reads a word, which may be empty.
func (s *timeScanner) letters() string {
	n := 0
	for n < len(s.rest) && 'a' <= s.rest[n]|' ' && s.rest[n]|' ' <= 'z' {
		n++
	}
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return word
}

// date reads the likes of 2014-01-06, 06/01/14, 6 Jan 2014 and Jan 6, 2014.
func (s *timeScanner) date(order dateOrder) float64 {
	var parts, widths [3]int
	named := -1
	for i := range parts {
		for i > 0 && s.skip("-/., ") {
		}
		if word := s.letters(); word == "" {
			parts[i], widths[i] = s.number(9999)
		} else if month, err := time.Parse("Jan", word[:min(len(word), 3)]); err == nil {
			parts[i], named = int(month.Month()), i
		} else {
			s.failed = true
		}
	}
	day := parts[0]
	month := parts[1]
	year := parts[2]
	switch {
	case widths[0] == 4:
		year, day = day, year
	case named == 0, named < 0 && order == monthFirst:
		day, month = month, day
	}
	if year < 100 { // as in POSIX, 69 is the earliest
		year = 1969 + (year+31)%100
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	s.failed = s.failed || date.Day() != day || int(date.Month()) != month
	for s.skip("T_:, ") {
	}
	return float64(date.Unix())
}

// clock reads the likes of 07, 7:30 PM and 07:30:15.25, or nothing.
func (s *timeScanner) clock() float64 {
	if s.rest == "" {
		return 0
	}
	hours, _ := s.number(24)
	seconds := 0.0
	for _, unit := range [...]int{60, 1} {
		if s.skip(":") {
			n, _ := s.number(60)
			seconds += float64(n * unit)
		}
	}
	if s.skip(".,") {
		var digits string
		digits, s.rest = cutDigits(s.rest)
		fraction, _ := strconv.ParseFloat("0."+digits, 64)
		seconds += fraction
	}
	s.skip(" ")
	switch word := s.letters(); {
	case strings.EqualFold(word, "am"):
		hours %= 12
	case strings.EqualFold(word, "pm"):
		hours = hours%12 + 12
	case word == "Z", word == "UTC", word == "GMT":
		s.zoned = true
	} // any other word names a zone, which is the same in all rows
	return float64(hours*3600) + seconds
}

// zone reads the likes of +01:00 and -0500, or nothing.
func (s *timeScanner) zone() float64 {
	s.skip(" ")
	west := strings.HasPrefix(s.rest, "-")
	if !s.skip("+-") {
		return 0
	}
	s.zoned = true
	hours, width := s.number(2400)
	minutes := 0
	if width > 2 {
		hours, minutes = hours/100, hours%100
	} else if s.skip(":") {
		minutes, _ = s.number(59)
	}
	s.skip(" ")
	s.letters()
	if west {
		hours, minutes = -hours, -minutes
	}
	return float64(hours*3600 + minutes*60)
}
