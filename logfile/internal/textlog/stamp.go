package textlog

// Finding a line's time. Package clock reads it afterwards, so this only has to tell where it stands,
// and to put in order what that package could not know.

import (
	"strings"

	"github.com/piaget/piaget/logfile/internal/clock"
)

// stampForms are tried in this order. They are matched leniently: see [stampScanner.mark].
// %s is Unix time, and %o the seconds since a start that a kernel writes in brackets.
var stampForms = []string{
	"%Y-%m-%d %H:%M:%S", "%Y%m%d %H:%M:%S", "%d-%b-%Y %H:%M:%S", "%d %b %Y %H:%M:%S", "%b %d %Y %H:%M:%S", "%Y-%b-%d %H:%M:%S",
	"%b %d %H:%M:%S %Y", "%b %d %H:%M:%S", "%d-%m-%Y %H:%M:%S", "%d-%m-%y %H:%M:%S", "%y%m%d %H:%M:%S", "%Y%m%d %H%M%S", "%y%m%d %H%M%S",
	"%d %b %H:%M:%S", "%m-%d %H:%M:%S", "%m%d %H:%M:%S", "%Y-%m-%d %H:%M", "%H:%M:%S", "%s", "[%o]",
}

// stampReach is how many of a line's first bytes a time may start in.
const stampReach = 160

var (
	months   = strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
	weekdays = strings.Fields("Mon Tue Wed Thu Fri Sat Sun")
)

// optionalParts takes out of a user's format what any form is matched with or without.
var optionalParts = strings.NewReplacer(".%f", "", ",%f", "", ":%f", "", " %z", "", "%z", "", " %Z", "", " %p", "", "%p", "",
	"%a, ", "", "%a ", "", "%F", "%Y-%m-%d", "%T", "%H:%M:%S", "%I", "%H", "%e", "%d", "%B", "%b")

// A stamp is a time in a line.
type stamp struct {
	start, end                       int
	year, month, day                 int // each 0 if it is not written
	hour, minute, second             int
	fraction, zone, count, afternoon string
}

// chooseStamp returns the user's form, or else the one that most lines have. That is "" if few have any, unless the log opens with one.
func chooseStamp(lines []string, timeFormat string) (form string) {
	if strings.Contains(timeFormat, "%") {
		return optionalParts.Replace(timeFormat)
	}
	best, entries := 0, 0
	for _, line := range lines {
		if !isIndented(line) {
			entries++
		}
	}
	for _, candidate := range stampForms {
		count, opens := 0, false
		for i, line := range lines {
			if s, ok := findStamp(line, candidate); ok {
				count++
				opens = opens || i == 0 && s.start <= 1
			}
		}
		if 10*count > 11*best && (opens || 5*count >= entries) { // a later form is often a part of an earlier one
			form, best = candidate, count
		}
	}
	return form
}

// findStamp returns the first time of a form in a line.
func findStamp(line, form string) (stamp, bool) {
	if form == "" {
		return stamp{}, false
	}
	numeric := form[0] == '%' && !strings.HasPrefix(form, "%b")
	for i := range min(len(line), stampReach) {
		if isDigit(line[i]) != numeric || i > 0 && isAlphanumeric(line[i-1]) && !followsLevel(line, i) {
			continue
		}
		s := stampScanner{line: line, stamp: stamp{start: i, end: i}}
		if s.scan(form) {
			s.takeWeekday()
			return s.stamp, true
		}
	}
	return stamp{}, false
}

// followsLevel allows for glog, whose lines start as in I0102.
func followsLevel(line string, i int) bool { return i == 1 && isLevel(line[:1]) }

// A stampScanner moves the end of a stamp along a line.
type stampScanner struct {
	line string
	stamp
}

func (s *stampScanner) rest() string { return s.line[s.end:] }

func (s *stampScanner) scan(form string) bool {
	for i := 0; i < len(form); i++ {
		if form[i] != '%' || i+1 == len(form) {
			if !s.mark(form[i]) {
				return false
			}
			continue
		}
		i++
		packed := i+1 < len(form) && form[i+1] == '%' || i >= 3 && form[i-3] == '%'
		if !s.part(form[i], packed) {
			return false
		}
	}
	return s.end == len(s.line) || !isAlphanumeric(s.line[s.end])
}

// mark matches a form's punctuation, or what people write in its place.
func (s *stampScanner) mark(want byte) bool {
	if s.end == len(s.line) {
		return false
	}
	c := s.line[s.end]
	s.end++
	switch want {
	case '-':
		return c == '-' || c == '/' || c == '.'
	case ':':
		return c == ':' || s.day > 0 && (c == '.' || c == '-')
	case ' ':
		s.end = skipSpaces(s.line, s.end)
		if c == ' ' && strings.HasPrefix(s.rest(), "- ") {
			s.end += 2
		}
		return strings.IndexByte(" T_-:,", c) >= 0
	}
	return c == want
}

