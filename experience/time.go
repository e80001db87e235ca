package experience

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Time is what a log's clock read at a step. The zero value is no time at all.
type Time struct {
	// Seconds is Unix time, or a plain clock's own number. It runs on evenly through a change of summer time.
	Seconds float64
	// Offset is what the log's local time is ahead of that, in seconds.
	Offset int32
	Clock  Clock
}

// A Clock says how much a [Time] tells.
type Clock uint8

// The clocks.
const (
	NoClock   Clock = iota
	Plain           // a number with no date, such as the seconds since a test began
	Local           // a date and a time of day, with no zone
	Zoned           // a date and a time of day, with its zone; Unix time is in UTC
	TimeOfDay       // a time of day with no date, which runs on from the first midnight
)

// At returns a moment as a step's time, in the moment's own zone.
func At(moment time.Time) Time {
	_, offset := moment.Zone()
	return Time{float64(moment.Unix()) + float64(moment.Nanosecond())/1e9, int32(offset), Zoned}
}

// Known reports whether there is a time.
func (t Time) Known() bool { return t.Clock != NoClock }

// Dated reports whether the time has a date and a time of day.
func (t Time) Dated() bool { return t.Clock == Local || t.Clock == Zoned }

// String returns a date in RFC 3339, with no zone if the log has none, or a plain clock's number, or "".
func (t Time) String() string {
	switch t.Clock {
	case Plain:
		return strconv.FormatFloat(t.Seconds, 'f', -1, 64)
	case TimeOfDay:
		return t.moment().Format("15:04:05.999999")
	case Local:
		return t.moment().Format("2006-01-02T15:04:05.999999")
	case Zoned:
		return t.moment().Format("2006-01-02T15:04:05.999999Z07:00")
	}
	return ""
}

// MarshalText writes the time as [Time.String] does.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what [Time.MarshalText] wrote.
func (t *Time) UnmarshalText(text []byte) error {
	written := string(text)
	if written == "" {
		*t = Time{}
		return nil
	}
	if seconds, err := strconv.ParseFloat(written, 64); err == nil {
		*t = Time{Seconds: seconds, Clock: Plain}
		return nil
	}
	if moment, err := time.Parse(time.RFC3339, written); err == nil {
		*t = At(moment)
		return nil
	}
	if moment, err := time.Parse(time.TimeOnly, written); err == nil {
		*t = Time{Seconds: At(moment.AddDate(1970, 0, 0)).Seconds, Clock: TimeOfDay}
		return nil
	}
	moment, err := time.Parse("2006-01-02T15:04:05", written)
	if err != nil {
		return fmt.Errorf("%q is neither a number nor a time in RFC 3339", written)
	}
	*t = Time{Seconds: At(moment).Seconds, Clock: Local}
	return nil
}

// Words returns the time for people to read, as in "2026-03-04 20:54", or "" if there is none.
func (t Time) Words() string {
	if t.Clock == TimeOfDay {
		return t.timeOfDay()
	} else if !t.Dated() {
		return t.String()
	}
	return t.date() + " " + t.timeOfDay() + t.zone()
}

// WordsBeside is [Time.Words] without the date, if another time that the reader has seen is on the same day.
func (t Time) WordsBeside(other Time) string {
	if t.Dated() && t.date() == other.date() {
		return t.timeOfDay() + t.zone()
	}
	return t.Words()
}

// WordsUntil words the period up to a later time, as in "2026-03-04 20:54 to 21:10".
func (t Time) WordsUntil(end Time) string {
	switch {
	case !t.Known() || !end.Known() || t == end:
		return t.Words()
	case t.Dated() && t.date() == end.date() && t.zone() == end.zone():
		return t.date() + " " + t.timeOfDay() + " to " + end.timeOfDay() + t.zone()
	}
	return t.Words() + " to " + end.Words()
}

func (t Time) date() string { return t.moment().Format(time.DateOnly) }

func (t Time) timeOfDay() string {
	return strings.TrimSuffix(t.moment().Format("15:04:05.999999"), ":00")
}

func (t Time) zone() string {
	switch {
	case t.Clock != Zoned:
		return ""
	case t.Offset == 0:
		return " UTC"
	}
	return t.moment().Format(" -07:00")
}

func (t Time) moment() time.Time {
	return time.UnixMicro(int64(math.Round(t.Seconds * 1e6))).In(time.FixedZone("", int(t.Offset)))
}
