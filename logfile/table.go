package logfile

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on a log. They are listed in docs/limits.md.
const (
	maxRowBytes   = 1 << 20
	maxValueBytes = 64 << 10
	maxEmptyBytes = 64 << 20 // of empty rows together; a spreadsheet may pad a log with a million
	maxColumns    = 10_000
)

// A row is the cells of one record, and the line on which it starts.
type row struct {
	cells []string
	line  int
}

func (r row) clone() row { return row{slices.Clone(r.cells), r.line} }

// size is about the bytes that the row would take in a CSV file.
func (r row) size() int {
	n := len(r.cells)
	for _, cell := range r.cells {
		n += len(cell)
	}
	return n
}

// A table is a file of any format as a header and rows of clean cells, one for each name.
type table struct {
	*messages
	header row
	// separator tells how numbers are spelt: unless it is a comma, a comma may mark decimals.
	separator rune
	commas    commaUse // in numbers, if the separator is a comma too
	// symbols names the columns that by the format's rules hold no numbers, whatever they look like.
	symbols []string
	// traces says that the format gives whole episodes, so that the flag which ends one cuts nothing off.
	traces bool
	// promised names the columns that the first row lacks, and that later ones are trusted to have.
	promised []string
	// read is the format's own. It returns the next row, whose cells last until the next call, or [io.EOF].
	read  func() (row, error)
	ahead []row // read already, and not yet returned by next
}

// A wish is what a known layout asks of a log, for formats that do not name all columns at their start.
type wish struct{ needed, optional []string }

// openTable tells a log's format from its first bytes, and reads its header and first row.
// If it knows which columns are needed, it waits for no more than that.
func openTable(r io.Reader, name string, w wish) (*table, error) {
	t := &table{messages: &messages{name: name}, separator: ','}
	if err := t.open(r, w); err != nil {
		return nil, err
	}
	if len(t.ahead) > 0 {
		return t, nil
	}
	first, err := t.read()
	if err == io.EOF {
		return nil, t.errorf(t.header.line, "the log has a header but no rows; add a row for each step")
	}
	t.ahead = []row{first.clone()}
	return t, err
}

// next returns the next row, whose cells last until the next call.
func (t *table) next() (row, error) {
	if len(t.ahead) == 0 {
		return t.read()
	}
	r := t.ahead[0]
	t.ahead[0], t.ahead = row{}, t.ahead[1:]
	return r, nil
}

// The look at a log's first rows ends at the first of these bounds.
const (
	surveyRows  = 10_000
	surveyCells = 2_000_000
	surveyBytes = 16 << 20
)

// peek returns the first rows without using them up, and whether they are the whole log.
func (t *table) peek() (rows []row, whole bool, err error) {
	size := 0
	for i := 0; i < surveyRows && i*len(t.header.cells) < surveyCells && size < surveyBytes; i++ {
		if i == len(t.ahead) {
			r, err := t.read()
			if err == io.EOF {
				return t.ahead, true, nil
			} else if err != nil {
				return nil, false, err
			}
			t.ahead = append(t.ahead, r.clone())
		}
		size += t.ahead[i].size()
	}
	return t.ahead, false, nil
}

// failLater keeps an error that was met in looking ahead until the rows before it have been read.
func (t *table) failLater(err error) {
	t.read = func() (row, error) { return row{}, err }
}

// clean refuses what is not text, and spells accents one way. The text starts on the line.
func (t *table) clean(text string, line int) (string, error) {
	if isPlain([]byte(text)) {
		return text, nil
	}
	for part := range strings.SplitSeq(text, "\n") {
		if !utf8.ValidString(part) {
			return "", t.errorf(line, "%s is not valid UTF-8; save the log as CSV in UTF-8", quote(part))
		} else if strings.Contains(part, "\x00") {
			return "", t.errorf(line, "%s holds a NUL byte; remove it, or save the log as CSV in UTF-8", quote(part))
		}
		line++
	}
	return norm.NFC.String(text), nil
}

func (t *table) noHeader() error {
	return t.errorf(0, "the log is empty; it needs a header of column names, then a row for each step")
}

func (t *table) tooLong(line int) error {
	return t.errorf(line, "the row is longer than the limit of %d MiB; shorten it, or look for a quote that is never closed", maxRowBytes>>20)
}

func (t *table) tooWide(line int) error {
	return t.errorf(line, "there are more columns than the limit of %d; remove some, or put each step in a row of its own", maxColumns)
}

func (t *table) tooEmpty() error {
	return t.errorf(0, "too many empty lines stand together; delete them")
}
