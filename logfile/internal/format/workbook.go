package format

import (
	"archive/zip"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/piaget/piaget/logfile/internal/table"
)

// A workbook is unpacked in memory. Its parts other than sheets, such as the shared strings, take many times their size there.
const (
	maxWorkbookBytes = 1 << 30
	maxPartBytes     = 128 << 20
	// A part of some size that unpacks to more than so many times as much is no table.
	maxRatio, smallPartBytes = 300, 8 << 20
)

// A workbook reads the rows of some sheets in turn. Their lines count on from one to the next.
type workbook struct {
	*file
	book   *excelize.File
	epoch  float64  // the Unix time of day 0
	sheets []*sheet // still to be read
	lines  int      // in the sheets that have been read
	line   int      // the latest
}

// A sheet has been read as far as its header.
type sheet struct {
	name   string
	header table.Header
	title  table.Row // the first above the header, if any
	size   int       // in rows, as far as they have been looked at
	body   *body
}

func openWorkbook(t *file, whole *io.SectionReader, archive *zip.Reader) (_ table.Source, err error) {
	if err := t.vetWorkbook(archive); err != nil {
		return nil, err
	}
	defer t.explain("workbook", &err)
	w := &workbook{file: t}
	// With both limits alike, nothing is unpacked to disk.
	w.book, err = excelize.OpenReader(whole, excelize.Options{UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes})
	if err != nil {
		return nil, err
	} else if err := w.markFormats(); err != nil {
		return nil, err
	} else if err := w.chooseSheets(); err != nil {
		return nil, err
	}
	first := w.sheets[0]
	if first.title.Line > 0 {
		t.passedOver(first.title.Line, strings.Trim(strings.Join(first.title.Cells, " "), " "), first.header.Line)
	}
	return table.New(first.header, w.next), nil
}

// vetWorkbook goes by the stated sizes, beyond which package zip unpacks nothing.
func (t *file) vetWorkbook(archive *zip.Reader) error {
	var total uint64
	for _, f := range archive.File {
		total += min(f.UncompressedSize64, maxWorkbookBytes+1)
		if total > maxWorkbookBytes || f.UncompressedSize64 > maxPartBytes && !strings.HasPrefix(f.Name, "xl/worksheets/sheet") {
			return t.Errorf(0, "the workbook unpacks to more than the limit of %d GiB, or %d MiB for a part that is no sheet; save the sheet as CSV",
				maxWorkbookBytes>>30, maxPartBytes>>20)
		} else if f.UncompressedSize64 > smallPartBytes && f.UncompressedSize64/maxRatio > f.CompressedSize64 {
			return t.Errorf(0, "a part of the workbook unpacks to more than the limit of %d times its size; save the sheet as CSV", maxRatio)
		}
	}
	return nil
}

// chooseSheets takes the sheet that is named, or else those that hold a table and are not far shorter than the longest.
func (w *workbook) chooseSheets() error {
	all, wanted := w.book.GetSheetList(), w.Notation.Sheet
	names := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return table.Key(name) != table.Key(wanted) })
	if len(names) == 0 && wanted != "" && w.Known == nil {
		return w.Errorf(0, "--sheet %s matches no sheet; choose from %s", table.Quote(wanted), table.List(all))
	}
	named := len(names) > 0
	if !named {
		names = all
	}
	longest, fitting := 0, false
	fits := func(s *sheet) bool { return len(table.Absent(w.Needed, s.header.Names)) == 0 }
	for _, name := range names {
		if visible, _ := w.book.GetSheetVisible(name); !visible && !named { // the sheet exists
			continue
		}
		s, err := w.openSheet(name)
		if err != nil {
			return err
		} else if s != nil {
			w.sheets, fitting = append(w.sheets, s), fitting || fits(s)
		}
	}
	if len(w.sheets) == 0 {
		return w.noHeader()
	}
	filled := sheetNames(w.sheets)
	w.sheets = slices.DeleteFunc(w.sheets, func(s *sheet) bool { return fitting && !fits(s) })
	for _, s := range w.sheets {
		longest = max(longest, s.size)
	}
	main := w.sheets[slices.IndexFunc(w.sheets, func(s *sheet) bool { return s.size == longest })]
	differs := func(s *sheet) bool { return !slices.Equal(s.header.Names, main.header.Names) }
	w.sheets = slices.DeleteFunc(w.sheets, func(s *sheet) bool { return differs(s) && 5*s.size < longest })
	if slices.ContainsFunc(w.sheets, differs) {
		return w.Errorf(0, "the sheets %s hold different tables; choose one with --sheet", table.List(sheetNames(w.sheets)))
	} else if len(filled) > 1 || wanted != "" && !named {
		w.Notef(0, "the rows are those of %s, among the sheets %s; choose one with --sheet", table.List(sheetNames(w.sheets)), table.List(filled))
	}
	return nil
}

