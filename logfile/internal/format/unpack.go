package format

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/piaget/piaget/logfile/internal/table"
)

// maxWindowBytes is the most memory that a zstd file may ask for. It is that of `zstd --long`.
const maxWindowBytes = 128 << 20

// unpack undoes gzip or zstd, and returns anything else as it is.
func unpack(r *bufio.Reader) (*bufio.Reader, error) {
	var u unpacking
	var err error
	switch {
	case startsWith(r, gzipMagic):
		u.kind = "gzip"
		u.source, err = gzip.NewReader(r)
	case startsWith(r, zstdMagic), startsWith(r, pzstdMagic):
		u.kind = "zstd"
		// Without concurrency the decoder needs no closing.
		u.source, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	default:
		return r, nil
	}
	return bufio.NewReaderSize(u, bufferSize), u.explain(err)
}

// An unpacking words the errors of a decompressor.
type unpacking struct {
	kind   string
	source io.Reader
}

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.source.Read(p)
	return n, u.explain(err)
}

func (u unpacking) explain(err error) error {
	switch {
	case err == nil, err == io.EOF, err == errStopped:
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("unpacking needs more memory than the limit of %d MiB; pipe the file through `zstd -dc --long=31`, and give - as the log", maxWindowBytes>>20)
	}
	return damaged(u.kind, err)
}

func damaged(kind string, cause any) error {
	return fmt.Errorf("the %s file is damaged or cut short (%s); write or copy it again", kind, strings.Trim(table.Quote(fmt.Sprint(cause)), `"`))
}

// explain words a library's errors, and its panics at damaged files. It is to be deferred.
func (t *file) explain(kind string, err *error) {
	if cause := recover(); cause != nil {
		*err = t.Errorf(0, "%w", damaged(kind, cause))
	} else if _, ours := errors.AsType[table.Placed](*err); *err != nil && *err != io.EOF && !ours {
		*err = t.Errorf(0, "%w", damaged(kind, *err))
	}
}
