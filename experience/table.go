package experience

import "slices"

// A Table holds steps by column, with each episode's steps together and in order.
type Table struct {
	// Columns are the inputs, then the outputs.
	Columns [][]Value
	// Measures is nil, or holds by column the values of those that are measurements, with NaN for a
	// missing one. Such a column's symbols are bands of its values.
	Measures [][]float64
	// Texts is nil, or holds by column the cells of those that are data, such as ids. Such a column's symbols say
	// how each value came about.
	Texts [][]string
	// Derived holds further inputs that a model works out from earlier rows and the clock, such as whether a
	// timer has run out. A memory does not keep them.
	Derived [][]Value
	// Times is nil, or holds each row's.
	Times []Time
	Runs  []Run
	// Stamps say which step each row is.
	Stamps []Stamp
}

// A Run is a stretch of rows that followed one another in one episode.
type Run struct {
	From, To int
	// Starts says that the run begins its episode. Otherwise what came before is forgotten.
	Starts bool
}

// A Stamp identifies a remembered step.
type Stamp struct {
	// Number counts the steps that a learner has been given, from 1. It is 0 for one that it inherited.
	Number int
	// Line is the step's [Step.Line].
	Line     int32
	Standing Standing
	// Truncated is the step's [Step.Truncated].
	Truncated bool
	place
}

type place struct{ episode, position uint32 }

// A Standing says how far a step still speaks for the system.
type Standing uint8

// The standings, from the best.
const (
	Sound    Standing = iota
	Suspect           // the system has changed since
	SetAside          // and for now, newer steps speak against this one
)

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.Stamps) }

// Time returns that of a row, which is the zero one if there is no clock.
func (t *Table) Time(row int) Time {
	if t.Times == nil {
		return Time{}
	}
	return t.Times[row]
}

// IsReset reports whether a row holds what was seen at a reset. The first so many columns are the inputs.
func (t *Table) IsReset(row, inputs int) bool {
	return inputs > 0 && t.Stamps[row].position == 0 &&
		!slices.ContainsFunc(t.Columns[:inputs], func(column []Value) bool { return column[row] != Missing })
}

// IsBlank reports whether a row holds nothing at all, as that of an empty episode does.
func (t *Table) IsBlank(row int) bool {
	return !slices.ContainsFunc(t.Columns, func(column []Value) bool { return column[row] != Missing })
}

// RunOf returns the index of the run that holds a row.
func (t *Table) RunOf(row int) int {
	run, _ := slices.BinarySearchFunc(t.Runs, row, func(r Run, row int) int { return r.To - 1 - row })
	return run
}

// Judged returns a copy of the table with other standings.
func (t *Table) Judged(standing func(row int) Standing) *Table {
	judged := new(*t)
	judged.Stamps = slices.Clone(t.Stamps)
	for row := range judged.Stamps {
		judged.Stamps[row].Standing = standing(row)
	}
	return judged
}

// Only returns a table of some of the rows, in the order given.
func (t *Table) Only(rows []int32) *Table {
	only := &Table{Stamps: pick(t.Stamps, rows)}
	for _, column := range t.Columns {
		only.Columns = append(only.Columns, pick(column, rows))
	}
	for _, column := range t.Derived {
		only.Derived = append(only.Derived, pick(column, rows))
	}
	if t.Times != nil {
		only.Times = pick(t.Times, rows)
	}
	only.Measures = slices.Clone(t.Measures)
	for c, values := range t.Measures {
		if values != nil {
			only.Measures[c] = pick(values, rows)
		}
	}
	only.Texts = slices.Clone(t.Texts)
	for c, cells := range t.Texts {
		if cells != nil {
			only.Texts[c] = pick(cells, rows)
		}
	}
	only.findRuns()
	return only
}

// Whole returns the table with its runs as long as its steps allow.
func (t *Table) Whole() *Table {
	whole := &Table{Columns: slices.Clone(t.Columns), Measures: slices.Clone(t.Measures), Texts: slices.Clone(t.Texts), Derived: t.Derived, Times: t.Times, Stamps: t.Stamps}
	whole.findRuns()
	return whole
}

func pick[T any](all []T, rows []int32) []T {
	picked := make([]T, len(rows), cap(all)) // a memory will fill it up again
	for i, row := range rows {
		picked[i] = all[row]
	}
	return picked
}

func (t *Table) findRuns() {
	t.Runs = nil
	var next place
	for row, stamp := range t.Stamps {
		if row == 0 || stamp.place != next {
			t.Runs = append(t.Runs, Run{From: row, Starts: stamp.position == 0})
		}
		t.Runs[len(t.Runs)-1].To = row + 1
		next = place{stamp.episode, stamp.position + 1}
	}
}

// NewTable returns a table of inherited steps, in runs that each count as an episode.
func NewTable(columns [][]Value, runs []Run) *Table {
	t := &Table{Columns: columns, Runs: runs}
	for episode, run := range runs {
		next := place{episode: uint32(episode)}
		if !run.Starts {
			next.position++
		}
		for ; len(t.Stamps) < run.To; next.position++ {
			t.Stamps = append(t.Stamps, Stamp{place: next})
		}
	}
	return t
}
