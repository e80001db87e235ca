package table

import "io"

// The head of a log ends at the first of these bounds.
const (
	HeadRows  = 10_000
	HeadCells = 2_000_000
	HeadBytes = 16 << 20
)

// A Buffer is a source whose coming rows can be looked at.
type Buffer struct {
	Source
	// Ahead holds the rows that have been looked at, and that Next has yet to return.
	Ahead  []Row
	header *Header // that stands for the source's, or nil
	err    error   // that was met after them
}

// Buffered returns the source itself if it is a buffer, so that stages share one look at the head.
func Buffered(s Source) *Buffer {
	if b, ok := s.(*Buffer); ok {
		return b
	}
	return &Buffer{Source: s}
}

// SetHeader gives the same rows another header.
func (b *Buffer) SetHeader(h Header) { b.header = &h }

// Header implements [Source].
func (b *Buffer) Header() Header {
	if b.header != nil {
		return *b.header
	}
	return b.Source.Header()
}

// Next returns any error that was met in looking ahead only after the rows before it.
func (b *Buffer) Next() (Row, error) {
	switch {
	case len(b.Ahead) > 0:
		r := b.Ahead[0]
		b.Ahead[0], b.Ahead = Row{}, b.Ahead[1:]
		return r, nil
	case b.err != nil:
		return Row{}, b.err
	}
	return b.Source.Next()
}

// Peek waits for the next n rows, and returns them without using them up. Fewer come with an error or [io.EOF].
func (b *Buffer) Peek(n int) ([]Row, error) {
	for len(b.Ahead) < n {
		if b.err != nil {
			return b.Ahead, b.err
		}
		var r Row
		r, b.err = b.Source.Next()
		if b.err == nil {
			b.Ahead = append(b.Ahead, r.Clone())
		}
	}
	return b.Ahead[:n], nil
}

// Head peeks at as many rows as guesses are based on, and reports whether they are all that is left.
func (b *Buffer) Head() (rows []Row, whole bool, err error) {
	for cells, size := 0, 0; len(rows) < HeadRows && cells < HeadCells && size < HeadBytes; {
		rows, err = b.Peek(len(rows) + 1)
		if err == io.EOF {
			return rows, true, nil
		} else if err != nil {
			return rows, false, err
		}
		for _, cell := range rows[len(rows)-1].Cells {
			cells++
			size += len(cell) + 1
		}
	}
	return rows, false, nil
}
