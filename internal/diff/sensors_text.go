package diff

// How changes in a sensor's readings are worded.

import (
	"cmp"
	"math"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// describe words one side's profile, as in "averages 1.55, varies by 0.09, with noise of 0.005".
func (s sensor) describe(side int) string {
	p := s.Profiles[side]
	verb := "averages "
	if p.Total {
		verb = "rises a row by "
	}
	text := verb + s.level(p.Level.Value) + ", varies by " + twoDigits(p.Level.Deviation)
	if p.Noise != nil {
		text += ", with noise of " + twoDigits(p.Noise.Value)
	}
	return text
}

// level spells a level with the digits that tell the two sides apart.
func (s sensor) level(x float64) string {
	return numeric.Spell(numeric.Round(x, cmp.Or(max(s.Profiles[0].Level.Deviation, math.Abs(s.Shift())/10)/10, s.grain)))
}

func twoDigits(x float64) string {
	return numeric.Spell(numeric.Round(x, math.Abs(x)/10))
}

// verdict names the simplest fault that gives the change.
func (s sensor) verdict() string {
	var parts []string
	gain, scaled := s.Gain()
	switch {
	case s.Profiles[0].Total != s.Profiles[1].Total:
		return "it is a running total in only one of the logs"
	case scaled:
		parts = append(parts, "a gain of "+numeric.Spell(numeric.Round(gain, math.Abs(gain-1)/10)))
	case s.Level && s.Profiles[0].Total:
		parts = append(parts, "another rate")
	case s.Level && s.Shift() > 0:
		parts = append(parts, "an offset of +"+twoDigits(s.Shift()))
	case s.Level:
		parts = append(parts, "an offset of "+twoDigits(s.Shift()))
	}
	if s.Spread && !scaled && !s.SpreadIsNoise() {
		parts = append(parts, multiple(s.SpreadRatio(), "swings"))
	}
	if s.Noise && !(scaled && s.NoiseIsScaled(gain)) {
		parts = append(parts, multiple(s.NoiseRatio(), "noise"))
	}
	return strings.Join(parts, ", and ")
}

// multiple words a ratio, as in "3 times the noise".
func multiple(ratio float64, noun string) string {
	switch {
	case ratio == 0:
		return "no " + noun
	case math.IsInf(ratio, 0):
		return noun + " where there had been none"
	}
	return twoDigits(ratio) + " times the " + noun
}

func (t tie) difference(columns []string) Difference {
	var names []string
	for _, place := range t.reads {
		names = append(names, phrase.Quote(columns[place]))
	}
	given := strings.Join(names, " and ")
	before := "follows " + given + ", give or take " + twoDigits(t.Profiles[0].Level.Deviation)
	after := "follows " + given + ", give or take " + twoDigits(t.Profiles[1].Level.Deviation)
	switch {
	case t.Level && t.Shift() > 0:
		after = "reads " + twoDigits(t.Shift()) + " higher for the same " + given
	case t.Level:
		after = "reads " + twoDigits(-t.Shift()) + " lower for the same " + given
	default:
		after += ": " + multiple(t.SpreadRatio(), "error")
	}
	return Difference{Column: columns[t.place], Before: before, After: after}
}
