package rule

import (
	"math"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// A Loop is a PI or PID controller that sets a column, its output, so as to hold a measurement at a set point.
type Loop struct {
	Column      string `json:"column"`
	Measurement string `json:"measurement"`
	// SetPoint is a column. If none is logged it is "", and the set point is the constant Target.
	SetPoint string   `json:"set_point,omitempty"`
	Target   *float64 `json:"target,omitempty"`
	// Reverse says that the output falls as the measurement rises, as a heater's does. Otherwise it acts directly.
	Reverse bool `json:"reverse"`
	// Gains holds the proportional, the integral and any derivative gain, in the parallel form. None is negative.
	Gains []Gain `json:"gains"`
	// Filter is the share of the derivative part that stays from one row to the next.
	Filter float64 `json:"filter,omitempty"`
	// Lag is the rows by which the output comes after the error.
	Lag int `json:"lag,omitempty"`
	// Low and High are the limits at which the output was seen to saturate. Form is "position" or "velocity",
	// if it left them often enough to tell. Elsewhere the two are the same.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	Form string   `json:"form,omitempty"`
	// Explained is its share of the variance of the output's changes, at so many steps of Support.
	Support   int     `json:"support"`
	Explained float64 `json:"explained"`
}

// A Gain is the weight of one part of a loop.
type Gain struct {
	// Part is "proportional", "integral" or "derivative".
	Part string `json:"part"`
	// PerRow has a row for its unit of time, and PerSecond a second. Either is 0 where the log does not tell.
	PerRow    float64 `json:"per_row,omitempty"`
	PerSecond float64 `json:"per_second,omitempty"`
	// Doubt is the share by which it may be off: two standard errors.
	Doubt float64 `json:"doubt"`
	// OnMeasurement says that the part does not answer a move of the set point.
	OnMeasurement bool `json:"on_measurement,omitempty"`
}

// Meaning says in a phrase what the loop does.
func (l Loop) Meaning() string {
	kind, acting := "PI", "direct"
	if len(l.Gains) > 2 {
		kind = "PID"
	}
	if l.Reverse {
		acting = "reverse"
	}
	return "the output of a " + acting + "-acting " + kind + " loop that holds " + phrase.Quote(l.Measurement) + " at " + l.Aim()
}

// Aim names the set point.
func (l Loop) Aim() string {
	if l.Target != nil {
		return numeric.Spell(*l.Target)
	}
	return phrase.Quote(l.SetPoint)
}

// Facts words the loop's settings, each as a name and the rest.
func (l Loop) Facts() (facts [][]string) {
	for i, g := range l.Gains {
		facts = append(facts, []string{g.Part + " gain", l.Gain(i)})
	}
	if l.Filter > 0 {
		facts = append(facts, []string{"derivative filter", "keeps " + phrase.Percent(l.Filter) + " from row to row"})
	}
	if limits := l.Limits(); limits != "" {
		facts = append(facts, []string{"saturates", limits})
	}
	if l.Lag > 0 {
		facts = append(facts, []string{"acts", phrase.Plural(l.Lag, "row") + " after the reading"})
	}
	return facts
}

// Gain words the i-th gain, with its time as the standard form has it.
func (l Loop) Gain(i int) string {
	g, p := l.Gains[i], l.Gains[0].PerRow
	value, unit := g.PerSecond, Seconds
	if value == 0 {
		value, unit = g.PerRow, Rows
	}
	both := func(seconds, rows string) string {
		switch {
		case unit == Rows:
			return numeric.Spell(value) + rows
		case g.PerRow == 0 || g.PerRow == value:
			return numeric.Spell(value) + seconds
		}
		return numeric.Spell(value) + seconds + ", or " + numeric.Spell(g.PerRow) + rows
	}
	text := [...]string{
		numeric.Spell(p),
		both(" a second", " a row") + " (integral time " + unit.Spell(math.Abs(p/value)) + ")",
		both(" in seconds", " in rows") + " (derivative time " + unit.Spell(math.Abs(value/p)) + ")",
	}[i]
	if g.OnMeasurement {
		return text + ", on the measurement alone"
	}
	return text
}

// Limits words where the output saturates, or returns "".
func (l Loop) Limits() string {
	var text string
	switch {
	case l.Low != nil && l.High != nil:
		text = "at " + numeric.Spell(*l.Low) + " and " + numeric.Spell(*l.High)
	case l.Low != nil:
		text = "below at " + numeric.Spell(*l.Low)
	case l.High != nil:
		text = "above at " + numeric.Spell(*l.High)
	}
	if l.Form != "" {
		text += ", as the " + l.Form + " form does"
	}
	return text
}

// String says what the loop does, and then each setting on a line.
func (l Loop) String() string { return l.section().String() }

func (l Loop) section() section {
	return section{phrase.Quote(l.Column) + " is " + l.Meaning() + " " + phrase.Evidence(l.Support, "step", 0), l.Facts()}
}
