package feature

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
)

const (
	day  = 24 * 60 * 60
	week = 7 * day
)

// Hours are a stretch of local time that begins on some days of each week.
type Hours struct {
	// Start is in seconds after midnight, and Length in seconds.
	Start  int32 `json:"start"`
	Length int32 `json:"length"`
	Days   Days  `json:"days"`
}

// Days are a set of weekdays, with Monday as the lowest bit.
type Days uint8

const everyDay, workingDays Days = 1<<7 - 1, 1<<5 - 1

func (d Days) has(weekday int) bool { return d>>weekday&1 == 1 }

// intoWeek returns the seconds since Monday began, in the log's local time.
func intoWeek(t experience.Time) float64 {
	const thursday = 3 * day // on which Unix time began
	return modulo(t.Seconds+float64(t.Offset)+thursday, week)
}

func modulo(x, period float64) float64 { return x - period*math.Floor(x/period) }

// Holds reports whether a time lies within the hours.
func (h Hours) Holds(t experience.Time) bool {
	now := (int(intoWeek(t)) - int(h.Start) + week) % week
	weekday := now / day
	for since := now % day; since < min(int(h.Length), week); since += day { // from the latest start back
		if h.Days.has(weekday) {
			return true
		}
		weekday = (weekday + 6) % 7
	}
	return false
}

// Distance returns the seconds from a time to the nearest start or end of the hours.
func (h Hours) Distance(t experience.Time) float64 {
	nearest := math.Inf(1)
	for weekday := range 7 {
		for _, edge := range []int32{h.Start, h.Start + h.Length} {
			if h.Days.has(weekday) {
				nearest = min(nearest, math.Abs(math.Remainder(intoWeek(t)-float64(weekday*day)-float64(edge), week)))
			}
		}
	}
	return nearest
}

// String words the hours, as in "06:00 to 18:00, Monday to Friday".
func (h Hours) String() string {
	if h.Length >= day {
		return phrase.Duration(float64(h.Length)) + " from " + h.Starts()
	}
	return timeOfDay(h.Start) + " to " + timeOfDay(h.Start+h.Length) + h.Days.suffix()
}

// Starts words when the hours begin, as in "06:00, Monday to Friday".
func (h Hours) Starts() string { return timeOfDay(h.Start) + h.Days.suffix() }

// Ends words when they are over.
func (h Hours) Ends() string {
	end := h.Start + h.Length
	return timeOfDay(end) + h.Days.later(int(end/day)).suffix()
}

// later returns the days that come so many after.
func (d Days) later(days int) Days {
	days = (days%7 + 7) % 7
	return (d<<days | d>>(7-days)) & everyDay
}

func timeOfDay(seconds int32) string {
	return strings.TrimSuffix(time.Unix(int64(seconds), 0).UTC().Format("15:04:05"), ":00")
}

// suffix words the days after a time, and says nothing of every day.
func (d Days) suffix() (text string) {
	name := func(weekday int) time.Weekday { return time.Weekday((weekday + 1) % 7) }
	for first := 0; first < 7 && d != everyDay; first++ {
		if !d.has(first) {
			continue
		}
		last := first
		for d.has(last + 1) {
			last++
		}
		text += fmt.Sprint(", ", name(first))
		if last == first+1 {
			text += fmt.Sprint(" and ", name(last))
		} else if last > first {
			text += fmt.Sprint(" to ", name(last))
		}
		first = last
	}
	return text
}
