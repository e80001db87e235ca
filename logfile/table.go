package logfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on a log.
const (
	maxRowBytes = 1 << 20
	maxColumns  = 10_000
)

// A row is the cells of one record, and the line on which it starts.
type row struct {
	cells []string
	line  int
}

// width counts cells up to the last that is not empty.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// filled counts the cells that are not empty, and always the first, since an index has no name.
func (r row) filled() int {
	n := 1
	for _, cell := range r.cells[1:] {
		if cell != "" {
			n++
		}
	}
	return n
}

func trimAll(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// A table reads a file as a header and rows of clean cells, one for each name.
type table struct {
	*messages
	header    row
	separator rune

	text    *text
	budget  io.LimitedReader // keeps an endless row from filling memory
	records *csv.Reader
	skipped int   // lines above the header
	longest int   // most cells in a row, counting those that trailing separators make
	ahead   []row // read by peek, and not yet by next
}

// openTable reads up to the header. Given the names to expect, it waits for no later line.
func openTable(r io.Reader, name string, expected []string) (*table, error) {
	t := &table{messages: &messages{name: name}, text: newText(r)}
	t.budget.R = t.text
	rest := bufio.NewReaderSize(&t.budget, bufferSize)
	lines, err := t.findHeader(rest, expected)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(lines[:t.skipped], func(s string) bool { return strings.Trim(s, " \t\n,;") != "" }); i >= 0 {
		t.notef(i+1, "passed over %s and all else above the header on line %d", quote(strings.TrimSpace(lines[i])), t.skipped+1)
	}
	t.records = newRecords(io.MultiReader(strings.NewReader(strings.Join(lines[t.skipped:], "")), rest), t.separator)
	t.records.ReuseRecord = true

	header, err := t.record()
	if err == io.EOF {
		return nil, t.errorf(0, "the log is empty; it needs a header of column names, then a row for each step")
	} else if err != nil {
		return nil, err
	}
	if header.width() > maxColumns {
		return nil, t.errorf(header.line, "%d columns are more than the limit of %d; remove some, or put each step on its own line", header.width(), maxColumns)
	}
	t.header = row{slices.Clone(header.cells[:header.width()]), header.line}
	return t, t.readFirstRow(len(header.cells))
}

// findHeader sets the separator and the number of lines to skip, and returns the lines it read.
func (t *table) findHeader(r *bufio.Reader, expected []string) ([]string, error) {
	var h head
	for size := 0; len(h.lines) < headLines && size < 2*maxRowBytes; {
		t.renewBudget()
		line, err := r.ReadString('\n')
		if len(line) > maxRowBytes {
			return nil, t.tooLong(len(h.lines) + 1)
		} else if err == errStopped {
			line, err = "", io.EOF
		} else if err != nil && err != io.EOF {
			return nil, t.errorf(0, "%w", err)
		}
		h.add(line)
		size += len(line)
		if len(expected) > 0 {
			if separator, ok := h.endsInHeader(expected); ok {
				t.separator, t.skipped = separator, len(h.lines)-1
				return h.lines, nil
			}
		}
		if err == io.EOF {
			break
		}
	}
	separator, line := h.guess()
	t.separator, t.skipped = separator, line-1
	return h.lines, nil
}

// readFirstRow makes sure that there is a row, and learns from it whether rows end in separators.
func (t *table) readFirstRow(headerCells int) error {
	first, err := t.record()
	if err == io.EOF {
		return t.errorf(t.header.line, "the log has a header but no rows; add a row for each step")
	} else if err != nil {
		return err
	}
	t.longest = max(headerCells, len(first.cells))
	if first, err = t.fit(first); err != nil {
		return err
	}
	t.ahead = []row{{slices.Clone(first.cells), first.line}}
	return nil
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

// peek returns the first rows without using them up, and whether they are the whole log.
func (t *table) peek(mostRows int, mostBytes int64) (rows []row, whole bool, err error) {
	for len(t.ahead) < mostRows && t.records.InputOffset() < mostBytes {
		r, err := t.read()
		if err == io.EOF {
			return t.ahead, true, nil
		} else if err != nil {
			return nil, false, err
		}
		t.ahead = append(t.ahead, row{slices.Clone(r.cells), r.line})
	}
	return t.ahead, false, nil
}

func (t *table) read() (row, error) {
	r, err := t.record()
	if err != nil {
		return row{}, err
	}
	return t.fit(r)
}

// fit checks a record against the header, and drops what trailing separators added.
func (t *table) fit(r row) (row, error) {
	names := t.header.cells
	if len(r.cells) < len(names) {
		return row{}, t.errorf(r.line, "the row %s has only %d of the %d cells that the header on line %d names; complete or delete it",
			quote(strings.Join(r.cells, string(t.separator))), len(r.cells), len(names), t.header.line)
	}
	if r.width() > len(names) || len(r.cells) > t.longest {
		return row{}, t.errorf(r.line, "the row has %d cells but the header on line %d names %d; put quotes round a cell that holds %q, or name every column",
			len(r.cells), t.header.line, len(names), t.separator)
	}
	r.cells = r.cells[:len(names)]
	if len(names) > 1 && slices.Equal(r.cells, names) {
		return row{}, t.errorf(r.line, "the row repeats the header on line %d; delete it, or add a header if the log has none", t.header.line)
	}
	return r, nil
}

// record returns the next record that is not empty.
func (t *table) record() (row, error) {
	for {
		t.renewBudget()
		start := t.records.InputOffset()
		cells, err := t.records.Read()
		if err != nil {
			return row{}, t.explain(err, t.records.InputOffset()-start)
		}
		line, _ := t.records.FieldPos(0)
		r := row{cells, t.skipped + line}
		if t.records.InputOffset()-start > maxRowBytes {
			return row{}, t.tooLong(r.line)
		}
		if !t.text.plain {
			if err := t.normalize(r); err != nil {
				return row{}, err
			}
		}
		if trimAll(r.cells); r.width() > 0 {
			return r, nil
		}
	}
}

// normalize refuses cells that are not text, and spells accents one way.
func (t *table) normalize(r row) error {
	line := r.line
	for i, cell := range r.cells {
		for part := range strings.SplitSeq(cell, "\n") {
			if !utf8.ValidString(part) {
				return t.errorf(line, "%s is not valid UTF-8; save the log as CSV in UTF-8", quote(part))
			} else if strings.Contains(part, "\x00") {
				return t.errorf(line, "%s holds a NUL byte; remove it, or save the log as CSV in UTF-8", quote(part))
			}
			line++
		}
		line-- // the next cell starts on the line where this one ends
		r.cells[i] = norm.NFC.String(cell)
	}
	return nil
}

// explain words an error that came after reading so many bytes of a record.
func (t *table) explain(err error, size int64) error {
	parse, ok := errors.AsType[*csv.ParseError](err)
	switch {
	case err == io.EOF && t.budget.N > 0, err == errStopped:
		return io.EOF
	case err == io.EOF:
		return t.errorf(0, "more than %d MiB of empty lines stand together; delete them", maxRowBytes>>20)
	case !ok:
		return t.errorf(0, "%w", err)
	case size > maxRowBytes:
		return t.tooLong(t.skipped + parse.StartLine)
	}
	return t.errorf(t.skipped+parse.StartLine, `a quote is misplaced or never closed; put the whole cell in quotes and double those inside it, as in "5"" disk"`)
}

// renewBudget allows one more row of the greatest size, and what buffers read beyond it.
func (t *table) renewBudget() { t.budget.N = maxRowBytes + 2*bufferSize }

func (t *table) tooLong(line int) error {
	return t.errorf(line, "the row is longer than the limit of %d MiB; shorten it, or look for a quote that is never closed", maxRowBytes>>20)
}
