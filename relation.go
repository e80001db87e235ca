package piaget

// The laws of measurements in the log's own words.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/measure"
)

// A Measurement is a continuous output, with its rules. The best supported come first.
type Measurement struct {
	Name string `json:"name"`
	// Rules predict it. 95% of values lie within their bounds.
	Rules []Rule `json:"rules"`
	// Envelopes may go by the rest of the row. All the values learned from lie within their bounds.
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
	Source Source  `json:"source"`
	Reads  string  `json:"reads"`
}

// String returns what follows the measurement's name, as in "changes by 0.1 * inflow - 2 (within 0.05)".
func (r Relation) String() string {
	verb, width := "= ", r.High-r.Low
	if r.Change {
		verb = "changes by "
	}
	if len(r.Terms) == 0 {
		low, high := numeric.Spell(measure.Round(r.Constant+r.Low, width/20)), numeric.Spell(measure.Round(r.Constant+r.High, width/20))
		if low == high {
			return verb + low
		}
		return strings.Replace(verb, "=", "is", 1) + low + " to " + high
	}
	var sum strings.Builder
	add := func(weight float64, reads string) {
		if sum.Len() > 0 {
			sum.WriteString(map[bool]string{false: " + ", true: " - "}[weight < 0])
			weight = math.Abs(weight)
		}
		sum.WriteString(strings.TrimPrefix(numeric.Spell(weight)+reads, "1 * "))
	}
	for _, term := range r.Terms {
		add(term.Weight, " * "+term.Reads)
	}
	if r.Constant != 0 {
		add(r.Constant, "")
	}
	if within := max(-r.Low, r.High); within > 0 {
		return fmt.Sprintf("%s%s (within %s)", verb, &sum, numeric.Spell(measure.Round(within, within/10)))
	}
	return verb + sum.String()
}

// forecast words a relation with its 95% interval.
func (w wording) forecast(column int, tests []measure.Test, r *measure.Relation) Rule {
	relation := &Relation{Constant: r.Constant, Low: w.rounded(column, r.Low), High: w.rounded(column, r.High)}
	for _, term := range r.Terms {
		if term == (measure.Term{Gauge: measure.Gauge{Column: column, Lag: 1}, Weight: 1}) {
			relation.Change = true
		} else {
			relation.Terms = append(relation.Terms, Term{term.Weight, w.columnName(term.Column), w.source(term.Gauge), w.reads(term.Gauge)})
		}
	}
	rule := w.given(tests, r.Support)
	rule.Expect = []Expectation{{Column: w.columnName(column), Relation: relation}}
	return rule
}

// rounded drops the digits of an error that are far finer than its column's own.
func (w wording) rounded(column int, err float64) float64 {
	return measure.Round(err, w.laws.Columns[column].Grain/10)
}

// envelope words a relation with the bounds of all its errors.
func (w wording) envelope(column int, tests []measure.Test, r *measure.Relation) Rule {
	rule := w.forecast(column, tests, r)
	rule.Expect[0].Relation.Low, rule.Expect[0].Relation.High = w.rounded(column, -r.Under.Edge), w.rounded(column, r.Over.Edge)
	return rule
}

func (w wording) measurements() (all []Measurement) {
	bySupport := func(a, b Rule) int { return cmp.Compare(b.Support, a.Support) }
	for i, law := range w.laws.Forecasts {
		if i > 0 && w.laws.Forecasts[i-1].Column == law.Column {
			continue
		}
		m := Measurement{Name: w.columnName(law.Column), Envelopes: []Rule{}}
		for tests, r := range law.Tree.Leaves {
			m.Rules = append(m.Rules, w.forecast(law.Column, tests, r))
		}
		for _, invariant := range w.laws.Invariants {
			for tests, r := range invariant.Tree.Leaves {
				if invariant.Column == law.Column && r.Over.Rows > 0 {
					m.Envelopes = append(m.Envelopes, w.envelope(law.Column, tests, r))
				}
			}
		}
		slices.SortStableFunc(m.Rules, bySupport)
		slices.SortStableFunc(m.Envelopes, bySupport)
		all = append(all, m)
	}
	return all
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
