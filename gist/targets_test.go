package gist_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

var seeds = flag.Int("seeds", 0, "measure every scenario and variation over so many seeds, and log the medians")

var firstSeed = flag.Uint64("first", 1, "the first of those seeds, for TestSquad and TestCat")

const testTrials = 40

// A variation changes a world. Its sensors show so many units for each metre of the plain world.
type variation struct {
	settings              string
	ranges, speeds, units float64
}

var variations = []variation{
	{"", 1, 1, 1},
	{",ranges=1.33,speeds=1.33,units=imperial,irrelevant=20", 1.33, 1.33, 1.33 / 0.3048},
	{",ranges=0.67,speeds=0.67", 0.67, 0.67, 0.67},
	{",ranges=0.67,speeds=1.33", 0.67, 1.33, 0.67},
	{",ranges=1.33", 1.33, 1, 1.33},
}

// rush is the distance from which a run gets within 100 m before the opponent flees.
func (v variation) rush() float64 { return 100 + 60*v.speeds/v.ranges }

// script is the best squad policy that we know.
func (v variation) script(sensors []string) string {
	switch distance, visible := world.Number(sensors[0])/v.units, sensors[8] == "yes"; {
	case visible && distance < 99.9:
		return "stop-and-fire"
	case visible && distance > v.rush()-0.1 && distance < 250.1:
		return "crawl"
	}
	return "run"
}

// figures holds one value for each seed, by name.
type figures map[string][]float64

func (f figures) add(name string, value float64) { f[name] = append(f[name], value) }

func (f figures) flag(name string, holds bool) {
	if f.add(name, 0); holds {
		f[name][len(f[name])-1] = 1
	}
}

