package format

// Tags side by side, each with a clock of its own, as PI DataLink, WinCC and building systems export them.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// pairWord matches the names in a pair that tell no tag, with the number by which pandas tells them apart.
var pairWord = regexp.MustCompile(`^(?i:|value|wert|reading|(date)?[ /_]?time( ?stamp)?|date|zeit(stempel)?|unnamed:)[. _]?\d*$`)

// pairsIn returns the columns of a row's times, if it holds nothing but several, each with its value.
func pairsIn(r table.Row) (clocks []int) {
	for i := 0; i < width(r); i++ {
		switch text := r.Cells[i]; {
		case text == "" && clocks != nil:
		case isStamp(text) && !isTime(r.At(i+1)):
			clocks = append(clocks, i)
			i++
		default:
			return nil
		}
	}
	if len(clocks) < 2 {
		return nil
	}
	return clocks
}

// pairTags returns the tags that a header gives some pairs, or nil. A pair has one name, or two that start alike.
// Other tables have several times as well, such as a start and an end.
func pairTags(header table.Row, clocks []int) (tags []string) {
	for _, i := range clocks {
		left, right := header.At(i), header.At(i+1)
		stem := left[:max(strings.LastIndexAny(left, " _.-"), 0)]
		switch {
		case pairWord.MatchString(left) && !pairWord.MatchString(right), stem != "" && strings.HasPrefix(right, stem):
			tags = append(tags, right)
		case pairWord.MatchString(right) && !pairWord.MatchString(left):
			tags = append(tags, left)
		default:
			return nil
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(tags)))) < len(tags) || width(header) > clocks[len(clocks)-1]+2 {
		return nil
	}
	return tags
}

// abovePairs returns the index of the row that names the tags of pairs, or -1.
func abovePairs(rows []table.Row) int {
	for first, r := range rows[:min(len(rows), awaitedLines)] {
		clocks := pairsIn(r)
		if clocks == nil {
			continue
		}
		for i := first - 1; i >= max(first-unitRows, 0); i-- {
			if !isUnits(rows[i]) && pairTags(rows[i], clocks) != nil {
				return i
			}
		}
		break
	}
	return -1
}

// headerNames drops the empty cells at a header's end, unless each name stands over a pair and so the last does too.
func headerNames(header table.Row) []string {
	names := slices.Clone(header.Cells[:width(header)])
	if n := len(names); n > 2 && n < len(header.Cells) && names[0] != "" && names[1] == "" && names[n-2] == "" {
		return append(names, "")
	}
	return names
}

// Unpair is the stage that makes a row of each pair, so that the table has a row for each tag and time.
func Unpair(log *table.Log, source table.Source) (table.Source, error) {
	h, rows := source.Header(), table.Buffered(source)
	head, _ := rows.Peek(1) // any error comes again in its turn
	if len(head) == 0 || len(h.Names) < 4 || log.Verbatim() {
		return rows, nil
	}
	namesPairs := !slices.ContainsFunc(head[0].Cells, func(text string) bool { return !pairWord.MatchString(text) || cell.HasDigit(text) })
	if namesPairs {
		head, _ = rows.Peek(2)
	}
	clocks := pairsIn(head[len(head)-1])
	if clocks == nil {
		return rows, nil
	}
	tags := pairTags(table.Row{Cells: h.Names}, clocks)
	if tags == nil || clocks[len(clocks)-1]+2 < len(h.Names) {
		return rows, nil
	}
	rows.Ahead = rows.Ahead[len(head)-1:]
	log.Notef(0, "each tag is read with the times that stand beside it")
	log.Live = false // the clocks drift apart, so only the end shows their order
	var r table.Row
	cells, taken := make([]string, 3), len(clocks)
	return table.New(table.NewHeader([]string{"time", "tag", "value"}, h.Line), func() (_ table.Row, err error) {
		for {
			if taken == len(clocks) {
				r, err = rows.Next()
				if err != nil {
					return r, err
				}
				taken = 0
			}
			cells[0], cells[1], cells[2] = r.Cells[clocks[taken]], tags[taken], r.At(clocks[taken]+1)
			taken++
			if cells[0] != "" || cells[2] != "" {
				return table.Row{Cells: cells, Line: r.Line}, nil
			}
		}
	}), nil
}
