package policysearch

// Fitting how a measurement changes, by weighted least squares, in spite of three kinds of error.
// Measurement noise cancels out over a few moves, and is whitened as by a Kalman filter. A wall censors a
// change, so those moves are left out. Stretches of outliers, such as collisions, are weighed down.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/regress"
)

// slight is the share of a change's spread below which an error is no outlier.
const slight = 5 * precision

// normal is the share of a normal variable within its standard deviation.
const normal = 0.6827

// wild is the number of standard deviations beyond which an error is no noise.
const wild = 5

// censored reports whether a move does not show how far a measurement would have changed.
func (d *dynamics) censored(v *move, f int) bool {
	return v.unseen || d.scales[f].atWall(v.after[f]) || d.contact != nil && v.ends
}

func (d *dynamics) learnChange(f int, stretches [][]*move, earlier *dynamics, rng *rand.Rand) regress.Relation {
	var free [][]*move
	rows := 0
	for _, stretch := range stretches {
		for len(stretch) > 0 && rows < max(sampleRows, sampleCells/len(d.spec.Sensors)) {
			n := slices.IndexFunc(stretch, func(v *move) bool { return d.censored(v, f) })
			if n < 0 {
				n = len(stretch)
			}
			if n > 0 {
				free = append(free, stretch[:n])
				rows += n
			}
			stretch = stretch[min(n+1, len(stretch)):]
		}
	}
	if rows == 0 {
		return regress.Relation{}
	}
	rng.Shuffle(len(free), func(i, j int) { free[i], free[j] = free[j], free[i] })
	moves, start := slices.Concat(free...), earlier.relation(f, 0)
	s := newSample(moves, d.givens())
	target := each(moves, d.scales[f].changeOf(f))
	s.useKalmanWeights(free, earlier.processNoise[f], earlier.measurementNoise[f])
	rough, _ := s.fit(s.opening(start), target)
	least := slight * stat.PopStdDev(target, nil)
	s.downweightNoisyChoices(moves, s.residuals(rough, target), least)
	s.downweightOutliers(free, s.residuals(rough, target), least)
	return s.grow(start, target, rng)
}

// useKalmanWeights sets the carries and weights to those of a Kalman filter, so that each row's error is that of
// a forecast from the whole of its stretch so far.
func (s *sample) useKalmanWeights(stretches [][]*move, processNoise, measurementNoise float64) {
	if measurementNoise == 0 {
		return
	}
	q, r := processNoise*processNoise, measurementNoise*measurementNoise
	row := 0
	for _, stretch := range stretches {
		variance, carry := r, 0.0
		for range stretch {
			variance += q
			s.carries[row] = carry
			s.weights[row] = math.Sqrt((q + 2*r) / (variance + r))
			carry = r / (variance + r)
			variance *= carry
			row++
		}
	}
}

// downweightNoisyChoices weighs down the moves of a choice whose errors are far larger than another's, as those of an
// engine that fires are. Otherwise their noise would pay for terms.
func (s *sample) downweightNoisyChoices(moves []*move, errors []float64, least float64) {
	const far = 2
	byChoice := map[float64][]float64{}
	for i, v := range moves {
		byChoice[v.action[0]] = append(byChoice[v.action[0]], errors[i])
	}
	sizes, quietest := map[float64]float64{}, math.Inf(1)
	for choice, errors := range byChoice {
		if len(errors) >= leastMoves {
			sizes[choice] = max(sizeAt(errors, normal), least)
			quietest = min(quietest, sizes[choice])
		}
	}
	for i, v := range moves {
		if size := sizes[v.action[0]]; size > far*quietest {
			s.weights[i] *= quietest / size
		}
	}
}

// downweightOutliers weighs down the stretches whose errors are far larger than usual. The usual counts as
// no less than some size, or moves that change nothing would drown out all others.
func (s *sample) downweightOutliers(stretches [][]*move, errors []float64, least float64) {
	var sizes []float64
	for _, stretch := range stretches {
		sizes = append(sizes, floats.Norm(errors[:len(stretch)], 2)/math.Sqrt(float64(len(stretch))))
		errors = errors[len(stretch):]
	}
	usual, weights := max(sizeAt(sizes, 0.5), least), s.weights
	for i, stretch := range stretches {
		if sizes[i] > usual && usual > 0 {
			floats.Scale(usual/sizes[i], weights[:len(stretch)])
		}
		weights = weights[len(stretch):]
	}
}

// sizeAt returns the size that a share of some numbers do not exceed.
func sizeAt(numbers []float64, share float64) float64 {
	sizes := make([]float64, len(numbers))
	for i, x := range numbers {
		sizes[i] = math.Abs(x)
	}
	slices.Sort(sizes)
	return sizes[int(share*float64(len(sizes)))]
}

// measureNoise tells process noise from measurement noise by a variance ratio: over several moves the first
// adds up, and the second cancels out.
func (d *dynamics) measureNoise(f int, moves []*move) {
	c := newCircuit(d.relation(f, 0))
	var runs [][]float64 // of errors, each unbroken
	for _, v := range moves {
		if runs == nil || !v.follows || d.censored(v, f) {
			runs = append(runs, nil)
		}
		c.set(v.row)
		if !d.censored(v, f) {
			runs[len(runs)-1] = append(runs[len(runs)-1], d.scales[f].change(v.before[f], v.after[f])-c.get(0))
		}
	}
	one, _ := varianceOver(runs, 1, math.Inf(1))
	processNoise := one
	for _, span := range []int{8, 32} {
		if several, known := varianceOver(runs, span, wild*math.Sqrt(one)); known {
			processNoise = clamp((several-one)/float64(span-1), 0, processNoise)
		}
		if processNoise*float64(span) > one { // longer spans are fewer, and only faint process noise needs them
			break
		}
	}
	d.processNoise[f] = math.Sqrt(processNoise)
	d.measurementNoise[f] = math.Sqrt((one - processNoise) / 2)
}

// varianceOver returns that of the sum of so many errors in a row, where none is beyond a limit.
// It reports whether there were enough to tell.
func varianceOver(runs [][]float64, span int, limit float64) (variance float64, known bool) {
	var sums []float64
	for _, run := range runs {
		for from := range len(run) - span + 1 {
			if errors := run[from : from+span]; floats.Norm(errors, math.Inf(1)) <= limit {
				sums = append(sums, floats.Sum(errors))
			}
		}
	}
	if sums == nil {
		return 0, false
	}
	return math.Pow(sizeAt(sums, normal), 2), len(sums) >= 4*span
}
