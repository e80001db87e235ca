package format

import (
	"bufio"
	"io"
	"strings"

	"github.com/piaget/piaget/logfile/internal/table"
)

// lines reads a text line by line, and lets no line fill memory.
type lines struct {
	file    *file
	text    *text
	rest    *bufio.Reader
	number  int    // of the latest line
	peeked  string // the latest line, if it is to be read again
	failure error  // what the latest read of the text returned
}

func newLines(t *file, r io.Reader) *lines {
	text := newText(r)
	return &lines{file: t, text: text, rest: bufio.NewReaderSize(text, bufferSize)}
}

// reread returns the lines of a file from its start, or nil for a pipe. It drops errors and notes, which come again in their turn.
func (t *file) reread() *lines {
	if t.origin == nil {
		return nil
	}
	text, err := unpack(bufio.NewReader(io.NewSectionReader(t.origin, 0, t.origin.Size())))
	if err != nil {
		return nil
	}
	return newLines(&file{Log: &table.Log{}}, text)
}

// read returns the next line with its end, or [io.EOF]. A line that is too long is cut off beyond the limit.
func (l *lines) read(limit int) (string, error) {
	var line strings.Builder
	if peeked := l.peeked; peeked != "" {
		l.peeked = ""
		if len(peeked) <= maxRowBytes || len(peeked) > limit || strings.HasSuffix(peeked, "\n") {
			return peeked, nil
		}
		line.WriteString(peeked) // it was cut off, and is longer than a row may be
		l.number--
	}
	for {
		part, err := l.rest.ReadSlice('\n')
		line.Write(part)
		l.failure = err
		switch {
		case err == nil, line.Len() > limit, err == io.EOF && line.Len() > 0:
			l.number++
			return line.String(), nil
		case err == io.EOF, err == errStopped:
			return "", io.EOF
		case err != bufio.ErrBufferFull:
			return "", l.file.Errorf(0, "%w", err)
		}
	}
}

// filled is read for the next line that is not empty.
func (l *lines) filled(limit int) (string, error) {
	for empty := 0; empty <= maxRowBytes; {
		line, err := l.read(limit)
		if err != nil || strings.TrimSpace(line) != "" {
			return line, err
		}
		empty += len(line)
	}
	return "", l.file.tooEmpty()
}

// peek returns the next line that is not empty, and leaves it to be read.
func (l *lines) peek() (line string, err error) {
	l.peeked, err = l.filled(maxRowBytes)
	return l.peeked, err
}

// remaining returns all that has not been read, for a format that does not go by lines.
func (l *lines) remaining() io.Reader { return io.MultiReader(strings.NewReader(l.peeked), l.rest) }

// unread goes back from a line that has been peeked at to the one with text before it.
func (l *lines) unread(number int, line string) {
	between := strings.Repeat("\n", l.number-number-1)
	l.rest = bufio.NewReaderSize(io.MultiReader(strings.NewReader(between), l.remaining()), bufferSize)
	l.number, l.peeked = number, line
}
