package control

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A scene is one imagined trial's start and luck. Policies are compared on the same scenes.
type scene struct {
	start state
	luck  int // where its draws begin
}

// draws is the length of the table of normal numbers that scenes take their luck from.
const draws = 1 << 13

// An imagination steps through dynamics. It is not safe for concurrent use.
type imagination struct {
	*dynamics
	goal     *goal // or nil
	beacons  beacons
	discount float64
	horizon  int

	change, outcome *circuit
	low, high       []float64 // by sensor: its bounds
	traced          bool      // some relation reads a trace
	normal          [draws]float64
	// work counts about the multiplications so far. Budgets are in work and not in time, so that a seed
	// gives the same result on any machine.
	work, stepWork int

	// The present trial: how things are, how the sensors show them, and its last move.
	actual, seen, row []float64
	luck              int
}

// The relations of the outcome circuit.
const (
	endOdds = iota
	usualReward
)

func newImagination(d *dynamics, goal *goal, discount float64, horizon int, rng *rand.Rand) *imagination {
	const overhead, goalWork = 12, 200
	n := len(d.changes)
	im := &imagination{
		dynamics: d, goal: goal, discount: discount, horizon: horizon,
		change: newCircuit(slices.Concat(d.changes...)...), outcome: newCircuit(d.ends, d.reward),
		actual: make(state, n), seen: make(state, n), row: make([]float64, len(d.scales)),
	}
	im.traced = slices.ContainsFunc(slices.Concat(im.change.factors, im.outcome.factors), func(f factor) bool { return d.scales[f.feature].trace })
	if im.stepWork = overhead*(n+2) + im.change.work() + im.outcome.work(); goal != nil {
		im.beacons = goal.beacons(d.sensors(), rng)
		im.stepWork += goalWork
	}
	for _, s := range d.sensors() {
		low, high := s.bounds()
		im.low, im.high = append(im.low, low), append(im.high, high)
	}
	for i := range im.normal {
		im.normal[i] = rng.NormFloat64()
	}
	return im
}

func (im *imagination) scenes(n int, rng *rand.Rand) []scene {
	scenes := make([]scene, n)
	for i := range scenes {
		scenes[i] = scene{im.drawStart(rng), rng.IntN(draws)}
	}
	return scenes
}

func (im *imagination) begin(s scene) {
	copy(im.actual, s.start)
	copy(im.seen, s.start)
	clear(im.row)
	im.luck = s.luck
}

func (im *imagination) draw() float64 {
	im.luck++
	return im.normal[uint(im.luck)%draws]
}

// uniform draws a number from 0 to 1.
func (im *imagination) uniform() float64 { return math.Erfc(im.draw()/math.Sqrt2) / 2 }

// step takes an action, and returns the chance that this ends the episode. Beyond the values seen, a
// sensor acts as at the nearest of them, since products of sensors soon go wild there.
func (im *imagination) step(action int) (ends float64) {
	im.work += im.stepWork
	n := len(im.actual)
	for f, x := range im.actual {
		im.row[f] = clamp(x, im.scales[f].low, im.scales[f].high)
	}
	after := im.row[len(im.row)-n:]
	im.row[len(im.row)-n-1] = float64(action)
	im.change.set(im.row)
	relation := 0
	for f, x := range im.actual {
		s := &im.scales[f]
		if s.levels != nil {
			x = im.drawLevel(s.levels, relation)
		} else if x += im.change.get(relation) + im.drift[f]*im.draw(); s.wraps {
			x = s.wrap(x)
		}
		x = clamp(x, im.low[f], im.high[f])
		relation += len(im.changes[f])
		im.actual[f], im.seen[f], after[f] = x, x+im.blur[f]*im.draw(), clamp(x, s.low, s.high)
	}
	if im.outcome.set(im.row); im.traced {
		retrace(im.row[n:len(im.row)-n-1], action)
	}
	if logOdds := im.outcome.get(endOdds); logOdds > never {
		return chance(logOdds)
	}
	return 0
}

func (im *imagination) drawLevel(levels []float64, relation int) float64 {
	left := im.uniform()
	for i, level := range levels[:len(levels)-1] {
		if left -= max(im.change.get(relation+i), 0); left < 0 {
			return level
		}
	}
	return levels[len(levels)-1]
}
