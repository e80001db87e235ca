package measure

// Drawing a row from the laws, by ancestral sampling.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// Draw sets the results that the laws predict at the row in hand, whose givens have been set. The
// measurements that controls go by come first, then the statuses, and then those that may echo them.
func (f *Follower) Draw(rng *rand.Rand) {
	laws := f.laws
	f.Forecast(make([]Forecast, len(laws.Columns))) // for the statuses that relations expect
	var causes []int
	for i := range laws.Controls {
		causes = append(causes, laws.present(laws.Controls[i].features())...)
	}
	f.drawMeasurements(rng, func(c int) bool { return slices.Contains(causes, c) })
	f.deduce()
	for i := range laws.Controls {
		if c := &laws.Controls[i]; !laws.isMode(c.Column) {
			f.Set(c.Column, f.drawStatus(c, rng))
		}
	}
	f.drawMeasurements(rng, func(c int) bool { return !slices.Contains(causes, c) })
}

// drawMeasurements draws each by the closest of its laws that the row so far allows.
func (f *Follower) drawMeasurements(rng *rand.Rand, wanted func(column int) bool) {
	s, row := &f.Series, f.Row()
	for c := range f.laws.Columns {
		column := &f.laws.Columns[c]
		if column.Role != feature.Result || !column.Measured() || !wanted(c) {
			continue
		}
		closest := f.closest(c)
		if closest == nil {
			continue
		}
		x := closest.At(s, row) + closest.Spread*rng.NormFloat64()
		if level := f.laws.level(c); level != nil { // or a change with nothing to pull it back would go anywhere
			x = min(max(x, column.Low-level.Wander), column.High+level.Wander)
		}
		f.Set(c, numeric.Round(math.Round(x/column.Grain)*column.Grain, column.Grain/100))
	}
}

// closest returns the narrowest of a measurement's relations that can be read at the row in hand, or nil. A forecast
// comes after any envelope that goes by the rest of the row, since it only guesses at that.
func (f *Follower) closest(column int) (closest *Relation) {
	s, row := &f.Series, f.Row()
	least, informed := math.Inf(1), false
	consider := func(law *Law, width func(*Relation) float64) {
		if r := leafAt(law.Tree, s, row); r != nil && r.Support > 0 && known(r.At(s, row)) && width(r) < least {
			closest, least = r, width(r)
			informed = len(f.laws.present(law.features())) > 0
		}
	}
	for i := range f.laws.Invariants {
		if law := &f.laws.Invariants[i]; law.Column == column {
			consider(law, func(r *Relation) float64 { return (r.Under.Edge + r.Over.Edge) / 2 })
		}
	}
	for i := range f.laws.Forecasts {
		if law := &f.laws.Forecasts[i]; law.Column == column && !informed {
			consider(law, func(r *Relation) float64 { return r.High - r.Low })
		}
	}
	return closest
}

// drawStatus makes a switch if a cause holds. One that has none, or that comes between rows, is left to its odds.
func (f *Follower) drawStatus(c *Control, rng *rand.Rand) float64 {
	s, row, from := &f.Series, f.Row(), f.Last(c.Column)
	if sw := c.caused(s, row, from); sw != nil {
		return sw.To
	}
	if !known(from) {
		value, _, _ := f.laws.expect(c, s, row)
		return value
	}
	for i := range c.Switches {
		sw := &c.Switches[i]
		// A timer cannot be read until the status has switched once.
		due, _ := sw.due(s, row, nil)
		if sw.From == from && (sw.Between || !known(due)) && rng.Float64() < sw.probability(s, row) {
			return sw.To
		}
	}
	return from
}
