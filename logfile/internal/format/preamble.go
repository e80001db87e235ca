package format

// What stands above a header: titles, export details, and names for groups of columns.

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

// headerIndex returns that of the header among a file's first rows.
func headerIndex(rows []table.Row) int {
	if paired := abovePairs(rows); paired >= 0 {
		return paired
	}
	wide := firstWide(rows)
	if timed := aboveTimes(rows, wide); timed >= 0 {
		return timed
	}
	return wide
}

// firstWide goes by the rows' shapes. In doubt it stops early: a title taken for
// the header ends in an error, whereas a header taken for a title would not.
func firstWide(rows []table.Row) int {
	usual, _ := commonest(rows, filled)
	usualWidth, _ := commonest(rows, width)
	index := slices.IndexFunc(rows, func(r table.Row) bool { return 2*filled(r) > usual })
	if full := slices.IndexFunc(rows, func(r table.Row) bool { return width(r) >= usualWidth }); full > index {
		if afterGap := rows[full].Line > rows[full-1].Line+1; afterGap {
			return full
		}
	}
	if index+1 < len(rows) && namesGroups(rows[index], rows[index+1]) {
		return index + 1
	}
	return index
}

// namesGroups reports whether upper holds names for groups of the columns that lower names.
func namesGroups(upper, lower table.Row) bool {
	hasGaps := slices.Contains(upper.Cells[1:max(1, min(width(lower), len(upper.Cells)))], "")
	return hasGaps && !slices.ContainsFunc(upper.Cells, table.HasMeaning) && slices.ContainsFunc(lower.Cells, table.HasMeaning)
}

// aboveTimes looks for the header just above where a column of times begins, however wide the rows higher up are.
// It returns -1 if there is no such column, or nothing better than the first wide row.
func aboveTimes(rows []table.Row, wide int) int {
	sample := rows[len(rows)*3/4]
	if !hasData(sample) { // the preamble is most of the file
		sample = rows[len(rows)-1]
	}
	column, holds := slices.IndexFunc(sample.Cells[:min(len(sample.Cells), clockColumns)], isTime), isTime
	counted := column < 0
	if counted { // perhaps in seconds
		column, holds = 0, cell.IsNumber
	}
	isOther := func(r table.Row) bool { return 2*len(r.Cells) <= len(sample.Cells) || !holds(r.At(column)) }
	first := 0
	for first < len(rows) && slices.ContainsFunc(rows[first:min(first+3, len(rows))], isOther) {
		first++
	}
	best, bestScore := -1, 0
	for i := max(first-unitRows, 0); i < first && first < len(rows); i++ {
		r, score := rows[i], 0
		switch name := r.At(column); {
		case name == "" || hasData(r) || width(r) < width(sample):
		case table.HasMeaning(name):
			score = 4
		case isUnits(r):
		case clock.Named(name):
			score = 3
		case counted:
		case i == wide && width(r) > 2:
			score = 2
		default:
			score = 1
		}
		if score > 0 && score >= bestScore && (bestScore < 4 || width(r) == 2) {
			best, bestScore = i, score
		}
	}
	return best
}

// madeUpNames returns names for the columns of a table whose first row has a time just as the next has, or nil.
func madeUpNames(rows []table.Row) (names []string) {
	if len(rows) < 2 {
		return nil
	}
	isClock := func(r table.Row, i int) bool {
		counts, _ := clock.Resembles(&cell.Marks{}, "time", r.At(i))
		return isTime(r.At(i)) || i == 0 && counts
	}
	column, widest := 0, 0
	for column < clockColumns && !(isClock(rows[0], column) && isClock(rows[1], column)) {
		column++
	}
	for _, r := range rows {
		widest = max(widest, min(width(r), len(rows[0].Cells)))
	}
	if column == clockColumns || widest < 2 {
		return nil
	}
	for i := range widest {
		names = append(names, "column "+strconv.Itoa(i+1))
	}
	if widest == 2 {
		names[1-column] = "value"
	}
	names[column] = "time"
	if hour := rows[0].At(column + 1); isTime(hour) && !isStamp(hour) && !isStamp(rows[0].Cells[column]) && column+1 < widest {
		names[column], names[column+1] = "date", "time"
	}
	return names
}

// clockColumns is how many of a row's first cells are searched for a time.
const clockColumns = 16

// timeMarks spares most cells the search for a spelling.
var timeMarks = regexp.MustCompile(`\d[-/.: ]\w+[-/., ]+\d|\d:\d\d|^\d{8}[T_ ]\d`)

func resembles(text string) (isTime, isStamp bool) {
	if !timeMarks.MatchString(text) {
		return false, false
	}
	return clock.Resembles(&cell.Marks{}, "", text)
}

func isTime(text string) bool {
	is, _ := resembles(text)
	return is
}

func isStamp(text string) bool {
	_, is := resembles(text)
	return is
}

// hasData reports whether a row holds a number or a time.
func hasData(r table.Row) bool {
	return slices.ContainsFunc(r.Cells, cell.IsNumber) || slices.ContainsFunc(r.Cells[:min(len(r.Cells), clockColumns)], isTime)
}

func (t *file) passedOver(line int, text string, headerLine int) {
	t.Notef(line, "passed over %s and all else above the header on line %d", table.Quote(text), headerLine)
}