func sheetNames(sheets []*sheet) (names []string) {
	for _, s := range sheets {
		names = append(names, s.name)
	}
	return names
}

// openSheet returns nil for a sheet that has no cells, such as a chart.
func (w *workbook) openSheet(name string) (*sheet, error) {
	cursor, err := w.book.Rows(name)
	if err != nil {
		return nil, err
	}
	rows := table.Buffered(table.New(table.Header{}, w.rowsOf(cursor)))
	head, err := rows.Peek(headLines)
	if err != nil && err != io.EOF {
		return nil, err
	} else if len(head) == 0 {
		return nil, nil
	}
	index := slices.IndexFunc(head, func(r table.Row) bool { return len(w.Needed) > 0 && len(table.Absent(w.Needed, r.Cells)) == 0 })
	if index < 0 {
		index = headerIndex(head)
	}
	s := &sheet{name: name, header: table.NewHeader(headerNames(table.Row{Cells: append(head[index].Cells, "")}), head[index].Line), size: len(head) - index}
	if index > 0 {
		s.title = head[0]
	}
	rows.Ahead = rows.Ahead[index+1:]
	s.body = newBody(w.file, s.header, func() (table.Row, error) {
		r, err := rows.Next()
		r.Cells = append(r.Cells, make([]string, max(len(s.header.Names)-len(r.Cells), 0))...)
		r.Line += w.lines
		return r, err
	})
	return s, nil
}

// rowsOf yields the rows of a sheet that are not empty, without their last empty cells.
func (w *workbook) rowsOf(cursor *excelize.Rows) func() (table.Row, error) {
	line := 0
	return func() (table.Row, error) {
		for !w.stopped() && cursor.Next() {
			line++
			cells, err := cursor.Columns()
			if err != nil {
				return table.Row{}, err
			}
			size := 0
			for i, text := range cells {
				size += len(text)
				if cells[i], err = w.clean(w.spell(strings.TrimSpace(text)), line); err != nil {
					return table.Row{}, err
				}
			}
			switch n := width(table.Row{Cells: cells}); {
			case size > maxRowBytes:
				return table.Row{}, w.tooLong(line)
			case n > MaxColumns:
				return table.Row{}, w.tooWide(line)
			case n > 0:
				return table.Row{Cells: cells[:n], Line: line}, nil
			}
		}
		if err := cursor.Error(); err != nil {
			return table.Row{}, err
		}
		return table.Row{}, io.EOF
	}
}

func (w *workbook) next() (r table.Row, err error) {
	defer w.explain("workbook", &err)
	r, err = w.sheets[0].body.next()
	for errors.Is(err, io.EOF) && len(w.sheets) > 1 {
		w.sheets, w.lines = w.sheets[1:], w.line
		w.Notef(0, "row 1 of sheet %s counts as line %d", table.Quote(w.sheets[0].name), w.lines+1)
		r, err = w.sheets[0].body.next()
	}
	if err != nil {
		return r, err
	}
	columns := len(w.sheets[0].header.Names)
	if len(r.Cells) > columns {
		w.NoteOncef(r.Line, "passed over %s and all else in columns that have no name", table.Quote(r.Cells[len(r.Cells)-1]))
	}
	r.Cells, w.line = r.Cells[:columns], r.Line
	return r, nil
}
