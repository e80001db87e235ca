package phrase

import "testing"

func TestDurationsHaveAtMostTwoUnits(t *testing.T) {
	for seconds, want := range map[float64]string{
		0.25: "0.25 s", 45: "45 s", 59.7: "1 min", 90: "1 min 30 s", 3599: "59 min 59 s", 3600: "1 h", 12010: "3 h 20 min", 82800: "23 h", 183600: "2 d 3 h",
	} {
		if got := Duration(seconds); got != want {
			t.Errorf("%g seconds are %q, want %q", seconds, got, want)
		}
	}
}
