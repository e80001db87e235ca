package moments

import (
	"math"
	"math/rand/v2"
	"testing"
)

type process func(rng *rand.Rand, rows int) []float64

// reverting is pulled back to 100 by some share at each row. Without a pull it is a random walk.
func reverting(pull float64) process {
	return func(rng *rand.Rand, rows int) []float64 {
		values, x := make([]float64, rows), 100.0
		for i := range values {
			x += pull*(100-x) + rng.NormFloat64()
			values[i] = x
		}
		return values
	}
}

func daily(rng *rand.Rand, rows int) []float64 {
	values, phase := make([]float64, rows), 2*math.Pi*rng.Float64()
	for i := range values {
		values[i] = 50 + 3*math.Sin(phase+2*math.Pi*float64(i)/1440) + 0.1*rng.NormFloat64()
	}
	return values
}

func meter(rng *rand.Rand, rows int) []float64 {
	values, x := make([]float64, rows), 0.0
	for i := range values {
		x += rng.ExpFloat64()
		values[i] = x
	}
	return values
}

// differing returns the share of series whose halves differ, once the second has been distorted.
func differing(p process, rows int, distort func(x float64, rng *rand.Rand) float64) float64 {
	const trials = 100
	found := 0.0
	for seed := range uint64(trials) {
		rng := rand.New(rand.NewPCG(seed, uint64(rows)))
		values := p(rng, 2*rows)
		for i, x := range values[rows:] {
			values[rows+i] = distort(x, rng)
		}
		before, _ := NewProfile([][]float64{values[:rows]})
		after, _ := NewProfile([][]float64{values[rows:]})
		if Compare(before, after).Any() {
			found++
		}
	}
	return found / trials
}

func TestHalvesOfOneSeriesSeldomDiffer(t *testing.T) {
	for name, p := range map[string]process{"white": reverting(1), "quick": reverting(0.1), "slow": reverting(0.005), "walk": reverting(0), "daily": daily, "meter": meter} {
		for _, rows := range []int{100, 600, 1440, 4000} {
			if share := differing(p, rows, func(x float64, _ *rand.Rand) float64 { return x }); share > 0.01 {
				t.Errorf("%s, %d rows: %.3f differ", name, rows, share)
			}
		}
	}
}

func TestOffsetsGainsAndNoiseAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		process
		rows                int
		offset, gain, noise float64
	}{
		"white, offset":     {reverting(1), 1000, 1, 1, 0},
		"white, gain alone": {reverting(1), 4000, -50, 1.5, 0},
		"slow, offset":      {reverting(0.005), 4000, 100, 1, 0},
		"walk, noise":       {reverting(0), 2000, 0, 1, 1.5},
		"walk, gain":        {reverting(0), 4000, 0, 1.5, 0},
		"a day, offset":     {daily, 1440, 40, 1, 0},
		"days, offset":      {daily, 4000, 5, 1, 0},
		"a week, offset":    {daily, 10080, 3, 1, 0},
		"days, noise":       {daily, 4000, 0, 1, 0.2},
		"meter, gain":       {meter, 4000, 0, 1.5, 0},
	} {
		distort := func(x float64, rng *rand.Rand) float64 { return c.gain*x + c.offset + c.noise*rng.NormFloat64() }
		if share := differing(c.process, c.rows, distort); share < 0.95 {
			t.Errorf("%s: %.3f are found", name, share)
		}
	}
}
