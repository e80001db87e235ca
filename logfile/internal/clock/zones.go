package clock

import "strings"

// zones has the hours by which the zones that are understood are ahead of UTC. Where a name has several meanings,
// as CST has, it is that of a zone with summer time, so that the change is right. Any other name is taken to be the same in all rows.
var zones = map[string]float64{
	"UTC": 0, "GMT": 0, "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3,
	"NST": -3.5, "NDT": -2.5, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
	"PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3, "BRST": -2, "CLT": -4, "CLST": -3,
	"WAT": 1, "SAST": 2, "EAT": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9,
	"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

// IsZone reports whether a word is the name of a zone that is understood.
func IsZone(word string) bool {
	_, ok := zones[word]
	return ok
}

// cutZone takes off a zone's name, which [time.Parse] knows only if it is the machine's own.
func cutZone(text string) (rest, zone string) {
	n := len(text)
	for n > 0 && 'a' <= text[n-1]|' ' && text[n-1]|' ' <= 'z' {
		n--
	}
	zone = text[n:]
	if zone == "" || zone == "Z" || strings.EqualFold(zone, "am") || strings.EqualFold(zone, "pm") {
		return text, ""
	}
	return strings.TrimRight(text[:n], " "), zone
}
