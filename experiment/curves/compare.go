package curves

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Options adjust a comparison. The zero value is the paper's: lower scores are better, and the test
// asks only whether transfer helps.
type Options struct {
	HigherIsBetter bool `json:"higher_is_better"`
	// TwoTailed asks whether transfer helps or harms.
	TwoTailed bool `json:"two_tailed"`
	// Resamples is the size of each bootstrap. Zero means 9,999.
	Resamples int    `json:"resamples"`
	Seed      uint64 `json:"seed"`
}

// A Comparison says how much transfer helped.
type Comparison struct {
	// Ratio is that of the two areas, taken the way round that puts it above 1 if transfer helps.
	// Low and High bound its 95% interval. All three are nil if a ratio would mean nothing, and
	// NoRatio then says why.
	Ratio   *float64 `json:"ratio"`
	Low     *float64 `json:"low"`
	High    *float64 `json:"high"`
	NoRatio string   `json:"no_ratio,omitempty"`
	// P is how likely so large an effect is with no transfer. It tests the ratio, or failing that the gain.
	P float64 `json:"p"`

	// AreaB and AreaAB are the areas under the mean curves.
	AreaB  float64 `json:"area_b"`
	AreaAB float64 `json:"area_ab"`
	// Gain is their difference, above 0 if transfer helps. GainLow and GainHigh bound its 95% interval.
	Gain     float64 `json:"gain"`
	GainLow  float64 `json:"gain_low"`
	GainHigh float64 `json:"gain_high"`

	Options
}

// Compare measures transfer, given the control condition and the transfer condition. They may differ
// in their numbers of replications and tests, but must span the same trials.
func Compare(b, ab Condition, options Options) (Comparison, error) {
	if err := checkComparable(b, ab); err != nil {
		return Comparison{}, err
	}
	if options.Resamples = cmp.Or(options.Resamples, 9999); options.Resamples < 0 {
		return Comparison{}, errors.New("the number of resamples cannot be negative")
	}
	// Sorted, so that the order of the replications does not matter.
	control, transfer := slices.Sorted(slices.Values(b.Areas())), slices.Sorted(slices.Values(ab.Areas()))
	pooled := slices.Concat(control, transfer)
	rng := rand.New(rand.NewPCG(options.Seed, 0))
	resample := func(fromB, fromAB []float64) []pair {
		pairs := make([]pair, options.Resamples)
		for i := range pairs {
			pairs[i] = pair{meanOfDraws(fromB, len(control), rng), meanOfDraws(fromAB, len(transfer), rng)}
		}
		return pairs
	}
	seen := pair{stat.Mean(control, nil), stat.Mean(transfer, nil)}
	null, bootstrap := resample(pooled, pooled), resample(control, transfer)

	c := Comparison{AreaB: seen.b, AreaAB: seen.ab, Options: options, NoRatio: whyNoRatio(pooled, bootstrap)}
	c.Gain = options.gain(seen)
	c.GainLow, c.GainHigh = interval(bootstrap, options.gain)
	if c.NoRatio != "" {
		c.P = options.pValue(seen, null, options.gain)
		return c, nil
	}
	low, high := interval(bootstrap, options.ratio)
	c.Ratio, c.Low, c.High = new(options.ratio(seen)), &low, &high
	c.P = options.pValue(seen, null, options.ratio)
	return c, nil
}

func checkComparable(b, ab Condition) error {
	if err := b.validate(); err != nil {
		return fmt.Errorf("condition B: %w", err)
	}
	if err := ab.validate(); err != nil {
		return fmt.Errorf("condition AB: %w", err)
	}
	span := func(c Condition) string { return fmt.Sprintf("%v to %v", c.Trials[0], c.Trials[len(c.Trials)-1]) }
	if span(b) != span(ab) {
		return fmt.Errorf("the areas cannot be compared, since B spans trials %s and AB %s; count both from the start of task B, and cut them to one length", span(b), span(ab))
	}
	return nil
}

// A pair holds the two conditions' mean areas, in the experiment or in a resample of it.
type pair struct{ b, ab float64 }

func meanOfDraws(areas []float64, draws int, rng *rand.Rand) (mean float64) {
	for range draws {
		mean += areas[rng.IntN(len(areas))]
	}
	return mean / float64(draws)
}

func (o Options) gain(p pair) float64 {
	if o.HigherIsBetter {
		return p.ab - p.b
	}
	return p.b - p.ab
}

// ratio takes areas of one sign. Of negative ones, such as costs written as rewards, the higher is the smaller.
func (o Options) ratio(p pair) float64 {
	switch negative := p.b+p.ab < 0; {
	case p.b == p.ab:
		return 1
	case o.HigherIsBetter != negative:
		return math.Abs(p.ab / p.b)
	}
	return math.Abs(p.b / p.ab)
}

func whyNoRatio(areas []float64, bootstrap []pair) string {
	const nearZero = 1e-3
	if slices.Min(areas) < 0 && slices.Max(areas) > 0 {
		return "the areas are of mixed sign"
	}
	// Counted rather than measured, so that the ratio's interval cannot reach one infinite resample.
	_, reached := interval(bootstrap, func(p pair) float64 {
		if b, ab := math.Abs(p.b), math.Abs(p.ab); min(b, ab) <= nearZero*max(b, ab) {
			return 1
		}
		return 0
	})
	if reached > 0 {
		return "an area is too near zero"
	}
	return ""
}

// pValue departs from the paper in counting ties, and the experiment itself, among the resamples.
// Otherwise identical curves would be significant, and p could be 0.
func (o Options) pValue(seen pair, null []pair, effect func(pair) float64) float64 {
	observed := effect(seen)
	rounding := 1e-9 * math.Abs(observed)
	above, below := 1.0, 1.0
	for _, p := range null {
		if effect(p) >= observed-rounding {
			above++
		}
		if effect(p) <= observed+rounding {
			below++
		}
	}
	if o.TwoTailed {
		above = 2 * min(above, below)
	}
	return min(1, above/float64(len(null)+1))
}

// interval returns the bounds of the middle 95% of an effect's values.
func interval(pairs []pair, effect func(pair) float64) (low, high float64) {
	values := make([]float64, len(pairs))
	for i, p := range pairs {
		values[i] = effect(p)
	}
	slices.Sort(values)
	return quantile(values, 0.025), quantile(values, 0.975)
}

// quantile interpolates as R and NumPy do by default, which gonum does not.
func quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if part == 0 {
		return below
	}
	return below + part*(sorted[int(whole)+1]-below)
}
