package logfile

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A delimited reads CSV and its kin.
type delimited struct {
	*table
	text    *text
	budget  io.LimitedReader // keeps an endless row from filling memory
	records *csv.Reader
	skipped int // lines above the header
	longest int // most cells in a row, counting those that trailing separators make
	begun   bool
}

func openDelimited(t *table, lines *lines, w wish) error {
	d := &delimited{table: t, text: lines.text}
	empty := lines.number - 1
	head, err := d.findHeader(lines, w.needed)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(head[:d.skipped], func(s string) bool { return strings.Trim(s, " \t\n,;") != "" }); i >= 0 {
		t.notef(empty+i+1, "passed over %s and all else above the header on line %d", quote(strings.TrimSpace(head[i])), empty+d.skipped+1)
	}
	d.budget.R = io.MultiReader(strings.NewReader(strings.Join(head[d.skipped:], "")), lines.rest)
	d.records, d.skipped = newRecords(&d.budget, t.separator), empty+d.skipped
	d.records.ReuseRecord = true

	header, err := d.record()
	if err == io.EOF {
		return t.noHeader()
	} else if err != nil {
		return err
	} else if header.width() > maxColumns {
		return t.tooWide(header.line)
	}
	t.header, t.read, d.longest = row{slices.Clone(header.cells[:header.width()]), header.line}, d.read, len(header.cells)
	return nil
}

// findHeader sets the separator and the number of lines to skip, and returns the lines it read.
func (d *delimited) findHeader(lines *lines, expected []string) ([]string, error) {
	var h head
	for size := 0; len(h.lines) < headLines && size < 2*maxRowBytes; {
		line, err := lines.read(maxRowBytes)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		} else if len(line) > maxRowBytes {
			return nil, d.tooLong(lines.number)
		}
		if strings.HasPrefix(line, `{"`) && jsontext.Value(line).IsValid() {
			return nil, d.errorf(lines.number, "this line is JSON, and the first is not; delete what stands above the first object")
		}
		h.add(line)
		size += len(line)
		if len(expected) > 0 {
			if separator, line, ok := h.findNames(expected); ok {
				d.separator, d.skipped = separator, line-1
				return h.lines, nil
			}
		}
	}
	separator, line := h.guess()
	d.separator, d.skipped = separator, line-1
	return h.lines, nil
}

// read checks the next record against the header, and drops what trailing separators added.
func (d *delimited) read() (row, error) {
	r, err := d.record()
	if err != nil {
		return row{}, err
	}
	if !d.begun {
		d.begin(r)
	}
	names := d.header.cells
	if len(r.cells) < len(names) && d.separator == ' ' {
		return row{}, d.errorf(r.line, `the row has only %d of the %d cells that the header on line %d names; where spaces separate cells, write an empty one as ""`,
			len(r.cells), len(names), d.header.line)
	} else if len(r.cells) < len(names) {
		return row{}, d.errorf(r.line, "the row %s has only %d of the %d cells that the header on line %d names; complete or delete it",
			quote(strings.Join(r.cells, string(d.separator))), len(r.cells), len(names), d.header.line)
	}
	if r.width() > len(names) || len(r.cells) > d.longest && d.separator != ' ' {
		return row{}, d.errorf(r.line, "the row has %d cells but the header on line %d names %d; put quotes round a cell that holds %q, or name every column",
			len(r.cells), d.header.line, len(names), d.separator)
	}
	r.cells = r.cells[:len(names)]
	if len(names) > 1 && slices.Equal(r.cells, names) {
		return row{}, d.errorf(r.line, "the row repeats the header on line %d; delete it, or add a header if the log has none", d.header.line)
	}
	return r, nil
}

// begin learns from the first row whether rows end in separators, and whether they start with a number that
// the header has no name for, as from R's write.table.
func (d *delimited) begin(first row) {
	if digits, rest := cutDigits(first.cells[0]); digits != "" && rest == "" && d.longest == len(d.header.cells) && first.width() == d.longest+1 {
		d.header.cells = slices.Insert(d.header.cells, 0, "")
		d.notef(first.line, "rows have one cell more than the header, so the first is taken for a row's number; if it is not, name every column")
	}
	d.begun, d.longest = true, max(d.longest, len(first.cells))
}

// record returns the next record that is not empty.
func (d *delimited) record() (row, error) {
	for first := d.records.InputOffset(); ; {
		d.budget.N = maxRowBytes + bufferSize // one row of the greatest size, and what a buffer reads beyond it
		start := d.records.InputOffset()
		if start-first > maxEmptyBytes {
			return row{}, d.tooEmpty()
		}
		cells, err := d.records.Read()
		if err != nil {
			return row{}, d.explain(err, d.records.InputOffset()-start)
		}
		line, _ := d.records.FieldPos(0)
		r := row{cells, d.skipped + line}
		if d.records.InputOffset()-start > maxRowBytes {
			return row{}, d.tooLong(r.line)
		}
		for i, line := 0, r.line; !d.text.plain && i < len(cells); i++ {
			if cells[i], err = d.clean(cells[i], line); err != nil {
				return row{}, err
			}
			line += strings.Count(cells[i], "\n")
		}
		tidy(cells)
		if r.width() > 0 {
			return r, nil
		}
	}
}

// explain words an error that came after reading so many bytes of a record.
func (d *delimited) explain(err error, size int64) error {
	parse, ok := errors.AsType[*csv.ParseError](err)
	switch {
	case err == io.EOF && d.budget.N > 0, err == errStopped:
		return io.EOF
	case err == io.EOF:
		return d.tooEmpty()
	case !ok:
		return d.errorf(0, "%w", err)
	case size > maxRowBytes:
		return d.tooLong(d.skipped + parse.StartLine)
	}
	return d.errorf(d.skipped+parse.StartLine, `a quote is misplaced or never closed; put the whole cell in quotes and double those inside it, as in "5"" disk"`)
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

// tidy takes the spaces and the escape off each cell.
func tidy(cells []string) {
	for i, cell := range cells {
		cells[i] = unescape(strings.TrimSpace(cell))
	}
}
