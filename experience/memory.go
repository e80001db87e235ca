package experience

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Memory is the episodic memory: the steps that a learner can still think over.
type Memory struct {
	table    Table
	open     map[string]*unfinished
	episodes uint32
	current  *unfinished // that of the latest step, or nil; the next is seldom of another
}

// An unfinished episode has a place for its next step.
type unfinished struct {
	place
	name   string
	latest int // step
}

// NewMemory returns a memory that inherits the rows of a table, all of whose episodes are over.
func NewMemory(t *Table) *Memory {
	m := &Memory{open: map[string]*unfinished{}, episodes: uint32(len(t.Runs))}
	m.table = *NewTable(nil, t.Runs)
	for row, stamp := range t.Stamps {
		m.table.Stamps[row].Standing = stamp.Standing
		m.table.Stamps[row].Truncated = stamp.Truncated
	}
	for _, column := range t.Columns {
		m.table.Columns = append(m.table.Columns, slices.Clone(column))
	}
	m.table.Times = slices.Clone(t.Times)
	for _, values := range t.Measures {
		m.table.Measures = append(m.table.Measures, slices.Clone(values))
	}
	for _, cells := range t.Texts {
		m.table.Texts = append(m.table.Texts, slices.Clone(cells))
	}
	return m
}

// Measured reports whether a column is a measurement.
func (m *Memory) Measured(column int) bool {
	return m.table.Measures != nil && m.table.Measures[column] != nil
}

// Measure makes a column a measurement, given its values in the table last recalled.
func (m *Memory) Measure(column int, values []float64) {
	if m.table.Measures == nil {
		m.table.Measures = make([][]float64, len(m.table.Columns))
	}
	m.table.Measures[column] = values
}

// Skip notes that the named episode has had steps that will not be given.
func (m *Memory) Skip(episode string) { m.turnTo(episode).position++ }

func (m *Memory) turnTo(episode string) *unfinished {
	if m.current != nil && m.current.name == episode {
		return m.current
	}
	m.current = m.open[episode]
	if m.current == nil {
		m.current = &unfinished{place: place{episode: m.episodes}, name: strings.Clone(episode)}
		m.open[m.current.name] = m.current
		m.episodes++
	}
	return m.current
}

// Len returns the number of steps held.
func (m *Memory) Len() int { return m.table.Len() }

// Add remembers a step under a number, by its columns' values. Measures has a place for each column, and is read
// for the measurements.
func (m *Memory) Add(step Step, number int, values []Value, measures []float64) {
	next := m.turnTo(step.Episode)
	if m.table.Times == nil && step.Time.Known() {
		m.table.Times = make([]Time, m.Len())
	}
	if m.table.Times != nil {
		m.table.Times = append(m.table.Times, step.Time)
	}
	for c, value := range values {
		m.table.Columns[c] = append(m.table.Columns[c], value)
	}
	for c, column := range m.table.Measures {
		if column != nil {
			m.table.Measures[c] = append(column, measures[c])
		}
	}
	for c, cells := range m.table.Texts {
		if cells != nil {
			m.table.Texts[c] = append(cells, abridged(step.Cell(c)))
		}
	}
	if n := m.Len(); n == cap(m.table.Stamps) { // append would copy them far more often
		m.table.Stamps = append(make([]Stamp, 0, 2*n), m.table.Stamps...)
	}
	m.table.Stamps = append(m.table.Stamps, Stamp{Number: number, Line: int32(step.Line), place: next.place})
	next.position, next.latest = next.position+1, number
}

// Begun reports whether the named episode has had a step, and has not ended.
func (m *Memory) Begun(episode string) bool { return m.open[episode] != nil }

// End ends the named episode, whose step was the last to be added.
func (m *Memory) End(episode string, truncated bool) {
	delete(m.open, episode)
	m.current = nil
	m.table.Stamps[m.Len()-1].Truncated = truncated
}

// EndIdle ends the episodes that have had no step after a given one.
func (m *Memory) EndIdle(number int) {
	maps.DeleteFunc(m.open, func(_ string, e *unfinished) bool { return e.latest <= number })
	m.current = nil
}

// Recall returns the steps held. Later changes to the memory leave the table as it is.
func (m *Memory) Recall() *Table {
	byEpisode := func(a, b Stamp) int {
		return cmp.Or(cmp.Compare(a.episode, b.episode), cmp.Compare(a.position, b.position))
	}
	if stamps := m.table.Stamps; !slices.IsSortedFunc(stamps, byEpisode) {
		order := make([]int32, len(stamps))
		for row := range order {
			order[row] = int32(row)
		}
		slices.SortFunc(order, func(a, b int32) int { return byEpisode(stamps[a], stamps[b]) })
		m.Keep(m.table.Only(order))
	}
	return m.table.Whole()
}

// Keep replaces the steps held by a table made from the one last recalled.
func (m *Memory) Keep(t *Table) {
	m.table = Table{Columns: slices.Clone(t.Columns), Measures: slices.Clone(t.Measures), Texts: slices.Clone(t.Texts), Times: t.Times, Stamps: t.Stamps}
}
