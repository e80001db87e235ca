// Package rule holds what a model says, as plain data in the log's own words, and the one way in which that
// is put as text. An [Explanation] is the whole of it.
package rule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
)

// A Rule is one of CALM's decider schemas, in the log's own words: context + action -> expectation.
// A column that it does not mention is undefined, the paper's #.
type Rule struct {
	Context []Condition   `json:"context"`
	Action  []Condition   `json:"action"`
	Expect  []Expectation `json:"expect"`
	// Support is the number of remembered steps that the rule applied to.
	Support int `json:"support"`
}

// A Condition holds where a column or a hidden element has one of some values.
type Condition struct {
	Column string `json:"column"`
	Source Source `json:"source"`
	// Values holds "" for a missing value.
	Values []string `json:"values"`
	// Except, if not nil, says the same more briefly: the column has any value seen but these.
	Except []string `json:"except,omitempty"`
	// Reads, if not empty, says in words what is read of the column, such as its change or its age, and Op
	// how that compares with Values: =, !=, <, <=, > or >=.
	Reads string `json:"reads,omitempty"`
	Op    string `json:"op,omitempty"`
	// Derived says that what is read is not a value of the column, but worked out from its values.
	Derived bool `json:"derived,omitempty"`
	// Other, if not empty, is the column that Op compares this one with, in place of Values. It is read from
	// the same source, except that a column is compared with its own last value.
	Other string `json:"other,omitempty"`
	// Says, if not empty, is a condition on a hidden element in the log's or the user's words, as in "unlock came after lock".
	Says string `json:"says,omitempty"`
}

// A Source says which value of a column a condition is about.
type Source string

// The sources of a condition.
const (
	Input    Source = "input"    // this step's
	Previous Source = "previous" // an output at the step before
	Result   Source = "result"   // an output at this step; no prediction looks at it
	Hidden   Source = "hidden"   // a hidden element before this step
	Time     Source = "time"     // the step's time
	Data     Source = "data"     // a comparison of this step's data, which Reads says in full
)

// An Expectation is what a rule says of one output or hidden element: that it takes a value, that
// it stays unchanged or changes by some amount, or that it is a matter of chance (the paper's #).
type Expectation struct {
	Column    string `json:"column"`
	Value     string `json:"value,omitempty"`
	Unchanged bool   `json:"unchanged,omitempty"`
	By        int    `json:"by,omitempty"`
	// Datum, if not empty, says in words what gives the value, as in "seq + len". Value is then only its label.
	Datum string `json:"datum,omitempty"`
	// Chance lists the results seen, the commonest first, where none is expected.
	Chance []Odds `json:"chance,omitempty"`
	// Exceptions is the number of steps that broke the expectation and were put down to noise.
	Exceptions int `json:"exceptions,omitempty"`
	// Relation stands in place of all the above for a measurement.
	Relation *Relation `json:"relation,omitempty"`
}

// Odds are how often a value came up or, where Value is empty, a change by some amount.
type Odds struct {
	Value string  `json:"value,omitempty"`
	By    int     `json:"by,omitempty"`
	Share float64 `json:"share"`
}

// Reads returns the columns and hidden elements that the rule goes by.
func (r Rule) Reads() (names []string) {
	for _, c := range slices.Concat(r.Action, r.Context) {
		names = lists.Including(names, c.Column)
	}
	for _, x := range r.Expect {
		if x.Relation == nil {
			continue
		}
		for _, term := range x.Relation.Terms {
			names = lists.Including(names, term.Column)
			names = lists.Including(names, cmp.Or(term.Other, term.Column))
		}
	}
	return names
}

// Exceptions sums those of the rule's expectations.
func (r Rule) Exceptions() (n int) {
	for _, e := range r.Expect {
		n += e.Exceptions
	}
	return n
}

// String returns the rule as one line, without its support.
func (r Rule) String() string { return r.When() + " -> " + r.Then() }

