package feature

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
)

// A Window is the latest rows of one episode, from which some features can be read in constant space.
// Its last row is the one in hand: set its values, read it, and [Window.Advance].
type Window struct {
	// When the series is twice the kept length, its older half goes.
	Series
	kept  int
	cells []float64 // of all its columns
}

// NewWindow returns a window on so many columns at the start of an episode, long enough for some features.
func NewWindow(columns int, features []Feature) *Window {
	const fewestKept = 8 // rows
	pattern := &Window{kept: fewestKept, Series: Series{Values: make([][]float64, columns), derived: map[Feature][]float64{}}}
	for _, g := range features {
		pattern.kept = max(pattern.kept, g.Lag+1+max(kinds[g.Kind].reach, 1))
		if g.Running() {
			pattern.running = lists.Including(pattern.running, g)
		} else if kinds[g.Kind].at == nil {
			g.Lag = 0
			pattern.derived[g] = nil
		}
	}
	return pattern.Fresh()
}

// Fresh returns another window for the same features, at the start of an episode.
func (w *Window) Fresh() *Window {
	rows, columns := 2*w.kept, len(w.Values)
	fresh := &Window{kept: w.kept, cells: slices.Repeat([]float64{missing}, rows*(columns+len(w.derived)))}
	all := slices.Collect(slices.Chunk(fresh.cells, rows))
	fresh.Series = Series{Values: all[:columns], Depth: make([]int32, 1, rows), Times: make([]experience.Time, 1, rows), derived: map[Feature][]float64{}}
	fresh.running = w.running
	for g := range w.derived {
		fresh.derived[g] = all[columns+len(fresh.derived)]
	}
	return fresh
}

// Branch returns a copy of the window that can go on in another way.
func (w *Window) Branch() *Window {
	branch := w.Fresh()
	for c, column := range w.Values {
		copy(branch.Values[c], column)
	}
	for g, column := range w.derived {
		copy(branch.derived[g], column)
	}
	branch.Depth = append(branch.Depth[:0], w.Depth...)
	branch.Times = append(branch.Times[:0], w.Times...)
	branch.histories = branched(w.histories)
	return branch
}

// Clear makes all values missing at the row in hand.
func (w *Window) Clear() {
	for c := range w.Values {
		w.Set(c, missing)
	}
}

// Row returns the row in hand.
func (w *Window) Row() int { return w.Len() - 1 }

// Break says that the row in hand does not follow from the one before.
func (w *Window) Break() { w.Depth[w.Row()] = 0 }

// Set gives a column's value at the row in hand.
func (w *Window) Set(column int, x float64) { w.Values[column][w.Row()] = x }

// SetTime gives the time of the row in hand.
func (w *Window) SetTime(t experience.Time) { w.Times[w.Row()] = t }

// Value is the inverse of Set.
func (w *Window) Value(column int) float64 { return w.Values[column][w.Row()] }

// Last returns a column's value at the row before, or NaN.
func (w *Window) Last(column int) float64 { return w.At(Feature{Column: column, Lag: 1}, w.Row()) }

// Advance ends the row in hand.
func (w *Window) Advance() {
	const deep = 1 << 20 // beyond any lag
	for g, column := range w.derived {
		if g.ticks() {
			column[w.Row()] = w.tick(g, column, w.Row())
		}
	}
	for _, histories := range w.histories {
		for i := range histories {
			histories[i].add(&w.Series, w.Row())
		}
	}
	depth := min(w.Depth[w.Row()]+1, deep)
	if w.Len() == 2*w.kept {
		for column := range slices.Chunk(w.cells, w.Len()) {
			for i := range w.kept {
				column[i], column[w.kept+i] = column[w.kept+i], missing
			}
		}
		w.Depth = slices.Delete(w.Depth, 0, w.kept)
		w.Times = slices.Delete(w.Times, 0, w.kept)
	}
	w.Depth = append(w.Depth, depth)
	w.Times = append(w.Times, experience.Time{})
}

// A Tap is a cell of a window at some distance from the row in hand, with a weight.
type Tap struct {
	Offset int
	Weight float64
}

// Taps returns a weighted value or change as taps, which suit all windows for the same features and need so many
// rows before the one in hand. For any other kind it returns nil.
func (w *Window) Taps(g Feature, weight float64) (taps []Tap, depth int) {
	offset := g.Column*2*w.kept - g.Lag
	switch g.Kind {
	case Value:
		return []Tap{{offset, weight}}, g.Lag
	case Change:
		return []Tap{{offset, weight}, {offset - 1, -weight}}, g.Lag + 1
	}
	return nil, 0
}

// Sum adds up some taps at a row.
func (w *Window) Sum(taps []Tap, row int) (sum float64) {
	for _, tap := range taps {
		sum += tap.Weight * w.cells[tap.Offset+row]
	}
	return sum
}
