package cell

import (
	"regexp"
	"strings"
)

// A multiple is so many of a base unit.
type multiple struct {
	base string
	size float64
}

// multiples has the units that dashboards scale, so that 950 W is followed by 1.2 kW.
var multiples = func() map[string]multiple {
	all := map[string]multiple{}
	add := func(bases string, prefixes map[string]float64) {
		for base := range strings.FieldsSeq(bases) {
			for prefix, size := range prefixes {
				all[prefix+base] = multiple{base, size}
			}
		}
	}
	add("W Wh VA VAh var VAr VAR V A Ah Ω Hz Pa bar J N g m L l s W/m² b B b/s B/s bps",
		map[string]float64{"n": 1e-9, "µ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 1e-2, "": 1, "h": 1e2, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12})
	add("b B b/s B/s bps", map[string]float64{"K": 1e3, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40})
	for name, seconds := range map[string]float64{"sec": 1, "min": 60, "h": 3600, "hour": 3600, "day": 86400, "week": 7 * 86400} {
		all[name] = multiple{"s", seconds}
		if len(name) > 1 {
			all[name+"s"] = all[name]
		}
	}
	return all
}()

// shortCounts stand for the zeros of a count or a sum of money, before any unit: 1.2 K, $3.5M, 2 Mil req/s.
var shortCounts = map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "B": 1e9, "Bil": 1e9}

// Convert returns what a number in one unit is multiplied by to be in another, or false.
func Convert(from, to string) (factor float64, ok bool) {
	a, b := multiples[from], multiples[to]
	switch {
	case from == to:
		return 1, true
	case a.base != "" && a.base == b.base:
		return a.size / b.size, true
	}
	count, ok := strings.CutPrefix(from, to)
	if !ok {
		count, ok = strings.CutSuffix(from, to)
	}
	factor = shortCounts[strings.TrimSpace(count)]
	return factor, ok && factor > 0
}

// otherUnits matches the common units that are not scaled, and any ratio.
var otherUnits = regexp.MustCompile(`^([%‰°].*|` + currency + `|\S+/\S+|(?i:deg(rees?)? ?[CF]?|rpm|ppm|ppb|psi[ag]?|lux|lx|dB[mA]?|cfm|gpm|mph|kph|ft|in|lbs?|Nm|pH|[a-z]+Hg|inH.O|volts?|percent|m[²³23])|[CFK])$`)

// IsUnit reports whether a text is a well-known unit.
func IsUnit(text string) bool { return multiples[text].base != "" || otherUnits.MatchString(text) }
