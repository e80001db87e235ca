package measure

import (
	"maps"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Column says what one column of a [Series] holds.
type Column struct {
	Role Role `json:"role"`
	// Values lists those of a column that has few: its numbers if it is Ordered, and otherwise numbers
	// that stand for its symbols. It is empty for a measurement.
	Values  []float64 `json:"values,omitempty"`
	Ordered bool      `json:"ordered,omitempty"`
	// Grain is the step to which a measurement was rounded, and Range the distance between its extremes.
	Grain float64 `json:"grain,omitempty"`
	Range float64 `json:"range,omitempty"`
	// Low and High are the extremes of a column of numbers, wild values aside. Codes stand for no reading.
	Low   float64   `json:"low,omitempty"`
	High  float64   `json:"high,omitempty"`
	Codes []float64 `json:"codes,omitempty"`

	guessed    bool    // see [Element]
	resolution float64 // the usual distance between neighbouring values, which a converter may leave far above the grain
}

// A Role says when a column's value is known.
type Role string

// The roles of columns.
const (
	Given  Role = "given"  // before the step: an input, or a hidden element
	Result Role = "result" // after it
)

// Measured reports whether the column is a measurement.
func (c *Column) Measured() bool { return c.Ordered && len(c.Values) == 0 }

// Amount reports whether sums and thresholds make sense for the column.
func (c *Column) Amount() bool { return c.Measured() || c.Ordered && len(c.Values) > 2 }

// choice reports whether the column has several values, yet few enough to try each.
func (c *Column) choice() bool {
	return len(c.Values) > 1 && len(c.Values) <= 32 && (!c.Ordered || len(c.Values) <= mostStatusValues)
}

// A Series holds steps as numbers, by column. NaN is a missing value.
type Series struct {
	values [][]float64
	depth  []int32 // by row: how many rows before it are in its run
	stamps []experience.Stamp
	// derived holds timers and expected values, by their feature without its lag.
	derived map[Feature][]float64
}

// NewSeries returns the series of a table's columns, given as numbers.
func NewSeries(values [][]float64, table *experience.Table) *Series {
	s := &Series{values: slices.Clone(values), stamps: table.Stamps, derived: map[Feature][]float64{}}
	for _, run := range table.Runs {
		for depth := range run.To - run.From {
			s.depth = append(s.depth, int32(depth))
		}
	}
	return s
}

func (s *Series) len() int { return len(s.depth) }

var missing = math.NaN()

func known(x float64) bool { return x == x }

// value is at for the commonest features. It is short enough to be inlined in the loops that check a log.
func (s *Series) value(g *Feature, row int) (x float64, ok bool) {
	if g.Kind != Value || g.Lag > int(s.depth[row]) {
		return 0, false
	}
	return s.values[g.Column][row-g.Lag], true
}

func (s *Series) at(g Feature, row int) float64 {
	if int(s.depth[row]) < g.Lag {
		return missing
	}
	row -= g.Lag
	switch g.Kind {
	case Value:
		return s.values[g.Column][row]
	case Change:
		if s.depth[row] == 0 {
			return missing
		}
		return s.values[g.Column][row] - s.values[g.Column][row-1]
	case Difference:
		x, y := s.values[g.Column][row], s.values[g.Other][row]
		return Round(x-y, 1e-12*(math.Abs(x)+math.Abs(y))) // or else 20.26 - 19.5 is not 0.76
	case Product:
		return s.values[g.Column][row] * s.values[g.Other][row]
	case Ratio:
		if divisor := s.values[g.Other][row]; divisor != 0 {
			return s.values[g.Column][row] / divisor
		}
		return missing
	}
	return s.derive(g)[row]
}

// read returns a feature at each of some rows, reusing the space of a slice.
func (s *Series) read(g Feature, rows []int32, into []float64) []float64 {
	into = slices.Grow(into[:0], len(rows))[:len(rows)]
	if g.Kind == Change || g.Paired() {
		for i, row := range rows {
			into[i] = s.at(g, int(row))
		}
		return into
	}
	column, lag := s.values[g.Column], int32(g.Lag)
	if g.Kind != Value {
		column = s.derive(g)
	}
	for i, row := range rows {
		into[i] = missing
		if s.depth[row] >= lag {
			into[i] = column[row-lag]
		}
	}
	return into
}

// derive returns a derived feature at every row.
func (s *Series) derive(g Feature) []float64 {
	g.Lag = 0
	column, ok := s.derived[g]
	if !ok {
		column = make([]float64, s.len())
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
	values, last := s.values[g.Column], row-1
	for last >= 0 && row-last <= bridged && !known(values[last]) {
		last--
	}
	if !g.Timer() || row-last > min(int(s.depth[row]), bridged) {
		return missing
	}
	step := 1.0
	if g.Kind == RunTime && s.values[g.Other][row] != g.Is {
		step = 0
		if !known(s.values[g.Other][row]) {
			return missing
		}
	}
	switch {
	case !known(values[row]) || values[row] == values[last]:
		return timer[row-1] + step
	case last == row-1:
		return step
	}
	return missing
}

// forgetTimers frees the space of timers, which are quick to derive again.
func (s *Series) forgetTimers() {
	maps.DeleteFunc(s.derived, func(g Feature, _ []float64) bool { return g.Timer() })
}
