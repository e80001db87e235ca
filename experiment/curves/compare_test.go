package curves

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// flat returns curves with these areas.
func flat(areas ...float64) Condition {
	c := Condition{Trials: []float64{0, 1}}
	for _, area := range areas {
		c.Scores = append(c.Scores, []float64{area, area})
	}
	return c
}

func compare(t testing.TB, b, ab Condition, options Options) Comparison {
	t.Helper()
	c, err := Compare(b, ab, options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestWorkedValues(t *testing.T) {
	c := Condition{Trials: []float64{0, 20, 50}, Scores: [][]float64{{600, 200, 100}, {400, 400, 0}}}
	if got, want := c.Areas(), []float64{20*400 + 30*150, 20*400 + 30*200}; !slices.Equal(got, want) {
		t.Errorf("the areas are %v, not %v", got, want)
	}
	if means, errs := c.Mean(); !slices.Equal(means, []float64{500, 300, 50}) || !slices.EqualFunc(errs, []float64{100, 100, 50}, near) {
		t.Errorf("the means are %v with errors %v", means, errs)
	}
	// A share q of five values lies 4q places along them.
	for share, want := range map[float64]float64{0: 1, 0.025: 1.1, 0.5: 4, 0.975: 15.2, 1: 16} {
		if got := quantile([]float64{1, 2, 4, 8, 16}, share); !near(got, want) {
			t.Errorf("quantile %v is %v, not %v", share, got, want)
		}
	}
}

// Of the 16 equally likely resamples of this pool, one is as extreme as the experiment.
func TestThePValueAgreesWithACount(t *testing.T) {
	for twoTailed, want := range map[bool]float64{false: 1.0 / 16, true: 2.0 / 16} {
		if c := compare(t, flat(3, 3), flat(1, 1), Options{TwoTailed: twoTailed, Resamples: 100_000}); math.Abs(c.P-want) > 0.005 {
			t.Errorf("p is %v, not %v", c.P, want)
		}
	}
	if c := compare(t, flat(0.1, 0.1, 0.1), flat(0.1, 0.1), Options{}); c.P != 1 {
		t.Errorf("identical curves have p = %v", c.P)
	}
}

func TestARatioAboveOneAlwaysMeansHelp(t *testing.T) {
	large, small := flat(19, 20, 21, 20, 20), flat(9, 10, 11, 10, 10)
	deep, shallow := flat(-19, -20, -21, -20, -20), flat(-9, -10, -11, -10, -10)
	for _, test := range []struct {
		worse, better Condition
		higher        bool
	}{{large, small, false}, {small, large, true}, {deep, shallow, true}, {shallow, deep, false}} {
		help := compare(t, test.worse, test.better, Options{HigherIsBetter: test.higher})
		if !near(*help.Ratio, 2) || !near(help.Gain, 10) || help.P > 0.01 || *help.Low >= 2 || *help.High <= 2 {
			t.Errorf("%v: ratio %v in %+v", test, *help.Ratio, help)
		}
		if harm := compare(t, test.better, test.worse, Options{HigherIsBetter: test.higher}); !near(*harm.Ratio, 0.5) || harm.P < 0.99 {
			t.Errorf("%v, swapped: ratio %v in %+v", test, *harm.Ratio, harm)
		}
		if harm := compare(t, test.better, test.worse, Options{HigherIsBetter: test.higher, TwoTailed: true}); harm.P > 0.02 {
			t.Errorf("%v: a two-tailed test missed the harm, with p = %v", test, harm.P)
		}
	}
}

func TestMeaninglessRatiosAreWithheld(t *testing.T) {
	b := flat(9, 10, 11, 10, 9, 11)
	for _, test := range []struct {
		ab  Condition
		why string
	}{
		{flat(-1, -2, -1, -2, -1), "mixed sign"},
		{flat(-1, 2, 1, 2, 1), "mixed sign"},
		{flat(0, 0, 0, 0, 0), "near zero"},
		{flat(0, 0, 0, 0, 1), "near zero"},
		{flat(1e-6, 2e-6, 1e-6, 1e-6, 1e-6), "near zero"},
	} {
		if c := compare(t, b, test.ab, Options{}); c.Ratio != nil || !strings.Contains(c.NoRatio, test.why) || c.P > 0.01 || c.GainLow <= 0 {
			t.Errorf("%v: %+v", test.ab, c)
		}
	}
}

func TestAnIntervalIsNeverInfinite(t *testing.T) {
	// About 2.5% of the resamples draw only zeros, which puts them at the interval's very edge.
	b, ab := flat(9, 10, 11, 10, 9, 11, 10, 10), flat(0, 0, 0, 0, 0, 1, 2, 3)
	for seed := range uint64(50) {
		if c := compare(t, b, ab, Options{Resamples: 199, Seed: seed}); c.High != nil && !usable(*c.High) {
			t.Fatalf("with seed %d the interval ends at %v", seed, *c.High)
		}
	}
}

func TestUnusableCurvesAreRefused(t *testing.T) {
	for want, ab := range map[string]Condition{
		"at least 2 replications": flat(1),
		"at least 2 tests":        {Trials: []float64{0}, Scores: [][]float64{{1}, {2}}},
		"rising":                  {Trials: []float64{1, 0}, Scores: [][]float64{{1, 1}, {2, 2}}},
		"finite score":            flat(1, math.NaN()),
		"B spans trials 0 to 1":   {Trials: []float64{0, 2}, Scores: [][]float64{{1, 1}, {2, 2}}},
	} {
		if _, err := Compare(flat(1, 2), ab, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// simulate returns 8 noisy curves that fall from 600 to 100, each at its own rate, times a factor.
func simulate(rng *rand.Rand, factor float64) (c Condition) {
	for trials := 0.0; trials <= 300; trials += 20 {
		c.Trials = append(c.Trials, trials)
	}
	for range 8 {
		pace := 50 * math.Exp(0.7*rng.NormFloat64())
		var scores []float64
		for _, trials := range c.Trials {
			scores = append(scores, factor*(100+500*math.Exp(-trials/pace)+20*rng.NormFloat64()))
		}
		c.Scores = append(c.Scores, scores)
	}
	return c
}

func TestCalibration(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates 6,000 experiments")
	}
	const experiments = 2000
	rng := rand.New(rand.NewPCG(1, 1))
	share := func(trueRatio float64, twoTailed bool, holds func(Comparison) bool) (percent float64) {
		for range experiments {
			if holds(compare(t, simulate(rng, trueRatio), simulate(rng, 1), Options{TwoTailed: twoTailed, Resamples: 999, Seed: rng.Uint64()})) {
				percent += 100.0 / experiments
			}
		}
		return percent
	}
	for _, twoTailed := range []bool{false, true} {
		rejected := share(1, twoTailed, func(c Comparison) bool { return c.P < 0.05 })
		if t.Logf("two-tailed %v: %.2f%% rejected", twoTailed, rejected); rejected < 3 || rejected > 7 {
			t.Error("that is not 3% to 7%")
		}
	}
	covered := share(1.5, false, func(c Comparison) bool { return *c.Low <= 1.5 && 1.5 <= *c.High })
	if t.Logf("%.2f%% of intervals hold the true ratio", covered); math.Abs(covered-90) > 2 {
		t.Error("the docs and the report say about 90%")
	}
}
