package format

// One episode a line, as DeepLog has it: events with spaces or commas between them, and no header.

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/piaget/piaget/logfile/internal/table"
)

// manyEvents is more kinds than the first lines are likely to have, unless they are prose.
const manyEvents = 500

func isEventSeparator(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }

func (t *file) expectsSequences() bool {
	return slices.Equal(t.Needed, []string{eventColumn}) && t.Known.Episode == traceColumn
}

// holdsSequences reports whether the lines differ in length, and draw on a few symbols, the first line too.
// For a model of such a log it is enough that there is no header.
func (h *head) holdsSequences(expected bool) bool {
	var first []string
	counts, lengths, cells := map[string]int{}, map[int]bool{}, map[int]bool{}
	events := 0
	for _, line := range h.lines {
		symbols := strings.FieldsFunc(line, isEventSeparator)
		if len(symbols) == 0 || isComment(line) {
			continue
		} else if strings.Contains(line, `"`) || slices.ContainsFunc(symbols[:min(len(symbols), clockColumns)], isTime) {
			return false
		} else if first == nil {
			first = symbols
			continue
		}
		events += len(symbols)
		lengths[len(symbols)] = true
		cells[strings.Count(line, ",")+strings.Count(line, ";")+strings.Count(line, "\t")] = true
		for _, symbol := range symbols {
			counts[symbol]++
		}
	}
	recurring := len(slices.DeleteFunc(slices.Clone(first), func(symbol string) bool { return counts[symbol] == 0 }))
	if isTable := len(cells) == 1 && !cells[0]; isTable || len(first) == 1 && len(lengths) < 3 && recurring == 0 {
		return false
	} else if expected {
		return events == 0 || recurring > 0 || !strings.ContainsAny(h.lines[0], ",;\t")
	}
	return len(lengths) > 1 && 10*recurring >= 8*len(first) && 3*len(counts) <= events && len(counts) <= manyEvents
}

// openSequences reads the lines of the head, and then the others. The head starts after so many lines.
func openSequences(t *file, lines *lines, head []string, above int) table.Source {
	names := []string{traceColumn, eventColumn, table.Truncated}
	header := table.NewHeader(names, 0)
	header.Symbols, header.Traces = names[:2], true
	t.Notef(0, "there is no header, so each line is read as an episode of events")
	var events []string
	var name string
	number, cells := above, make([]string, len(names))
	return table.New(header, func() (_ table.Row, err error) {
		for len(events) == 0 {
			var line string
			if len(head) > 0 {
				line, head = head[0], head[1:]
				number++
			} else if line, err = lines.filled(maxTraceBytes); err != nil {
				return table.Row{}, err
			} else {
				number = lines.number
			}
			if len(line) > maxTraceBytes {
				return table.Row{}, t.traceTooLong(number)
			} else if line, err = t.clean(line, number); err != nil {
				return table.Row{}, err
			} else if !strings.HasPrefix(line, "# ") {
				events, name = strings.FieldsFunc(line, isEventSeparator), strconv.Itoa(number)
			}
		}
		cells[0], cells[1], cells[2] = name, events[0], strconv.FormatBool(len(events) == 1)
		events = events[1:]
		return table.Row{Cells: cells, Line: number}, nil
	})
}
