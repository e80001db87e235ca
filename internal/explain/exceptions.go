package explain

// What the training log held besides its normal running, in an operator's words.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/rule"
)

// Exceptions words the rows that broke the laws, and each column's codes for no reading.
func (w Wording) Exceptions() (all []rule.Exception) {
	for _, x := range w.Laws.Exceptions {
		value, rows := phrase.Quote(w.Spell(x.Column, x.Value)), phrase.Plural(x.Rows, "row")
		what := "read " + value
		switch {
		case x.Fault == measure.Stuck:
			what = "was stuck at " + value
		case x.Fault != measure.Outside && Measured(w.Laws, x.Column): // it shows a mode
			what = "changed course " + string(x.Fault)
		case x.Fault == measure.Overdue:
			what = fmt.Sprintf("stayed %s for %s after it was due to switch", value, rows)
		case x.Fault == measure.TooSoon:
			what = "went to " + value + " without cause"
		case x.Rows > 1:
			what += ", and was out of bounds for " + rows
		}
		all = append(all, rule.Exception{Column: w.ColumnName(x.Column), FirstLine: x.First.Line, LastLine: x.Last.Line, Start: x.First.Time, End: x.Last.Time, What: what})
	}
	for c, column := range w.Laws.Columns {
		for _, code := range column.Codes {
			all = append(all, rule.Exception{Column: w.ColumnName(c), What: "held " + numeric.Spell(code) + ", which is taken to mean no reading"})
		}
	}
	return all
}

// Retunings words each change in the settings of a control, and each break in a measurement.
func (w Wording) Retunings() (all []rule.Shift) {
	for _, c := range w.Laws.Controls {
		for _, sw := range c.Switches {
			for i, era := range sw.Eras {
				before, after := sw, sw
				before.Causes = era.Causes
				if i+1 < len(sw.Eras) {
					after.Causes = sw.Eras[i+1].Causes
				}
				all = append(all, rule.Shift{Column: w.ColumnName(c.Column), Step: era.End.Step, Line: era.End.Line, Time: era.End.Time, Before: w.ways(c.Column, &before), After: w.ways(c.Column, &after)})
			}
		}
	}
	for _, b := range w.Laws.Breaks {
		all = append(all, rule.Shift{Column: w.ColumnName(b.After.Column), Step: b.At.Step, Line: b.At.Line, Time: b.At.Time, Before: w.law(b.Before), After: w.law(b.After)})
	}
	slices.SortStableFunc(all, func(a, b rule.Shift) int { return a.Step - b.Step })
	return all
}

// ways words all of a switch's causes in one phrase.
func (w Wording) ways(column int, sw *measure.Switch) string {
	var texts []string
	for _, way := range w.Switches(column, sw) {
		texts = append(texts, way.Text)
	}
	return strings.Join(texts, "; ")
}

// law words all of a law's relations in one phrase.
func (w Wording) law(law measure.Law) string {
	var rules []rule.Rule
	for tests, r := range tree.Leaves(law.Tree) {
		rules = append(rules, w.Forecast(law.Column, tests, r))
	}
	if len(rules) == 1 {
		return rules[0].Then()
	}
	return phrase.Join(rules, "; ")
}
