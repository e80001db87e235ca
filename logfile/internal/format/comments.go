package format

// Lines of delimited text that start with #: comments, and headers that are written as one.

import (
	"bufio"
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// commentMark matches the start of a comment, and the word by which Zeek and web servers mark a header in one.
var commentMark = regexp.MustCompile(`^#+ *(?i:fields[:\t] *)?`)

// isComment reports whether a line in the head of a file is one. A lone # may name a column.
func isComment(line string) bool {
	return strings.HasPrefix(line, "#") && (len(line) < 3 || !strings.ContainsRune(",;\t|", rune(line[1])))
}

// commentedHeader returns the line of a comment that names the columns, as NumPy writes it, or 0.
// The row is what would otherwise be the header.
func (h *head) commentedHeader(separator rune, row table.Row) (line int) {
	if slices.ContainsFunc(row.Cells, table.HasMeaning) {
		return 0
	}
	for i := row.Line - 2; i >= 0 && isComment(h.lines[i]); i-- {
		rows := split([]string{commentMark.ReplaceAllString(h.lines[i], "")}, separator)
		if len(rows) == 0 || width(rows[0]) < width(row) || width(rows[0]) > len(row.Cells) || hasData(rows[0]) {
			continue
		}
		attached := i == row.Line-2 && h.lines[i][1] != ' ' && width(row) > 1
		if slices.ContainsFunc(rows[0].Cells, table.HasMeaning) || strings.EqualFold(h.lines[i][:min(7, len(h.lines[i]))], "#fields") {
			return i + 1
		} else if (attached || hasData(row)) && (line == 0 || h.lines[i][1] != ' ') {
			line = i + 1
		}
	}
	return line
}

// uncommented takes the mark off a header that is a comment, unless it is part of a name that is expected.
func uncommented(line string, expected []string) string {
	isFirst := func(name string) bool { return strings.HasPrefix(name, "#") && strings.HasPrefix(line, name) }
	if !isComment(line) || strings.HasPrefix(line, "# of ") || slices.ContainsFunc(expected, isFirst) {
		return line
	}
	return commentMark.ReplaceAllString(line, "")
}

// skipComments passes over empty lines and comments under the header.
func (d *delimited) skipComments() error {
	for size := 0; d.body != nil; d.skipped++ {
		start, err := d.source.Peek(1)
		if err != nil {
			return d.explain(err, 0)
		} else if start[0] != '#' && start[0] != '\n' {
			break
		}
		line := peekLine(d.source)
		if line[0] == '#' && !d.isRemark(string(line)) {
			break
		} else if line[0] == '#' {
			d.NoteOncef(d.skipped+d.read+1, "passed over the comment %s, and any others", table.Quote(string(bytes.TrimSpace(line))))
		}
		size += len(line)
		if size > maxRowBytes {
			return d.tooEmpty()
		}
		d.source.Discard(len(line))
		d.budget.N = maxRowBytes + bufferSize
	}
	return nil
}

// spoiltCell matches a row that starts with what a spreadsheet shows in place of a time.
var spoiltCell = regexp.MustCompile(`^(#+|#[A-Z/0]+!?)[,;\t]`)

// isRemark reports whether a line that starts with # is a comment. It is a row if it could be one, as with the colour #fff,
// unless it is spaced like a comment in a file that has had others.
func (d *delimited) isRemark(line string) bool {
	separator := string(d.Separator)
	switch {
	case len(line) == bufferSize:
		return false
	case d.body.namesClock(d.header.Names[0]) && len(d.header.Names) > 1:
		return !spoiltCell.MatchString(line)
	case d.commented && strings.HasPrefix(line, "# "), d.marked && !d.begun && d.Separator == ' ':
		return true
	}
	return strings.Count(line, separator)+1 < len(d.header.Names) && !strings.Contains(line, separator+`"`)
}

// peekLine returns the next line, or as much of it as the buffer holds. It waits for no more.
func peekLine(r *bufio.Reader) []byte {
	for n := r.Buffered(); ; n = max(r.Buffered(), n+1) {
		text, err := r.Peek(n)
		if end := bytes.IndexByte(text, '\n'); end >= 0 {
			return text[:end+1]
		} else if err != nil {
			return text
		}
	}
}
