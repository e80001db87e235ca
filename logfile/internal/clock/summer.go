package clock

import (
	"math"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have none

	"github.com/piaget/piaget/experience"
)

// summerZones has a place for each of the common rules of summer time.
var summerZones = sync.OnceValue(func() (places []*time.Location) {
	for _, name := range []string{
		"Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow", "America/New_York", "America/Mexico_City", "America/Santiago",
		"America/Sao_Paulo", "Australia/Sydney", "Pacific/Auckland", "Asia/Jerusalem", "Asia/Beirut", "Asia/Tehran", "Africa/Cairo",
	} {
		if place, err := time.LoadLocation(name); err == nil {
			places = append(places, place)
		}
	}
	return places
})

// summerChange returns the seconds that a clock with no zone has just been put forward, or back if negative.
// That shows as a row an hour off its period, or as a long step back, just when some country changed its clocks.
func summerChange(now experience.Time, interval, period float64) float64 {
	if now.Clock != experience.Local {
		return 0
	}
	var shift float64
	switch {
	case experience.OnTime(interval, period):
	case experience.OnTime(interval-secondsAnHour, period):
		shift = secondsAnHour
	case experience.OnTime(interval+secondsAnHour, period), -secondsAnHour <= interval && interval < -secondsAnHour/4:
		shift = -secondsAnHour
	}
	if shift != 0 && changesBetween(now.Seconds-interval, now.Seconds, shift) {
		return shift
	}
	return 0
}

// changesBetween reports whether any place's clocks were put forward by so many seconds between two of their readings.
func changesBetween(before, after, shift float64) bool {
	for _, place := range summerZones() {
		eve := time.Unix(int64(math.Floor(before))-secondsADay, 0).In(place)
		_, change := eve.ZoneBounds()
		_, old := eve.Zone()
		_, next := change.Zone()
		reading := float64(change.Unix() + int64(old))
		if !change.IsZero() && float64(next-old) == shift && before <= reading && reading+shift <= after {
			return true
		}
	}
	return false
}

// MayComeAgain reports whether a time is in an hour that a clock with no zone repeats when summer time ends.
func MayComeAgain(t experience.Time) bool {
	return t.Clock == experience.Local && changesBetween(t.Seconds, t.Seconds, -secondsAnHour)
}
