package format

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// awaitedLines is how many lines like rows are searched for the header that a model expects.
const awaitedLines = 100

// A delimited reads CSV and its kin.
type delimited struct {
	*file
	header       table.Header
	text         *text
	budget       io.LimitedReader // keeps an endless row from filling memory
	source       *bufio.Reader    // which the records share
	records      *csv.Reader
	cutCells     []string // of the latest record that they have not seen
	body         *body
	skipped      int // lines that the records have not seen
	read         int // the lines that they have
	longest      int // most cells in a row, counting those that trailing separators make
	begun        bool
	commented    bool // above the header
	marked       bool // the header is itself a comment, and one of units may follow
	widest, wide int  // the two greatest widths of rows so far
}

func openDelimited(t *file, lines *lines) (table.Source, error) {
	d := &delimited{file: t, text: lines.text}
	empty := lines.number - 1
	h, named, err := d.findHeader(lines, t.Needed)
	if err != nil {
		return nil, err
	} else if !named && (len(t.Needed) == 0 || t.expectsSequences()) && h.holdsSequences(t.expectsSequences()) {
		return openSequences(t, lines, h.lines, empty), nil
	}
	head := h.lines
	if i := slices.IndexFunc(head[:d.skipped], func(s string) bool { return strings.Trim(s, " \t\n,;") != "" }); i >= 0 {
		t.passedOver(empty+i+1, strings.TrimSpace(head[i]), empty+d.skipped+1)
	}
	d.commented = slices.ContainsFunc(head[:d.skipped], isComment)
	d.marked = isComment(head[d.skipped])
	head[d.skipped] = uncommented(head[d.skipped], t.Needed)
	text := strings.Join(head[d.skipped:], "")
	if names := madeUpNames(split(head[d.skipped:], t.Separator)); !named && names != nil {
		t.Notef(empty+d.skipped+1, "there is no header, so the columns are named %s; to name them otherwise, add one", table.List(names))
		text = `"` + strings.Join(names, `"`+string(t.Separator)+`"`) + "\"\n" + text
		d.skipped--
	}
	d.start(io.MultiReader(strings.NewReader(text), lines.rest))
	d.skipped += empty

	header, err := d.cleaned(d.record())
	if err == io.EOF {
		return nil, t.noHeader()
	} else if err != nil {
		return nil, err
	} else if width(header) > MaxColumns {
		return nil, t.tooWide(header.Line)
	}
	d.header = table.NewHeader(headerNames(header), header.Line)
	d.longest = len(header.Cells)
	d.body = newBody(t, d.header, d.record)
	return d, nil
}

func (d *delimited) Header() table.Header { return d.header }

// findHeader sets the separator and the number of lines to skip, and returns the lines it read, and whether one has the expected names.
func (d *delimited) findHeader(lines *lines, expected []string) (h head, named bool, err error) {
	for size, rows := 0, 0; len(h.lines) < headLines && size < 2*maxRowBytes && rows < awaitedLines; {
		line, err := lines.read(maxRowBytes)
		if err == io.EOF {
			break
		} else if err != nil {
			return h, false, err
		} else if len(line) > maxRowBytes {
			return h, false, d.tooLong(lines.number)
		}
		if strings.HasPrefix(line, `{"`) && jsontext.Value(line).IsValid() {
			return h, false, d.Errorf(lines.number, "this line is JSON, and the first is not; delete what stands above the first object")
		}
		h.add(line)
		size += len(line)
		if len(expected) > 0 {
			if separator, line, ok := h.findNames(expected, d.Instead); ok {
				d.Separator, d.skipped = separator, line-1
				return h, true, nil
			}
			if d.Known.Time == "" && !isComment(line) || '0' <= line[0] && line[0] <= '9' {
				rows++
			}
		}
	}
	separator, line := h.guess()
	d.Separator, d.skipped = separator, line-1
	return h, false, nil
}

