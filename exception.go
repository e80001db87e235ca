package piaget

// What the training log held besides its normal running, in an operator's words.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
)

// exceptions words the rows that broke the laws, and each column's codes for no reading.
func (w wording) exceptions() (all []Exception) {
	for _, x := range w.laws.Exceptions {
		value, rows := quote(w.spell(x.Column, x.Value)), plural(x.Rows, "row")
		what := "read " + value
		switch {
		case x.Fault == measure.Stuck:
			what = "was stuck at " + value
		case x.Fault != measure.Outside && measured(w.laws, x.Column): // it shows a mode
			what = "changed course " + string(x.Fault)
		case x.Fault == measure.Overdue:
			what = fmt.Sprintf("stayed %s for %s after it was due to switch", value, rows)
		case x.Fault == measure.TooSoon:
			what = "went to " + value + " without cause"
		case x.Rows > 1:
			what += ", and was out of bounds for " + rows
		}
		all = append(all, Exception{w.columnName(x.Column), x.First.Line, x.Last.Line, what})
	}
	for c, column := range w.laws.Columns {
		for _, code := range column.Codes {
			all = append(all, Exception{Column: w.columnName(c), What: "held " + numeric.Spell(code) + ", which is taken to mean no reading"})
		}
	}
	return all
}

// retunings words each change in the settings of a control, and each break in a measurement.
func (w wording) retunings() (all []Shift) {
	for _, c := range w.laws.Controls {
		for _, sw := range c.Switches {
			for i, era := range sw.Eras {
				before, after := sw, sw
				before.Causes = era.Causes
				if i+1 < len(sw.Eras) {
					after.Causes = sw.Eras[i+1].Causes
				}
				all = append(all, Shift{w.columnName(c.Column), era.End.Step, era.End.Line, w.ways(c.Column, &before), w.ways(c.Column, &after)})
			}
		}
	}
	for _, b := range w.laws.Breaks {
		all = append(all, Shift{w.columnName(b.After.Column), b.At.Step, b.At.Line, w.law(b.Before), w.law(b.After)})
	}
	slices.SortStableFunc(all, func(a, b Shift) int { return a.Step - b.Step })
	return all
}

// ways words all of a switch's causes in one phrase.
func (w wording) ways(column int, sw *measure.Switch) string {
	var texts []string
	for _, way := range w.switches(column, sw) {
		texts = append(texts, way.Text)
	}
	return strings.Join(texts, "; ")
}

// law words all of a law's relations in one phrase.
func (w wording) law(law measure.Law) string {
	var rules []Rule
	for tests, r := range law.Tree.Leaves {
		rules = append(rules, w.forecast(law.Column, tests, r))
	}
	if len(rules) == 1 {
		return rules[0].Then()
	}
	return join(rules, "; ")
}
