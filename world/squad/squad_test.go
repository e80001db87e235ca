package squad

import (
	"math"
	"slices"
	"testing"

	"github.com/piaget/piaget/world"
)

const trials = 400

// play follows a script, and returns the share of trials won and the mean score.
func play(t *testing.T, settings string, script func(distance float64, visible bool) string) (won, score float64) {
	w, err := Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(trials) {
		o, err := w.Reset(seed)
		for ; err == nil && !o.Terminated && !o.Truncated; score -= o.Reward / trials {
			o, err = w.Step([]string{script(world.Number(o.Sensors[0]), o.Sensors[8] == "yes")})
		}
		if err != nil {
			t.Fatal(err)
		}
		if o.Sensors[7] == "0" {
			won += 1.0 / trials
		}
	}
	return won, score
}

// stalk crawls between two distances while in sight, and otherwise runs up to fire.
func stalk(from, to float64) func(float64, bool) string {
	return func(distance float64, visible bool) string {
		switch {
		case visible && distance < 100:
			return "stop-and-fire"
		case visible && distance < from && distance > to:
			return "crawl"
		}
		return "run"
	}
}

func TestScriptsFareAsTheRulesImply(t *testing.T) {
	for _, c := range []struct {
		name, settings       string
		from, to, won, score float64
	}{
		{"rush from near", "scenario=near", 0, 0, 1, 14},
		{"rush from far", "scenario=far", 0, 0, 0, 600},
		{"rush from either", "", 0, 0, 0.5, 307},
		{"crawl all the way", "scenario=far", 999, 0, 1, 307},
		{"stalk", "scenario=far", 255, 155, 1, 155},
		{"crawl too late", "scenario=far", 245, 155, 0, 600},
		{"run too early", "scenario=far", 255, 165, 0, 600},
	} {
		won, score := play(t, c.settings, stalk(c.from, c.to))
		if math.Abs(won-c.won) > 0.05 || math.Abs(score/c.score-1) > 0.1 {
			t.Errorf("%s: won %.2f in %.1f s, want %v in %v s", c.name, won, score, c.won, c.score)
		}
	}
}

func TestTheMountainHidesHalfOfTheStarts(t *testing.T) {
	w, _ := Open("scenario=mountain")
	hidden := 0
	for seed := range uint64(trials) {
		if o, _ := w.Reset(seed); o.Sensors[8] == "no" {
			hidden++
		}
	}
	if hidden < 0.42*trials || hidden > 0.58*trials {
		t.Errorf("%d of %d starts are hidden", hidden, trials)
	}
	_, open := play(t, "scenario=mixed", stalk(255, 155))
	if won, score := play(t, "scenario=mountain", stalk(255, 155)); won < 0.99 || score > open-5 {
		t.Errorf("running while hidden won %.2f in %.1f s, against %.1f s in the open", won, score, open)
	}
}

func TestALostTrialScoresTheWholeClock(t *testing.T) {
	if won, score := play(t, "scenario=near", func(float64, bool) string { return "run" }); won != 0 || math.Round(score) != trialTicks {
		t.Errorf("never firing won %v and scored %v", won, score)
	}
}

func TestVariationsKeepTheTrial(t *testing.T) {
	start := func(settings string) []string {
		w, _ := Open(settings)
		o, _ := w.Reset(3)
		return o.Sensors
	}
	plain := start("")
	if noisy := start("irrelevant=20"); len(noisy) != len(plain)+20 || !slices.Equal(noisy[:len(plain)], plain) {
		t.Errorf("got %v beside %v", noisy, plain)
	}
	if ratio := world.Number(start("units=imperial,ranges=2")[0]) / world.Number(plain[0]); math.Abs(ratio-2/0.3048) > 0.01 {
		t.Errorf("twice the distance in feet is %v times that in metres", ratio)
	}
}
