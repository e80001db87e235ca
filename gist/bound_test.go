package gist_test

import (
	"math/rand/v2"
	"testing"

	"github.com/piaget/piaget/gist"
)

// One gait is best everywhere, so what is truly left to gain follows from the gaits that a gist uses.
func TestWhatIsLeftToGainIsWithinTheStatedBound(t *testing.T) {
	speeds := map[string]float64{"amble": 0.9, "walk": 1, "stride": 1.02, "march": 1.04}
	w := &toy{goal: "place > 40", actions: []string{"amble", "walk", "stride", "march"}, sensors: []string{"place"}}
	w.start = func(*rand.Rand) []float64 { return []float64{0} }
	w.script = func([]float64) string { return "march" }
	w.tick = func(x []float64, action string) bool {
		x[0] += speeds[action] + 0.2*w.rng.NormFloat64()
		return false
	}
	const sampling = 0.005 // the error of the two means over the same trials
	broken, runs := 0, max(*seeds, 10)
	for seed := range uint64(runs) {
		l := must(gist.NewLearner(w.Spec(), gist.Options{Seed: seed}))
		for trials := 0; !l.Settled(); trials++ {
			if must(l.Trial(background, w)); trials > 3000 {
				t.Fatalf("seed %d never settled on\n%s", seed, l.Gist())
			}
		}
		follower, ticks := must(l.Gist().Follow(w.Spec())), 0.0
		for trial := range uint64(testTrials) {
			ticks += float64(must(follower.Trial(background, w, trial)).Ticks) / testTrials
		}
		left, bound := 1-w.scripted()/ticks, *l.Gist().Describe().LeftToGain
		t.Logf("after %d trials %.3f is left, and the bound is %.3f", l.Gist().Describe().Trials, left, bound)
		if bound > 0.05 {
			t.Errorf("seed %d settled with a bound of %v", seed, bound)
		}
		if left > bound+sampling {
			broken++
		}
	}
	if broken > runs/10 {
		t.Errorf("the bound was wrong in %d of %d runs", broken, runs)
	}
}