// When returns the rule's action and context.
func (r Rule) When() string {
	action, context := phrase.Join(r.Action, " and "), allOf(r.Context)
	switch {
	case action == "" && context == "":
		return "always"
	case context == "":
		return action
	case action == "":
		return "if " + context
	}
	return action + ", if " + context
}

var bracketed = regexp.MustCompile(`\([^()]*\)`)

// allOf joins conditions, with brackets round named alternatives, whose end would be in doubt.
func allOf(conditions []Condition) string {
	texts := make([]string, len(conditions))
	for i, c := range conditions {
		texts[i] = c.String()
		if len(conditions) > 1 && strings.Contains(bracketed.ReplaceAllString(c.Says, ""), " or ") {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	return strings.Join(texts, " and ")
}

// Then returns what the rule expects.
func (r Rule) Then() string { return phrase.Join(r.Expect, ", ") }

// String words the condition, as in "action = push" or "unlock came after lock".
func (c Condition) String() string {
	if c.Says != "" {
		return c.Says
	}
	if c.Source == Data {
		return c.Reads
	}
	if c.Source == Time { // its value is the model's own words
		return c.Reads + " " + c.Op + " " + cmp.Or(strings.Join(c.Values, " or "), phrase.None)
	}
	if c.Reads != "" {
		return c.Reads + " " + c.Op + " " + strings.Join(phrase.Ranges(c.Values, false), " or ")
	}
	name := phrase.Quote(c.Column)
	is := " = "
	isNot := " != "
	isNone := " is none of "
	switch c.Source {
	case Previous:
		is = " was "
		isNot = " was not "
		isNone = " was none of "
	case Result:
		is = " comes out "
		isNot = " comes out other than "
		isNone = " comes out as none of "
	case Hidden:
		is, isNot = " is ", " is not "
	}
	if c.Other != "" {
		return c.comparison(name, is)
	}
	values, or := c.Values, " or "
	if c.Except != nil {
		is, values = isNot, c.Except
	}
	shown := phrase.Ranges(values, c.Source == Hidden)
	if len(c.Except) > 1 && len(shown) > 1 {
		is, or = isNone, ", "
	}
	return name + is + strings.Join(shown, or)
}

func (c Condition) comparison(name, is string) string {
	other := phrase.Quote(c.Other)
	if c.Other == c.Column {
		other = "its last value"
	}
	words, ok := map[string]string{"=": "equal to", "!=": "other than", ">": "above", ">=": "at least", "<": "below", "<=": "at most"}[c.Op]
	if !ok {
		return name + " " + c.Op + " " + other
	}
	return name + strings.Replace(is, "=", "is", 1) + words + " " + other
}

// String words the expectation, as in "door = open" or "level goes up by 1".
func (e Expectation) String() string {
	switch name := phrase.Quote(e.Column); {
	case e.Relation != nil:
		return name + " " + e.Relation.String()
	case e.Datum != "":
		return name + " = " + e.Datum
	case e.Unchanged:
		return name + " unchanged"
	case e.By != 0:
		return name + " goes " + ChangePhrase(e.By)
	case e.Chance == nil:
		return name + " = " + phrase.Quote(e.Value)
	default:
		return name + " " + e.odds()
	}
}

func (e Expectation) odds() string {
	const most = 4
	var shown []string
	for _, o := range e.Chance[:min(len(e.Chance), most)] {
		result := phrase.Quote(o.Value) + " "
		if o.Value == "" {
			result = ChangePhrase(o.By) + ": "
		}
		shown = append(shown, result+phrase.Percent(o.Share))
	}
	if len(e.Chance) > most {
		shown = append(shown, fmt.Sprintf("%d more", len(e.Chance)-most))
	}
	return "by chance (" + strings.Join(shown, ", ") + ")"
}

// ChangePhrase words a change by some amount, as in "up by 1".
func ChangePhrase(by int) string {
	switch {
	case by > 0:
		return fmt.Sprint("up by ", by)
	case by < 0:
		return fmt.Sprint("down by ", -by)
	}
	return "unchanged"
}
