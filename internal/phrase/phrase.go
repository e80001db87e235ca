// Package phrase holds the small turns of phrase that all of the wording shares.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// None stands for a missing value: an empty cell, or the step before an episode's first.
const None = "(none)"

// Quote puts a symbol in quotes if it could be taken for part of a rule, or could upset a terminal.
func Quote(symbol string) string {
	if symbol == "" {
		return None
	}
	if strings.ContainsFunc(symbol, func(r rune) bool { return r == ' ' || r == '"' || !unicode.IsPrint(r) }) {
		return strconv.Quote(symbol)
	}
	return symbol
}

// Printable quotes a phrase only if it could upset a terminal or break a line.
func Printable(phrase string) string {
	if word := strings.ReplaceAll(strings.ReplaceAll(phrase, " ", "_"), `"`, "_"); Quote(word) != word {
		return Quote(phrase)
	}
	return phrase
}

// Ranges quotes values. It shortens runs such as 3, 4, 5, 6 to "3 to 6", and likewise a hidden element's s3 to s6.
func Ranges(values []string, hidden bool) []string {
	const long = 4
	var shown []string
	format := "%d"
	if hidden {
		format = "s%d"
	}
	for len(values) > 0 {
		var first, n int
		_, _ = fmt.Sscanf(values[0], format, &first) // other text fails the test below
		for n < len(values) && values[n] == fmt.Sprintf(format, first+n) {
			n++
		}
		if n >= long {
			shown, values = append(shown, Quote(values[0])+" to "+values[n-1]), values[n:]
		} else {
			shown, values = append(shown, Quote(values[0])), values[1:]
		}
	}
	return shown
}

// AnyOf lists the first few of some alternatives.
func AnyOf(symbols []string) string {
	const most = 6
	switch {
	case len(symbols) == 0:
		return None
	case len(symbols) > most:
		return fmt.Sprintf("%s or %d others", strings.Join(symbols[:most-1], " or "), len(symbols)-most+1)
	}
	return strings.Join(symbols, " or ")
}

// Join lists some items as text.
func Join[T fmt.Stringer](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, separator)
}

// Percent never rounds to none or all.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.005:
		return "<1%"
	case share < 1 && share >= 0.995:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Plural counts a noun, as in "2 rows".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// Lines words a stretch of a log and its times, which may be "", as in "lines 5 to 9 (2026-03-04 20:54 to 20:58)".
func Lines(first, last int, times string) string {
	text := fmt.Sprint("line ", first)
	if last > first {
		text = fmt.Sprintf("lines %d to %d", first, last)
	}
	if times == "" {
		return text
	}
	return text + " (" + times + ")"
}

// Times says how often, as in "once".
func Times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprint(n, " times")
}

// Evidence words a claim's support, as in "[40 steps, 1 exception]".
func Evidence(support int, unit string, exceptions int) string {
	text := Plural(support, unit)
	if exceptions > 0 {
		text += ", " + Plural(exceptions, "exception")
	}
	return "[" + text + "]"
}

// Align indents rows of cells and lines up their columns. A very long cell does not widen its column.
func Align(rows [][]string) string {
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
