package policysearch

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A scale sums up the values that a feature has had, so that nothing else depends on its units.
type scale struct {
	low, high, mean, spread float64
	// levels are all the values of a feature that jumps among a few, such as a symbol or a switch.
	levels []float64
	// floor and ceiling say that it has stopped at its lowest or highest value, as at a wall.
	floor, ceiling bool
	// wraps says that it jumps from one end of its range to the other, as an angle may.
	wraps bool
	// trace says that it is the trace of an action, and not a sensor.
	trace bool
	// absent says that it is a sensor which is mostly missing.
	absent bool
}

func newScale(values []float64, listed bool) scale {
	const few, often = 4, 16
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	s := scale{low: sorted[0], high: sorted[n-1]}
	s.mean, s.spread = stat.PopMeanStdDev(sorted, nil)
	if distinct := slices.Compact(sorted); listed || len(distinct) <= 2 || len(distinct) <= few && n >= often*len(distinct) {
		s.levels = slices.Clone(distinct)
	}
	return s
}

// origin is where a feature counts as nothing in a product: at zero, unless that is far from its values.
func (s *scale) origin() float64 {
	if s.low <= 0 && s.high >= 0 {
		return 0
	}
	return s.mean
}

func (s *scale) width() float64 { return s.high - s.low }

// mayBeAngle reports whether the feature's sine and cosine are worth trying: in radians, it has gone about half way round.
func (s *scale) mayBeAngle() bool { return s.width() > 3 && s.spread > 0.5 }

// reach is the share of its width by which an simulated sensor may pass the values seen.
const reach = 0.5

// bounds returns the values that the feature may be simulated to take.
func (s *scale) bounds() (low, high float64) {
	low, high = s.low, s.high
	if !s.floor && !s.wraps {
		low -= reach * s.width()
	}
	if !s.ceiling && !s.wraps {
		high += reach * s.width()
	}
	return low, high
}

// draw returns any value that the feature may be simulated to take.
func (s *scale) draw(rng *rand.Rand) float64 {
	if s.levels != nil {
		return oneOf(s.levels, rng)
	}
	low, high := s.bounds()
	return clamp(s.low+s.width()*((1+2*reach)*rng.Float64()-reach), low, high)
}

func (s *scale) atWall(x float64) bool { return s.floor && x == s.low || s.ceiling && x == s.high }

// findWalls looks for extremes that a sensor has come to from two different values. Those must not be
// the nearest ones, from which a rounded sensor comes to any turning point.
func (s *scale) findWalls(moves []*move, f int) {
	wall := func(extreme float64) bool {
		grain, from := math.Inf(1), math.NaN()
		for _, v := range moves {
			if away := math.Abs(v.before[f] - extreme); away > 0 {
				grain = min(grain, away)
			}
		}
		for _, v := range moves {
			switch x := v.before[f]; {
			case v.after[f] != extreme || math.Abs(x-extreme) < 2.5*grain:
			case math.IsNaN(from):
				from = x
			case x != from:
				return true
			}
		}
		return false
	}
	s.floor = wall(s.low)
	s.ceiling = wall(s.high)
}

// findWrap looks for jumps across the whole range, by a sensor that otherwise moves in small steps.
func (s *scale) findWrap(moves []*move, f int) {
	const small, across = 0.25, 0.75 // shares of the width
	for _, v := range moves {
		if share := math.Abs(v.after[f]-v.before[f]) / s.width(); share > small {
			s.wraps = share > across && s.levels == nil
			if !s.wraps {
				return
			}
		}
	}
}

// change returns how far a sensor moved, by the short way round.
func (s *scale) change(before, after float64) float64 {
	if s.wraps {
		return math.Remainder(after-before, s.width())
	}
	return after - before
}

// changeOf gives how far a move took a sensor.
func (s *scale) changeOf(f int) func(*move) float64 {
	return func(v *move) float64 { return s.change(v.before[f], v.after[f]) }
}

// wrapped brings a value that has left the range at one end back in at the other, if the sensor wraps.
func (s *scale) wrapped(x float64) float64 {
	if !s.wraps {
		return x
	}
	return x - s.width()*math.Floor((x-s.low)/s.width())
}

// measureScales returns the scale of each feature of some moves. A sensor has the same one before and after.
func measureScales(x stateSpace, moves []*move) []scale {
	var features []scale
	absent := x.mostlyMissing()
	for f := range x.width() {
		values := make([]float64, 0, 2*len(moves))
		for _, v := range moves {
			values = append(values, v.after[f])
			if !v.follows {
				values = append(values, v.before[f])
			}
		}
		if f >= len(x.spec.Sensors) {
			features = append(features, newScale(values, x.isSymbol(f)))
			continue
		}
		sensor := x.spec.Sensors[f]
		s := newScale(values, !sensor.Number || sensor.Values != nil && len(sensor.Values) <= mostSymbols)
		s.absent = absent[f]
		s.findWrap(moves, f)
		if !s.wraps {
			s.findWalls(moves, f)
		}
		features = append(features, s)
	}
	return slices.Concat(features, x.actions.scales(), features)
}

// clamp gives low for NaN, so that an overflow in the simulator goes no further.
func clamp(x, low, high float64) float64 {
	if !(x >= low) {
		return low
	} else if x > high {
		return high
	}
	return x
}
