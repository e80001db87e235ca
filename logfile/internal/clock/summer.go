package clock

import (
	"slices"
	"time"

	"github.com/piaget/piaget/experience"
)

// The months in which summer time begins or ends, in either hemisphere.
var (
	springMonths = []time.Month{time.March, time.April, time.September, time.October}
	autumnMonths = []time.Month{time.March, time.April, time.October, time.November}
)

// summerChange returns the seconds that a clock with no zone has just been put forward, or back if negative.
// That shows as a row an hour off its period, early on a Sunday.
func summerChange(now experience.Time, interval, period float64) float64 {
	off := interval - period
	if now.Clock != experience.Local || period == 0 || off != secondsAnHour && off != -secondsAnHour {
		return 0
	}
	months, earliest := springMonths, 1
	if off < 0 {
		months, earliest = autumnMonths, 0
	}
	t := time.Unix(int64(now.Seconds), 0).UTC()
	if slices.Contains(months, t.Month()) && t.Weekday() == time.Sunday && t.Hour() >= earliest && t.Hour() <= earliest+3 {
		return off
	}
	return 0
}
