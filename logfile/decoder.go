package logfile

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

// maxValueBytes is listed in docs/limits.md.
const maxValueBytes = 64 << 10

// A decoder turns a table's rows into steps, each value spelt one way.
type decoder struct {
	in       *input
	columns  columns
	layout   experience.Layout
	fields   []field
	late     []lateColumn
	numeric  []int       // the columns of numbers and times
	pace     *clock.Pace // or nil
	period   float64     // that the steps have last announced
	step     experience.Step
	time     string // of the latest row
	lines    []int  // likewise, if it was aligned from several
	required bool   // a column without a value matters

	saidComma, saidThousands, saidNoEpisode bool
}

// A field is a column that is read, and where its cell goes.
type field struct {
	Column
	index    int     // in the row
	value    *string // in the step
	flags    bool
	spelling *spelling // or nil
	filled   bool      // some row has had a value
	setAside bool      // though it has a place in the step
	keepsNA  bool      // among numbers, since it has been learned as a symbol

	saidMissing, saidWord, grouped bool
}

func newDecoder(t *input, cs columns, layout experience.Layout) *decoder {
	d := &decoder{in: t, columns: cs, layout: layout.Clone(), period: layout.Period}
	if i := t.header.Time; i >= 0 {
		d.pace = clock.NewPace(t.Log, t.header, cs[i].Name, layout.Period)
		if t.Known != nil {
			d.pace.Ahead = d.nextFew
		}
	}
	d.step.Inputs, d.step.Outputs = make([]string, len(layout.Inputs)), make([]string, len(layout.Outputs))
	values := map[string]*string{layout.Episode: &d.step.Episode}
	for i, name := range layout.Inputs {
		values[name] = &d.step.Inputs[i]
	}
	for i, name := range layout.Outputs {
		values[name] = &d.step.Outputs[i]
	}
	for i, c := range cs {
		if c.Numbers || c.Role == Time {
			d.numeric = append(d.numeric, i)
		}
		switch {
		case c.Role == End:
			d.fields = append(d.fields, field{Column: c, index: i, value: new(string), flags: true})
		case c.Role == Episode || c.isLearned():
			d.fields = append(d.fields, field{Column: c, index: i, value: values[c.Name], flags: c.isFlag(), setAside: slices.Contains(layout.SetAside, c.Name)})
		}
	}
	return d
}

func (d *decoder) next() (experience.Step, error) {
	r, err := d.in.Next()
	if err == io.EOF {
		err = cmp.Or(d.conclude(), err)
	}
	if err != nil {
		return experience.Step{}, err
	}
	d.step.Revised = nil
	r = d.settleCommas(d.surveyBegun(r))
	if d.step.Line == 0 {
		d.noteUnits(r)
		if d.in.Known != nil && d.layout.Shape.Held != nil {
			d.step.Revised = new(d.layout.Clone())
		}
	}
	lastEpisode := d.step.Episode
	d.step.Line, d.lines = r.Line, r.Lines
	d.step.Text = r.Text
	d.step.Last, d.step.Truncated = false, false
	for i := range d.fields {
		f := &d.fields[i]
		text := r.Cells[f.index]
		switch {
		case text == "":
		case f.setAside:
			text = ""
		case len(text) > maxValueBytes:
			return experience.Step{}, d.in.Errorf(r.Line, "%s in column %s is longer than the limit of %d KiB for a value; shorten it, or name the column in --ignore",
				table.Quote(text), table.Quote(f.Name), maxValueBytes>>10)
		case f.flags:
			if text, err = d.flag(f, text); err != nil {
				return experience.Step{}, err
			}
		case f.Numbers:
			if text, err = d.number(f, text); err != nil {
				return experience.Step{}, err
			}
		case f.spelling != nil && !f.spelling.known[text]:
			text = d.symbol(f, text)
		}
		*f.value, f.filled = text, f.filled || text != ""
	}
	if d.step.Episode == "" && lastEpisode != "" && !d.saidNoEpisode && r.Text == "" {
		d.saidNoEpisode = true
		d.in.Notef(r.Line, "rows without an episode are read as one more episode; fill in the cells if they belong to others")
	}
	if d.pace != nil {
		d.time = r.Cells[d.in.header.Time]
		if err := d.pace.Tick(r, &d.step); err != nil {
			return experience.Step{}, err
		}
		if period := d.pace.Period(); period != d.period {
			d.period = period
			d.step.Revised = new(d.layout.Clone())
		}
		if d.step.Revised != nil {
			d.step.Revised.Period = d.period
		}
	}
	return d.step, nil
}

