package format

// XES (IEEE 1849) holds traces of events, each with attributes. The columns have the names that pm4py gives them.

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/piaget/piaget/logfile/internal/table"
)

var xmlStart = regexp.MustCompile(`^\s*<(\?xml|!--|log[\s>])`)

const (
	casePrefix = "case:"
	nameKey    = "concept:name"
	// maxPreambleBytes bounds the attributes of the log itself, which may sum up all its events.
	maxPreambleBytes = 64 << 20
)

// An xes reads one event ahead, to tell which is the last of its trace.
type xes struct {
	*file
	budget  io.LimitedReader // keeps an endless tag from filling memory
	decoder *xml.Decoder
	skipped int // lines above the XML
	depth   int
	traces  int
	trace   []field // the attributes of the open trace, or nil
	event   []field // read, and not yet returned
	line    int     // of that event
}

func openXES(t *file, lines *lines) (table.Source, error) {
	source, err := openKeyedText(t, t.Wish, lines, xesRecords)
	if err != nil {
		return nil, err
	}
	header := source.Header()
	header.Symbols, header.Traces = []string{nameKey}, true
	return table.New(header, source.Next), nil
}

func xesRecords(t *file, lines *lines) records {
	x := &xes{file: t, skipped: lines.number - 1}
	x.budget.R = lines.remaining()
	x.decoder = xml.NewDecoder(&x.budget)
	x.decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // a text has decoded it
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	return x.record
}

func (x *xes) record() ([]field, int, error) {
	for start := x.decoder.InputOffset(); x.decoder.InputOffset()-start < maxPreambleBytes; {
		token, err := x.token()
		if err != nil {
			return nil, 0, err
		}
		element, opens := token.(xml.StartElement)
		switch name := element.Name.Local; {
		case x.event != nil && (x.depth == 1 || opens && name == "event"):
			event, line := append(x.event, field{table.Truncated, strconv.FormatBool(!opens)}), x.line
			if x.event = nil; opens {
				err = x.readEvent()
			}
			return event, line, err
		case !opens:
		case x.depth == 1 && name != "log":
			return nil, 0, x.Errorf(x.here(), "this is XML, but no XES log; save the table as CSV")
		case x.depth == 2 && name == "trace":
			x.traces++
			x.trace = []field{{casePrefix + nameKey, strconv.Itoa(x.traces)}}
		case x.depth == 2 && name == "event":
			return nil, 0, x.Errorf(x.here(), "the event is in no trace; save the log as CSV")
		case x.depth == 2:
			x.trace = nil
		case x.depth == 3 && x.trace != nil && name == "event":
			err = x.readEvent()
		case x.depth == 3 && x.trace != nil:
			x.trace, err = x.set(x.trace, casePrefix, element)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	return nil, 0, x.Errorf(x.here(), "there is no event within the limit of %d MiB; remove the log's own attributes", maxPreambleBytes>>20)
}

// readEvent reads the rest of an event that has begun. Attributes of attributes are passed over.
func (x *xes) readEvent() error {
	x.event, x.line = slices.Clone(x.trace), x.here()
	for start := x.decoder.InputOffset(); x.depth >= 3; {
		token, err := x.token()
		if element, opens := token.(xml.StartElement); opens && err == nil && x.depth == 4 {
			x.event, err = x.set(x.event, "", element)
		}
		if err != nil {
			return err
		} else if x.decoder.InputOffset()-start > maxRowBytes {
			return x.tooLong(x.line)
		}
	}
	return nil
}

// set enters an attribute. Lists and containers have no value, and are passed over.
func (x *xes) set(fields []field, prefix string, element xml.StartElement) (_ []field, err error) {
	var f field
	for _, a := range element.Attr {
		switch a.Name.Local {
		case "key":
			f.name, err = x.clean(prefix+a.Value, x.here())
		case "value":
			f.value, err = x.clean(a.Value, x.here())
		}
	}
	i := slices.IndexFunc(fields, func(other field) bool { return other.name == f.name })
	switch {
	case f.name == "" || f.value == "":
	case i >= 0:
		fields[i] = f
	case len(fields) == MaxColumns:
		err = x.tooWide(x.here())
	default:
		fields = append(fields, f)
	}
	return fields, err
}

// token keeps count of the depth.
func (x *xes) token() (xml.Token, error) {
	x.budget.N = maxRowBytes + bufferSize
	token, err := x.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		x.depth++
	case xml.EndElement:
		x.depth--
	}
	switch {
	case x.budget.N <= 0:
		return nil, x.tooLong(x.here())
	case x.depth > maxNesting:
		return nil, x.tooDeep(x.here())
	case err == io.EOF, errors.Is(err, errStopped):
		return nil, io.EOF
	case err != nil:
		return nil, x.Errorf(x.here(), "%w", damaged("XES", err))
	}
	return token, nil
}

func (x *xes) here() int {
	line, _ := x.decoder.InputPos()
	return x.skipped + line
}
