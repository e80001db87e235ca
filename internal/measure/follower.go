package measure

import (
	"iter"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// A Follower applies laws to one episode, a row at a time, in constant space.
//
// For each row, set what is given, then ask for any forecasts, then set the results, and
// [Follower.Advance].
type Follower struct {
	laws *Laws
	*sampler
	*feature.Window
	// For a [Watcher]: each invariant's drift, a bit for each of the latest rows that it found fault
	// with, and the columns that it blamed there.
	drifts   []drift
	marks    []mark // of the latest rows
	faults   uint8
	culprits []culprit
	shift    shift
	stays    []stay // by stillness
	// For one that adapts, by column: its record, and half the interval of a last value that was estimated.
	records   []record
	estimated []float64
	// By sequence: its position before the row in hand, and for a [Watcher] the steps for which a fault may still tell.
	positions [mostSequences]position
	upset     [mostSequences]int
	mirrored  bool // for one that simulates
}

// Follow returns a follower at the start of an episode.
func (l *Laws) Follow() *Follower {
	features := slices.Collect(l.features)
	for c := range l.Columns {
		if l.Expects(c) {
			features = append(features, feature.Feature{Kind: feature.Expected, Column: c})
		}
	}
	return &Follower{laws: l, sampler: &sampler{l.causes(), l.informed(), l.loose()}, Window: feature.NewWindow(len(l.Columns), features)}
}

// Fresh returns another follower of the same laws, at the start of an episode. That is quicker than [Laws.Follow].
func (f *Follower) Fresh() *Follower {
	return &Follower{laws: f.laws, sampler: f.sampler, Window: f.Window.Fresh()}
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
	f.ForecastStatuses(forecasts)
	for c, g := range f.guesses(anyColumn) {
		column := &f.laws.Columns[c]
		forecasts[c] = Forecast{
			Value: estimate(column, g.estimate), Relation: g.relation,
			Low: numeric.RoundBy(numeric.Down, f.bounded(c, g.estimate+g.low), column.Grain/10), High: numeric.RoundBy(numeric.Up, f.bounded(c, g.estimate+g.high), column.Grain/10),
		}
	}
}

// ForecastStatuses is [Follower.Forecast] with none for the measurements.
func (f *Follower) ForecastStatuses(forecasts []Forecast) {
	for c := range forecasts {
		forecasts[c] = Forecast{Value: missing, Low: missing, High: missing}
	}
	f.prepare(forecasts)
}

// prepare derives the statuses that relations expect, and fills in their forecasts unless there is no list.
func (f *Follower) prepare(forecasts []Forecast) {
	s, row := &f.Series, f.Row()
	for i := range f.laws.Controls {
		var forecast Forecast
		c := &f.laws.Controls[i]
		forecast.Value, forecast.Probability, forecast.Switch = f.laws.expect(c, s, row)
		s.Derive(feature.Feature{Kind: feature.Expected, Column: c.Column})[row] = forecast.Value
		if forecasts != nil {
			forecasts[c.Column] = forecast
		}
	}
	f.forecastSignals(forecasts)
}

// guesses yields the guess of each measurement that is wanted, by the first of its laws that can be read.
func (f *Follower) guesses(wanted func(column int) bool) iter.Seq2[int, guess] {
	return func(yield func(int, guess) bool) {
		done := -1
		for i := range f.laws.Forecasts {
			law := &f.laws.Forecasts[i]
			if law.Column == done || !wanted(law.Column) {
				continue
			}
			g, ok := f.guess(law)
			if !ok {
				continue
			}
			done = law.Column
			if !yield(law.Column, g) {
				return
			}
		}
	}
}

func anyColumn(int) bool { return true }

// estimate rounds a forecast: to one of its values if the measurement has few, and otherwise finely.
func estimate(c *feature.Column, x float64) float64 {
	if c.Range <= 32*c.Grain {
		x = math.Round(x/c.Grain) * c.Grain
	}
	return numeric.Round(x, c.Grain/10)
}

// deduce sets the modes and the steps by the row's results.
func (f *Follower) deduce() {
	f.deduceSteps()
	for i := range f.laws.Modes {
		m := &f.laws.Modes[i]
		f.Set(m.Column, m.deduce(&f.Series, f.Row(), f.laws.Columns[m.Measurement].Grain))
	}
}

// Infer gives each status that is missing at the row in hand the value that its control calls for.
func (f *Follower) Infer() {
	s, row := &f.Series, f.Row()
	for i := range f.laws.Controls {
		if c := &f.laws.Controls[i]; !known(f.Value(c.Column)) && !f.laws.isMode(c.Column) {
			f.Set(c.Column, f.laws.infer(c, s, row))
		}
	}
}

// Advance ends the row in hand.
func (f *Follower) Advance() {
	f.deduce()
	f.positions = f.deduceSteps()
	f.Window.Advance()
}