// Next checks the next record against the header, and drops what trailing separators added.
func (d *delimited) Next() (table.Row, error) {
	r, err := d.cleaned(d.body.next())
	if err != nil {
		return table.Row{}, err
	}
	if !d.begun {
		d.begin(r)
	}
	names := d.header.Names
	r = d.complete(r)
	if len(r.Cells) < len(names) && d.Separator == ' ' {
		return table.Row{}, d.Errorf(r.Line, `the row has only %d of the %d cells that the header on line %d names; where spaces separate cells, write an empty one as ""`,
			len(r.Cells), len(names), d.header.Line)
	} else if len(r.Cells) < len(names) {
		return table.Row{}, d.Errorf(r.Line, "the row %s has only %d of the %d cells that the header on line %d names; complete or delete it",
			table.Quote(strings.Join(r.Cells, string(d.Separator))), len(r.Cells), len(names), d.header.Line)
	}
	if width(r) > len(names) || len(r.Cells) > d.longest && d.Separator != ' ' {
		return table.Row{}, d.Errorf(r.Line, "the row has %d cells but the header on line %d names %d; put quotes round a cell that holds %q, or name every column",
			len(r.Cells), d.header.Line, len(names), d.Separator)
	}
	r.Cells = r.Cells[:len(names)]
	if len(names) > 1 && slices.Equal(r.Cells, names) {
		return table.Row{}, d.Errorf(r.Line, "the row repeats the header on line %d; delete it, or add a header if the log has none", d.header.Line)
	}
	return r, nil
}

// complete adds the last cells that a logger leaves off where they are empty, as it does for rare events.
// They must have been empty in nearly all rows so far, or the row may have been cut short.
func (d *delimited) complete(r table.Row) table.Row {
	lacking := len(d.header.Names) - len(r.Cells)
	if lacking > 0 && d.body.clock >= 0 && d.widest < len(d.header.Names) && len(r.Cells) >= max(d.wide, d.body.clock+2) && d.Separator != ' ' {
		d.NoteOncef(r.Line, "the row lacks its last cells, which are read as empty")
		r.Cells = append(r.Cells, make([]string, lacking)...)
	}
	d.wide = max(d.wide, min(d.widest, width(r)))
	d.widest = max(d.widest, width(r))
	return r
}

// begin learns from the first row whether rows end in separators, and whether they start with a number that
// the header has no name for, as from R's write.table.
func (d *delimited) begin(first table.Row) {
	if digits, rest := cell.CutDigits(first.Cells[0]); digits != "" && rest == "" && d.longest == len(d.header.Names) && width(first) == d.longest+1 {
		d.header.Names = slices.Insert(d.header.Names, 0, "")
		d.Notef(first.Line, "rows have one cell more than the header, so the first is taken for a row's number; if it is not, name every column")
	}
	d.begun, d.longest = true, max(d.longest, len(first.Cells))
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
		return d.Errorf(0, "%w", err)
	case size > maxRowBytes:
		return d.tooLong(d.skipped + parse.StartLine)
	}
	return d.Errorf(d.skipped+parse.StartLine, `a quote is misplaced or never closed; put the whole cell in quotes and double those inside it, as in "5"" disk"`)
}

// width counts cells up to the last that is not empty.
func width(r table.Row) int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

// filled counts the cells that are not empty, and always the first, since an index has no name.
func filled(r table.Row) int {
	n := 1
	for _, text := range r.Cells[1:] {
		if text != "" {
			n++
		}
	}
	return n
}

// tidy takes the spaces and the escape off each cell.
func tidy(cells []string) {
	for i, text := range cells {
		if text != "" && isOrdinary(text[0]) && isOrdinary(text[len(text)-1]) {
			continue
		}
		cells[i] = strings.TrimRightFunc(cell.Unescape(strings.TrimLeftFunc(text, unicode.IsSpace)), unicode.IsSpace)
	}
}

// isOrdinary reports whether a byte is surely no space and no apostrophe.
func isOrdinary(b byte) bool { return '\'' < b && b < utf8.RuneSelf }
