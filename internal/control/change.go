package control

// This file fits how a measurement changes, in spite of three kinds of error: the sensor's own, which
// cancels out over a few moves; a wall, which cuts a change short; and wild stretches, such as
// collisions, which would bend the relation everywhere.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func (d *dynamics) learnChange(f int, stretches [][]*move, earlier *dynamics, rng *rand.Rand) relation {
	var free [][]*move
	rows := 0
	for _, stretch := range stretches {
		for len(stretch) > 0 && rows < max(sampleRows, sampleCells/len(d.changes)) {
			n := slices.IndexFunc(stretch, func(v *move) bool { return d.scales[f].atWall(v.after[f]) })
			if n < 0 {
				n = len(stretch)
			}
			if n > 0 {
				free, rows = append(free, stretch[:n]), rows+n
			}
			stretch = stretch[min(n+1, len(stretch)):]
		}
	}
	if rows == 0 {
		return relation{}
	}
	rng.Shuffle(len(free), func(i, j int) { free[i], free[j] = free[j], free[i] })
	moves, start := slices.Concat(free...), nth(earlier.changes[f], 0)
	s, target := newSample(moves, d.givens()), each(moves, func(v *move) float64 { return d.scales[f].change(v.before[f], v.after[f]) })
	s.unblur(free, earlier.drift[f], earlier.blur[f])
	rough, _ := s.fit(s.opening(start), target)
	s.tame(free, s.residuals(rough, target))
	return s.grow(start, target, rng)
}

// unblur sets the carries and weights to those of a Kalman filter, so that each row's error is that of
// a forecast from the whole of its stretch so far.
func (s *sample) unblur(stretches [][]*move, drift, blur float64) {
	if blur == 0 {
		return
	}
	row := 0
	for _, stretch := range stretches {
		doubt, carry := blur*blur, 0.0
		for range stretch {
			doubt += drift * drift
			s.carries[row], s.weights[row] = carry, math.Sqrt((drift*drift+2*blur*blur)/(doubt+blur*blur))
			carry = blur * blur / (doubt + blur*blur)
			doubt, row = doubt*carry, row+1
		}
	}
}

// tame weighs down the stretches whose errors are far larger than usual.
func (s *sample) tame(stretches [][]*move, errors []float64) {
	var sizes []float64
	for _, stretch := range stretches {
		sizes, errors = append(sizes, floats.Norm(errors[:len(stretch)], 2)/math.Sqrt(float64(len(stretch)))), errors[len(stretch):]
	}
	usual, weights := sizeAt(sizes, 0.5), s.weights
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

// measureNoise tells drift from blur by how errors add up over several moves: the first does, and the
// second cancels out.
func (d *dynamics) measureNoise(f int, moves []*move) {
	c := newCircuit(d.changes[f][0])
	var runs [][]float64 // of errors, each unbroken
	for _, v := range moves {
		if runs == nil || !v.follows || d.scales[f].atWall(v.after[f]) {
			runs = append(runs, nil)
		}
		if c.set(v.row); !d.scales[f].atWall(v.after[f]) {
			runs[len(runs)-1] = append(runs[len(runs)-1], d.scales[f].change(v.before[f], v.after[f])-c.get(0))
		}
	}
	const wild = 5 // spreads
	one, _ := varianceOver(runs, 1, math.Inf(1))
	drift := one
	for _, span := range []int{8, 32} {
		if several, known := varianceOver(runs, span, wild*math.Sqrt(one)); known {
			drift = clamp((several-one)/float64(span-1), 0, drift)
		}
		if drift*float64(span) > one { // longer spans are fewer, and only a faint drift needs them
			break
		}
	}
	d.drift[f], d.blur[f] = math.Sqrt(drift), math.Sqrt((one-drift)/2)
}

// varianceOver returns that of the sum of so many errors in a row, where none is beyond a limit.
// It reports whether there were enough to tell.
func varianceOver(runs [][]float64, span int, limit float64) (variance float64, known bool) {
	const normal = 0.6827 // the share of a normal variable within its spread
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
