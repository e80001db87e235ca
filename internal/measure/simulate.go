package measure

// Drawing a row from the laws, by ancestral sampling.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

// A sampler is what drawing needs to know of the laws, worked out once.
type sampler struct {
	causes   []int
	informed [][]*Law
	loose    []bool
}

// Draw sets those results that the laws predict and that are missing at the row in hand, whose givens have been set.
// The measurements that controls go by come first, then the statuses, and then those that may echo them.
func (f *Follower) Draw(rng *rand.Rand) {
	laws := f.laws
	f.prepare(nil)
	f.drawMeasurements(rng, func(c int) bool { return slices.Contains(f.causes, c) })
	f.deduce()
	for i := range laws.Controls {
		if c := &laws.Controls[i]; !laws.isMode(c.Column) && !known(f.Value(c.Column)) {
			f.Set(c.Column, f.drawStatus(c, rng))
		}
	}
	f.drawSignals(rng)
	f.deduce()
	f.drawMeasurements(rng, anyColumn)
}

// causes returns the columns that controls read at the row of their switches.
func (l *Laws) causes() (columns []int) {
	for i := range l.Controls {
		columns = append(columns, l.present(l.Controls[i].features())...)
	}
	return columns
}

// drawMeasurements draws each by the closest of its laws that the row so far allows.
func (f *Follower) drawMeasurements(rng *rand.Rand, wanted func(column int) bool) {
	for c, g := range f.guesses(func(c int) bool { return !known(f.Value(c)) && wanted(c) }) {
		x := g.estimate + f.noise(c, rng)*g.relation.Spread
		if r := f.closer(c, g); r != nil {
			x = r.At(&f.Series, f.Row()) + f.normal(rng)*r.Spread
		}
		column := &f.laws.Columns[c]
		if level := f.laws.level(c); level != nil { // or a change with nothing to pull it back would go anywhere
			low, high := column.Low-level.Wander, column.High+level.Wander
			if last := f.Last(c); !(last < low-column.Grain || last > high+column.Grain) {
				x = min(max(x, low), high)
			}
		}
		f.Set(c, numeric.Round(math.Round(f.bounded(c, x)/column.Grain)*column.Grain, column.Grain/100))
	}
}

// normal draws from the standard normal distribution.
func (f *Follower) normal(rng *rand.Rand) float64 {
	if f.mirrored {
		return -rng.NormFloat64()
	}
	return rng.NormFloat64()
}

// noise draws a forecast's error, in spreads: by the bootstrap from the episode's own, once there are enough of them.
// Its sign is drawn too, so that their mean does not add up over many rows.
func (f *Follower) noise(column int, rng *rand.Rand) float64 {
	const enough = 100
	z := f.normal(rng)
	if f.records == nil || len(f.records[column].residuals) < enough {
		return z
	}
	residuals := f.records[column].residuals
	return math.Copysign(float64(residuals[rng.IntN(len(residuals))]), z)
}

// closer returns the narrowest of a measurement's envelopes that can be read at the row in hand and go by the rest
// of it, which a forecast only guesses at. It returns nil if there is none, or if the guess is as close.
func (f *Follower) closer(column int, g guess) (closest *Relation) {
	s, row := &f.Series, f.Row()
	least := math.Inf(1)
	for _, law := range f.informed[column] {
		r := leafAt(law.Tree, s, row)
		if r == nil || r.Support == 0 || r.Spread > g.relation.Spread || !known(r.At(s, row)) {
			continue
		}
		if width := r.Under.Edge + r.Over.Edge; width < least {
			closest, least = r, width
		}
	}
	return closest
}

// loose marks the columns that are forecast from running features.
func (l *Laws) loose() []bool {
	loose := make([]bool, len(l.Columns))
	for _, law := range l.Forecasts {
		loose[law.Column] = loose[law.Column] || law.running()
	}
	return loose
}

// informed returns, by column, the invariants that read the rest of their row. A reading that is forecast from
// running features has none, since its level moves.
func (l *Laws) informed() [][]*Law {
	laws, loose := make([][]*Law, len(l.Columns)), l.loose()
	for i := range l.Invariants {
		if law := &l.Invariants[i]; len(l.present(law.features())) > 0 && !loose[law.Column] {
			laws[law.Column] = append(laws[law.Column], law)
		}
	}
	return laws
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
