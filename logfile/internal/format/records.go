package format

// The records of delimited text. Package csv reads those that have quotes. Most have none, and are only cut apart.

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// textFormula matches a cell such as ="007", by which an export keeps a spreadsheet from taking a code for a number.
var textFormula = regexp.MustCompile(`(^|[,;\t|])="([^",;\t|]*)"`)

// ruler matches a line that only sets parts of a report apart.
var ruler = regexp.MustCompile(`^\s*(={8,}|-{8,})\s*$`)

func (d *delimited) start(r io.Reader) {
	d.budget.R = r
	d.source = bufio.NewReaderSize(&d.budget, bufferSize)
	d.records = newRecords(d.source, d.Separator)
	d.records.ReuseRecord = true
}

// record returns the next record that is not empty.
func (d *delimited) record() (table.Row, error) {
	for empty := 0; empty <= maxEmptyBytes; {
		d.budget.N = maxRowBytes + bufferSize // one row of the greatest size, and what a buffer reads beyond it
		if err := d.skipComments(); err != nil {
			return table.Row{}, err
		}
		r, size, err := d.cut()
		if err != nil {
			return table.Row{}, err
		}
		tidy(r.Cells)
		isRuler := len(r.Cells) == 1 && len(d.header.Names) > 1 && ruler.MatchString(r.Cells[0])
		if width(r) > 0 && !isRuler {
			return r, nil
		}
		empty += size
	}
	return table.Row{}, d.tooEmpty()
}

// cut returns the next record, and its size in bytes.
func (d *delimited) cut() (r table.Row, size int, err error) {
	line := peekLine(d.source)
	text, whole := bytes.CutSuffix(line, []byte("\n"))
	if !whole && len(line) > 0 && d.budget.N > 0 {
		_, err := d.source.Peek(len(line) + 1)
		line, _ = d.source.Peek(len(line)) // it may have moved in the buffer
		text, whole = line, err == io.EOF
	}
	quoted := bytes.IndexByte(text, '"') >= 0
	if quoted && bytes.Contains(text, []byte(`="`)) {
		text = textFormula.ReplaceAll(text, []byte("$1$2"))
		quoted = bytes.IndexByte(text, '"') >= 0
	}
	if quoted || !whole || d.Separator == ' ' {
		return d.parse()
	}
	all, separator := string(text), byte(d.Separator)
	cells, start := d.cutCells[:0], 0
	for i := range len(all) {
		if all[i] == separator {
			cells = append(cells, all[start:i])
			start = i + 1
		}
	}
	d.cutCells = append(cells, all[start:])
	d.source.Discard(len(line))
	d.skipped++
	return table.Row{Cells: d.cutCells, Line: d.skipped + d.read, Unquoted: true}, len(line), nil
}

// parse is [delimited.cut] for any record.
func (d *delimited) parse() (r table.Row, size int, err error) {
	start := d.records.InputOffset()
	cells, err := d.records.Read()
	size = int(d.records.InputOffset() - start)
	if err != nil {
		return r, size, d.explain(err, int64(size))
	}
	first, _ := d.records.FieldPos(0)
	last, _ := d.records.FieldPos(len(cells) - 1)
	d.read = last + strings.Count(cells[len(cells)-1], "\n")
	r = table.Row{Cells: cells, Line: d.skipped + first}
	if size > maxRowBytes {
		return r, size, d.tooLong(r.Line)
	}
	return r, size, nil
}

// cleaned is [file.clean] for a row that is read. What is passed over, such as a row of units, may hold any bytes.
func (d *delimited) cleaned(r table.Row, err error) (table.Row, error) {
	for i, line := 0, r.Line; !d.text.plain && i < len(r.Cells) && err == nil; i++ {
		r.Cells[i], err = d.clean(r.Cells[i], line)
		line += strings.Count(r.Cells[i], "\n")
	}
	return r, err
}
