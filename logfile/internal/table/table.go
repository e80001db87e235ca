// Package table holds what the stages of reading a log share: a [Source] of rows, a [Buffer] to look
// ahead in one, and the [Log] that words their errors and notes.
package table

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Source streams the rows of a table.
type Source interface {
	Header() Header
	// Next returns the next row, whose cells last until the next call, or [io.EOF].
	Next() (Row, error)
}

// A Stage makes one source of another. It returns the same source if it finds nothing to do.
type Stage func(*Log, Source) (Source, error)

// A Header tells of a table's columns. A stage that moves columns moves their indexes too.
type Header struct {
	Names []string
	Line  int
	// Time and Episode are the indexes of the clock and of the column that groups rows, or -1.
	Time, Episode int
	// Dial tells how the clock is written.
	Dial Dial
	// Symbols names the columns that by the format's rules hold no numbers, whatever they look like.
	Symbols []string
	// Traces says that the format gives whole episodes, so that the flag which ends one cuts nothing off.
	Traces bool
	// Promised names the columns that the first row lacks, and that later ones are trusted to have.
	Promised []string
	// Gathered says that the rows were put together from samples, and Shape what else a model is to remember.
	Gathered bool
	Shape    experience.Shape
}

// Name returns that of a column, or "" for the column -1.
func (h Header) Name(column int) string { return Row{Cells: h.Names}.At(column) }

// A Dial is what the times of rows do not tell of their column.
type Dial interface {
	// Scale returns how many of the column's numbers make a second, or 0 if it holds dates or times of day.
	Scale() float64
	// MonthFirst reports whether 03/01/2024 is read as in March.
	MonthFirst() bool
}

// NewHeader returns a header that has no clock and no episodes yet.
func NewHeader(names []string, line int) Header {
	return Header{Names: names, Line: line, Time: -1, Episode: -1}
}

// A Row has a cell for each name of its header, and the line on which it starts.
type Row struct {
	Cells []string
	Line  int
	// Lines are those of the plain table's rows that were aligned into this one, in a log that is read for a model.
	Lines []int
	// Text is the line itself, in a text log.
	Text string
	// Time is what the clock's cell says, once the clock is found.
	Time experience.Time
	// Unquoted says that no cell holds the separator.
	Unquoted bool
	// Redated says that the earlier rows turn out to have been read with day and month swapped.
	Redated bool
	// Resumes says that the rows of its episode just before it were left out on purpose.
	Resumes bool
}

// At returns a cell, or "" for the column -1 and for one that a short row lacks.
func (r Row) At(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Clone returns a row that outlasts the next call of its source.
func (r Row) Clone() Row {
	r.Cells = slices.Clone(r.Cells)
	return r
}

// New returns the source whose rows come from a function.
func New(header Header, next func() (Row, error)) Source { return &stream{header, next} }

type stream struct {
	header Header
	next   func() (Row, error)
}

func (s *stream) Header() Header     { return s.header }
func (s *stream) Next() (Row, error) { return s.next() }

// Rewritten returns a source whose cells a function has changed. It works on a copy, since a source may hold cells over.
func Rewritten(source Source, rewrite func(Row) error) Source {
	var cells []string
	return New(source.Header(), func() (Row, error) {
		r, err := source.Next()
		if err != nil {
			return r, err
		}
		cells = append(cells[:0], r.Cells...)
		r.Cells = cells
		return r, rewrite(r)
	})
}
