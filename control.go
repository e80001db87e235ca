package piaget

// Controls in an operator's words.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// A Control says what makes a status switch.
type Control struct {
	Column string `json:"column"`
	// Meaning says in a phrase what kind of control it is.
	Meaning  string       `json:"meaning"`
	Switches []Transition `json:"switches"`
}

// A Transition is one way in which a status goes from one value to another. Its rule's support is the
// number of times that it did.
type Transition struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Text is the rule as an operator would put it, as in "turns on when level falls below 3".
	Text string `json:"text"`
	// Ties are those of the rule's exceptions at which it switched on the very threshold, as a rounded reading may.
	Ties int `json:"ties,omitempty"`
	// Rule has no condition if no cause was found.
	Rule
}

// String says what the status follows, and then each switch on a line.
func (c Control) String() string { return c.section().String() }

func (c Control) section() section {
	var rows [][]string
	for _, sw := range c.Switches {
		rows = append(rows, []string{sw.Text, sw.Evidence()})
	}
	return section{quote(c.Column) + " " + c.Meaning, rows}
}

// Evidence words the switch's support, as in "[40 times, 1 exception]".
func (sw Transition) Evidence() string {
	text := evidence(sw.Support, "time", sw.Exceptions()-sw.Ties)
	if sw.Ties > 0 {
		return fmt.Sprintf("%s, %d on the threshold]", strings.TrimSuffix(text, "]"), sw.Ties)
	}
	return text
}

func (w wording) controls() (controls []Control) {
	for _, c := range w.laws.Controls {
		control := Control{Column: w.columnName(c.Column), Meaning: w.controlMeaning(&c)}
		for _, sw := range c.Switches {
			control.Switches = append(control.Switches, w.switches(c.Column, &sw)...)
		}
		slices.SortStableFunc(control.Switches, func(a, b Transition) int {
			return cmp.Compare(onOrOff(b.To), onOrOff(a.To))
		})
		controls = append(controls, control)
	}
	return controls
}

// onOrOff returns what a usual spelling of a two-valued status means: "on", "off", or else "".
func onOrOff(symbol string) string {
	switch strings.ToLower(symbol) {
	case "1", "on", "true":
		return "on"
	case "0", "off", "false":
		return "off"
	}
	return ""
}

// switches words a switch, once for each of its causes.
func (w wording) switches(column int, sw *measure.Switch) (switches []Transition) {
	from, to := w.spell(column, sw.From), w.spell(column, sw.To)
	verb, state := "goes from "+quote(from)+" to "+quote(to), quote(from)
	if len(w.laws.Columns[column].Values) == 2 {
		verb = "goes to " + quote(to)
		if was, now := onOrOff(from), onOrOff(to); was != "" && now != "" {
			verb, state = "turns "+now, was
		}
	}
	for _, cause := range sw.Causes {
		rule := w.given(cause.Tests, cause.Count)
		rule.Expect = []Expectation{{Column: w.columnName(column), Value: to, Exceptions: cause.Exceptions}}
		switches = append(switches, Transition{from, to, verb + " " + w.cause(cause.Tests, column, state), cause.Ties, rule})
	}
	if switches == nil {
		rule := w.given(nil, sw.Count)
		rule.Expect = []Expectation{{Column: w.columnName(column), Value: to}}
		return []Transition{{from, to, verb + " for no cause that the log shows", 0, rule}}
	}
	return switches
}

// cause words the tests that make a column switch from some state: what happens, and then how long it takes.
func (w wording) cause(tests []measure.Test, column int, state string) string {
	var events, timers []string
	for _, t := range slices.SortedStableFunc(slices.Values(tests), func(a, b measure.Test) int { return numeric.Count(b.Compares()) - numeric.Count(a.Compares()) }) {
		rows := plural(int(t.Threshold), "row")
		switch {
		case !t.Timer():
			events = append(events, w.happening(t, len(events) == 0))
		case t.Op != measure.AtLeast || t.Column != column:
			timers = append(timers, "while "+w.test(t).String())
		case t.Kind == measure.Running:
			timers = append(timers, fmt.Sprintf("after %s with %s = %s", rows, quote(w.columnName(t.Other)), quote(w.spell(t.Other, t.Is))))
		default:
			timers = append(timers, fmt.Sprintf("after %s %s", rows, state))
		}
	}
	switch {
	case len(timers) == 0:
		return "when " + strings.Join(events, " and ")
	case len(events) == 0:
		return strings.Join(timers, " and ")
	}
	return "when " + strings.Join(events, " and ") + ", but only " + strings.Join(timers, " and ")
}

// happening words a test as a crossing if it is the first, and otherwise as a state.
func (w wording) happening(t measure.Test, first bool) string {
	lag := t.Lag
	t.Lag = 0
	c := w.test(t)
	verbs := map[measure.Op][2]string{
		measure.Below: {"is below", "falls below"}, measure.AtMost: {"is at most", "falls to"},
		measure.Above: {"is above", "rises above"}, measure.AtLeast: {"is at least", "rises to"},
	}
	text := c.Reads + " " + cmp.Or(verbs[t.Op][numeric.Count(first)], c.Op) + " " + quote(c.Values[0])
	if lag > 0 {
		text += " (" + plural(lag, "row") + " earlier)"
	}
	return text
}

// controlMeaning names what a control follows, and its well-known features.
func (w wording) controlMeaning(c *measure.Control) string {
	var follows, features []string
	note := func(list *[]string, text string) { *list = lists.Including(*list, text) }
	for _, sw := range c.Switches {
		for _, cause := range sw.Causes {
			for _, t := range cause.Tests {
				switch {
				case !t.Timer() || t.Column != c.Column:
					if note(&follows, quote(w.columnName(t.Column))); t.Kind == measure.Difference {
						note(&follows, quote(w.columnName(t.Other)))
					}
				case t.Kind == measure.Age && t.Rising() && slices.ContainsFunc(cause.Tests, func(other measure.Test) bool { return other.Compares() && !other.Timer() }):
					if onOrOff(w.spell(c.Column, sw.From)) == "off" {
						note(&features, "a minimum rest time")
					} else {
						note(&features, "a minimum run time")
					}
				default:
					note(&follows, "a hidden timer")
				}
				if t.Lag > 1 && !t.Timer() {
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
func (w wording) hysteresis(c *measure.Control) bool {
	thresholds := func(sw measure.Switch) []measure.Test {
		return lists.Keep(sw.Tests(), func(t measure.Test) bool { return t.Compares() && !t.Timer() })
	}
	falling := func(t measure.Test) bool { return !t.Rising() }
	for _, up := range c.Switches {
		for _, down := range c.Switches {
			if up.From != down.To || up.To != down.From {
				continue
			}
			tops, bottoms := thresholds(up), thresholds(down)
			if len(tops) > 0 && len(bottoms) > 0 && tops[0].Column == bottoms[0].Column &&
				!slices.ContainsFunc(tops, falling) && !slices.ContainsFunc(bottoms, measure.Test.Rising) &&
				tops[0].Threshold-bottoms[0].Threshold > w.laws.Columns[tops[0].Column].Range/50 {
				return true
			}
		}
	}
	return false
}
