package format

import (
	"bytes"
	"io"
	"os"
)

// maxStreamBytes bounds a file that is held in memory, because its index comes last.
const maxStreamBytes = 256 << 20

// inPlace returns all of a source that is a plain file, without moving on in it, or else nil.
func inPlace(source io.Reader) *io.SectionReader {
	if s, ok := source.(*stoppable); ok {
		source = s.source
	}
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size())
		}
	}
	return nil
}

// whole returns the source in place if it is a file, and otherwise all that is buffered from it.
func (t *file) whole(kind string, source, buffered io.Reader) (*io.SectionReader, error) {
	if file := inPlace(source); file != nil {
		return file, nil
	}
	data, err := io.ReadAll(io.LimitReader(buffered, maxStreamBytes+1))
	if err != nil {
		return nil, t.Errorf(0, "%w", err)
	} else if len(data) > maxStreamBytes {
		return nil, t.Errorf(0, "%s that is piped or compressed as a whole may hold up to %d MiB; give the plain file's name", kind, maxStreamBytes>>20)
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil
}
