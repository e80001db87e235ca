package phrase

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Duration spells some seconds as 90ms, 5m, 1h30m or 7d.
func Duration(seconds float64) string {
	const day = 24 * 60 * 60
	if seconds != 0 && math.Mod(seconds, day) == 0 {
		return strconv.FormatFloat(seconds/day, 'g', -1, 64) + "d"
	}
	text := time.Duration(seconds * float64(time.Second)).Round(time.Microsecond).String()
	return strings.Replace(strings.Replace(text, "m0s", "m", 1), "h0m", "h", 1)
}
