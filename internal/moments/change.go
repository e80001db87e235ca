package moments

import "math"

// The least changes that are worth telling: of the level in standard deviations, and of the others as ratios.
const (
	leastShift       = 0.5
	leastSpreadRatio = 1.15
	leastNoiseRatio  = 1.25
)

// A Change says what differs between two profiles by more than chance explains.
type Change struct {
	Profiles             [2]Profile
	Level, Spread, Noise bool
}

// Compare returns the change from one profile to another.
func Compare(before, after Profile) Change {
	c := Change{Profiles: [2]Profile{before, after}}
	if before.Total != after.Total {
		c.Level = true
		return c
	}
	c.Level = differ(before.Level, after.Level, leastShift*min(before.Level.Deviation, after.Level.Deviation))
	// How far a series has wandered in one log says little of how far it will in the next.
	c.Spread = !c.Wanders() && differInSize(before.Spread, after.Spread, leastSpreadRatio)
	c.Noise = before.Noise != nil && after.Noise != nil && differInSize(*before.Noise, *after.Noise, leastNoiseRatio)
	return c
}

// differInSize compares two means of sizes, each with its error in proportion to it.
func differInSize(a, b Mean, leastRatio float64) bool {
	if a.Value == 0 || b.Value == 0 {
		return differ(a, b, 0)
	}
	logarithm := func(m Mean) Mean { return Mean{math.Log(m.Value), m.Deviation / m.Value, m.Slow, m.Count} }
	return differ(logarithm(a), logarithm(b), math.Log(leastRatio))
}

// Any reports whether anything differs.
func (c Change) Any() bool { return c.Level || c.Spread || c.Noise }

// Wanders reports whether either level moves so slowly that only a large offset would show.
func (c Change) Wanders() bool { return c.Profiles[0].Level.Wanders() || c.Profiles[1].Level.Wanders() }

// Shift returns the later level less the earlier.
func (c Change) Shift() float64 { return c.Profiles[1].Level.Value - c.Profiles[0].Level.Value }

// SpreadRatio returns the later spread over the earlier.
func (c Change) SpreadRatio() float64 { return c.Profiles[1].Spread.Value / c.Profiles[0].Spread.Value }

// NoiseRatio returns the later noise over the earlier, or NaN if either is unknown.
func (c Change) NoiseRatio() float64 {
	if c.Profiles[0].Noise == nil || c.Profiles[1].Noise == nil {
		return math.NaN()
	}
	return c.Profiles[1].Noise.Value / c.Profiles[0].Noise.Value
}

// Gain returns the factor by which the level has changed, and whether that tells the change better than
// an offset does: the spread has changed by much the same factor.
func (c Change) Gain() (gain float64, ok bool) {
	gain = c.Profiles[1].Level.Value / c.Profiles[0].Level.Value
	size := c.SpreadRatio()
	if c.Wanders() {
		size = c.NoiseRatio()
	}
	const leastTold = 0.03 // below which the spread is too rough to tell the two apart
	distance := math.Abs(math.Log(gain))
	return gain, c.Level && distance > leastTold && math.Abs(math.Log(size/gain)) < min(distance/2, math.Log(leastSpreadRatio))
}

// Linear reports whether an offset or a gain accounts for all of the change.
func (c Change) Linear() bool {
	if gain, ok := c.Gain(); ok {
		return !c.Noise || c.NoiseIsScaled(gain)
	}
	return c.Level && !c.Spread && !c.Noise
}

// NoiseIsScaled reports whether a gain accounts for the change of noise.
func (c Change) NoiseIsScaled(gain float64) bool {
	return math.Abs(math.Log(c.NoiseRatio()/gain)) < math.Log(leastNoiseRatio)
}

// SpreadIsNoise reports whether the change of noise accounts for most of that of the variance.
func (c Change) SpreadIsNoise() bool {
	if !c.Noise {
		return false
	}
	a, b := c.Profiles[0], c.Profiles[1]
	noise := b.Noise.Value*b.Noise.Value - a.Noise.Value*a.Noise.Value
	return noise/(b.Level.Deviation*b.Level.Deviation-a.Level.Deviation*a.Level.Deviation) > 0.5
}
