package measure

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/internal/feature"
)

func TestOutwardHoldsItsSpanAndIsFinal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-1e6, 1e6).Draw(t, "low")
		s := Span{low, low + rapid.Float64Range(1e-4, 1e6).Draw(t, "width")}
		out, hair := s.Outward(), s.width()/1e4
		if out.Low > s.Low+hair || out.High < s.High-hair || out.width() > 1.11*s.width() || out.Outward() != out {
			t.Fatalf("%v gives %v, and then %v", s, out, out.Outward())
		}
	})
}

func series(rng *rand.Rand, pull float64) []float64 {
	values := make([]float64, 4000)
	for i := 1; i < len(values); i++ {
		values[i] = (1-pull)*values[i-1] + rng.NormFloat64()
	}
	return values
}

func TestWanderCoversAWalkAndLeavesNoiseAlone(t *testing.T) {
	rng, escaped, widened := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range 200 {
		walk := series(rng, 0)
		past, future := walk[:2000], walk[2000:]
		below, above := wander(past)
		if allowed := (Span{slices.Min(past) - below, slices.Max(past) + above}); !allowed.holds(slices.Min(future)) || !allowed.holds(slices.Max(future)) {
			escaped++
		}
		if below, above := wander(series(rng, 1)); max(below, above) > 2 {
			widened++
		}
	}
	if escaped > 4 || widened > 0 {
		t.Errorf("of 200, %d walks left their limits, and %d noises had theirs widened", escaped, widened)
	}
}

func TestOnlyFaultsAreLeftOutOfATail(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		values := series(rng, 1)
		if n := len(normal(values, 0.3)); n != len(values) {
			t.Fatalf("%d normal values are left out", len(values)-n)
		}
		values[rng.IntN(2000)], values[2000+rng.IntN(2000)] = 20, -1e9
		if kept := normal(values, 0.3); len(kept) != len(values)-2 || math.Max(-slices.Min(kept), slices.Max(kept)) > 6 {
			t.Fatalf("of two faults, %d are left out", len(values)-len(kept))
		}
	}
}

func TestCodesAreToldFromReadings(t *testing.T) {
	for _, c := range []struct{ values, codes []float64 }{
		{[]float64{20.5, 21, -9999, 9999}, []float64{-9999, 9999}},
		{[]float64{400, 20000, -999}, []float64{-999}},
		{[]float64{-5.5, 30, -200, -200, -200}, []float64{-200}},
		{[]float64{0, 520, 999}, nil},
		{[]float64{0, 20, 99.9}, nil},
		{[]float64{0, 999}, nil},
		{[]float64{-1, -1, -1, 0.5, 30}, nil},
	} {
		column := feature.Column{Ordered: true}
		if findCodes(&column, c.values); !slices.Equal(column.Codes, c.codes) {
			t.Errorf("among %v the codes are %v, want %v", c.values, column.Codes, c.codes)
		}
	}
}
