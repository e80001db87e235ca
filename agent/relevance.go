package agent

// Whether a measurement bears on a task. Take the steps with the same situation and action, and put them
// in the order of the measurement before them. If it bears, neighbours turn out more alike than they do
// in a random order. This is the runs test of Wald and Wolfowitz, and needs no rule to have been found yet.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/world"
)

// An attempt is an action that was taken after some outputs.
type attempt struct {
	before []string
	// results are what the task is about: the reward, whether the goal was met, and whether the episode terminated.
	results [3]float64
}

// A comparison groups attempts by their situation and action.
type comparison struct {
	groups               [][]attempt
	attempts, situations int
	lastNew              int  // the attempts before the latest group began
	varied               bool // some attempts had other results than the first
}

func (m *objective) compare(steps []piaget.Step, measured []int) (c comparison) {
	groups := map[string]int{}
	situations := map[string]bool{}
	sensors := len(m.spec.Sensors)
	for i := 1; i < len(steps); i++ {
		step, a := steps[i], attempt{before: steps[i-1].Outputs}
		if isReset(step) || step.Gap {
			continue
		}
		if m.met(step.Outputs) {
			a.results[1] = 1
		} else if m.goal == nil && !math.IsNaN(world.Number(step.Outputs[sensors])) {
			a.results[0] = world.Number(step.Outputs[sensors])
		}
		if m.spec.Terminates && experience.Ends(step.Outputs[len(step.Outputs)-1]) {
			a.results[2] = 1
		}
		seen := slices.Clone(a.before[:sensors])
		for _, j := range measured {
			seen[j] = ""
		}
		situation := strings.Join(seen, "\x00")
		key := situation + "\x00" + strings.Join(step.Inputs, "\x00")
		g, ok := groups[key]
		if !ok {
			g = len(c.groups)
			c.lastNew = c.attempts
			groups[key] = g
			situations[situation] = true
			c.groups = append(c.groups, nil)
		}
		c.groups[g] = append(c.groups[g], a)
		c.attempts++
		c.varied = c.varied || a.results != c.groups[0][0].results
	}
	c.situations = len(situations)
	return c
}

// recurrent reports whether there are situations to plan over: several, which recur.
func (c comparison) recurrent() bool {
	const repeats = 4
	return c.situations > 1 && c.attempts-len(c.groups) >= repeats
}

// uniform reports whether all attempts have turned out alike, and the later half has tried nothing new.
func (c comparison) uniform() bool { return !c.varied && 2*c.lastNew < c.attempts }

// dependOn reports whether any result depends on any of some sensors.
func (c comparison) dependOn(sensors []int) bool {
	// The margin is in standard deviations, and in whole differences for results too rare to have those.
	const shuffles, deviations, differences = 24, 4, 2
	rng := rand.New(rand.NewPCG(0, policyStream))
	for result := range len(attempt{}.results) {
		c.rank(result)
		var mean, square float64
		for range shuffles {
			r := c.roughness(result, func(g []attempt) { rng.Shuffle(len(g), func(i, j int) { g[i], g[j] = g[j], g[i] }) })
			mean += r / shuffles
			square += float64(r*r) / shuffles
		}
		byChance := mean - differences - float64(deviations*math.Sqrt(max(square-float64(mean*mean), 0)))
		for _, sensor := range sensors {
			order := func(a, b attempt) int {
				return cmp.Compare(world.Number(a.before[sensor]), world.Number(b.before[sensor]))
			}
			if byChance > 0 && c.roughness(result, func(g []attempt) { slices.SortStableFunc(g, order) }) < byChance {
				return true
			}
		}
	}
	return false
}

// rank replaces a result by its rank among the distinct ones, from 0 to 1, so that no prize drowns the rest.
func (c comparison) rank(result int) {
	var levels []float64
	for _, a := range slices.Concat(c.groups...) {
		levels = append(levels, a.results[result])
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	for _, g := range c.groups {
		for i := range g {
			rank, _ := slices.BinarySearch(levels, g[i].results[result])
			g[i].results[result] = float64(rank) / float64(max(len(levels)-1, 1))
		}
	}
}

// roughness arranges each group, and sums how far a result differs between neighbours.
func (c comparison) roughness(result int, arrange func([]attempt)) (sum float64) {
	for _, g := range c.groups {
		arrange(g)
		for i := 1; i < len(g); i++ {
			sum += math.Abs(g[i].results[result] - g[i-1].results[result])
		}
	}
	return sum
}
