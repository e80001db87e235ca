package shape

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// OPC's quality codes. Those from uncertain up to a byte's end have a value.
const opcUncertain, opcGood = 64, "192"

var badWord = regexp.MustCompile(`(?i)bad|fail|error|invalid|time.?out|lost|offline|stale|not.?connect|no.?data`)

// A quality judges readings by a column of qualities. Historians disagree on whether 0 is good or bad,
// so a code or a flag is good if it is the usual one.
type quality struct {
	column int // or -1
	usual  string
	bad    map[string]bool // the verdicts so far
}

func newQuality(column int, head []table.Row) *quality {
	q := &quality{column: column, bad: map[string]bool{}}
	counts := map[string]int{}
	for _, r := range head {
		text := cellAt(r, column)
		counts[text]++
		if counts[text] > counts[q.usual] {
			q.usual = text
		}
	}
	return q
}

// rejects reports whether a row's value is not to be trusted.
func (q *quality) rejects(r table.Row) bool {
	const mostRemembered = 1000
	text := cellAt(r, q.column)
	if text == opcGood && q.usual != opcGood {
		q.usual = opcGood
		clear(q.bad)
	}
	bad, ok := q.bad[text]
	if !ok {
		bad = q.isBad(text)
		if len(q.bad) < mostRemembered {
			q.bad[strings.Clone(text)] = bad
		}
	}
	return bad
}

func (q *quality) isBad(text string) bool {
	if code, err := strconv.ParseInt(text, 0, 64); err == nil {
		return text != q.usual && (code < opcUncertain || code > 255)
	}
	if _, isFlag := cell.Flag(text); isFlag {
		return text != q.usual
	}
	return badWord.MatchString(text)
}
