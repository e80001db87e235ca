package experience

import (
	"testing"
	"time"
)

func TestTimeIsWrittenAsItsLogHadIt(t *testing.T) {
	zoned := At(time.Date(2024, 3, 31, 3, 0, 0, 250e6, time.FixedZone("CEST", 7200)))
	local := zoned
	local.Clock = Local
	for want, at := range map[string]Time{
		"2024-03-31T03:00:00.25+02:00": zoned,
		"2024-03-31T03:00:00.25":       local,
		"10:15:00":                     {Seconds: 36900, Clock: TimeOfDay},
		"12.5":                         {Seconds: 12.5, Clock: Plain},
		"":                             {},
	} {
		if got := at.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		var read Time
		if err := read.UnmarshalText([]byte(want)); err != nil || read.String() != want {
			t.Errorf("%q is read back as %q, with error %v", want, read, err)
		}
	}
}

func TestPeriodsNameTheirDateOnce(t *testing.T) {
	for _, c := range [][3]string{
		{"2026-03-04T20:54:00", "2026-03-04T21:10:30", "2026-03-04 20:54 to 21:10:30"},
		{"2026-03-04T20:00:00Z", "2026-03-05T00:00:00Z", "2026-03-04 20:00 UTC to 2026-03-05 00:00 UTC"},
		{"2026-03-04T20:00:00+01:00", "2026-03-04T20:00:00+01:00", "2026-03-04 20:00 +01:00"},
		{"10", "12.5", "10 to 12.5"},
		{"", "", ""},
	} {
		var from, to Time
		from.UnmarshalText([]byte(c[0]))
		to.UnmarshalText([]byte(c[1]))
		if got := from.WordsUntil(to); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
