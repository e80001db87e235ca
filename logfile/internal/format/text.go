package format

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
	textwidth "golang.org/x/text/width"

	"github.com/piaget/piaget/logfile/internal/table"
)

const bufferSize = 64 << 10

// A text reads a file without its byte-order mark, and with "\n" for every kind of line end.
type text struct {
	source  io.Reader
	afterCR bool
	// plain holds while all bytes have been ASCII other than NUL, which spares checking each cell.
	plain bool
}

func newText(r io.Reader) *text {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return &text{source: decoded, plain: true}
}

func (t *text) Read(p []byte) (int, error) {
	n, err := t.source.Read(p)
	p = p[:n]
	t.plain = t.plain && isPlain(p)
	if !t.afterCR && bytes.IndexByte(p, '\r') < 0 {
		return n, err
	}
	n = 0
	for rest := p; len(rest) > 0; {
		if t.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, t.afterCR = bytes.Cut(rest, []byte{'\r'})
		n += copy(p[n:], line)
		if t.afterCR {
			p[n] = '\n'
			n++
		}
	}
	return n, err
}

func isPlain(p []byte) bool {
	if bytes.IndexByte(p, 0) >= 0 {
		return false
	}
	var bits uint64
	for ; len(p) >= 16; p = p[16:] {
		bits |= binary.LittleEndian.Uint64(p) | binary.LittleEndian.Uint64(p[8:])
	}
	for _, b := range p {
		bits |= uint64(b)
	}
	return bits&0x8080808080808080 == 0
}

// clean refuses what is not text, and spells accents and whole numbers one way. The text starts on the line.
func (t *file) clean(text string, line int) (string, error) {
	if isPlain([]byte(text)) {
		return text, nil
	}
	for part := range strings.SplitSeq(text, "\n") {
		if !utf8.ValidString(part) {
			return "", t.Errorf(line, "%s is not valid UTF-8; save the log as CSV in UTF-8", table.Quote(part))
		} else if strings.Contains(part, "\x00") {
			return "", t.Errorf(line, "%s holds a NUL byte; remove it, or save the log as CSV in UTF-8", table.Quote(part))
		}
		line++
	}
	if strings.Trim(text, "０１２３４５６７８９") == "" {
		return textwidth.Fold.String(text), nil
	}
	return norm.NFC.String(text), nil
}
