package format

// FlexFringe's form of the Abbadingo format: a header, then a trace on each line.
//
//	TRACES[:ATTRIBUTES] SYMBOLS[:ATTRIBUTES]
//	LABEL LENGTH[:VALUES] SYMBOL[:VALUES][/OUTPUT] ...
//
// FlexFringe allows only letters, digits and underscores in symbols and outputs. Here they may hold
// anything but spaces: a colon or a slash is a mark only in a file that has attributes or outputs.

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// maxTraceBytes is far above the limit on a row, since one line may hold a whole log's steps.
const maxTraceBytes = 32 << 20

var tracesHeader = regexp.MustCompile(`^ *(\d+)(?::(\S+))? +\d+(?::(\S+))?\s*$`)

// The columns of traces, besides their attributes.
const (
	traceColumn  = "trace"
	inputColumn  = "input"
	eventColumn  = "event" // the symbols, where nothing answers them
	outputColumn = "output"
	labelColumn  = "label"
)

// A trace is one line, less the symbols that have been read.
type trace struct {
	line    int
	label   string
	values  []string
	symbols string
}

// A traces makes a row of each symbol, and of each trace that has none.
type traces struct {
	*lines
	header            table.Header
	declared          string // the number of traces
	ofTrace, ofSymbol []string
	outputs, labelled bool

	first   []trace // read to find the columns
	current trace
	count   int
	name    string // of the current trace
	label   string // of the first trace
	cells   []string
}

func openTraces(t *file, lines *lines) (table.Source, error) {
	line, _ := lines.read(maxRowBytes) // it has been peeked at
	parts, number := tracesHeader.FindStringSubmatch(line), lines.number
	second, err := lines.peek()
	if err != nil && err != io.EOF {
		return nil, err
	} else if err == nil && len(second) <= maxRowBytes && !strings.Contains(line, ":") && !statesLength(second) {
		lines.unread(number, line) // it is an episode of two events
		return openDelimited(t, lines)
	}
	s := &traces{lines: lines, declared: parts[1], ofTrace: attributes(parts[2], "trace_attribute"), ofSymbol: attributes(parts[3], "attribute")}
	s.header = table.NewHeader(nil, number)
	if len(s.ofTrace)+len(s.ofSymbol) > MaxColumns {
		return nil, t.tooWide(s.header.Line)
	}
	if err := s.findColumns(t.Needed); err != nil {
		return nil, err
	}
	names := []string{traceColumn, eventColumn}
	if slices.Contains(t.Needed, inputColumn) || !slices.Contains(t.Needed, eventColumn) && (s.outputs || s.labelled) {
		names[1] = inputColumn
	}
	if s.outputs {
		names = append(names, outputColumn)
	}
	if s.labelled {
		names = append(names, labelColumn)
	}
	s.header.Symbols, s.header.Traces = names, true
	s.header.Names = slices.Concat(names, s.ofTrace, s.ofSymbol, []string{table.Truncated})
	return table.New(s.header, s.read), nil
}

func statesLength(line string) bool {
	fields := strings.Fields(line)
	if len(fields) < 2 {
		return false
	}
	length, _ := cell.CutDigits(fields[1])
	return length == strconv.Itoa(len(fields)-2)
}

// attributes returns the names in a list such as ds/size,f/delay. Older files only count them.
func attributes(list, stem string) (names []string) {
	if n, err := strconv.Atoi(list); err == nil {
		for i := range min(n, MaxColumns+1) {
			names = append(names, stem+strconv.Itoa(i+1))
		}
	} else if list != "" {
		for attribute := range strings.SplitSeq(list, ",") {
			names = append(names, attribute[strings.IndexByte(attribute, '/')+1:])
		}
	}
	return names
}

// findColumns finds out whether the traces have outputs, and labels that differ. A model knows already.
func (s *traces) findColumns(needed []string) error {
	s.outputs, s.labelled = slices.Contains(needed, outputColumn), slices.Contains(needed, labelColumn)
	symbols, answered := 0, 0
	for size := 0; len(needed) == 0 && size < table.HeadBytes && len(s.first) < table.HeadCells/10; {
		t, err := s.parse()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		s.first, size = append(s.first, t), size+len(t.label)+len(t.symbols)
		for symbol := range strings.FieldsSeq(t.symbols) {
			symbols++
			if strings.IndexByte(symbol, '/') > 0 {
				answered++
			}
		}
		s.outputs, s.labelled = 2*answered > symbols, s.labelled || t.label != s.first[0].label
	}
	return nil
}

