package feature

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piaget/piaget/experience"
)

func TestAWindowReadsWhatTheWholeSeriesDoes(t *testing.T) {
	const rows = 400
	rng := rand.New(rand.NewPCG(1, 0))
	table := experience.NewTable(nil, []experience.Run{{From: 0, To: 150, Starts: true}, {From: 150, To: rows}})
	values, now := [][]float64{make([]float64, rows), make([]float64, rows)}, 1.7e9
	for row := range rows {
		now += float64(1 + rng.IntN(4000))
		table.Times = append(table.Times, experience.Time{Seconds: now, Clock: experience.Local})
		for _, column := range values {
			column[row] = float64((row + rng.IntN(2)) / 20 % 2)
			if rng.IntN(30) == 0 {
				column[row] = math.NaN()
			}
		}
	}
	var features []Feature
	for kind := range Kind(len(kinds)) {
		for _, lag := range []int{1, 2, LongestLag} {
			features = append(features, Feature{Kind: kind, Lag: lag, Other: 1, Is: 1})
		}
	}
	for i, g := range features {
		if g.Running() {
			features[i] = Feature{Kind: g.Kind, Is: Calendars[i%len(Calendars)]}
		}
	}
	series, window := NewSeries(values, table), NewWindow(len(values), features)
	for row := range rows {
		if series.Depth[row] == 0 {
			window.Break()
		}
		window.SetTime(series.Time(row))
		for c, column := range values {
			window.Set(c, column[row])
		}
		for _, g := range features {
			if got, want := window.At(g, window.Row()), series.At(g, row); got != want && (known(got) || known(want)) {
				t.Fatalf("%+v at row %d is %v, want %v", g, row, got, want)
			}
		}
		window.Advance()
	}
}
