package rule

import (
	"fmt"
	"math"
	"strings"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// A Measurement is a continuous column, with its rules. The best supported come first.
type Measurement struct {
	Name string `json:"name"`
	// Rules predict it, if it is an output. 95% of values lie within their bounds.
	Rules []Rule `json:"rules"`
	// Envelopes may go by the rest of the row. Their bounds are the limits that a [Checker] holds it to by default.
	Envelopes []Rule `json:"envelopes"`
}

// A Relation gives a measurement, or its change, as a constant plus some terms, plus an error
// between bounds.
type Relation struct {
	Change   bool    `json:"change,omitempty"`
	Constant float64 `json:"constant"`
	Terms    []Term  `json:"terms,omitempty"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// A Term is something that is read of a column, as in a [Condition], with its weight.
type Term struct {
	Weight float64 `json:"weight"`
	Column string  `json:"column"`
	// Other is the last column of a product or a ratio.
	Other  string `json:"other,omitempty"`
	Source Source `json:"source"`
	Reads  string `json:"reads"`
}

// String returns what follows the measurement's name, as in "changes by 0.1 * inflow - 2 (within 0.05)".
func (r Relation) String() string { return r.text(len(r.Terms)) }

// text spells out so many terms, and counts the rest.
func (r Relation) text(mostTerms int) string {
	verb, errors := "= ", measure.Span{Low: r.Low, High: r.High}
	if r.Change {
		verb = "changes by "
	}
	if len(r.Terms) == 0 {
		bounds := measure.Span{Low: r.Constant + r.Low, High: r.Constant + r.High}.Outward()
		if bounds.Low == bounds.High {
			return verb + numeric.Spell(numeric.Round(bounds.Low, 1e-12*math.Abs(r.Constant)))
		}
		return strings.Replace(verb, "=", "is", 1) + numeric.Spell(bounds.Low) + " to " + numeric.Spell(bounds.High)
	}
	var sum strings.Builder
	add := func(weight float64, reads string) {
		if sum.Len() > 0 {
			sum.WriteString(map[bool]string{false: " + ", true: " - "}[weight < 0])
			weight = math.Abs(weight)
		}
		sum.WriteString(strings.TrimPrefix(numeric.Spell(weight)+reads, "1 * "))
	}
	for _, term := range r.Terms[:min(len(r.Terms), mostTerms)] {
		add(term.Weight, " * "+term.Reads)
	}
	if r.Constant != 0 {
		add(r.Constant, "")
	}
	if more := len(r.Terms) - mostTerms; more > 0 {
		sum.WriteString(" + " + phrase.Plural(more, "smaller term"))
	}
	errors = errors.Balanced().Outward()
	switch {
	case errors.Low != -errors.High:
		return fmt.Sprintf("%s%s (off by %s to %s)", verb, &sum, numeric.Spell(errors.Low), numeric.Spell(errors.High))
	case errors.High > 0:
		return fmt.Sprintf("%s%s (within %s)", verb, &sum, numeric.Spell(errors.High))
	}
	return verb + sum.String()
}

const mostMeasurementRules = 32

// measurementsSection lists the main rules of each measurement in about so many lines, and one at least.
func measurementsSection(measurements []Measurement, lines int) section {
	var rules []Rule
	unlisted := 0
	for _, m := range measurements {
		listed := min(len(m.Rules), max(lines/len(measurements), 1))
		rules, unlisted = append(rules, m.Rules[:listed]...), unlisted+len(m.Rules)-listed+len(m.Envelopes)
	}
	s := section{"Measurements, with bounds that hold 95% of values", ruleRows(rules)}
	if unlisted > 0 {
		s.rows = append(s.rows, []string{fmt.Sprintf("Rules and envelopes not listed: %d. Ask about a column to see its own.", unlisted)})
	}
	return s
}
