package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
)

// About returns the part of an explanation that concerns one column or hidden element, in any letter case:
// what decides it and, if little does, what it decides.
func (e Explanation) About(name string) (Explanation, error) {
	names := slices.Concat(e.Inputs, e.Outputs)
	for _, element := range e.Hidden {
		names = append(names, element.Name)
	}
	at := slices.Index(names, name)
	if at < 0 {
		at = lists.IndexFold(names, strings.TrimSpace(name))
	}
	if k := slices.IndexFunc(e.Hidden, func(h Element) bool { return h.Label != "" && strings.EqualFold(h.Label, name) }); at < 0 && k >= 0 {
		at = slices.Index(names, e.Hidden[k].Name)
	}
	if at < 0 {
		return e, fmt.Errorf("the model has no column %s; choose from %s", phrase.Quote(name), strings.Join(phrase.Ranges(names, false), ", "))
	}
	name = names[at]

	about := Explanation{Inputs: e.Inputs, Outputs: e.Outputs, Steps: e.Steps, Remembered: e.Remembered, Rules: []Rule{}, Subject: name}
	isOutput := slices.Contains(e.Outputs, name)
	for _, rule := range e.Rules {
		own := lists.Keep(rule.Expect, func(x Expectation) bool { return x.Column == name })
		if len(own) > 0 {
			rule.Expect = own
		}
		if len(own) > 0 || rule.reads(name) && (!isOutput || slices.ContainsFunc(e.Measurements, func(m Measurement) bool { return m.Name == name })) {
			about.Rules = append(about.Rules, rule)
		}
	}
	about.Controls = lists.Keep(e.Controls, func(c Control) bool { return c.Column == name })
	about.Controls = append(about.Controls, lists.Keep(e.Controls, func(c Control) bool {
		return c.Column != name && slices.ContainsFunc(c.Switches, func(sw Transition) bool { return sw.reads(name) })
	})...)
	for _, m := range e.Measurements {
		if m.Name != name {
			m.Rules = lists.Keep(m.Rules, func(r Rule) bool { return !isOutput && r.reads(name) })
			m.Envelopes = lists.Keep(m.Envelopes, func(r Rule) bool {
				return len(r.Context) == 1 && r.Context[0].Column == name && r.Context[0].Source == Result && len(r.Expect[0].Relation.Terms) == 0
			})
		}
		if len(m.Rules)+len(m.Envelopes) > 0 {
			about.Measurements = append(about.Measurements, m)
		}
	}
	about.Hidden = lists.Keep(e.Hidden, func(element Element) bool {
		return element.Name == name || slices.ContainsFunc(element.Decides, func(i Influence) bool { return i.Column == name })
	})
	about.Loops = lists.Keep(e.Loops, func(l Loop) bool { return slices.Contains([]string{l.Column, l.Measurement, l.SetPoint}, name) })
	about.Sequences = lists.Keep(e.Sequences, func(q StepSequence) bool { return q.Name == name || slices.Contains(q.Signals, name) })
	about.Unpredictable = lists.Keep(e.Unpredictable, func(x Expectation) bool { return x.Column == name })
	about.Episodes = lists.Keep(e.Episodes, func(v Invariant) bool { return v.Column == name })
	about.Waits = lists.Keep(e.Waits, func(w Wait) bool { return w.Column == name })
	about.Changes = lists.Keep(e.Changes, func(s Shift) bool { return s.Column == name })
	about.Exceptions = lists.Keep(e.Exceptions, func(x Exception) bool { return x.Column == name })
	return about, nil
}

// reads reports whether a rule goes by a column.
func (r Rule) reads(name string) bool { return slices.Contains(r.Reads(), name) }

// brief returns an explanation about one subject in a dozen lines, which its sections share.
func (e Explanation) brief() string {
	const most = 12
	var sections [][]string
	add := func(title, text string) {
		if text != "" {
			sections = append(sections, slices.Collect(strings.Lines(title+text)))
		}
	}
	for _, l := range e.Loops {
		add("", l.String())
	}
	for _, c := range e.Controls {
		add("", c.String())
	}
	first := min(len(sections), 1)
	if len(e.Changes) > 0 {
		latestFirst := slices.Clone(e.Changes)
		slices.Reverse(latestFirst)
		sections = slices.Insert(sections, first, slices.Collect(strings.Lines(phrase.Join(latestFirst, ""))))
	}
	for _, q := range e.Sequences {
		add("", q.String())
	}
	threeLined := len(sections) // controls and changes say little in fewer
	var forecasts, envelopes []Rule
	for _, m := range e.Measurements {
		forecasts, envelopes = append(forecasts, m.Rules...), append(envelopes, m.Envelopes...)
	}
	add("Rules\n", rulesText(ByAction(e.Rules)))
	for _, u := range e.Unpredictable {
		add("No rule found: ", u.String()+"\n")
	}
	for _, element := range e.Hidden {
		if element.Kind != Step {
			add("", element.String())
		}
	}
	add("Predictions, with bounds that hold 95% of values\n", rulesText(forecasts))
	add("Envelopes, the limits that check goes by\n", rulesText(envelopes))
	for _, v := range e.Episodes {
		add("", v.Claim+"\n")
	}
	if len(e.Waits) > 0 {
		add("", waitsSection(e.Waits).String())
	}
	if len(e.Exceptions) > 0 {
		add("", exceptionsSection(e.Exceptions).String())
	}
	if sections == nil {
		return "Nothing in the model goes by " + phrase.Quote(e.Subject) + ".\n"
	}

	// The first control is told whole, if that leaves room for a change. Then each section in turn
	// gets a line more, and at first its title too.
	shown := make([]int, len(sections))
	left := most
	total := 0
	for _, lines := range sections {
		total += len(lines)
	}
	if total > most {
		left--
	}
	if first > 0 {
		shown[0] = min(len(sections[0]), left-3*min(len(e.Changes), 1))
		left -= shown[0]
	}
	for range most {
		for i, lines := range sections {
			if more := min(max(2+numeric.Count(i < threeLined)-shown[i], 1), len(lines)-shown[i]); more <= left {
				shown[i], left = shown[i]+more, left-more
			}
		}
	}
	var text strings.Builder
	for i, lines := range sections {
		text.WriteString(strings.Join(lines[:shown[i]], ""))
		total -= shown[i]
	}
	if total > 0 {
		fmt.Fprintf(&text, "(%s more; the json format has all)\n", phrase.Plural(total, "line"))
	}
	return text.String()
}
