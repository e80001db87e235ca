package format

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// headLines is how many lines are searched for the header and the separator.
const headLines = 1000

// separators are tried in this order: commas come last, being the likeliest to stand inside cells.
var separators = []rune{'\t', ';', ','}

// rareSeparators also stand inside symbols, so they count only where the header and the rows plainly agree.
var rareSeparators = []rune{'|', ' '}

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([\t,;:| ])"?[,;]*\n?$`)

// A head is the first lines of a file, from which its separator and header are told.
type head struct {
	lines    []string
	bare     []string // the same, with comments left empty
	declared rune     // by a separator line, or 0
}

func (h *head) add(line string) {
	if match := separatorLine.FindStringSubmatch(line); match != nil && len(h.lines) == 0 {
		h.declared, line = rune(match[1][0]), "\n"
	}
	h.lines = append(h.lines, line)
	if isComment(line) || ruler.MatchString(line) {
		line = "\n"
	}
	h.bare = append(h.bare, line)
}

func (h *head) separators() []rune {
	if h.declared != 0 {
		return []rune{h.declared}
	}
	return separators
}

// findNames returns the separator and the line of a header that holds all these names, if the latest line shows one.
func (h *head) findNames(names []string, instead func([]string) bool) (separator rune, line int, ok bool) {
	isNamed := func(name string) bool { return table.HasMeaning(name) || table.Index(names, name) >= 0 }
	latest := h.lines[len(h.lines)-1]
	for _, separator := range slices.Backward(h.separators()) {
		for _, r := range split([]string{uncommented(latest, names)}, separator) {
			if len(table.Absent(names, r.Cells)) == 0 && (!isComment(latest) || len(r.Cells) > 1 && slices.ContainsFunc(r.Cells[:2], isNamed)) {
				return separator, len(h.lines), true
			} else if instead != nil && !isComment(latest) && instead(r.Cells) {
				return separator, len(h.lines), true
			}
		}
	}
	// A title may hold the names among its words, so a rare separator waits for a row to bear it out.
	start := max(len(h.lines)-2, 0)
	for _, separator := range rareSeparators {
		if rows := split(h.lines[start:], separator); h.declared == 0 && len(rows) == 2 && len(table.Absent(names, rows[0].Cells)) == 0 && agree(rows) {
			return separator, start + 1, true
		}
	}
	return 0, 0, false
}

// guess returns the separator and the header's line, judging by the shape of the rows.
func (h *head) guess() (separator rune, line int) {
	// The right separator gives the greatest share of rows one length. Failing any, there is one column.
	separator = h.separators()[len(h.separators())-1]
	var best []int
	for _, candidate := range h.separators() {
		rows := split(h.bare, candidate)
		length, votes := commonest(rows, func(r table.Row) int { return len(r.Cells) })
		if length == 1 {
			length, votes = len(rows[0].Cells), 0
		}
		if length <= 1 {
			continue
		}
		if score := []int{100 * votes / len(rows), length}; slices.Compare(score, best) > 0 {
			separator, best = candidate, score
		}
	}
	rows := split(h.bare, separator)
	if len(rows) == 0 {
		return separator, 1
	}
	header := rows[headerIndex(rows)]
	if rare, line, ok := h.guessRare(); ok && (width(header) == 1 || line < header.Line && !isComment(h.lines[line-1]) && !slices.ContainsFunc(header.Cells, table.HasMeaning)) {
		return rare, line
	} else if line := h.commentedHeader(separator, header); line > 0 {
		return separator, line
	}
	return separator, header.Line
}

// guessRare tries the rare separators.
func (h *head) guessRare() (separator rune, line int, ok bool) {
	for _, separator := range rareSeparators {
		rows := split(h.bare, separator)
		if h.declared != 0 || len(rows) < 2 {
			continue
		}
		// Otherwise it may be one column, such as "event name" over "door opens", or "event" over "a|b".
		header := headerIndex(rows)
		if line := h.commentedHeader(separator, rows[header]); line > 0 && width(rows[header]) > 1 && hasData(rows[header]) && !hasCommon(h.lines[line-1:line]) {
			return separator, line, true
		}
		rows = rows[header:]
		plain := slices.ContainsFunc(rows[0].Cells, table.HasMeaning) ||
			header == 0 && (separator != ' ' || width(rows[0]) > 2 || len(rows) > 1 && slices.ContainsFunc(rows[1].Cells, cell.IsNumber))
		if plain && agree(rows) {
			return separator, rows[0].Line, true
		}
	}
	return 0, 0, false
}

// agree reports whether the first of some rows is a header of several names that nine in ten of the others fit,
// perhaps after a row's number.
func agree(rows []table.Row) bool {
	names, fitting := width(rows[0]), 0
	for _, r := range rows[1:] {
		digits, rest := cell.CutDigits(r.Cells[0])
		if len(r.Cells) >= names && width(r) <= names || width(r) == names+1 && digits != "" && rest == "" {
			fitting++
		}
	}
	return names > 1 && !hasCommon(rows[0].Cells) && fitting > 0 && 10*fitting >= 9*(len(rows)-1)
}

func hasCommon(texts []string) bool {
	return strings.ContainsAny(strings.Join(texts, ""), string(separators))
}

// SeparatorHint words a doubt about a header that may be several names read as one, or returns "".
func SeparatorHint(names []string) string {
	if len(names) == 1 && strings.ContainsAny(names[0], string(rareSeparators)) {
		return table.Quote(names[0]) + " is read as one column; if it is several, separate them by commas or tabs, or give every row as many cells, with quotes round those that hold spaces"
	}
	return ""
}

// commonest returns the commonest size among rows, the larger on a tie, and how many rows have it.
func commonest(rows []table.Row, sizeOf func(table.Row) int) (size, votes int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := sizeOf(r)
		counts[n]++
		if counts[n] > votes || counts[n] == votes && n > size {
			size, votes = n, counts[n]
		}
	}
	return size, votes
}

// split returns the rows that are not empty. It forgives bad quotes, which the table reports later.
func split(lines []string, separator rune) []table.Row {
	records := newRecords(strings.NewReader(strings.Join(lines, "")), separator)
	var rows []table.Row
	for {
		cells, err := records.Read()
		var line int
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			line = bad.StartLine
			cells = strings.Split(lines[line-1], string(separator))
		} else if err != nil {
			return rows
		} else {
			line, _ = records.FieldPos(0)
		}
		tidy(cells)
		if r := (table.Row{Cells: cells, Line: line}); width(r) > 0 {
			rows = append(rows, r)
		}
	}
}

func newRecords(r io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(r)
	records.Comma = separator
	records.FieldsPerRecord = -1
	records.TrimLeadingSpace = separator != '\t' // it would swallow the tabs round an empty cell
	return records
}
