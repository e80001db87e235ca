package experience

import (
	"math"
	"strconv"
	"time"
)

// A Time is what a log's clock read at a step. The zero value is no time at all.
type Time struct {
	// Seconds is Unix time, or a plain clock's own number. It runs on evenly through a change of summer time.
	Seconds float64 `json:"seconds"`
	// Offset is what the log's local time is ahead of that, in seconds.
	Offset int32 `json:"offset,omitempty"`
	Clock  Clock `json:"clock"`
}

// A Clock says how much a [Time] tells.
type Clock uint8

// The clocks.
const (
	NoClock Clock = iota
	Plain         // a number with no date, such as the seconds since a test began
	Local         // a date and a time of day, with no zone
	Zoned         // a date and a time of day, with its zone; Unix time is in UTC
)

// At returns a moment as a step's time, in the moment's own zone.
func At(moment time.Time) Time {
	_, offset := moment.Zone()
	return Time{float64(moment.Unix()) + float64(moment.Nanosecond())/1e9, int32(offset), Zoned}
}

// Known reports whether there is a time.
func (t Time) Known() bool { return t.Clock != NoClock }

// Dated reports whether the time has a date and a time of day.
func (t Time) Dated() bool { return t.Clock >= Local }

// String returns a date in RFC 3339, with no zone if the log has none, or a plain clock's number, or "".
func (t Time) String() string {
	switch t.Clock {
	case Plain:
		return strconv.FormatFloat(t.Seconds, 'f', -1, 64)
	case Local:
		return t.moment().Format("2006-01-02T15:04:05.999999")
	case Zoned:
		return t.moment().Format("2006-01-02T15:04:05.999999Z07:00")
	}
	return ""
}

func (t Time) moment() time.Time {
	return time.UnixMicro(int64(math.Round(t.Seconds * 1e6))).In(time.FixedZone("", int(t.Offset)))
}
