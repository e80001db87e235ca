package format

// Plain text logs, with a message on each line. Package textlog takes the lines apart.

import (
	"bufio"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/logfile/internal/table"
	"github.com/piaget/piaget/logfile/internal/textlog"
)

// Limits on a text log. They are listed in docs/limits.md.
const (
	minedLines   = 50_000  // at its start, and again of the rest, each within table.HeadBytes
	maxLineBytes = 4 << 10 // that are read of a line
)

// terminalCodes matches colours and other control sequences, and the NULs that a crash leaves in a file.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\x00+`)

// look returns the first lines that are not empty, and leaves them to be read.
func (l *lines) look() (head []string) {
	var seen strings.Builder
	number := l.number - 1
	var err error
	for n := 0; n < headLines && seen.Len() < maxRowBytes && err == nil; n++ {
		var line string
		line, err = l.read(maxRowBytes)
		seen.WriteString(line)
		if line = plainLine(line); line != "" {
			head = append(head, line)
		}
	}
	rest := io.Reader(l.rest)
	if err != nil {
		rest = failedReader{l.failure}
	}
	l.rest, l.number = bufio.NewReaderSize(io.MultiReader(strings.NewReader(seen.String()), rest), bufferSize), number
	l.peek() // there is a line, since it has been peeked at before
	return head
}

// A failedReader repeats the error that ended a look.
type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// plainLine returns the start of a line as valid text, without terminal codes and trailing spaces.
func plainLine(line string) string {
	line = line[:min(len(line), maxLineBytes)]
	if strings.IndexByte(line, 0x1b) >= 0 || strings.IndexByte(line, 0) >= 0 {
		line = terminalCodes.ReplaceAllString(line, "")
	}
	if !utf8.ValidString(line) {
		line = strings.ToValidUTF8(line, "\uFFFD")
	}
	return strings.TrimRightFunc(line, unicode.IsSpace)
}

// holdsText reports whether a file whose format is not known yet is a text log.
func (t *file) holdsText(lines *lines) bool {
	h := head{lines: lines.look()}
	namesFields := func(line string) bool { return strings.HasPrefix(line, "#Fields:") } // as in a web server's table
	if len(h.lines) == 0 || slices.ContainsFunc(h.lines, namesFields) {
		return false
	}
	return textlog.IsLog(h.lines, t.Notation.TimeFormat) || textlog.IsProse(h.lines) && !h.holdsSequences(false)
}

// A textLog makes a row of each entry's line.
type textLog struct {
	*lines
	head    []string // that has been read ahead
	numbers []int    // of those lines
	err     error    // that came after them
}

func openTextLog(t *file, lines *lines) (table.Source, error) {
	l := &textLog{lines: lines}
	var episode string
	if t.Known != nil {
		episode = t.Known.Episode
	} else {
		episode = l.learn()
	}
	parser, err := textlog.NewParser(t.Notation.Text, episode, t.Notation.TimeFormat)
	if err != nil {
		return nil, t.Errorf(0, "%w", err)
	}
	header := table.NewHeader(nil, 0)
	header.Names, header.Time, header.Episode = parser.Columns()
	header.Symbols = []string{experience.Event}
	return table.New(header, func() (table.Row, error) {
		for {
			line, number, err := l.next()
			if err != nil {
				return table.Row{}, err
			} else if cells := parser.Parse(line); cells != nil {
				return table.Row{Cells: cells, Line: number, Text: line}, nil
			}
			t.NoteOncef(number, "indented lines without a time, such as this one, are read as part of the entry above")
		}
	}), nil
}

// learn works out the log's format from its first lines, and returns the column that groups them, or "".
func (l *textLog) learn() (episode string) {
	for size := 0; len(l.head) < minedLines && size < table.HeadBytes; {
		var line string
		line, l.err = l.readLine()
		if l.err != nil {
			break
		}
		l.head, l.numbers = append(l.head, line), append(l.numbers, l.number)
		size += len(line)
	}
	t := l.file
	sample := l.head
	if l.err == nil {
		sample = slices.Concat(l.head, t.sampleLines(l.number))
	}
	study := textlog.Learn(sample, textlog.Wish{Episode: t.Episode, EpisodePattern: t.EpisodePattern, TimeFormat: t.Notation.TimeFormat, Placed: t.Placed})
	t.Notation.Text = study.Format
	t.Notef(0, "read as a text log, with %s; `piaget read` shows each line's", phrase.Plural(len(study.Format.Templates), "template"))
	if study.Episode == "" && t.Episode == "" {
		t.Notef(0, "no id is found that groups the lines; if there is one, give --episode or --episode-pattern")
	} else if t.EpisodePattern != "" && !l.matches(t.EpisodePattern) {
		l.head, l.err = nil, t.Errorf(0, "--episode-pattern %s matches none of the first lines; correct it", table.Quote(t.EpisodePattern))
	}
	if study.LeftOut != nil {
		t.Notef(0, "the rarest values get no column: %s; to keep one, name it in --outputs", table.List(study.LeftOut))
	}
	return study.Episode
}

// sampleLines returns lines from all over the rest of a file, so that messages which begin late get templates too. A pipe gives none.
func (t *file) sampleLines(after int) (sample []string) {
	lines := t.reread()
	for stride, size := 1, 0; lines != nil && !t.stopped(); {
		line, err := lines.read(maxRowBytes)
		if err != nil {
			break
		} else if lines.number <= after || scatter(lines.number)%stride != 0 {
			continue
		}
		if line = plainLine(line); line != "" {
			sample = append(sample, strings.Clone(line))
			size += len(line)
		}
		if len(sample) == minedLines || size > table.HeadBytes {
			for i := range len(sample) / 2 {
				sample[i] = sample[2*i+scatter(i)%2]
			}
			sample, stride, size = sample[:len(sample)/2], 2*stride, size/2
		}
	}
	return sample
}

// scatter is Fibonacci hashing, which keeps a sample from falling in step with lines that take turns.
func scatter(n int) int { return int(uint64(n) * 0x9e3779b97f4a7c15 >> 33) }

func (l *textLog) matches(pattern string) bool {
	compiled, err := regexp.Compile(pattern) // the parser words the error
	return err == nil && slices.ContainsFunc(l.head, compiled.MatchString)
}

func (l *textLog) next() (line string, number int, err error) {
	if len(l.head) > 0 {
		line, number = l.head[0], l.numbers[0]
		l.head[0] = ""
		l.head, l.numbers = l.head[1:], l.numbers[1:]
		return line, number, nil
	} else if l.err != nil {
		return "", 0, l.err
	}
	line, err = l.readLine()
	return line, l.number, err
}

// readLine returns the start of the next line that has any text.
func (l *textLog) readLine() (string, error) {
	for {
		line, err := l.filled(maxTraceBytes)
		if err != nil {
			return "", err
		} else if len(line) > maxTraceBytes {
			return "", l.file.Errorf(l.number, "the line is longer than the limit of %d MiB; delete it", maxTraceBytes>>20)
		} else if len(line) > maxLineBytes {
			l.file.NoteOncef(l.number, "only the first %d KiB of a line are read", maxLineBytes>>10)
			line = strings.Clone(line[:maxLineBytes])
		}
		if line = plainLine(line); line != "" {
			return line, nil
		}
	}
}
