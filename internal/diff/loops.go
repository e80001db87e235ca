package diff

// Loops that have been retuned.

import (
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// loopDifferences words the settings that differ between the two models' loops for one output. It notes the columns of
// such a loop as retuned, since how they move then differs as a matter of course.
func (h *crossEvaluation) loopDifferences() (differences []Difference) {
	later := h.parties[1].Model.Wording().Loops()
	for _, a := range h.parties[0].Model.Wording().Loops() {
		i := slices.IndexFunc(later, func(b rule.Loop) bool { return strings.EqualFold(a.Column, b.Column) })
		if i < 0 {
			continue
		}
		for _, texts := range settingsApart(a, later[i]) {
			differences = append(differences, Difference{Column: a.Column, Before: texts[0], After: texts[1]})
			h.retuned = append(h.retuned, a.Column, a.Measurement)
		}
	}
	return differences
}

// settingsApart words each setting of two loops that differs, as it was and as it is.
func settingsApart(a, b rule.Loop) (apart [][2]string) {
	if !strings.EqualFold(a.Measurement, b.Measurement) || a.Reverse != b.Reverse {
		return [][2]string{{a.Meaning(), b.Meaning()}}
	}
	if a.Target != nil && b.Target != nil && math.Abs(*a.Target-*b.Target) > 0.002*math.Abs(*a.Target) {
		holds := "holds " + phrase.Quote(a.Measurement) + " at "
		apart = append(apart, [2]string{holds + a.Aim(), holds + b.Aim() + ": another set point"})
	}
	for i := range max(len(a.Gains), len(b.Gains)) {
		texts := [2]string{"no derivative gain", "no derivative gain"}
		for side, l := range [...]rule.Loop{a, b} {
			if i < len(l.Gains) {
				texts[side] = l.Gains[i].Part + " gain " + l.Gain(i)
			}
		}
		if i >= min(len(a.Gains), len(b.Gains)) {
			apart = append(apart, texts)
		} else if change := gainChange(a.Gains[i], b.Gains[i]); change != "" {
			apart = append(apart, [2]string{texts[0], texts[1] + ": " + change})
		}
	}
	moved := func(x, y *float64) bool { return x != nil && y != nil && *x != *y }
	if moved(a.Low, b.Low) || moved(a.High, b.High) {
		apart = append(apart, [2]string{"saturates " + a.Limits(), "saturates " + b.Limits()})
	}
	return apart
}

// gainChange words how a gain has changed, or returns "" if that may be chance.
func gainChange(a, b rule.Gain) string {
	const least = 0.03
	ratio := b.PerSecond / a.PerSecond
	if a.PerSecond*b.PerSecond == 0 {
		ratio = b.PerRow / a.PerRow
	}
	doubt := least + 2*math.Hypot(a.Doubt, b.Doubt)
	near := func(x float64) bool { return math.Abs(math.Log(ratio/x)) <= doubt }
	switch {
	case near(1) || ratio == 0 || !numeric.Finite(ratio):
		return ""
	case near(2):
		return "doubled"
	case near(0.5):
		return "halved"
	}
	return twoDigits(ratio) + " times what it was"
}
