package cell

import (
	"math"
	"strconv"
	"strings"
)

// SerialEpoch is the Unix time from which a spreadsheet counts days: 30 December 1899.
const SerialEpoch = -25569 * 24 * 60 * 60

// SerialSeconds returns the seconds in a spreadsheet's number of days. They are rounded to whole ones,
// or to thousandths if the number has the digits for that.
func SerialSeconds(number string) float64 {
	days, _ := strconv.ParseFloat(number, 64)
	_, fraction, _ := strings.Cut(number, ".")
	if len(fraction) < 9 {
		return math.Round(days * 86400)
	}
	return math.Round(days*86400e3) / 1e3
}
