package piaget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// String returns the explanation as text for people to read.
func (e Explanation) String() string {
	var sections []string
	if e.Gist != nil {
		if sections = append(sections, e.Gist.String()); e.Steps == 0 {
			return sections[0]
		}
	}
	if len(e.Rules) > 0 {
		title := "Rules"
		if e.Remembered < e.Steps {
			title += fmt.Sprintf(" (support counts the %d remembered steps of %d)", e.Remembered, e.Steps)
		}
		sections = append(sections, title+"\n"+rulesText(e.Rules))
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
	for _, element := range e.Hidden {
		sections = append(sections, element.String())
	}
	if len(e.Hidden) == 0 {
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

// evidence returns the rule's support, and its exceptions.
func (r Rule) evidence() string {
	text, exceptions := plural(r.Support, "step"), 0
	for _, e := range r.Expect {
		exceptions += e.Exceptions
	}
	if exceptions > 0 {
		text += ", " + plural(exceptions, "exception")
	}
	return "[" + text + "]"
}

// String describes the element by what it decides and what changes it.
func (e Element) String() string {
	title := e.Name + " is a hidden switch, set or clear\n"
	if len(e.Values) > 2 {
		title = fmt.Sprintf("%s is a hidden state with %d values, %s to %s\n", e.Name, len(e.Values), e.Values[0], e.Values[len(e.Values)-1])
	}
	var rows [][]string
	for i, d := range e.Decides {
		if i > 0 && join(d.Action, "") == join(e.Decides[i-1].Action, "") {
			rows[len(rows)-1][1] = strings.Replace(rows[len(rows)-1][1], quote(e.Decides[i-1].Column), quote(e.Decides[i-1].Column)+", "+quote(d.Column), 1)
			continue
		}
		text := quote(d.Column)
		if len(d.Action) > 0 {
			text += " when " + join(d.Action, " and ")
		}
		rows = append(rows, []string{"decides", text})
	}
	if e.Start.Chance != nil {
		rows = append(rows, []string{"starts", e.Start.odds(), "[" + plural(e.Episodes, "episode") + "]"})
	} else if e.Episodes > 1 {
		rows = append(rows, []string{"starts", e.Start.Value, "[" + plural(e.Episodes, "episode") + "]"})
	}

	updates := slices.DeleteFunc(slices.Clone(e.Updates), func(r Rule) bool { return r.Expect[0].Unchanged })
	rank := func(r Rule) int { // set before clear, and chance last
		if at := slices.Index(e.Values, r.Expect[0].Value); at >= 0 && len(e.Values) == 2 {
			return -at
		} else if at >= 0 {
			return at
		}
		return len(e.Values)
	}
	slices.SortStableFunc(updates, func(a, b Rule) int { return cmp.Or(rank(a)-rank(b), b.Support-a.Support) })
	for _, r := range updates {
		verb, when := "", r.When()
		switch expect := r.Expect[0]; {
		case expect.Chance != nil:
			verb, when = "redrawn when", when+": "+expect.odds()
		case len(e.Values) > 2:
			verb = "goes to " + expect.Value + " when"
		case expect.Value == valueSet:
			verb = "is set when"
		default:
			verb = "is cleared when"
		}
		if len(r.Action) == 0 {
			when = strings.Replace(strings.TrimPrefix(when, "if "), "always", "a step is taken", count(len(r.Context) == 0))
		}
		rows = append(rows, []string{verb, when, r.evidence()})
	}
	if len(updates) < len(e.Updates) {
		rows = append(rows, []string{"otherwise", "stays as it is"})
	}
	return title + align(rows)
}

// align indents rows of cells and lines up their columns. A very long cell does not widen its column.
func align(rows [][]string) string {
	const widest = 60
	var widths [3]int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if width := utf8.RuneCountInString(cell); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	var text strings.Builder
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			fmt.Fprintf(&text, "  %-*s", widths[i], cell)
		}
		text.WriteString("  " + row[len(row)-1] + "\n")
	}
	return text.String()
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}
