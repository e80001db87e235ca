package measure

import (
	"math"
	"slices"
)

// A Follower applies laws to one episode, a row at a time, in constant space.
//
// For each row, [Follower.Set] what is given, then ask for any forecasts, then set the results, and
// [Follower.Advance].
type Follower struct {
	laws *Laws
	// The series ends with the row in hand. When it is twice the kept length, its older half goes.
	series Series
	kept   int
	cells  []float64 // of all its columns
	// For a [Watcher]: each invariant's drift, a bit for each of the latest rows that it found fault
	// with, and the columns that it blamed there.
	drifts   []drift
	faults   uint8
	culprits []culprit
	shift    shift
	stays    []stay // by stillness
}

// Follow returns a follower at the start of an episode.
func (l *Laws) Follow() *Follower {
	const fewestKept = 8 // rows
	pattern := &Follower{laws: l, kept: fewestKept, series: Series{derived: map[Feature][]float64{}}}
	for g := range l.features {
		pattern.kept = max(pattern.kept, g.Lag+2)
		if g.Timer() {
			g.Lag = 0
			pattern.series.derived[g] = nil
		}
	}
	for _, c := range l.Controls {
		pattern.series.derived[Feature{Kind: Expected, Column: c.Column}] = nil
	}
	return pattern.Fresh()
}

// Fresh returns another follower of the same laws, at the start of an episode. That is quicker than [Laws.Follow].
func (f *Follower) Fresh() *Follower {
	rows, columns := 2*f.kept, len(f.laws.Columns)
	fresh := &Follower{laws: f.laws, kept: f.kept, cells: slices.Repeat([]float64{missing}, rows*(columns+len(f.series.derived)))}
	all := slices.Collect(slices.Chunk(fresh.cells, rows))
	fresh.series = Series{values: all[:columns], depth: make([]int32, 1, rows), derived: map[Feature][]float64{}}
	for g := range f.series.derived {
		fresh.series.derived[g] = all[columns+len(fresh.series.derived)]
	}
	return fresh
}

func (f *Follower) row() int { return f.series.len() - 1 }

func (f *Follower) addRow(depth int32) {
	s := &f.series
	if s.len() == 2*f.kept {
		for column := range slices.Chunk(f.cells, s.len()) {
			for i := range f.kept {
				column[i], column[f.kept+i] = column[f.kept+i], missing
			}
		}
		s.depth = slices.Delete(s.depth, 0, f.kept)
	}
	s.depth = append(s.depth, depth)
}

// Break says that the row in hand does not follow from the one before.
func (f *Follower) Break() { f.series.depth[f.row()] = 0 }

// Set gives a column's value at the row in hand.
func (f *Follower) Set(column int, x float64) { f.series.values[column][f.row()] = x }

// Value is the inverse of Set.
func (f *Follower) Value(column int) float64 { return f.series.values[column][f.row()] }

// Last returns a column's value at the row before, or NaN.
func (f *Follower) Last(column int) float64 {
	return f.series.at(Feature{Column: column, Lag: 1}, f.row())
}

// A Forecast is the likeliest value of a result, or NaN if there is nothing to go by.
type Forecast struct {
	Value float64
	// A measurement has its Relation, and lies from Low to High at 95% of rows.
	Relation  *Relation
	Low, High float64
	// A status has its Probability, and the Switch that it would be, if any.
	Probability float64
	Switch      *Switch
}

// Forecast fills in, by column, the forecasts of the results that the laws predict.
func (f *Follower) Forecast(forecasts []Forecast) {
	s, row := &f.series, f.row()
	for c := range forecasts {
		forecasts[c] = Forecast{Value: missing, Low: missing, High: missing}
	}
	for i := range f.laws.Controls {
		c := &f.laws.Controls[i]
		forecast := &forecasts[c.Column]
		forecast.Value, forecast.Probability, forecast.Switch = f.laws.expect(c, s, row)
		s.derive(Feature{Kind: Expected, Column: c.Column})[row] = forecast.Value
	}
	for _, law := range f.laws.Forecasts {
		if forecast := &forecasts[law.Column]; !known(forecast.Value) {
			if r := law.Tree.find(s, row); r != nil && r.Support > 0 {
				x, step := r.at(s, row), f.laws.Columns[law.Column].Grain/10
				*forecast = Forecast{Value: f.laws.Columns[law.Column].estimate(x), Relation: r, Low: roundBy(down, x+r.Low, step), High: roundBy(up, x+r.High, step)}
			}
		}
	}
}

// estimate rounds a forecast: to one of its values if the measurement has few, and otherwise finely.
func (c *Column) estimate(x float64) float64 {
	if c.Range <= 32*c.Grain {
		x = math.Round(x/c.Grain) * c.Grain
	}
	return Round(x, c.Grain/10)
}

// deduce sets the modes by the row's results.
func (f *Follower) deduce() {
	for i := range f.laws.Modes {
		m := &f.laws.Modes[i]
		f.Set(m.Column, m.deduce(&f.series, f.row(), f.laws.Columns[m.Measurement].Grain))
	}
}

// Infer gives each status that is missing at the row in hand the value that its control calls for.
func (f *Follower) Infer() {
	s, row := &f.series, f.row()
	for i := range f.laws.Controls {
		if c := &f.laws.Controls[i]; !known(f.Value(c.Column)) && !f.laws.isMode(c.Column) {
			f.Set(c.Column, f.laws.infer(c, s, row))
		}
	}
}

// Advance ends the row in hand.
func (f *Follower) Advance() {
	const deep = 1 << 20 // beyond any lag
	f.deduce()
	for g, column := range f.series.derived {
		if g.Timer() {
			column[f.row()] = f.series.tick(g, column, f.row())
		}
	}
	f.addRow(min(f.series.depth[f.row()]+1, deep))
}
