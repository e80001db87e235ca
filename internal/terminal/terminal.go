// Package terminal lays out text to fit a terminal.
package terminal

import (
	"strings"
	"unicode/utf8"
)

// Width is the most characters on a line.
const Width = 100

// Wrap breaks a text at spaces into lines, of which the first starts with one prefix and the others
// with another. It ends in "..." if it would take more than the most lines.
func Wrap(first, others, text string, most int) string {
	var lines strings.Builder
	prefix, rest := first, []rune(text)
	for n := 1; ; n++ {
		room := max(Width-utf8.RuneCountInString(prefix), Width/4)
		if len(rest) <= room {
			return lines.String() + prefix + string(rest) + "\n"
		}
		if n == most {
			line, _ := split(rest, room-len(" ..."))
			return lines.String() + prefix + line + " ...\n"
		}
		var line string
		line, rest = split(rest, room)
		lines.WriteString(prefix + line + "\n")
		prefix = others
	}
}

// split divides a text at the last space that fits the room, or in a word that is longer than that.
func split(text []rune, room int) (line string, rest []rune) {
	for at := room; at > 0; at-- {
		if text[at] == ' ' {
			return strings.TrimRight(string(text[:at]), " "), []rune(strings.TrimLeft(string(text[at:]), " "))
		}
	}
	return string(text[:room]), text[room:]
}

// Shorten cuts the middle out of a text that has more than the most characters.
func Shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	half := (most - len("...")) / 2
	return string(runes[:half]) + "..." + string(runes[len(runes)-half:])
}

// Table indents rows of cells, and returns the lines of each row. The columns are lined up as far as
// there is room. A row that is too long goes on in further lines, up to the most for each cell.
func Table(rows [][]string, most int) []string {
	const widest = 60 // a longer cell does not widen its column
	widths := columnWidths(rows, widest)
	for limit := widest - 1; !fits(rows, widths); limit-- {
		widths = columnWidths(rows, limit)
	}
	texts := make([]string, len(rows))
	for i, row := range rows {
		if line := padded(row, widths); utf8.RuneCountInString(line) <= Width {
			texts[i] = line + "\n"
		} else {
			texts[i] = broken(row, most)
		}
	}
	return texts
}

// columnWidths returns the width of each column's widest cell within a limit. Last cells need no padding.
func columnWidths(rows [][]string, limit int) map[int]int {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if width := utf8.RuneCountInString(cell); width <= limit {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
}

// fits reports whether padding makes no row too long.
func fits(rows [][]string, widths map[int]int) bool {
	for _, row := range rows {
		if utf8.RuneCountInString(padded(row, widths)) > Width && utf8.RuneCountInString(padded(row, nil)) <= Width {
			return false
		}
	}
	return true
}

func padded(row []string, widths map[int]int) string {
	var line strings.Builder
	for i, cell := range row[:len(row)-1] {
		line.WriteString("  " + cell + strings.Repeat(" ", max(widths[i]-utf8.RuneCountInString(cell), 0)))
	}
	return line.String() + "  " + row[len(row)-1]
}

// broken lays out a row on several lines. A cell starts a new line unless it fits on the last.
func broken(row []string, most int) string {
	const indent = "      "
	text := Wrap("  ", indent, row[0], most)
	for _, cell := range row[1:] {
		start := strings.LastIndex(text[:len(text)-1], "\n") + 1
		last := text[start:len(text)-1] + "  "
		used, width := utf8.RuneCountInString(last), utf8.RuneCountInString(cell)
		if used+width <= Width || used <= Width/4 {
			text = text[:start] + Wrap(last, indent, cell, most)
		} else {
			text += Wrap(indent, indent, cell, most)
		}
	}
	return text
}
