package feature

import (
	"maps"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
)

// A Series holds steps as numbers, by column. NaN is a missing value.
type Series struct {
	Values [][]float64
	// Depth holds, by row, how many rows before it are in its run.
	Depth  []int32
	Stamps []experience.Stamp
	// Times is nil, or holds each row's.
	Times []experience.Time
	// derived holds timers and expected values, by their feature without its lag.
	derived map[Feature][]float64
	// schedules holds those that have been proposed, by column.
	schedules map[int][]Feature
	// A window keeps its running features apart, each as a history, by column. They can be read only at its last row.
	running   []Feature
	histories [][]history
}

// NewSeries returns the series of a table's columns, given as numbers.
func NewSeries(values [][]float64, table *experience.Table) *Series {
	s := &Series{Values: slices.Clone(values), Stamps: table.Stamps, Times: table.Times, derived: map[Feature][]float64{}}
	for _, run := range table.Runs {
		for depth := range run.To - run.From {
			s.Depth = append(s.Depth, int32(depth))
		}
	}
	return s
}

// Fork returns a series of the same values for another goroutine to read.
func (s *Series) Fork() *Series {
	fork := *s
	fork.derived = maps.Clone(s.derived)
	fork.schedules = maps.Clone(s.schedules)
	return &fork
}

// Latest returns a series of at most so many of the last rows.
func (s *Series) Latest(rows int) *Series {
	first := max(s.Len()-rows, 0)
	latest := &Series{Depth: slices.Clone(s.Depth[first:]), derived: map[Feature][]float64{}}
	for row := range latest.Depth {
		latest.Depth[row] = min(latest.Depth[row], int32(row))
	}
	for _, values := range s.Values {
		latest.Values = append(latest.Values, values[first:])
	}
	if s.Times != nil {
		latest.Times = s.Times[first:]
	}
	return latest
}

// Len returns the number of rows.
func (s *Series) Len() int { return len(s.Depth) }

// Time returns that of a row, which is the zero one if there is no clock.
func (s *Series) Time(row int) experience.Time {
	if s.Times == nil {
		return experience.Time{}
	}
	return s.Times[row]
}

var missing = math.NaN()

func known(x float64) bool { return x == x }

// Plain is At for the commonest features. It is short enough to be inlined in the loops that check a log.
func (s *Series) Plain(g *Feature, row int) (x float64, ok bool) {
	if g.Kind != Value || g.Lag > int(s.Depth[row]) {
		return 0, false
	}
	return s.Values[g.Column][row-g.Lag], true
}

// At returns a feature at a row.
func (s *Series) At(g Feature, row int) float64 {
	if int(s.Depth[row]) < g.Lag {
		return missing
	}
	row -= g.Lag
	if g.Kind == Value {
		return s.Values[g.Column][row]
	}
	if at := kinds[g.Kind].at; at != nil {
		return at(s, g, row)
	}
	if s.running != nil && g.Running() {
		return s.recall(g)
	}
	if g.ticks() && g.Lag == 0 { // the row in hand has not been ticked yet
		return s.tick(g, s.Derive(g), row)
	}
	if g.Seconds { // the clock has run on to the next row, which is known before that row's values are
		return numeric.Round(s.Derive(g)[row]+kinds[g.Kind].tick(s, g, row)*s.Interval(row+1), finestTime)
	}
	return s.Derive(g)[row]
}

// Read returns a feature at each of some rows, reusing the space of a slice.
func (s *Series) Read(g Feature, rows []int32, into []float64) []float64 {
	into = slices.Grow(into[:0], len(rows))[:len(rows)]
	if g.Seconds || g.Kind != Value && kinds[g.Kind].at != nil {
		for i, row := range rows {
			into[i] = s.At(g, int(row))
		}
		return into
	}
	column, lag := s.Values[g.Column], int32(g.Lag)
	if g.Kind != Value {
		column = s.Derive(g)
	}
	for i, row := range rows {
		into[i] = missing
		if s.Depth[row] >= lag {
			into[i] = column[row-lag]
		}
	}
	return into
}

// Where returns the rows that meet a condition.
func (s *Series) Where(keep func(row int) bool) []int32 {
	var rows []int32
	for row := range s.Depth {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Derive returns, by row, a feature that is kept rather than read: a timer, or an expected value to be filled in.
func (s *Series) Derive(g Feature) []float64 {
	g.Lag = 0
	column, ok := s.derived[g]
	if !ok && g.Running() {
		column = s.run(g)
		s.derived[g] = column
	} else if !ok {
		column = make([]float64, s.Len())
		for row := range column {
			column[row] = s.tick(g, column, row)
		}
		s.derived[g] = column
	}
	return column
}

// tick returns a timer at a row, given its earlier values. It is unknown until its column has been
// seen to switch, and runs on over a few missing values if the column is the same after them.
func (s *Series) tick(g Feature, timer []float64, row int) float64 {
	const bridged = 4
	kind := &kinds[g.Kind]
	if kind.hold != nil {
		return s.hold(g, timer, row)
	}
	state := func(row int) float64 {
		if kind.state != nil {
			return kind.state(s, g, row)
		}
		return s.Values[g.Column][row]
	}
	last := row - 1
	for last >= 0 && row-last <= bridged && !known(state(last)) {
		last--
	}
	if !g.Timer() || row-last > min(int(s.Depth[row]), bridged) {
		return missing
	}
	gain := kind.tick(s, g, row)
	start := gain
	if g.Seconds || kind.state != nil {
		start = 0
	}
	if g.Seconds { // a value holds until the next row
		gain = kind.tick(s, g, row-1) * s.Interval(row)
	}
	switch now := state(row); {
	case !known(now) || now == state(last):
		return timer[row-1] + gain
	case last == row-1:
		return start
	}
	return missing
}

// hold returns a feature of a holding kind at a row, given its earlier values.
func (s *Series) hold(g Feature, earlier []float64, row int) float64 {
	held, first := missing, s.Depth[row] == 0
	if !first {
		held = earlier[row-1]
	}
	return kinds[g.Kind].hold(g, held, s.Values[g.Column][row], s.Values[g.Other][row], first)
}

// ForgetTimers frees the space of timers, which are quick to derive again.
func (s *Series) ForgetTimers() {
	maps.DeleteFunc(s.derived, func(g Feature, _ []float64) bool { return g.Timer() })
}
