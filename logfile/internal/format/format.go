// Package format makes a table of a file. A format is told by what the file holds and never by its name,
// so that a pipe does as well as a file.
package format

import (
	"bufio"
	"io"
	"regexp"

	"github.com/piaget/piaget/logfile/internal/table"
)

// The first bytes of formats. Those of Parquet go on to a page's header, since PAR1 may well name a column.
const (
	gzipMagic    = "\x1f\x8b"
	zstdMagic    = "\x28\xb5\x2f\xfd"
	pzstdMagic   = "\x50\x2a\x4d\x18"
	parquetMagic = "PAR1\x15"
)

// texts are told by their first line that is not empty. What none of them matches is a text log, or CSV or its kin.
var texts = []struct {
	start *regexp.Regexp
	open  func(*file, *lines) (table.Source, error)
}{
	{jsonStart, openJSONLines},
	{tracesHeader, openTraces},
	{xmlStart, openXES},
	{influxStart, openInflux},
}

// foreign tells what to do with files that are often taken for logs.
var foreign = []struct{ magic, advice string }{
	{"\xd0\xcf\x11\xe0", "this workbook is in the old .xls format, or has a password; save it as .xlsx without one, or as CSV"},
	{"\xfd7zXZ", "xz is not read; pipe the file through xzcat, and give - as the log"},
	{"BZh91AY", "bzip2 is not read; pipe the file through bzcat, and give - as the log"},
	{"ARROW1\x00", "Arrow and Feather files are not read; save the table as Parquet or CSV"},
	{"SQLite format 3\x00", "this is an SQLite database; export the table as CSV"},
	{"PARE\x15", "encrypted Parquet is not read; save the table without encryption"},
	{gzipMagic, "the file is compressed twice; unpack it once"},
	{zstdMagic, "the file is compressed twice; unpack it once"},
}

// jsonStart matches the first line of JSON, whether or not that is in lines.
var jsonStart = regexp.MustCompile(`^\s*(\{\s*("|\}|$)|\[\s*(\{|$))`)

// A Wish is what a known layout asks of a file, for formats that do not name all columns at their start.
type Wish struct {
	Needed, Optional []string
	// Instead, if not nil, tells a header that lacks the needed columns and will do, since they are made from it.
	Instead func(names []string) bool
	// Text, Episode and EpisodePattern are the user's options for a text log, and Placed tells the columns that any option names.
	Text                    bool
	Episode, EpisodePattern string
	Placed                  func(name string) bool
}

// A file is what every format is opened with.
type file struct {
	*table.Log
	Wish
	origin *io.SectionReader // the file, if it can be read again
	until  *stoppable        // or nil
	zipped bool              // it is the one in an archive
}

// Open tells a log's format from its first bytes, and reads its header and first row.
// If it knows which columns are needed, it waits for no more than that.
func Open(log *table.Log, r io.Reader, w Wish) (table.Source, error) {
	log.Separator = ','
	t := &file{Log: log, Wish: w, origin: inPlace(r)}
	t.until, _ = r.(*stoppable)
	source, err := t.open(r)
	if err != nil {
		return nil, err
	}
	rows := table.Buffered(source)
	_, err = rows.Peek(1)
	if err == io.EOF {
		return nil, log.Errorf(rows.Header().Line, "the log has a header but no rows; add a row for each step")
	}
	return rows, err
}

func (t *file) open(r io.Reader) (table.Source, error) {
	packed := bufio.NewReaderSize(r, bufferSize)
	source, err := unpack(packed)
	if err != nil {
		return nil, t.Errorf(0, "%w", err)
	} else if source != packed {
		r = source
	}
	// These are given the unpacked file itself, and a buffer that has read from it.
	switch {
	case startsWith(source, parquetMagic):
		return openParquet(t, r, source)
	case startsWith(source, zipMagic):
		return openZip(t, r, source)
	}
	for _, f := range foreign {
		if startsWith(source, f.magic) {
			return nil, t.Errorf(0, "%s", f.advice)
		}
	}
	lines := newLines(t, source)
	first, err := lines.peek()
	if err == io.EOF {
		return nil, t.noHeader()
	} else if err != nil {
		return nil, err
	}
	if t.Notation.Text != nil || t.Known == nil && t.Text {
		return openTextLog(t, lines)
	}
	for _, f := range texts {
		if f.start.MatchString(first) {
			return f.open(t, lines)
		}
	}
	if t.Known == nil && t.holdsText(lines) {
		return openTextLog(t, lines)
	}
	return openDelimited(t, lines)
}

// startsWith waits for no byte beyond the first that differs.
func startsWith(r *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if start, _ := r.Peek(n); string(start) != magic[:n] { // reading meets any error again
			return false
		}
	}
	return true
}
