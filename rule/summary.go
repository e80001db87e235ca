package rule

// An explanation cut to fit a terminal.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/terminal"
)

// Summary returns the explanation in about so many lines of at most 100 characters. If it takes more,
// the verdict and the most telling parts are kept, and the rest is counted.
func (e Explanation) Summary(lines int) string {
	var texts []string
	for _, p := range e.parts(mostMeasurementRules) {
		texts = append(texts, strings.Join(p.entries(math.MaxInt, math.MaxInt), ""))
	}
	head := e.head()
	if whole := strings.Join(slices.Concat(head, texts), "\n"); lineCount(whole) <= lines {
		return whole
	}
	const closing = 4 // lines for what is left out
	return strings.Join(append(head, e.abridged(lines-lineCount(strings.Join(head, "\n"))-closing)...), "\n")
}

// abridged returns the first entries of each part in so many lines, and then a count of the others.
func (e Explanation) abridged(lines int) (texts []string) {
	const rowsOfEach, linesOfCell, few = 5, 2, 5
	// A measurement that goes by nothing else says least.
	e.Measurements = slices.SortedStableFunc(slices.Values(e.Measurements), func(a, b Measurement) int {
		return numeric.Count(b.GoesBySomething()) - numeric.Count(a.GoesBySomething())
	})
	var omitted []string
	for _, q := range e.Sequences { // they come first, with most of the room
		text, left := q.abridged(lines * 3 / 4)
		if text != "" {
			texts = append(texts, text)
			lines -= lineCount(text) + 1
		}
		if left > 0 {
			omitted = append(omitted, phrase.Plural(left, "step"))
		}
	}
	parts := e.parts(len(e.Measurements))[len(e.Sequences):]
	offers := make([][]string, len(parts))
	for i, p := range parts {
		offers[i] = p.entries(rowsOfEach, linesOfCell)
		if p.minor {
			offers[i] = offers[i][:min(len(offers[i]), few)]
		}
		if p.doubtful {
			offers[i] = nil
		}
	}
	for i, n := range share(offers, lines) {
		if n > 0 {
			texts = append(texts, strings.Join(offers[i][:n], ""))
		}
		if left := parts[i].size() - n; left > 0 && parts[i].noun != "" {
			omitted = append(omitted, phrase.Plural(left, parts[i].noun))
		}
	}
	closing := "`piaget show MODEL` has the rest, and with --about COLUMN tells of one column.\n"
	if len(omitted) > 0 {
		closing = terminal.Wrap("", "  ", "Left out: "+strings.Join(omitted, ", ")+".", 2) + closing
	}
	return append(texts, closing)
}

// abridged returns a sequence's first steps in so many lines, and the number left out. If room is short it does
// without what each shows, which follows from how the one before ends.
func (q StepSequence) abridged(lines int) (text string, left int) {
	const linesOfCell = 2
	p := part{sections: []section{q.section()}, list: true}
	entries := p.entries(0, linesOfCell)
	if lineCount(strings.Join(entries, "")) >= lines {
		for i, row := range p.sections[0].rows {
			p.sections[0].rows[i] = slices.Delete(row, 2, 3)
		}
		entries = p.entries(0, linesOfCell)
	}
	n := share([][]string{entries}, lines)[0] // the first is the heading
	if n < 2 {
		return "", len(q.Steps)
	}
	return strings.Join(entries[:n], ""), len(entries) - n
}

// GoesBySomething reports whether more is known of the measurement than its usual range or change.
func (m Measurement) GoesBySomething() bool {
	return len(m.Rules) > 1 || slices.ContainsFunc(m.Rules, func(r Rule) bool { return len(r.Expect[0].Relation.Terms) > 0 })
}

// share returns how many of each list's first entries fit in so many lines, with a blank one before
// each list. The list that has fewest lines so far gets the next entry.
func share(offers [][]string, lines int) []int {
	taken, used := make([]int, len(offers)), make([]int, len(offers))
	for {
		next, cost := -1, 0
		for i, entries := range offers {
			if taken[i] == len(entries) {
				continue
			}
			if need := lineCount(entries[taken[i]]) + numeric.Count(taken[i] == 0); need <= lines && (next < 0 || used[i] < used[next]) {
				next, cost = i, need
			}
		}
		if next < 0 {
			return taken
		}
		taken[next]++
		used[next] += cost
		lines -= cost
	}
}

// entries returns the pieces by which a part may be cut short: its rows if it is a list, and otherwise
// its sections. Each section has at most so many rows, and each cell so many lines.
func (p part) entries(mostRows, mostLines int) (entries []string) {
	for i, s := range p.sections {
		title := terminal.Wrap("", "    ", s.title, mostLines)
		if p.list {
			entries = terminal.Table(s.rows, mostLines)
			entries[0] = title + entries[0]
			return entries
		}
		if len(s.rows) > mostRows {
			s.rows = append(s.rows[:mostRows-1:mostRows-1], []string{fmt.Sprintf("and %d more", len(s.rows)-mostRows+1)})
		}
		entries = append(entries, strings.Repeat("\n", min(i, 1))+title+strings.Join(terminal.Table(s.rows, mostLines), ""))
	}
	return entries
}

// size returns the number of a part's entries, apart from a closing note.
func (p part) size() int {
	if p.list {
		return len(lists.Keep(p.sections[0].rows, func(row []string) bool { return len(row) == len(p.sections[0].rows[0]) }))
	}
	return len(p.sections)
}

func lineCount(text string) int { return strings.Count(text, "\n") }
