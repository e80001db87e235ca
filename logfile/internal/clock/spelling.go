package clock

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
)

const (
	secondsAnHour = 60 * 60
	secondsADay   = 24 * secondsAnHour
	longestTime   = 64 // in bytes
)

// digitLayouts are those of dates that look like numbers.
var digitLayouts = []string{"20060102"}

// unixScales are the numbers to a second in which Unix times are counted.
var unixScales = []float64{1, 1e3, 1e6, 1e9}

// zones are the names of zones that are understood, with their offsets in seconds.
// Any other name is taken to be the same in all rows.
var zones = map[string]int32{"UTC": 0, "GMT": 0}

// A spelling is one way to write a time. The zero value reads none.
type spelling struct {
	clock  experience.Clock
	scale  float64 // numbers to a second, if it is a number
	layout string  // otherwise; with the day first
	other  string  // the layout with the month first, if the text cannot tell them apart
	mend   *mend   // or nil
	offset bool    // the layout has one
}

// findSpelling returns how a text is spelt.
func findSpelling(text string, marks *cell.Marks) spelling {
	if number, ok := marks.Spell(text); ok {
		return findNumber(number)
	} else if len(text) > longestTime || !strings.ContainsAny(text, "0123456789") {
		return spelling{}
	}
	text, _ = cutZone(text)
	if layout := findLayout(text); layout != "" {
		return newSpelling(layout, nil)
	}
	for _, m := range mends {
		if !m.pattern.MatchString(text) {
			continue
		}
		if layout := findLayout(m.pattern.ReplaceAllString(text, m.with)); layout != "" {
			return newSpelling(layout, m)
		}
	}
	return spelling{}
}

// findNumber takes a number for a date from 1970 to 2099, or for a Unix time from 2001 to 2065.
func findNumber(number string) spelling {
	for _, layout := range digitLayouts {
		if t, err := time.Parse(layout, number); err == nil && t.Year() >= 1970 && t.Year() < 2100 {
			return newSpelling(layout, nil)
		}
	}
	x, _ := strconv.ParseFloat(number, 64)
	if i := slices.IndexFunc(unixScales, func(scale float64) bool { return 1e9*scale <= x && x < 3e9*scale }); i >= 0 {
		return spelling{clock: experience.Zoned, scale: unixScales[i]}
	}
	return spelling{clock: experience.Plain, scale: 1}
}

func newSpelling(layout string, m *mend) spelling {
	s := spelling{clock: experience.Local, layout: layout, other: withMonthFirst(layout), mend: m, offset: strings.Contains(layout, "Z07")}
	if !strings.Contains(layout, "06") {
		s.clock = experience.Plain
	}
	return s
}

// read returns no time for a text that is spelt otherwise. A time of day counts from midnight.
func (s *spelling) read(text string, monthFirst bool, marks *cell.Marks) experience.Time {
	if s.scale > 0 {
		number, _ := marks.Spell(text)
		x, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return experience.Time{}
		}
		return experience.Time{Seconds: x / s.scale, Clock: s.clock}
	}
	text, zone := cutZone(text)
	layout, late := s.layout, 0.0
	if monthFirst && s.other != "" {
		layout = s.other
	}
	if s.mend != nil {
		if !s.mend.pattern.MatchString(text) {
			return experience.Time{}
		}
		text, late = s.mend.pattern.ReplaceAllString(text, s.mend.with), s.mend.seconds
	}
	moment, err := time.ParseInLocation(layout, text, time.UTC) // and not in the machine's own zone
	if err != nil || layout == "" {
		return experience.Time{}
	}
	if s.clock == experience.Plain {
		return experience.Time{Seconds: experience.At(moment.AddDate(1970, 0, 0)).Seconds + late, Clock: experience.Plain}
	}
	t := experience.At(moment)
	t.Seconds += late
	if s.offset {
		return t
	}
	if offset, known := zones[zone]; known {
		return experience.Time{Seconds: t.Seconds - float64(offset), Offset: offset, Clock: experience.Zoned}
	}
	t.Clock = experience.Local
	return t
}

// cutZone takes off a zone's name, which [time.Parse] knows only if it is the machine's own.
func cutZone(text string) (rest, zone string) {
	n := len(text)
	for n > 0 && 'a' <= text[n-1]|' ' && text[n-1]|' ' <= 'z' {
		n--
	}
	zone = text[n:]
	if zone == "" || zone == "Z" || strings.EqualFold(zone, "am") || strings.EqualFold(zone, "pm") {
		return text, ""
	}
	return strings.TrimRight(text[:n], " "), zone
}
