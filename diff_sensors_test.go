package piaget_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/mealy"
)

var weatherColumns = []string{"air", "wind", "walk", "twice", "meter"}

// weather has a slow daily reading, white noise, a random walk, a reading that follows that, and a
// running total. One of them is distorted.
func weather(t *testing.T, seed uint64, column string, distort func(float64, *rand.Rand) float64) *piaget.Model {
	rng := rand.New(rand.NewPCG(seed, 0))
	var steps []piaget.Step
	var walk, meter float64
	for row := range 2000 {
		walk += rng.NormFloat64()
		meter += rng.Float64()
		air := 50 + 3*math.Sin(float64(seed)+float64(row)/50) + 0.1*rng.NormFloat64()
		var step piaget.Step
		for c, x := range []float64{air, 20 + rng.NormFloat64(), walk, 2*walk + 0.1*rng.NormFloat64(), meter} {
			if weatherColumns[c] == column {
				x = distort(x, rng)
			}
			step.Outputs = append(step.Outputs, strconv.FormatFloat(x, 'f', 2, 64))
		}
		steps = append(steps, step)
	}
	return learn(t, piaget.Layout{Outputs: weatherColumns, Numbers: weatherColumns}, steps)
}

func TestASensorsFaultIsNamed(t *testing.T) {
	before := weather(t, 1, "", nil)
	for _, c := range []struct {
		column, want        string
		offset, gain, noise float64
	}{
		{"air", "an offset of +20", 20, 1, 0},
		{"air", "a gain of 1.2", 0, 1.2, 0},
		{"wind", "an offset of -2", -2, 1, 0},
		{"air", "times the noise", 0, 1, 0.3},
		{"meter", "a gain of", 0, 1.5, 0},
	} {
		after := weather(t, 2, c.column, func(x float64, rng *rand.Rand) float64 { return c.gain*x + c.offset + c.noise*rng.NormFloat64() })
		for _, got := range []piaget.Comparison{must(before.Diff(after)), must(rulesOnly(before).Diff(after))} {
			elsewhere := slices.ContainsFunc(got.Differences, func(d piaget.Difference) bool { return d.Column != c.column })
			if elsewhere || !strings.Contains(got.String(), c.want) {
				t.Errorf("%s with %s:\n%v", c.column, c.want, got)
			}
		}
	}
	slightly := weather(t, 2, "twice", func(x float64, _ *rand.Rand) float64 { return x + 0.5 })
	if got := must(before.Diff(slightly)); !strings.Contains(got.String(), "for the same") {
		t.Errorf("a small offset in a reading that wanders with another:\n%v", got)
	}
}

func TestSoundSensorsDoNotDiffer(t *testing.T) {
	var models []*piaget.Model
	for seed := range uint64(seeds(4)) {
		after := weather(t, seed+10, "", nil)
		for _, before := range models {
			for _, got := range []piaget.Comparison{must(before.Diff(after)), must(rulesOnly(before).Diff(rulesOnly(after)))} {
				if len(got.Differences) > 0 {
					t.Errorf("seed %d, rules only %v:\n%v", seed, got.RulesOnly, got)
				}
			}
		}
		models = append(models, after)
	}
}

// tanks fill and drain apart from each other, with nearly the same period.
func tanks(t *testing.T, seed uint64) *piaget.Model {
	rng := rand.New(rand.NewPCG(seed, 0))
	levels, pumps := []float64{45, 50, 55}, make([]int, 3)
	var steps []piaget.Step
	for range 3000 {
		var step piaget.Step
		for i := range levels {
			levels[i] += 1.9*float64(pumps[i]) - 0.7 + 0.1*rng.NormFloat64()
			if levels[i] < 40 {
				pumps[i] = 1
			} else if levels[i] > 60+float64(i)/10 {
				pumps[i] = 0
			}
			step.Outputs = append(step.Outputs, strconv.FormatFloat(levels[i], 'f', 2, 64), strconv.Itoa(pumps[i]))
		}
		steps = append(steps, step)
	}
	columns := strings.Fields("level0 pump0 level1 pump1 level2 pump2")
	return learn(t, piaget.Layout{Outputs: columns, Numbers: columns}, steps)
}

func TestCyclesThatDriftOutOfStepDoNotDiffer(t *testing.T) {
	for seed := range uint64(seeds(3)) {
		if got := must(tanks(t, seed).Diff(tanks(t, seed+100))); len(got.Differences) > 0 {
			t.Errorf("seed %d:\n%v", seed, got)
		}
	}
}

func TestNoLineIsToldTwice(t *testing.T) {
	got := compared(t, noisy(pawl, 0.01, "true false"), noisy(pawl, 0.2, "true false"), 1500)
	told := map[[2]string]bool{}
	for _, d := range got.Differences {
		if d.Before == d.After || told[[2]string{d.Before, d.After}] {
			t.Errorf("the comparison is\n%v", got)
		}
		told[[2]string{d.Before, d.After}] = true
	}
	if len(told) == 0 {
		t.Error("more noise is no difference")
	}
}

func TestRulesAloneAreCompared(t *testing.T) {
	alone := func(before, after *piaget.Model) piaget.Comparison {
		return must(rulesOnly(before).Diff(rulesOnly(after)))
	}
	of := func(s system, seed uint64) *piaget.Model { return learn(t, simple, s.episodes(2000, seed)) }
	for seed := range uint64(seeds(3)) {
		truth := must(mealy.Random(6, 3, 3, seed))
		before, changed := of(machine(truth), 1), altered(truth, seed)
		if c := alone(before, of(machine(changed), 2)); c.Sequence == nil || len(c.Sequence.Steps) != len(mealy.Distinguish(truth, changed)) {
			t.Errorf("seed %d, a changed machine:\n%v", seed, c)
		}
		if c := alone(before, of(machine(truth), 2)); len(c.Differences)+len(c.Notes) > 0 || !c.RulesOnly {
			t.Errorf("seed %d, one machine: %q\n%v", seed, c.Notes, c)
		}
	}
	orders := func(seed uint64, cut int) *piaget.Model {
		return eventModel(t, sideBySide(300, seed, func(i int, rng *rand.Rand) []string {
			log := order(rng)
			return log[:len(log)-i%2*cut]
		}))
	}
	for name, models := range map[string][3]*piaget.Model{
		"odds":      {of(die("1 2 3 3 3 3"), 1), of(die("1 2 3 3 3 3"), 2), of(die("1 2 2 2 2 3"), 3)},
		"threshold": {cistern(4.5, 0.3, 1), cistern(4.5, 0.3, 2), cistern(4.2, 0.3, 3)},
		"relation":  {cistern(4.5, 0.3, 1), cistern(4.5, 0.3, 3), cistern(4.5, 0.25, 2)},
		"ending":    {orders(1, 0), orders(2, 0), orders(3, 1)},
	} {
		if same, other := alone(models[0], models[1]), alone(models[0], models[2]); len(same.Differences) > 0 || len(other.Differences) == 0 {
			t.Errorf("%s: with the same system\n%vand with another\n%v", name, same, other)
		}
	}
}
