package piaget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// String returns the explanation as text for people to read.
func (e Explanation) String() string {
	if e.Subject != "" {
		return e.brief()
	}
	var sections []string
	if e.Gist != nil {
		if sections = append(sections, e.Gist.String()); e.Steps == 0 {
			return sections[0]
		}
	}
	if len(e.Changes) > 0 {
		sections = append(sections, join(e.Changes, ""))
	}
	for _, c := range e.Controls {
		sections = append(sections, c.String())
	}
	if len(e.Rules) > 0 {
		title := "Rules"
		if e.Remembered < e.Steps {
			title += fmt.Sprintf(" (support counts the %d remembered steps of %d)", e.Remembered, e.Steps)
		}
		sections = append(sections, title+"\n"+rulesText(e.Rules))
	}
	if len(e.Exceptions) > 0 {
		sections = append(sections, exceptionsText(e.Exceptions))
	}
	if len(e.Measurements) > 0 {
		sections = append(sections, measurementsText(e.Measurements))
	}
	if len(e.Unpredictable) > 0 {
		text := "No rule found\n"
		for _, u := range e.Unpredictable {
			if u.Chance == nil {
				text += "  " + quote(u.Column) + " was never seen\n"
			} else {
				text += "  " + u.String() + "\n"
			}
		}
		sections = append(sections, text)
	}
	sections = append(sections, invariantsText(e.Episodes)...)
	var links []string // of delay lines, which only hand a value on
	for _, element := range e.Hidden {
		if element.Kind == Delay && len(element.Decides) == 1 && slices.ContainsFunc(e.Hidden, func(next Element) bool {
			return next.Kind == Delay && next.Name == element.Decides[0].Column
		}) {
			links = append(links, element.Name)
		} else {
			sections = append(sections, element.String())
		}
	}
	if len(links) > 0 {
		sections = append(sections, "On its way, a delayed value passes through "+strings.Join(links, ", ")+".\n")
	}
	if len(e.Hidden)+len(e.Controls) == 0 {
		sections = append(sections, "No hidden state found.\n")
	}
	return strings.Join(sections, "\n")
}

func rulesText(rules []Rule) string {
	var rows [][]string
	for _, r := range rules {
		rows = append(rows, []string{r.When(), "-> " + r.Then(), r.evidence()})
	}
	return align(rows)
}

func (r Rule) evidence() string { return evidence(r.Support, "step", r.Exceptions()) }

// String describes the element by what it is, what it decides and what changes it.
func (e Element) String() string { return e.Name + " is " + e.Meaning + "\n" + align(e.Facts()) }

// Facts words what the element decides and what changes it, each as a verb, the rest, and any evidence.
func (e Element) Facts() [][]string {
	var rows [][]string
	for i := 0; i < len(e.Decides); {
		action, columns := join(e.Decides[i].Action, " and "), []string(nil)
		for ; i < len(e.Decides) && join(e.Decides[i].Action, " and ") == action; i++ {
			columns = append(columns, quote(e.Decides[i].Column))
		}
		rows = append(rows, []string{"decides", strings.TrimSuffix(strings.Join(columns, ", ")+" when "+action, " when ")})
	}
	episodes := evidence(e.Episodes, "episode", 0)
	if e.Start.Chance != nil {
		rows = append(rows, []string{"starts", e.Start.odds(), episodes})
	} else if e.Episodes > 1 {
		rows = append(rows, []string{"starts", quote(e.Start.Value), episodes})
	}
	return append(rows, e.updateRows()...)
}

// updateRows lists what changes the element, apart from what its meaning has said.
func (e Element) updateRows() [][]string {
	moves := slices.DeleteFunc(slices.Clone(e.Updates), func(r Rule) bool { return r.Expect[0].Unchanged })
	stays := len(moves) < len(e.Updates)
	switch e.Kind {
	case Delay:
		return nil
	case Toggle, Counter, Timer:
		moves = slices.DeleteFunc(moves, func(r Rule) bool { return len(r.Context) > 0 })
		stays = stays && e.Kind != Timer
	}
	rank := func(r Rule) int { // set before clear, and chance last
		switch at := slices.Index(e.Values, r.Expect[0].Value); {
		case at < 0:
			return len(e.Values)
		case len(e.Values) == 2:
			return -at
		default:
			return at
		}
	}
	slices.SortStableFunc(moves, func(a, b Rule) int { return cmp.Or(rank(a)-rank(b), b.Support-a.Support) })
	var rows [][]string
	for _, r := range moves {
		verb, when := "is cleared when", strings.TrimPrefix(r.When(), "if ")
		if len(r.Action)+len(r.Context) == 0 {
			when = "a step is taken"
		}
		switch expect := r.Expect[0]; {
		case expect.Chance != nil:
			verb, when = "is redrawn when", when+": "+expect.odds()
		case len(e.Values) > 2:
			verb = "goes to " + expect.Value + " when"
		case expect.Value == valueSet:
			verb = "is set when"
		}
		rows = append(rows, []string{verb, when, r.evidence()})
	}
	if stays {
		rows = append(rows, []string{"otherwise", "stays as it is"})
	}
	return rows
}