// nextFew returns enough of the coming rows to show their rate. Any error among them is met in its turn.
func (d *decoder) nextFew() clock.Head {
	rows, _ := d.in.Peek(3 * experience.FewestIntervals)
	return d.columns.head(rows)
}

// conclude says what only the end of the log shows.
func (d *decoder) conclude() error {
	if d.pace != nil {
		if err := d.pace.Conclude(); err != nil {
			return err
		}
	}
	return d.checkFilled()
}

// flag spells a flag, and ends the episode if it is set.
func (d *decoder) flag(f *field, text string) (string, error) {
	if cell.MeansMissing(text) {
		return "", nil
	}
	set, ok := cell.Flag(text)
	if !ok {
		return "", d.in.Errorf(d.step.Line, "column %s ends episodes, but holds %s; write true or false, or 1 or 0, or rename the column",
			table.Quote(f.Name), table.Quote(text))
	}
	if set { // an episode that has both flags did come to its own end
		d.step.Truncated = table.Key(f.Name) == table.Truncated && !d.in.header.Traces && (!d.step.Last || d.step.Truncated)
		d.step.Last = true
	}
	return strconv.FormatBool(set), nil
}

// number spells a cell in a column of numbers. A word there is passed on: it may be a rare result.
func (d *decoder) number(f *field, text string) (string, error) {
	t, line := d.in, d.step.Line
	if number, plain := cell.Plain(text); plain && (t.Separator != ';' || d.saidThousands) {
		return number, nil
	}
	number, ok := t.Spell(text)
	switch {
	case !ok && cell.MeansMissing(text):
		if f.keepsNA {
			return text, nil
		}
		if !f.saidMissing {
			f.saidMissing = true
			t.Notef(line, "%s among the numbers of column %s is read as missing", table.Quote(text), table.Quote(f.Name))
		}
		return "", nil
	case !ok:
		if !f.saidWord {
			f.saidWord = true
			t.Notef(line, "%s among the numbers of column %s is no number: it is read as a symbol, or in a measurement as missing", table.Quote(text), table.Quote(f.Name))
		}
		return text, nil
	case t.GroupsThousands(text):
		if !f.grouped {
			f.grouped = true
			t.NoteOncef(line, "%s in column %s is read as %s; if the comma marks decimals, save the log with a point", table.Quote(text), table.Quote(f.Name), number)
		}
	case f.grouped && t.Commas != cell.MarksDecimals && cell.HasDecimalComma(text):
		return "", t.Errorf(line, "%s in column %s has a decimal comma, but earlier commas were taken to group thousands; save the numbers as 1234.5", table.Quote(text), table.Quote(f.Name))
	case !d.saidThousands && t.Separator != ',' && cell.MayGroupThousands(text, t.Separator):
		d.saidThousands = true
		t.Notef(line, "%s in column %s is read as %s; if the mark groups thousands, save the log without it", table.Quote(text), table.Quote(f.Name), number)
	case !d.saidComma && cell.HasDecimalComma(text):
		d.saidComma = true
		if t.Commas == cell.Undecided {
			t.Commas = cell.MarksDecimals
		}
		t.Notef(line, "commas in numbers are read as decimal marks, so %s is %s", table.Quote(text), number)
	}
	return number, nil
}
