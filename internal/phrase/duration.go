package phrase

import (
	"math"
	"strconv"
	"strings"
)

// Duration spells some seconds as in "90 ms", "5 min", "1 h 30 min" or "7 days".
func Duration(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	spell := func(x float64) string { return strconv.FormatFloat(math.Round(x*1e6)/1e6, 'f', -1, 64) }
	switch {
	case seconds < 0:
		return "-" + Duration(-seconds)
	case seconds > 0 && seconds < 1:
		return spell(1000*seconds) + " ms"
	}
	var parts []string
	if seconds >= day {
		parts = append(parts, Plural(int(seconds/day), "day"))
	}
	if hours := math.Floor(math.Mod(seconds, day) / hour); hours > 0 {
		parts = append(parts, spell(hours)+" h")
	}
	if minutes := math.Floor(math.Mod(seconds, hour) / minute); minutes > 0 {
		parts = append(parts, spell(minutes)+" min")
	}
	if rest := spell(math.Mod(seconds, minute)); rest != "0" || parts == nil {
		parts = append(parts, rest+" s")
	}
	return strings.Join(parts, " ")
}
