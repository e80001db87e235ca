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
		"12.5":                         {Seconds: 12.5, Clock: Plain},
		"":                             {},
	} {
		if got := at.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
