package explain

// Controls in an operator's words.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// Controls words what makes each status switch.
func (w Wording) Controls() (controls []rule.Control) {
	for _, c := range w.Laws.Controls {
		control := rule.Control{Column: w.ColumnName(c.Column), Meaning: w.controlMeaning(&c)}
		for _, sw := range c.Switches {
			control.Switches = append(control.Switches, w.Switches(c.Column, &sw)...)
		}
		slices.SortStableFunc(control.Switches, func(a, b rule.Transition) int {
			return cmp.Compare(OnOrOff(b.To), OnOrOff(a.To))
		})
		controls = append(controls, control)
	}
	return controls
}

// OnOrOff returns what a usual spelling of a two-valued status means: "on", "off", or else "".
func OnOrOff(symbol string) string {
	switch strings.ToLower(symbol) {
	case "1", "on", "true":
		return "on"
	case "0", "off", "false":
		return "off"
	}
	return ""
}

// Switches words a switch, once for each of its causes.
func (w Wording) Switches(column int, sw *measure.Switch) (switches []rule.Transition) {
	from, to := w.Spell(column, sw.From), w.Spell(column, sw.To)
	verb, state := "goes from "+phrase.Quote(from)+" to "+phrase.Quote(to), phrase.Quote(from)
	if len(w.Laws.Columns[column].Values) == 2 {
		verb = "goes to " + phrase.Quote(to)
		if was, now := OnOrOff(from), OnOrOff(to); was != "" && now != "" {
			verb, state = "turns "+now, was
		}
	}
	for _, cause := range sw.Causes {
		r := w.given(cause.Tests, cause.Count)
		r.Expect = []rule.Expectation{{Column: w.ColumnName(column), Value: to, Exceptions: cause.Exceptions}}
		switches = append(switches, rule.Transition{From: from, To: to, Text: verb + " " + w.cause(cause.Tests, column, state), Ties: cause.Ties, Rule: r})
	}
	if switches == nil {
		r := w.given(nil, sw.Count)
		r.Expect = []rule.Expectation{{Column: w.ColumnName(column), Value: to}}
		return []rule.Transition{{From: from, To: to, Text: verb + " for no cause that the log shows", Ties: 0, Rule: r}}
	}
	return switches
}

// cause words the tests that make a column switch from some state: what happens, then how long it takes, and in which hours.
func (w Wording) cause(tests []feature.Test, column int, state string) string {
	var events, timers, hours []string
	moments := len(tests) == 1 || !slices.ContainsFunc(tests, func(t feature.Test) bool { return t.Kind != feature.Schedule || t.Passes(1) })
	for _, t := range slices.SortedStableFunc(slices.Values(tests), func(a, b feature.Test) int { return numeric.Count(b.Compares()) - numeric.Count(a.Compares()) }) {
		switch {
		case t.Kind == feature.Schedule:
			hours = append(hours, scheduled(t, moments))
		case !t.Timer():
			events = append(events, w.happening(t, len(events) == 0))
		case t.Op == feature.AtLeast && (t.Kind == feature.TimeAbove || t.Kind == feature.TimeBelow):
			side := map[feature.Kind]string{feature.TimeAbove: "above", feature.TimeBelow: "below"}[t.Kind]
			events = append(events, fmt.Sprintf("%s has been %s %s for %s", phrase.Quote(w.ColumnName(t.Column)), side, numeric.Spell(t.Is), w.span(t)))
		default:
			timers = append(timers, w.timer(t, column, state))
		}
	}
	var parts []string
	if len(events) > 0 {
		parts = append(parts, "when "+strings.Join(events, " and "))
	}
	if len(timers) > 0 {
		parts = append(parts, strings.Join(timers, " and "))
	}
	text := strings.Join(parts, ", but only ")
	if text != "" && hours != nil {
		text += ", "
	}
	return text + strings.Join(hours, " and ")
}

// timer words a timer's part in making a column switch from some state.
func (w Wording) timer(t feature.Test, column int, state string) string {
	switch {
	case t.Op == feature.AtLeast && t.Kind == feature.RunTime:
		return fmt.Sprintf("after %s with %s = %s", w.span(t), phrase.Quote(w.ColumnName(t.Other)), phrase.Quote(w.Spell(t.Other, t.Is)))
	case t.Op == feature.AtLeast && t.Column == column:
		return fmt.Sprintf("after %s %s", w.span(t), state)
	case t.Op == feature.AtLeast:
		return fmt.Sprintf("%s after %s switched", w.span(t), phrase.Quote(w.ColumnName(t.Column)))
	}
	return "while " + w.Test(t).String()
}

