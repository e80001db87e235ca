package textlog

// Telling a text log from a table. In doubt it is a table, so that a damaged one gets its own error.

import (
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// separators are those of tables, but for the space.
const separators = ",;\t|"

// IsLog reports whether the first lines of a file, none of them empty, have times, levels or pairs as a logger writes them.
func IsLog(lines []string, timeFormat string) bool {
	form := chooseStamp(spread(lines, 100), timeFormat)
	first := slices.IndexFunc(lines, func(line string) bool {
		_, ok := findStamp(line, form)
		return ok
	})
	if first < 0 {
		entries := slices.DeleteFunc(slices.Clone(lines), isIndented)
		return endsInPairs(lines[0]) && mostly(entries, endsInPairs) || !isTable(lines) && hasLevel(lines[0]) && mostly(entries, hasLevel) && isProse(lines)
	}
	var bodies []string // of the lines that have a time, without it
	beside := map[byte]int{}
	for _, line := range lines[first:] {
		if s, ok := findStamp(line, form); ok {
			bodies = append(bodies, line[:s.start]+" "+line[s.end:])
			beside[separatorBeside(line, s)]++
		}
	}
	for _, separator := range []byte(separators) {
		if 2*beside[separator] > len(bodies) {
			return isSeparatedLog(lines, bodies, string(separator), form)
		}
	}
	worded := func(body string) bool { return hasWord(strings.ReplaceAll(body, `"`, " ")) }
	return share(bodies, worded) > 0.5 && !slices.ContainsFunc(lines[:first], func(line string) bool { return isHeader(line, lines[first:]) })
}

// separatorBeside returns the one that makes a time a cell, or 0.
func separatorBeside(line string, s stamp) byte {
	if after := strings.TrimLeft(line[s.end:], `" `); after != "" && strings.IndexByte(separators, after[0]) >= 0 {
		return after[0]
	} else if before := strings.TrimRight(line[:s.start], `" `); before != "" && strings.IndexByte(separators, before[len(before)-1]) >= 0 {
		return before[len(before)-1]
	}
	return 0
}

// isSeparatedLog is for lines whose time is a cell. They are text if they have no header, and end in messages.
func isSeparatedLog(lines, bodies []string, separator, form string) bool {
	if _, ok := findStamp(lines[0], form); !ok {
		return false
	}
	return share(bodies, func(body string) bool {
		last := body[strings.LastIndex(body, separator)+1:]
		return hasLevel(body) || len(strings.Fields(last)) > 1 && hasWord(last)
	}) > 0.5 && !slices.ContainsFunc(lines, func(line string) bool { return namesColumns(strings.Split(line, separator)) })
}

// isHeader reports whether a line names the cells of some rows.
func isHeader(line string, rows []string) bool {
	line = strings.TrimLeft(line, "# ")
	for _, separator := range separators {
		names := strings.Split(line, string(separator))
		fits := func(row string) bool { return strings.Count(row, string(separator)) == len(names)-1 }
		if len(names) > 1 && (namesColumns(names) || share(rows, fits) > 0.6) {
			return true
		}
	}
	names := strings.Fields(line)
	fits := func(row string) bool {
		extra := len(strings.Fields(row)) - len(names)
		return extra == 0 || extra == 1 // a row's number, or a time in two parts
	}
	return namesColumns(names) || !strings.ContainsAny(line, ":=") && share(rows, fits) > 0.8
}

// namesColumns reports whether some cells start with a name such as time or action, and are short enough to be names.
func namesColumns(cells []string) bool {
	const longestName = 40
	isName := func(cell string) bool { return table.HasMeaning(strings.Trim(cell, `" `)) }
	isLong := func(cell string) bool { return len(cell) > longestName }
	return slices.ContainsFunc(cells[:min(len(cells), 2)], isName) && !slices.ContainsFunc(cells, isLong)
}

// hasLevel reports whether one of a line's first words is a level: in capitals, or set off as no plain word is.
func hasLevel(line string) bool {
	words := strings.FieldsFunc(line, func(r rune) bool { return r < 0x80 && !isAlphanumeric(byte(r)) })
	return slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
		return levels[word] && (word == strings.ToUpper(word) || !strings.Contains(" "+line, " "+word+" "))
	})
}

// isTable reports whether any of the first lines may be a header.
func isTable(lines []string) bool {
	const searched = 5
	for i, line := range lines[:min(len(lines), searched)] {
		if (i == 0 || strings.ContainsAny(line, separators)) && isHeader(line, lines[i+1:]) {
			return true
		}
	}
	return false
}

func isProse(lines []string) bool {
	return share(lines, func(line string) bool {
		words := strings.Fields(line)
		return len(words) >= 3 && slices.ContainsFunc(words, isPlainWord)
	}) > 0.7
}

var punctuation = strings.NewReplacer(", ", " ", "; ", " ")

// IsProse reports whether lines that have no times, and that are no episodes of events either, are messages that recur, and no table.
func IsProse(lines []string) bool {
	const fewestLines = 10
	separated := func(line string) bool { return strings.ContainsAny(punctuation.Replace(line), separators) }
	if len(lines) < fewestLines || len(strings.Fields(lines[0])) == 1 || !isProse(lines) || share(lines, separated) >= 0.5 || isTable(lines) {
		return false
	}
	var m miner
	for _, line := range lines {
		m.add(line)
	}
	return 3*len(m.templates()) <= 2*len(lines)
}
