package logfile

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/piaget/piaget/experience"
)

// A decoder turns a table's rows into steps, each value spelt one way.
type decoder struct {
	table    *table
	columns  columns
	layout   experience.Layout
	fields   []field
	late     []lateColumn
	numeric  []int  // the columns of numbers and times
	clock    *clock // or nil
	step     experience.Step
	time     string // of the latest row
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

func newDecoder(t *table, cs columns, layout experience.Layout) *decoder {
	d := &decoder{table: t, columns: cs, layout: layout.Clone(), clock: newClock(t, cs, layout.Period)}
	if d.clock != nil {
		d.clock.monthFirst = layout.MonthFirst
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
	r, err := d.table.next()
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
	}
	lastEpisode := d.step.Episode
	d.step.Line = r.line
	d.step.Last, d.step.Truncated = false, false
	for i := range d.fields {
		f := &d.fields[i]
		cell := r.cells[f.index]
		switch {
		case cell == "":
		case f.setAside:
			cell = ""
		case len(cell) > maxValueBytes:
			return experience.Step{}, d.table.errorf(r.line, "%s in column %s is longer than the limit of %d KiB for a value; shorten it, or name the column in --ignore",
				quote(cell), quote(f.Name), maxValueBytes>>10)
		case f.flags:
			if cell, err = d.flag(f, cell); err != nil {
				return experience.Step{}, err
			}
		case f.Numbers:
			if cell, err = d.number(f, cell); err != nil {
				return experience.Step{}, err
			}
		case f.spelling != nil && !f.spelling.known[cell]:
			cell = d.symbol(f, cell)
		}
		*f.value, f.filled = cell, f.filled || cell != ""
	}
	if d.step.Episode == "" && lastEpisode != "" && !d.saidNoEpisode {
		d.saidNoEpisode = true
		d.table.notef(r.line, "rows without an episode are read as one more episode; fill in the cells if they belong to others")
	}
	if d.clock != nil {
		d.time = r.cells[d.clock.column]
		d.step.Gap, d.step.Lost = d.clock.tick(r, d.step.Episode)
		d.step.Time = d.clock.now
		if d.step.Last {
			d.clock.end(d.step.Episode)
		}
		if err := d.clock.checkOrder(false); err != nil {
			return experience.Step{}, err
		}
	}
	return d.step, nil
}

// conclude says what only the end of the log shows.
func (d *decoder) conclude() error {
	if d.clock != nil {
		if err := d.clock.checkOrder(true); err != nil {
			return err
		}
		d.clock.conclude()
	}
	return d.checkFilled()
}

// flag spells a flag, and ends the episode if it is set.
func (d *decoder) flag(f *field, cell string) (string, error) {
	if meansMissing(cell) {
		return "", nil
	}
	set, ok := parseFlag(cell)
	if !ok {
		return "", d.table.errorf(d.step.Line, "column %s ends episodes, but holds %s; write true or false, or 1 or 0, or rename the column",
			quote(f.Name), quote(cell))
	}
	if set { // an episode that has both flags did come to its own end
		d.step.Truncated = key(f.Name) == truncated && !d.table.traces && (!d.step.Last || d.step.Truncated)
		d.step.Last = true
	}
	return strconv.FormatBool(set), nil
}

// number spells a cell in a column of numbers. A word there is passed on: it may be a rare result.
func (d *decoder) number(f *field, cell string) (string, error) {
	t, line := d.table, d.step.Line
	if t.separator == ',' {
		if number, plain := spellNumber(cell, ','); plain {
			return number, nil
		}
	}
	number, ok := t.spell(cell)
	switch {
	case !ok && meansMissing(cell):
		if f.keepsNA {
			return cell, nil
		}
		if !f.saidMissing {
			f.saidMissing = true
			t.notef(line, "%s among the numbers of column %s is read as missing", quote(cell), quote(f.Name))
		}
		return "", nil
	case !ok:
		if !f.saidWord {
			f.saidWord = true
			t.notef(line, "%s among the numbers of column %s is no number: it is read as a symbol, or in a measurement as missing", quote(cell), quote(f.Name))
		}
		return cell, nil
	case t.groupsThousands(cell):
		if !f.grouped {
			f.grouped = true
			t.noteOncef(line, "%s in column %s is read as %s; if the comma marks decimals, save the log with a point", quote(cell), quote(f.Name), number)
		}
	case f.grouped && t.commas != marksDecimals && hasDecimalComma(cell):
		return "", t.errorf(line, "%s in column %s has a decimal comma, but earlier commas were taken to group thousands; save the numbers as 1234.5", quote(cell), quote(f.Name))
	case !d.saidThousands && t.separator != ',' && mayGroupThousands(cell, t.separator):
		d.saidThousands = true
		t.notef(line, "%s in column %s is read as %s; if the mark groups thousands, save the log without it", quote(cell), quote(f.Name), number)
	case !d.saidComma && hasDecimalComma(cell):
		d.saidComma = true
		if t.commas == undecided {
			t.commas = marksDecimals
		}
		t.notef(line, "commas in numbers are read as decimal marks, so %s is %s", quote(cell), number)
	}
	return number, nil
}
