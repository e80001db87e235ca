package clock

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
)

const (
	secondsAnHour = 60 * 60
	secondsADay   = 24 * secondsAnHour
	longestTime   = 96 // in bytes
)

// A spelling is one way to write a time. The zero value reads none.
type spelling struct {
	clock experience.Clock
	// A number has a scale, which is how many make a second, and counts from an epoch.
	scale, epoch float64
	// A text has a layout, with the day first. The other has the month first, if the text cannot tell them apart.
	layout, other string
	mends         mendSet
	offset        bool // the layout has one
	duration      bool // in place of a layout
	given         bool // by the user
}

func unix(scale float64) spelling    { return spelling{clock: experience.Zoned, scale: scale} }
func elapsed(scale float64) spelling { return spelling{clock: experience.Plain, scale: scale} }

// serialDays is how spreadsheets count.
var serialDays = spelling{clock: experience.Local, scale: 1. / secondsADay, epoch: cell.SerialEpoch}

// epochCounts are told by the size of a number: Unix times, the ticks of .NET, and those of Windows' files.
var epochCounts = []spelling{
	unix(1), unix(1e3), unix(1e6), unix(1e9),
	{clock: experience.Local, scale: 1e7, epoch: -62135596800},
	{clock: experience.Zoned, scale: 1e7, epoch: -11644473600},
}

// digitLayouts are those of dates that look like numbers.
var digitLayouts = []string{"20060102", "2006010215", "200601021504", "20060102150405"}

// duration matches the likes of 125:30:00, and of pandas' 5 days 05:30:00.
var duration = regexp.MustCompile(`^(?:(\d+) days?,? )?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$`)

// findSpelling returns how a text is spelt.
func findSpelling(text string, marks *cell.Marks) spelling {
	if number, ok := marks.Spell(text); ok {
		return findNumber(number)
	} else if len(text) > longestTime || !cell.HasDigit(text) {
		return spelling{}
	}
	for _, set := range []mendSet{0, allMends} {
		mended, used, _ := set.apply(text)
		mended, _ = cutZone(mended)
		if layout := findLayout(mended); layout != "" {
			return newSpelling(layout, used)
		}
	}
	if duration.MatchString(text) {
		return spelling{clock: experience.Plain, duration: true}
	}
	return spelling{}
}

// findNumber takes a number for a date from 1970 to 2099, or for a count that falls from 2001 to 2065.
func findNumber(number string) spelling {
	digits, used, _ := allMends.apply(number)
	for _, layout := range digitLayouts {
		t, err := time.Parse(layout, digits)
		if err == nil && len(digits) >= len(layout) && t.Year() >= 1970 && t.Year() < 2100 {
			return newSpelling(layout, used)
		}
	}
	x, _ := strconv.ParseFloat(number, 64)
	for _, s := range epochCounts {
		if seconds := s.epoch + x/s.scale; 1e9 <= seconds && seconds < 3e9 {
			return s
		}
	}
	return elapsed(1)
}

func newSpelling(layout string, used mendSet) spelling {
	s := spelling{clock: experience.Local, layout: layout, other: withMonthFirst(layout), mends: used, offset: strings.Contains(layout, "Z07")}
	if !strings.Contains(layout, "06") {
		s.clock = experience.Plain
	}
	return s
}

// read returns no time for a text that is spelt otherwise. A time of day counts from midnight.
func (s *spelling) read(text string, monthFirst bool, marks *cell.Marks) experience.Time {
	switch {
	case s.scale > 0:
		return s.readNumber(text, marks)
	case s.duration:
		return readDuration(text)
	}
	text, _, late := s.mends.apply(text)
	text, zone := cutZone(text)
	layout := s.layout
	if monthFirst && s.other != "" {
		layout = s.other
	}
	moment, err := time.ParseInLocation(layout, text, time.UTC) // and not in the machine's own zone
	if err != nil && s.given {                                  // whose last word may be no zone
		moment, err = time.ParseInLocation(layout, text+zone, time.UTC)
	}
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
	if hours, known := zones[zone]; known {
		return experience.Time{Seconds: t.Seconds - hours*secondsAnHour, Offset: int32(hours * secondsAnHour), Clock: experience.Zoned}
	}
	t.Clock = experience.Local
	return t
}

func (s *spelling) readNumber(text string, marks *cell.Marks) experience.Time {
	number, _ := marks.Spell(text)
	x, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil:
		return experience.Time{}
	case *s == serialDays:
		return experience.Time{Seconds: s.epoch + cell.SerialSeconds(number), Clock: s.clock}
	}
	return experience.Time{Seconds: s.epoch + x/s.scale, Clock: s.clock}
}

func readDuration(text string) (t experience.Time) {
	parts := duration.FindStringSubmatch(text)
	if parts == nil {
		return t
	}
	for i, unit := range []float64{secondsADay, secondsAnHour, 60, 1} {
		n, _ := strconv.ParseFloat(parts[i+1], 64) // there may be no days
		t.Seconds += n * unit
	}
	t.Clock = experience.Plain
	return t
}
