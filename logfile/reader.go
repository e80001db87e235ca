// Package logfile reads logs as steps, and writes steps as logs. A log is CSV, TSV, a workbook, JSON Lines, Parquet,
// XES, traces or plain text, perhaps under gzip, zstd or zip. Each format is made into the same table of cells,
// whose rows pass through the stages that stages.go lists.
//
// [Open] works out what a log's columns are, and [OpenAs] reads a log whose layout is known.
// Both take files as spreadsheets, R and pandas save them. What could be read in two ways is
// either an error or one of the reader's [Reader.Notes]. Errors and notes start with the log's
// name and line.
package logfile

import (
	"io"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A Reader streams the steps of one log.
type Reader struct {
	rows     *decoder
	next     func() (experience.Step, error)
	err      error
	surveyed bool // it is settled which columns begin late
}

// Open reads a log's header and first rows, and works out its layout. The name is for messages.
func Open(r io.Reader, name string, options Options) (*Reader, error) {
	return Join([]File{{name, r}}, options)
}

// Join is [Open] for one or more files that each hold some of a log's tags. They are joined by their times.
func Join(files []File, options Options) (*Reader, error) {
	t, err := options.open(files, nil)
	if err != nil {
		return nil, err
	}
	return options.newReader(t)
}

// newReader works out the roles of a table's columns.
func (o Options) newReader(t *input) (*Reader, error) {
	rows, whole, err := t.Head()
	if err != nil {
		return nil, err
	}
	cs, claims, err := o.assign(t, recordedInputs(t.header.Names, rows))
	if err != nil {
		return nil, err
	}
	o.noteEpisodes(t, cs, claims)
	late := survey(t, cs, claims, rows, whole)
	layout := cs.layout()
	layout.SeenBefore, layout.Shape = o.SeenBefore, t.header.Shape
	layout.Notation = t.Notation
	if i := t.header.Time; i >= 0 {
		layout.Period, cs[i].Pace = cs.head(rows).Period(t.header.Dial)
		layout.MonthFirst = t.header.Dial.MonthFirst()
	}
	if i := t.header.Time; i >= 0 && t.Notation.Text != nil { // lines come when something happens, and none is missing
		layout.Period, cs[i].Pace = 0, ""
	}
	if len(layout.Outputs) == 0 {
		return nil, noOutput(t, cs)
	}
	reader := newReader(t, cs, layout)
	reader.rows.late = late
	reader.surveyed = true
	return reader, nil
}

func noOutput(t *input, cs columns) error {
	if hint := format.SeparatorHint(t.header.Names); hint != "" {
		return t.Errorf(t.header.Line, "no output is left to predict: %s", hint)
	}
	for i, c := range cs {
		if c.Role == SetAside && t.header.Names[i] != "" {
			return t.Errorf(t.header.Line, "no output is left to predict: %s is set aside as %s; to learn it all the same, name it in --outputs",
				table.Quote(c.Name), c.Why)
		}
	}
	return t.Errorf(t.header.Line, "no output is left to predict among %s; add a column, or name one in --outputs", table.List(t.header.Names))
}

// OpenAs opens a log with a known layout: a model's, or that of the first of several logs.
// Columns are matched by name, in any order and letter case, and others are passed over.
// Only the episode, time, terminated and constant columns may be absent. Unless r can seek, it waits for no more rows
// than it must, which for a table of steps is one. So it suits a log that is still being written.
func OpenAs(r io.Reader, name string, layout experience.Layout) (*Reader, error) {
	return JoinAs([]File{{name, r}}, layout)
}

// JoinAs is [OpenAs] for files such as [Join] takes.
func JoinAs(files []File, layout experience.Layout) (*Reader, error) {
	return Options{}.JoinAs(files, layout)
}

// JoinAs is the function [JoinAs] for the options' periods. The layout alone says how the log is read.
func (o Options) JoinAs(files []File, layout experience.Layout) (*Reader, error) {
	t, err := Options{Period: o.Period, Except: o.Except}.open(files, &layout)
	if err != nil {
		return nil, err
	}
	return readKnown(t, ", which the model uses", func(cs columns) { cs.readAsSteps(t, layout) })
}

// OpenTable opens a table whose rows are not steps, saved in any way that a log may be. Each row's
// Outputs are the named columns, some of which hold numbers. Others mean nothing, whatever their names.
func OpenTable(r io.Reader, name string, names, numbers []string) (*Reader, error) {
	t, err := Options{}.openInput(Options{}.newLog(name, &experience.Layout{Outputs: names, Numbers: numbers}), r, nil)
	if err != nil {
		return nil, err
	}
	return readKnown(t, "", func(cs columns) { cs.ignoreRest("not asked for") })
}

// readKnown leaves it to rest to give roles to the columns that the known layout lacks.
func readKnown(t *input, why string, rest func(columns)) (*Reader, error) {
	layout := *t.Known
	if err := checkNeeded(t, layout, why); err != nil {
		return nil, err
	}
	cs := match(t.header, layout)
	rest(cs)
	if err := cs.checkDistinct(t); err != nil {
		return nil, err
	}
	layout.Episode, layout.Time = cs.first(Episode), cs.first(Time)
	layout.Shape.Held = t.header.Shape.Held
	return newReader(t, cs, layout), nil
}

func newReader(t *input, cs columns, layout experience.Layout) *Reader {
	r := &Reader{rows: newDecoder(t, cs, layout)}
	r.next = r.rows.next
	if layout.SeenBefore {
		r.next = newShifter(r.rows, layout).next
	}
	return r
}

// Name returns what messages call the log.
func (r *Reader) Name() string { return r.rows.in.Name }

// Layout returns the layout of the steps. Its episode and time columns are this log's own.
// It changes at a step that is [experience.Step.Revised].
func (r *Reader) Layout() experience.Layout { return r.rows.layout.Clone() }

// Columns tells how each of the log's columns is read, in the header's order.
func (r *Reader) Columns() []Column { return slices.Clone(r.rows.columns) }

// Notes returns what the user should be told about how the log was read. Reading may append more.
func (r *Reader) Notes() []string { return slices.Clone(r.rows.in.Notes) }

// Read returns the step of the next row, or [io.EOF]. An error is final.
// The step's slices are reused by the next call; the strings in them may be kept.
//
// With SeenBefore, a step has its row's sensors, and the inputs, reward and terminated of the
// episode's previous row. The reward and terminated of an episode's final row come in one more
// step, whose sensors are missing and whose Line is 0: at once if a flag ends the episode,
// and otherwise at the end of the log.
func (r *Reader) Read() (step experience.Step, err error) {
	if r.err == nil {
		step, r.err = r.next()
	}
	return step, r.err
}

// ReadInto is [Reader.Read] for a step that must outlast the next call. It fills the step's own slices.
func (r *Reader) ReadInto(step *experience.Step) (err error) {
	inputs, outputs := step.Inputs[:0], step.Outputs[:0]
	*step, err = r.Read()
	step.Inputs, step.Outputs = append(inputs, step.Inputs...), append(outputs, step.Outputs...)
	return err
}
