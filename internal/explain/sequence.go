package explain

// Step sequences in an operator's words.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// stepName names the column of a sequence's step.
func (w Wording) stepName(column int) string {
	if number := column - w.Laws.Sequences[0].Column + 1; number > 1 {
		return w.unclaimed(fmt.Sprint("step", number))
	}
	return w.unclaimed("step")
}

// Sequences words each sequence.
func (w Wording) Sequences() (all []rule.StepSequence) {
	if w.Laws == nil {
		return nil
	}
	for i := range w.Laws.Sequences {
		all = append(all, w.Sequence(&w.Laws.Sequences[i]))
	}
	return all
}

// Sequence words a sequence's steps.
func (w Wording) Sequence(q *measure.Sequence) rule.StepSequence {
	worded := rule.StepSequence{Name: w.ColumnName(q.Column), Cycles: q.Cycles, Exceptions: q.Exceptions, Unit: rule.Rows}
	if q.Timed {
		worded.Unit = rule.Seconds
	}
	for _, c := range q.Signals {
		worded.Signals = append(worded.Signals, w.ColumnName(c))
	}
	for i, step := range q.Steps {
		s := rule.SequenceStep{
			Number: i + 1, Text: w.shown(q, i), Optional: q.Optional(i), Visits: step.Visits,
			Usual: step.Usual, Shortest: step.Lasts.Low, Longest: step.Lasts.High, Ends: []rule.StepEnd{},
		}
		for k, c := range q.Signals {
			s.Shows = append(s.Shows, w.Spell(c, step.Shows[k]))
		}
		for k := range q.Switches {
			if sw := &q.Switches[k]; int(sw.From) == s.Number && sw.Count > 0 {
				s.Ends = append(s.Ends, w.StepEnd(q, sw))
			}
		}
		slices.SortStableFunc(s.Ends, func(a, b rule.StepEnd) int { return b.Support - a.Support })
		worded.Steps = append(worded.Steps, s)
		if s.Optional {
			step.Usual *= min(float64(step.Visits)/float64(q.Cycles), 1)
		}
		worded.Usual += step.Usual
	}
	worded.Usual = numeric.Round(worded.Usual, worded.Usual/100)
	return worded
}

// shown names a step's signals that are not off or 0 or, if they are far fewer, those that differ from the first step's.
func (w Wording) shown(q *measure.Sequence, step int) string {
	var active, changed []string
	for i, c := range q.Signals {
		x := q.Steps[step].Shows[i]
		name, value := phrase.Quote(w.ColumnName(c)), w.Spell(c, x)
		text := name + " = " + phrase.Quote(value)
		if OnOrOff(value) != "" && len(w.Laws.Columns[c].Values) == 2 {
			text = name + " " + OnOrOff(value)
		}
		if OnOrOff(value) != "off" {
			active = append(active, text)
		}
		if x != q.Steps[0].Shows[i] {
			changed = append(changed, text)
		}
	}
	if len(changed) > 0 && len(changed)+1 < len(active) {
		return "as in step 1, but " + strings.Join(changed, ", ")
	}
	return cmp.Or(strings.Join(active, ", "), "all off")
}

// StepEnd words a way from one step to another.
func (w Wording) StepEnd(q *measure.Sequence, sw *measure.Switch) rule.StepEnd {
	tests := append([]feature.Test{{Feature: feature.Feature{Column: q.Column, Lag: 1}, Op: feature.Is, Threshold: sw.From}}, sw.Tests()...)
	end := rule.StepEnd{Next: int(sw.To), Rule: w.given(tests, sw.Count)}
	var switches []string
	for i, c := range q.Signals {
		if to := q.Shows(sw.To)[i]; to != q.Shows(sw.From)[i] {
			name, value := w.ColumnName(c), w.Spell(c, to)
			verb := " goes to " + phrase.Quote(value)
			if OnOrOff(value) != "" && len(w.Laws.Columns[c].Values) == 2 {
				verb = " turns " + OnOrOff(value)
			}
			switches = append(switches, phrase.Quote(name)+verb)
			end.Expect = append(end.Expect, rule.Expectation{Column: name, Value: value})
		}
	}
	end.Text = strings.Join(switches, " and ")
	if len(sw.Causes) > 0 {
		end.Text += " when " + w.happening(sw.Tests()[0], true)
		end.Expect[0].Exceptions = sw.Exceptions
	}
	return end
}

// Steps describes each sequence's step as a hidden element.
func (w Wording) Steps() (elements []rule.Element) {
	for _, q := range w.Sequences() {
		e := rule.Element{Name: q.Name, Kind: rule.Step, Meaning: q.Meaning(), Updates: []rule.Rule{}}
		for _, name := range q.Signals {
			e.Decides = append(e.Decides, rule.Influence{Column: name, Action: []rule.Condition{}})
		}
		for _, step := range q.Steps {
			e.Values = append(e.Values, fmt.Sprint(step.Number))
			for _, end := range step.Ends {
				update := rule.Rule{
					Context: []rule.Condition{{Column: q.Name, Source: rule.Hidden, Values: []string{fmt.Sprint(step.Number)}}}, Action: []rule.Condition{},
					Expect: []rule.Expectation{{Column: q.Name, Value: fmt.Sprint(end.Next)}}, Support: end.Support,
				}
				for _, x := range end.Expect {
					update.Context = append(update.Context, rule.Condition{Column: x.Column, Source: rule.Result, Values: []string{x.Value}})
				}
				e.Updates = append(e.Updates, update)
			}
		}
		elements = append(elements, e)
	}
	return elements
}
