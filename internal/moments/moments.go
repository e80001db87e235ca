// Package moments sums up a time series by its level, spread and noise, and tests whether two differ.
//
// Neighbouring readings are alike, so the usual standard error is far too small. The long-run variance is
// estimated instead from the series' slowest cosine components (the equal-weighted cosine estimator),
// which leaves out cycles that average away, such as the days of a long log.
package moments

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// bands are the numbers of slowest cosines that the variance is estimated from, each with the value of
// Student's t, on twice as many degrees of freedom, that chance passes once in 10,000 times. The narrow
// band leaves out the daily cycle of a log of three days. The wide one is surer where nothing is slow.
var bands = [...]struct {
	cosines  int
	critical float64
}{{3, 9}, {12, 4.7}}

const (
	// normal is the critical value for a variance that is known.
	normal = 4
	// farthest is how many standard deviations the means of two stretches of a random walk seldom lie apart.
	farthest = 15
	// fewest is the number of values below which nothing is estimated.
	fewest = 30
)

// A Mean is that of a series, with how far it can be trusted.
type Mean struct {
	Value float64 `json:"mean"`
	// Deviation is the series' standard deviation.
	Deviation float64 `json:"deviation"`
	// Slow is the share of its variance that lies in each of the bands. It is near 1 for a random walk or a trend.
	Slow  [len(bands)]float64 `json:"slow"`
	Count int                 `json:"count"`
}

// newMean returns the mean of the values that are not NaN, in the order of time, and whether there are enough.
func newMean(values []float64) (Mean, bool) {
	values = lists.Keep(values, numeric.Finite)
	if len(values) < fewest {
		return Mean{}, false
	}
	winsorize(values)
	mean, variance := stat.PopMeanVariance(values, nil)
	m := Mean{Value: mean, Deviation: math.Sqrt(variance), Count: len(values)}
	if m.Deviation == 0 {
		return m, true
	}
	const blocks = 128 // within each of which so slow a cosine is nearly constant
	components := make([]float64, bands[len(bands)-1].cosines)
	n, from := float64(len(values)), 0
	for block := range slices.Chunk(values, (len(values)+blocks-1)/blocks) {
		size := float64(len(block))
		share := (floats.Sum(block) - size*mean) / m.Deviation / n
		for j := range components {
			components[j] += share * math.Cos(math.Pi*float64(j+1)*(float64(from)+size/2)/n)
		}
		from += len(block)
	}
	for i, band := range bands {
		m.Slow[i] = 2 * floats.Dot(components[:band.cosines], components[:band.cosines])
	}
	return m, numeric.Finite(m.Deviation)
}

// Wanders reports whether so much of the series' variance is slow that it may have no level to return to.
func (m Mean) Wanders() bool { return m.Slow[0] > 0.3 }

// winsorize pulls in the most extreme values, so that a few wild ones hide no difference.
func winsorize(values []float64) {
	const onePer, sampled = 200, 1 << 11
	n := min(len(values), sampled)
	extreme := func(sign float64) float64 { // the value of the sample that just so many lie beyond
		tail := slices.Repeat([]float64{math.Inf(1)}, n/onePer+1)
		for i := range n {
			if x := sign * values[i*len(values)/n]; x < tail[len(tail)-1] {
				at, _ := slices.BinarySearch(tail, x)
				tail = slices.Insert(tail[:len(tail)-1], at, x)
			}
		}
		return sign * tail[len(tail)-1]
	}
	low, high := extreme(1), extreme(-1)
	for i, x := range values {
		values[i] = min(max(x, low), high)
	}
}

// margin returns how far apart two means may lie by chance. The more of the series' variance is slow, the
// more there may be that is slower still and out of sight, so the margin widens towards that of a random walk.
func margin(a, b Mean) float64 {
	variance := a.Deviation*a.Deviation + b.Deviation*b.Deviation
	if variance == 0 {
		return 0
	}
	widened := math.Inf(1)
	for i, band := range bands {
		slow := a.Slow[i]*a.Deviation*a.Deviation + b.Slow[i]*b.Deviation*b.Deviation
		widened = min(widened, band.critical*math.Sqrt(slow/float64(band.cosines))/max(1-slow/variance, 0))
	}
	// So few cosines may all be small by luck, so the margin is at least that of independent values.
	independent := normal * math.Sqrt(a.Deviation*a.Deviation/float64(a.Count)+b.Deviation*b.Deviation/float64(b.Count))
	return min(max(widened, independent), farthest*math.Sqrt(variance/2))
}

// differ reports whether two means lie further apart than chance explains, and than some least distance.
func differ(a, b Mean, least float64) bool {
	return math.Abs(a.Value-b.Value) > max(margin(a, b), least)
}

// A Profile sums up a measurement.
type Profile struct {
	// Total says that it is a running total. The rest is then about its rise from row to row.
	Total bool `json:"total,omitempty"`
	Level Mean `json:"level"`
	// Spread is the distance from the level.
	Spread Mean `json:"spread"`
	// Noise is the size of the second differences, scaled to the standard deviation of white noise.
	// It is nil if too few values follow one another.
	Noise *Mean `json:"noise,omitempty"`
}

// NewProfile returns the profile of some unbroken runs of values, and whether there are enough of them.
func NewProfile(runs [][]float64) (p Profile, ok bool) {
	changes := differences(runs)
	p.Total = onlyRises(slices.Concat(changes...))
	if p.Total {
		runs = changes
		changes = differences(runs)
	}
	values := slices.Concat(runs...)
	p.Level, ok = newMean(values)
	if !ok {
		return p, false
	}
	p.Spread, ok = newMean(distances(values, p.Level.Value, 1))
	whiteNoise := math.Sqrt(6 * 2 / math.Pi) // the mean size of its second differences
	if noise, enough := newMean(distances(slices.Concat(differences(changes)...), 0, whiteNoise)); enough {
		p.Noise = &noise
	}
	return p, ok
}

func differences(runs [][]float64) [][]float64 {
	all := make([][]float64, len(runs))
	for r, run := range runs {
		all[r] = make([]float64, 0, len(run))
		for i := 1; i < len(run); i++ {
			all[r] = append(all[r], run[i]-run[i-1])
		}
	}
	return all
}

// onlyRises allows for a meter that is now and then reset.
func onlyRises(changes []float64) bool {
	const risesPerFall = 200
	rises, falls := 0, 0
	for _, change := range changes {
		rises += numeric.Count(change > 0)
		falls += numeric.Count(change < 0)
	}
	return rises >= fewest && rises >= risesPerFall*falls
}

func distances(values []float64, from, unit float64) []float64 {
	all := make([]float64, len(values))
	for i, x := range values {
		all[i] = math.Abs(x-from) / unit
	}
	return all
}