// parse reads the next line.
func (s *traces) parse() (t trace, err error) {
	line, err := s.filled(maxTraceBytes)
	if err != nil {
		return t, err
	} else if t.line = s.number; len(line) > maxTraceBytes {
		return t, s.file.traceTooLong(t.line)
	} else if line, err = s.file.clean(line, t.line); err != nil {
		return t, err
	}
	var length string
	t.label, line = cutField(strings.TrimSpace(line))
	length, t.symbols = cutField(line)
	length, _, _ = strings.Cut(length, "/") // FlexFringe, too, passes over a trace's own output
	if length, t.values, err = s.cutValues(length, len(s.ofTrace), t.line); err != nil {
		return t, err
	}
	count := 0
	for range strings.FieldsSeq(t.symbols) {
		count++
	}
	if n, err := strconv.Atoi(length); err != nil || n != count {
		return t, s.file.Errorf(t.line, "the trace has %d symbols, and gives its length as %s; after an Abbadingo header, write each line as LABEL LENGTH SYMBOL...", count, table.Quote(length))
	}
	return t, nil
}

func cutField(text string) (field, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimLeftFunc(text[i:], unicode.IsSpace)
	}
	return text, ""
}

// cutValues takes the values of so many attributes off a word. They are missing if it has none.
func (s *traces) cutValues(word string, n, line int) (rest string, values []string, err error) {
	i := strings.LastIndexByte(word, ':')
	if n == 0 || i < 0 {
		return word, nil, nil
	}
	values = strings.SplitN(word[i+1:], ",", n+1)
	if len(values) != n {
		return "", nil, s.file.Errorf(line, "%s does not have the %d values that the header names; correct one or the other", table.Quote(word), n)
	}
	return word[:i], values, nil
}

func (s *traces) read() (table.Row, error) {
	if s.current.symbols == "" {
		if err := s.nextTrace(); err != nil {
			return table.Row{}, err
		}
	}
	t := &s.current
	var symbol, output, label string
	symbol, t.symbols = cutField(t.symbols)
	if i := strings.IndexByte(symbol, '/'); s.outputs && i > 0 {
		if strings.Contains(symbol[i+1:], "/") {
			s.noteOnce("%s is split into input and output at its first slash; if that is wrong, save the log as CSV", table.Quote(symbol))
		}
		symbol, output = symbol[:i], symbol[i+1:]
	} else if i > 0 {
		s.noteOnce("%s is read as one symbol, since most have no /OUTPUT", table.Quote(symbol))
	}
	symbol, values, err := s.cutValues(symbol, len(s.ofSymbol), t.line)
	last := t.symbols == ""
	s.cells = append(s.cells[:0], s.name, symbol)
	if s.outputs {
		s.cells = append(s.cells, output)
	}
	if last { // a label tells of the whole trace, and of none of its beginnings
		label = t.label
	}
	if s.labelled {
		s.cells = append(s.cells, label)
	}
	s.cells = appendValues(appendValues(s.cells, t.values, len(s.ofTrace)), values, len(s.ofSymbol))
	s.cells = append(s.cells, strconv.FormatBool(last))
	return table.Row{Cells: s.cells, Line: t.line}, err
}

func appendValues(cells, values []string, n int) []string {
	return append(append(cells, values...), make([]string, n-len(values))...)
}

func (s *traces) nextTrace() (err error) {
	if len(s.first) > 0 {
		s.current, s.first = s.first[0], s.first[1:]
	} else if s.current, err = s.parse(); err != nil {
		if err == io.EOF && s.name != s.declared && s.count > 0 {
			s.file.Notef(s.header.Line, "the header counts %s traces, and there are %d", s.declared, s.count)
			s.declared = s.name
		}
		return err
	}
	s.count++
	if s.count == 1 {
		s.label = s.current.label
	} else if !s.labelled && s.current.label != s.label {
		s.noteOnce("the labels differ from here on, and are passed over, since they did not in the first traces that were learned from")
	}
	s.name = strconv.Itoa(s.count)
	return nil
}

func (s *traces) noteOnce(format string, args ...any) {
	s.file.NoteOncef(s.current.line, format, args...)
}