// part matches one directive. A packed number has no mark beside it, and so all its digits.
func (s *stampScanner) part(directive byte, packed bool) (ok bool) {
	fewest := 1
	if packed {
		fewest = 2
	}
	switch directive {
	case 'Y':
		s.year, ok = s.number(4, 4, 1970, 2099)
	case 'y':
		s.year, ok = s.number(2, 2, 0, 99)
		s.year += 2000
	case 'm':
		s.month, ok = s.number(fewest, 2, 1, 31) // it may turn out to be the day
	case 'b':
		s.month = indexOfName(months, s.rest()) + 1
		ok = s.month > 0
		s.end += len(leading(s.rest(), isLetter))
	case 'd':
		s.day, ok = s.number(fewest, 2, 1, 31)
	case 'H':
		s.hour, ok = s.number(fewest, 2, 0, 23)
	case 'M':
		s.minute, ok = s.number(fewest, 2, 0, 59)
	case 'S':
		s.second, ok = s.number(fewest, 2, 0, 60)
		s.takeFraction()
		s.takeZone()
	case 's':
		whole := s.takeCount()
		ok = (whole == 10 || whole == 13 || whole == 16) && s.count[0] == '1'
	case 'o':
		s.end = skipSpaces(s.line, s.end)
		ok = s.takeCount() > 0 && s.fraction != ""
	}
	return ok
}

func (s *stampScanner) number(fewest, most, low, high int) (n int, ok bool) {
	start := s.end
	for s.end < min(start+most, len(s.line)) && isDigit(s.line[s.end]) {
		n = 10*n + int(s.line[s.end]-'0')
		s.end++
	}
	return n, s.end-start >= fewest && low <= n && n <= high
}

// takeCount takes a number of seconds, and returns how many digits it has before any point.
func (s *stampScanner) takeCount() int {
	start, whole := s.end, len(leading(s.rest(), isDigit))
	s.end += whole
	if strings.HasPrefix(s.rest(), ".") {
		s.takeFraction()
	}
	s.count = s.line[start:s.end]
	return whole
}

func (s *stampScanner) takeFraction() {
	rest := s.rest()
	if len(rest) < 2 || rest[0] != '.' && rest[0] != ',' && rest[0] != ':' {
		return
	}
	digits := leading(rest[1:], isDigit)
	if digits == "" || rest[0] == ',' && len(digits) < 3 {
		return
	}
	s.fraction = digits
	s.end += 1 + len(digits)
	if rest[0] == ':' && len(digits) < 3 { // a count of milliseconds
		s.fraction = "00"[:3-len(digits)] + digits
	}
}

func (s *stampScanner) takeZone() {
	if rest := s.rest(); strings.HasPrefix(rest, " PM") || strings.HasPrefix(rest, " AM") {
		s.afternoon = rest[1:3]
		s.end += 3
	}
	rest := strings.TrimPrefix(s.rest(), " ")
	zone := leading(rest, isLetter)
	if rest != "" && (rest[0] == '+' || rest[0] == '-') {
		zone = rest[:1+len(leading(rest[1:], func(c byte) bool { return isDigit(c) || c == ':' }))]
		zone = strings.TrimSuffix(zone, ":")
		if len(zone) != len("+0100") && len(zone) != len("+01:00") || zone[1] > '1' {
			return
		}
	} else if zone != "Z" && !clock.IsZone(zone) {
		return
	}
	s.zone = zone
	s.end = len(s.line) - len(rest) + len(zone)
}

func (s *stampScanner) takeWeekday() {
	before := strings.TrimRight(s.line[:s.start], " ,")
	if n := len(before) - 3; n >= 0 && indexOfName(weekdays, before[n:]) >= 0 && (n == 0 || !isLetter(before[n-1])) {
		s.start = n
	}
}

// indexOfName returns which of some names of three letters a text starts with, or -1.
func indexOfName(names []string, text string) int {
	for i, name := range names {
		if len(text) >= 3 && text[0] == name[0] && strings.EqualFold(text[:3], name) {
			return i
		}
	}
	return -1
}

// appendTo writes the time in a spelling that is quick to read, and that leaves no doubt of its order.
func (s *stamp) appendTo(text []byte) []byte {
	two := func(n int, mark byte) { text = append(text, '0'+byte(n/10), '0'+byte(n%10), mark) }
	switch {
	case s.count != "":
		return append(text, s.count...)
	case s.year > 0:
		text = append(text, '0'+byte(s.year/1000), '0'+byte(s.year/100%10))
		two(s.year%100, '-')
		two(s.month, '-')
		two(s.day, 'T')
	case s.month > 0 && s.month <= len(months):
		text = append(append(text, months[s.month-1]...), ' ')
		two(s.day, ' ')
	}
	hour := s.hour
	if s.afternoon != "" {
		hour %= 12
	}
	if s.afternoon == "PM" {
		hour += 12
	}
	two(hour, ':')
	two(s.minute, ':')
	two(s.second, '.')
	text = append(text, s.fraction...)
	if s.fraction == "" {
		text = text[:len(text)-1]
	}
	if s.year == 0 {
		return text
	} else if len(s.zone) > 1 && isLetter(s.zone[0]) {
		text = append(text, ' ')
	}
	return append(text, s.zone...)
}