func (f figures) median(name string) float64 {
	sorted := slices.Sorted(slices.Values(f[name]))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// meeting returns the number of seeds on which a figure meets its target.
func (f figures) meeting(name string, low, high float64) int {
	return len(slices.DeleteFunc(slices.Clone(f[name]), func(x float64) bool { return x < low || x > high }))
}

func (f figures) log(t *testing.T, name string, low, high float64) {
	t.Helper()
	t.Logf("%s: %.4g (%d of %d seeds within %.4g to %.4g)", name, f.median(name), f.meeting(name, low, high), len(f[name]), low, high)
}

// want logs a figure, and fails if its median misses the target.
func (f figures) want(t *testing.T, name string, low, high float64) {
	t.Helper()
	f.log(t, name, low, high)
	if median := f.median(name); median < low || median > high {
		t.Errorf("the median of %q misses its target", name)
	}
}

// A tally counts, for each figure, the runs and those that met its target.
type tally struct{ runs, met map[string]int }

func newTally() tally { return tally{map[string]int{}, map[string]int{}} }

func (c tally) add(name string, met, runs int) {
	c.met[name] += met
	c.runs[name] += runs
}

// want fails if fewer runs met a target than its measured share, less 2.5 standard errors of a sample of 25.
func (c tally) want(t *testing.T, where string, shares map[string]float64) {
	t.Helper()
	for name, runs := range c.runs {
		share := shares[name]
		if least := (share - 0.5*math.Sqrt(share*(1-share))) * float64(runs); float64(c.met[name]) < least {
			t.Errorf("%s, %d of %d runs meet the target for %q, want at least %.1f", where, c.met[name], runs, name, least)
		}
	}
}

// The target is that the median run meets each figure. With the mountain a run either learns the crawl or is far
// off, so the median of a few says more of their seeds than of the learner. These are the shares of runs that are
// expected to meet each figure. They come from 100 runs or more on other seeds than the test's, from 2001 on.
var (
	openShares = map[string]float64{
		"states": 0.99, "won at 100": 0.833, "won at 300": 0.958, "time against the script": 0.917,
		"fires from": 0.867, "crawls from": 0.963, "crawls to": 0.963,
	}
	mountainShares = map[string]float64{
		"states": 1, "won at 100": 0.645, "won at 300": 0.94, "time against the script": 0.8,
		"fires from": 0.86, "crawls from": 0.73, "crawls to": 0.88, "runs while hidden": 0.85,
	}
)

// sampleSize is the number of seeds on which a scenario is measured. Without -seeds it is a few.
func sampleSize(scenario string, variation int) int {
	switch {
	case *seeds > 0:
		return *seeds
	case testing.Short() && (variation > 0 || scenario == "mountain"):
		return 0
	case scenario == "mountain":
		return 6
	case variation > 1:
		return 0
	case variation > 0:
		return 3
	}
	return 5
}

// measure runs a subtest for each scenario and variation.
func measure(t *testing.T, name string, scenarios []string, run func(*testing.T, string, world.World, variation, []*gist.Learner)) {
	for i, v := range variations {
		for _, scenario := range scenarios {
			n := sampleSize(scenario, i)
			if n == 0 {
				continue
			}
			t.Run(scenario+v.settings, func(t *testing.T) {
				w := must(builtin.Open(name + ":scenario=" + scenario + v.settings))
				var learners []*gist.Learner
				first := *firstSeed
				if *seeds == 0 { // one seed fares much alike in all variations, so a small sample takes others for each
					first += uint64(i * n)
				}
				for seed := range uint64(n) {
					learners = append(learners, must(gist.NewLearner(w.Spec(), gist.Options{Seed: first + seed})))
				}
				run(t, scenario, w, v, learners)
			})
		}
	}
}

// race returns a gist's time to the goal as a multiple of the script's, on the same trials. It shows
// each of the gist's actions to see.
func race(w world.World, g *gist.Gist, script func([]string) []string, see func(sensors, action []string)) float64 {
	f := must(g.Follow(w.Spec()))
	score := func(act func([]string) []string) (total float64) {
		for seed := range uint64(testTrials) {
			f.Reset()
			for o := must(w.Reset(seed)); !o.Terminated && !o.Truncated; total += o.Reward {
				o = must(w.Step(act(o.Sensors)))
			}
		}
		return total
	}
	return score(func(sensors []string) []string {
		action := must(f.Decide(sensors)).Action
		see(sensors, action)
		return action
	}) / score(script)
}

func TestSquad(t *testing.T) {
	open, mountain := newTally(), newTally()
	measure(t, "squad", []string{"far", "near", "mixed", "mountain"}, func(t *testing.T, scenario string, w world.World, v variation, learners []*gist.Learner) {
		f := figures{}
		for _, l := range learners {
			f.add("won at 100", 100*must(train(l, w, 100).Test(background, w, testTrials, 0)).Won)
			g := train(l, w, 200)
			f.add("won at 300", 100*must(g.Test(background, w, testTrials, 0)).Won)
			f.add("states", float64(len(g.Describe().States)))

			// The boundaries are read from behaviour in sight, so they do not depend on how the gist words them.
			crawlFrom, crawlTo, fireFrom, hidden, runs := 0.0, 999.0, 0.0, 0.0, 0.0
			f.add("time against the script", race(w, g, func(s []string) []string { return []string{v.script(s)} }, func(sensors, action []string) {
				switch distance := world.Number(sensors[0]) / v.units; {
				case sensors[8] == "no":
					if hidden++; action[0] == "run" {
						runs++
					}
				case sensors[4] != "0": // the opponent flees
				case action[0] == "crawl":
					crawlFrom, crawlTo = max(crawlFrom, distance), min(crawlTo, distance)
				case action[0] == "stop-and-fire":
					fireFrom = max(fireFrom, distance)
				}
			}))
			f.add("crawls from", crawlFrom)
			f.add("crawls to", crawlTo)
			f.add("fires from", fireFrom)
			f.add("runs while hidden", 100*runs/max(hidden, 1))
		}
		counts := open
		if scenario == "mountain" {
			counts = mountain
		}
		want := func(name string, low, high float64) {
			counts.add(name, f.meeting(name, low, high), len(learners))
			if scenario == "mountain" || len(learners) < 5 { // the median would be a matter of luck
				f.log(t, name, low, high)
			} else {
				f.want(t, name, low, high)
			}
		}
		slack := 15 / max(v.ranges, 1)
		want("won at 300", 95, 100.1)
		want("states", 2, 12)
		want("won at 100", 95, 100.1)
		want("time against the script", 0, 1.25)
		want("fires from", 100-slack, 100+slack)
		if scenario != "near" {
			want("crawls from", 250-slack, 250+slack)
			want("crawls to", v.rush()-slack, v.rush()+slack)
		}
		if scenario == "mountain" {
			want("runs while hidden", 95, 100.1)
		}
	})
	open.want(t, "in the open", openShares)
	mountain.want(t, "with the mountain", mountainShares)
}

// One start in eight is too far for a rush. Of seeds 3000 to 3149, 82% have mended that after 100 trials.
func TestRareStartsThatAreTooFarAreMendedSoon(t *testing.T) {
	f := figures{}
	for seed := range uint64(20) {
		w, g := learn("squad:scenario=near,ranges=1.33", gist.Options{Seed: seed + 1}, 100)
		f.add("won", 100*must(g.Test(background, w, testTrials, 0)).Won)
	}
	if mended := f.meeting("won", 95, 100.1); mended < 14 {
		t.Errorf("%d of 20 seeds win 95%%", mended)
	}
}

func TestCat(t *testing.T) {
	measure(t, "cat", []string{"chase", "push"}, func(t *testing.T, scenario string, w world.World, v variation, learners []*gist.Learner) {
		frightPace := w.Spec().Effectors[1].High / 3
		f := figures{}
		for _, l := range learners {
			g := train(l, w, 300)
			f.add("won at 300", 100*must(g.Test(background, w, testTrials, 0)).Won)
			f.add("states", float64(len(g.Describe().States)))
			slowsAt, forceAt, used := math.Inf(1), 0.0, map[string]bool{}
			race(w, g, func([]string) []string { return []string{"rest", fmt.Sprint(frightPace)} }, func(sensors, action []string) {
				if used[action[0]] = true; action[0] == "apply-force" {
					forceAt = max(forceAt, world.Number(sensors[5])/v.units)
				} else if world.Number(action[1]) > frightPace {
					slowsAt = min(slowsAt, world.Number(sensors[4])/v.units)
				}
			})
			f.add("last hurries at", slowsAt)
			f.flag("moves to the block, then pushes in contact", len(used) == 2 && used["move-to"] && forceAt > 0 && forceAt <= 0.51)
		}
		f.want(t, "won at 300", 95, 100.1)
		if f.want(t, "states", 2, 12); scenario == "chase" {
			f.want(t, "last hurries at", 2.99, 4.5) // the cat takes fright within 3 m
		} else {
			f.want(t, "moves to the block, then pushes in contact", 1, 1)
		}
	})
}

// The paper's Jean learned from near starts to run at the opponent and then fire.
func TestThePaperSettingLearnsToRunAndFire(t *testing.T) {
	learned := 0
	for seed := range uint64(8) {
		w, g := learn("squad:scenario=near", gist.Options{Paper: true, Seed: seed}, 200)
		if states := len(g.Describe().States); states < 2 || states > 11 {
			t.Errorf("ten chances to split left %d states", states)
		}
		if must(g.Test(background, w, testTrials, 0)).Won >= 0.9 {
			learned++
		}
	}
	if learned < 6 {
		t.Errorf("%d of 8 seeds learned", learned)
	}
}

func TestThePaperSettingSplitsOnlyAtTheEndOfAnIntervalAndThenForgets(t *testing.T) {
	w := must(builtin.Open("squad"))
	l := must(gist.NewLearner(w.Spec(), gist.Options{Paper: true, Seed: 1}))
	states := 1
	for trial := 1; trial <= 100; trial++ {
		g := train(l, w, 1)
		split := len(g.Describe().States) - states
		states += split
		if split != 0 && (split != 1 || trial%20 != 0 || g.Atlas().Trials != nil) {
			t.Errorf("trial %d added %d states, and kept %d trials", trial, split, len(g.Atlas().Trials))
		}
	}
	if states == 1 {
		t.Error("it never split")
	}
}

// The paper setting won 78% of trials on seeds 3100 to 3115, and is held to that less three standard errors.
func TestThePaperSettingInEachScenario(t *testing.T) {
	if *seeds == 0 {
		t.Skip("give -seeds 20")
	}
	f, mean := figures{}, 0.0
	scenarios := []string{"far", "near", "mixed", "mountain"}
	for _, scenario := range scenarios {
		for seed := range uint64(*seeds) {
			w, g := learn("squad:scenario="+scenario, gist.Options{Paper: true, Seed: seed + 1}, 300)
			won := 100 * must(g.Test(background, w, testTrials, 0)).Won
			f.add(scenario, won)
			mean += won / float64(len(scenarios)**seeds)
		}
		f.log(t, scenario, 90, 100.1)
	}
	t.Logf("mean: %.4g", mean)
	if mean < 65 {
		t.Errorf("it wins %.4g%% of trials, want at least 65%%", mean)
	}
}

// BenchmarkSquad shows the cost of learning, with the world's own, as the trials grow tenfold.
func BenchmarkSquad(b *testing.B) {
	for _, trials := range []int{300, 3000} {
		b.Run(fmt.Sprint(trials), func(b *testing.B) {
			seed := uint64(0)
			for b.Loop() {
				seed++
				learn("squad", gist.Options{Seed: seed}, trials)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*trials), "ms/trial")
		})
	}
}
