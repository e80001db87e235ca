package rule

import (
	"fmt"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// A StepSequence is the cycle of a machine that works in steps.
type StepSequence struct {
	// Name is that of the hidden element whose value is the step's number.
	Name string `json:"name"`
	// Signals are the columns that hold still during each step.
	Signals []string       `json:"signals"`
	Steps   []SequenceStep `json:"steps"`
	// Cycles is the number that were seen whole. So many Exceptions among them went some other way.
	Cycles     int `json:"cycles"`
	Exceptions int `json:"exceptions,omitempty"`
	// Unit is that of all its durations, and Usual is a usual cycle's.
	Unit  Unit    `json:"unit"`
	Usual float64 `json:"usual"`
}

// A SequenceStep is one part of a cycle.
type SequenceStep struct {
	// Number counts from 1.
	Number int `json:"number"`
	// Shows holds each signal's value, and Text names those that set the step apart.
	Shows []string `json:"shows"`
	Text  string   `json:"text"`
	// Optional says that normal cycles may go without it.
	Optional bool `json:"optional,omitempty"`
	Visits   int  `json:"visits"`
	// It lasted from Shortest to Longest, faults aside, and half of the time no more than Usual.
	Usual    float64 `json:"usual"`
	Shortest float64 `json:"shortest"`
	Longest  float64 `json:"longest"`
	// Ends holds the ways out of it, the commonest first.
	Ends []StepEnd `json:"ends"`
}

// A StepEnd is a way from one step to another.
type StepEnd struct {
	Next int `json:"next"`
	// Text says which signals switch and, if a measurement or an input brings that on, when.
	Text string `json:"text"`
	Rule
}

// A Unit is what durations are counted in.
type Unit string

// The units. A log without a clock has only its rows.
const (
	Seconds Unit = "seconds"
	Rows    Unit = "rows"
)

// Spell words a duration to about three digits.
func (u Unit) Spell(x float64) string {
	x = numeric.Round(x, x/100)
	switch {
	case u == Seconds:
		return phrase.Duration(x)
	case x == 1:
		return "1 row"
	}
	return numeric.Spell(x) + " rows"
}

// Lasts words a step's durations.
func (s SequenceStep) Lasts(u Unit) string {
	low, high := u.Spell(s.Shortest), u.Spell(s.Longest)
	if low == high {
		return high
	}
	return strings.TrimSuffix(strings.TrimSuffix(low, " rows"), " row") + " to " + high
}

// Meaning says in a phrase what the sequence is.
func (q StepSequence) Meaning() string {
	return fmt.Sprintf("a sequence of %s, which takes about %s", phrase.Plural(len(q.Steps), "step"), q.Unit.Spell(q.Usual))
}

// Table has a heading, and then for each step its number, its durations, what shows in it and what ends it.
func (q StepSequence) Table() [][]string {
	rows := [][]string{{"step", "lasts", "shows", "ends as"}}
	for _, s := range q.Steps {
		number := fmt.Sprint(s.Number)
		if s.Optional {
			number += " (optional)"
		}
		rows = append(rows, []string{number, s.Lasts(q.Unit), s.Text, q.Ending(s)})
	}
	return rows
}

// Ending words the ways out of a step. It names where they lead unless that is simply the next step.
func (q StepSequence) Ending(s SequenceStep) string {
	var ends []string
	all := 0
	for _, end := range s.Ends {
		all += end.Support
	}
	for _, end := range s.Ends {
		switch {
		case len(s.Ends) > 1:
			ends = append(ends, fmt.Sprintf("%s (to step %d, %s)", end.Text, end.Next, phrase.Percent(float64(end.Support)/float64(all))))
		case end.Next != s.Number%len(q.Steps)+1:
			ends = append(ends, fmt.Sprintf("%s (to step %d)", end.Text, end.Next))
		default:
			ends = append(ends, end.Text)
		}
	}
	return strings.Join(ends, ", or ")
}

// String gives the sequence as a table of its steps.
func (q StepSequence) String() string { return q.section().String() }

func (q StepSequence) section() section {
	return section{q.Name + " is " + q.Meaning() + " " + phrase.Evidence(q.Cycles, "cycle", q.Exceptions), q.Table()}
}
