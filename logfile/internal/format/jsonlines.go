package format

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/piaget/piaget/logfile/internal/table"
)

// A jsonLines reads an object from each line. {"obs": {"at": [3, 4]}} has the columns obs.at.0 and obs.at.1.
type jsonLines struct {
	*lines
	source  bytes.Buffer
	decoder jsontext.Decoder
	name    []byte            // of the value being read
	names   map[string]string // of the first columns, to spare making them for every row
	cells   []field
}

func openJSONLines(t *file, lines *lines) (table.Source, error) {
	return openKeyedText(t, t.Wish, lines, jsonRecords)
}

func jsonRecords(_ *file, lines *lines) records {
	return (&jsonLines{lines: lines, names: map[string]string{}}).record
}

// notFinite matches strings, and outside them what Python writes for numbers that JSON lacks.
var notFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

var finite = map[string]string{"NaN": "null", "Infinity": `"inf"`, "-Infinity": `"-inf"`}

func (j *jsonLines) record() ([]field, int, error) {
	line, err := j.filled(maxRowBytes)
	if err != nil {
		return nil, 0, err
	} else if len(line) > maxRowBytes {
		return nil, 0, j.file.tooLong(j.number)
	}
	err = j.parse(line)
	if _, bad := errors.AsType[*jsontext.SyntacticError](err); bad {
		err = j.parse(notFinite.ReplaceAllStringFunc(line, func(word string) string { return cmp.Or(finite[word], word) }))
	}
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = j.file.Errorf(j.number, "%s is not a whole JSON object (%v); write one object on each line, as `jq -c` does", table.Quote(strings.TrimSpace(line)), bad.Err)
	}
	return j.cells, j.number, err
}

func (j *jsonLines) parse(line string) error {
	j.source.Reset()
	j.source.WriteString(line)
	j.decoder.Reset(&j.source)
	j.name, j.cells = j.name[:0], j.cells[:0]
	if j.decoder.PeekKind() == '{' {
		if err := j.value(); err != nil {
			return err
		} else if _, err := j.decoder.ReadToken(); err == io.EOF {
			return nil
		}
	}
	return j.file.Errorf(j.number, "%s is not one JSON object; write one on each line, as `jq -c '.[]'` does for an array", table.Quote(strings.TrimSpace(line)))
}

// value adds the cells of the next value.
func (j *jsonLines) value() error {
	token, err := j.decoder.ReadToken()
	if err != nil {
		return err
	}
	switch kind := token.Kind(); kind {
	case '{', '[':
		return j.members(kind == '{')
	case 'n':
		return j.add("")
	}
	return j.add(token.String())
}

// members adds the cells of an object or an array that has begun.
func (j *jsonLines) members(named bool) error {
	if j.decoder.StackDepth() > maxNesting {
		return j.file.tooDeep(j.number)
	}
	if len(j.name) > 0 {
		j.name = append(j.name, '.')
	}
	parent := len(j.name)
	for i := 0; j.decoder.PeekKind() != '}' && j.decoder.PeekKind() != ']'; i++ {
		if !named {
			j.name = strconv.AppendInt(j.name[:parent], int64(i), 10)
		} else if quoted, err := j.decoder.ReadValue(); err != nil {
			return err
		} else {
			j.name, _ = jsontext.AppendUnquote(j.name[:parent], quoted) // the decoder has checked it
		}
		if len(j.name) > maxNameBytes {
			return j.file.Errorf(j.number, "the name %s is longer than the limit of %d bytes; shorten it", table.Quote(string(j.name)), maxNameBytes)
		} else if err := j.value(); err != nil {
			return err
		}
	}
	_, err := j.decoder.ReadToken()
	return err
}

func (j *jsonLines) add(value string) (err error) {
	if len(j.cells) == MaxColumns {
		return j.file.tooWide(j.number)
	}
	name, ok := j.names[string(j.name)]
	if !ok {
		if name, err = j.file.clean(string(j.name), j.number); err != nil {
			return err
		} else if len(j.names) < MaxColumns {
			j.names[string(j.name)] = name
		}
	}
	value, err = j.file.clean(value, j.number)
	j.cells = append(j.cells, field{name, value})
	return err
}