// scheduled words a test of the time: as the moment from which it is passed, or as a stretch.
func scheduled(t feature.Test, moment bool) string {
	switch within := t.Passes(1); {
	case moment && within:
		return "at " + t.Hours.Starts()
	case moment:
		return "at " + t.Hours.Ends()
	case within:
		return "during " + t.Hours.String()
	}
	return "outside " + t.Hours.String()
}

// happening words a test as a crossing if it is the first, and otherwise as a state.
func (w Wording) happening(t feature.Test, first bool) string {
	lag := t.Lag
	t.Lag = 0
	c := w.Test(t)
	verbs := map[feature.Op][2]string{
		feature.Below: {"is below", "falls below"}, feature.AtMost: {"is at most", "falls to"},
		feature.Above: {"is above", "rises above"}, feature.AtLeast: {"is at least", "rises to"},
	}
	text := c.Reads + " " + cmp.Or(verbs[t.Op][numeric.Count(first)], c.Op) + " " + phrase.Quote(c.Values[0])
	if lag > 0 {
		text += " (" + w.rows(lag) + " earlier)"
	}
	return text
}

// controlMeaning names what a control follows, and its well-known features.
func (w Wording) controlMeaning(c *measure.Control) string {
	var follows, features []string
	note := func(list *[]string, text string) { *list = lists.Including(*list, text) }
	for _, sw := range c.Switches {
		for _, cause := range sw.Causes {
			for _, t := range cause.Tests {
				switch {
				case t.Kind == feature.Schedule:
					note(&follows, "a schedule")
				case !t.Timer() || t.Column != c.Column:
					note(&follows, phrase.Quote(w.ColumnName(t.Column)))
					if t.Kind == feature.Difference {
						note(&follows, phrase.Quote(w.ColumnName(t.Other)))
					}
				case t.Kind == feature.Age && t.Rising() && slices.ContainsFunc(cause.Tests, func(other feature.Test) bool { return other.Compares() && !other.Timer() }):
					if OnOrOff(w.Spell(c.Column, sw.From)) == "off" {
						note(&features, "a minimum rest time")
					} else {
						note(&features, "a minimum run time")
					}
				default:
					note(&follows, "a hidden timer")
				}
				if t.Lag > 1 && !t.Timer() || t.Kind != feature.RunTime && t.Timer() && t.Column != c.Column {
					note(&features, "a delay")
				}
			}
		}
	}
	if w.hysteresis(c) {
		features = slices.Insert(features, 0, "hysteresis")
	}
	meaning := "follows " + cmp.Or(strings.Join(follows, " and "), "nothing that the log shows")
	if len(features) > 0 {
		meaning += ", with " + strings.Join(features, " and ")
	}
	if slices.ContainsFunc(c.Switches, func(sw measure.Switch) bool { return sw.Between }) {
		meaning += ", and switches between rows"
	}
	return meaning
}

// hysteresis reports whether a status switches one way at the top of a range, and back only at its bottom.
func (w Wording) hysteresis(c *measure.Control) bool {
	thresholds := func(sw measure.Switch) []feature.Test {
		return lists.Keep(sw.Tests(), func(t feature.Test) bool { return t.Compares() && !t.Timer() })
	}
	falling := func(t feature.Test) bool { return !t.Rising() }
	for _, up := range c.Switches {
		for _, down := range c.Switches {
			if up.From != down.To || up.To != down.From {
				continue
			}
			tops, bottoms := thresholds(up), thresholds(down)
			if len(tops) > 0 && len(bottoms) > 0 && tops[0].Column == bottoms[0].Column &&
				!slices.ContainsFunc(tops, falling) && !slices.ContainsFunc(bottoms, feature.Test.Rising) &&
				tops[0].Threshold-bottoms[0].Threshold > w.Laws.Columns[tops[0].Column].Range/50 {
				return true
			}
		}
	}
	return false
}
