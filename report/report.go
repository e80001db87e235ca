// Package report presents models and results: pages, diagrams, tables of predictions and short summaries.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/terminal"
)

// readable puts a user's text in quotes if it could upset a terminal or a drawing.
func readable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// abridge keeps the first items of a long list, and says how many more there are.
func abridge(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most-1:most-1], fmt.Sprintf("and %d more", len(items)-most+1))
}

// list names the first few of a user's columns or values.
func list(names []string) string {
	const most, longest, room = 12, 60, 120 // names, and characters in one and in all
	shown := make([]string, len(names))
	fitting := 0
	length := 0
	for i, name := range names {
		shown[i] = terminal.Shorten(readable(name), longest)
		length += utf8.RuneCountInString(shown[i]) + len(", ")
		fitting += numeric.Count(length <= room)
	}
	return strings.Join(abridge(shown, min(fitting+1, most)), ", ")
}

// labelled indents pairs of a label and a text, and wraps the texts to fit a terminal.
func labelled(rows [][]string) string {
	const mostLines = 3
	width := 0
	for _, row := range rows {
		width = max(width, len(row[0]))
	}
	var text strings.Builder
	for _, row := range rows {
		label := fmt.Sprintf("  %-*s  ", width, row[0])
		text.WriteString(terminal.Wrap(label, strings.Repeat(" ", len(label)), row[1], mostLines))
	}
	return text.String()
}

// table indents rows of cells and lines up their columns.
func table(rows [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(aligned, "  "+strings.Join(row, "\t"))
	}
	aligned.Flush()
	return text.String()
}

// amount counts things, as in "1 row" or "12,500 rows".
func amount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

// grouped puts commas in a long number.
func grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && n >= 10_000; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// series joins phrases as in "a, b and c".
func series(phrases []string) string {
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
	}
	return strings.Join(phrases, "")
}
