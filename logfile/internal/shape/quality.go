package shape

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// The codes for good of OPC and of Proficy. All from OPC's uncertain up to a byte's end have a value.
const opcGood, proficyGood, opcUncertain = 192, 100, 64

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
		text := r.At(column)
		counts[text]++
		if counts[text] > counts[q.usual] {
			q.usual = text
		}
	}
	for _, r := range head { // so that a good code is known before the first bad one is judged
		q.rejects(r)
	}
	return q
}

// rejects reports whether a row's value is not to be trusted.
func (q *quality) rejects(r table.Row) bool {
	const mostRemembered = 1000
	text := r.At(q.column)
	bad, ok := q.bad[text]
	if !ok {
		if code := number(text); (code == opcGood || code == proficyGood) && number(q.usual) < opcUncertain {
			q.usual = text
			clear(q.bad)
		}
		bad = q.isBad(text)
		if len(q.bad) < mostRemembered {
			q.bad[strings.Clone(text)] = bad
		}
	}
	return bad
}

func (q *quality) isBad(text string) bool {
	code := number(text)
	if hex, err := strconv.ParseInt(text, 0, 64); err == nil {
		code = float64(hex)
	}
	if code == math.Trunc(code) {
		return code != number(q.usual) && text != q.usual && (code < opcUncertain || code > math.MaxUint8)
	}
	if _, isFlag := cell.Flag(text); isFlag {
		return text != q.usual
	}
	return badWord.MatchString(text)
}
