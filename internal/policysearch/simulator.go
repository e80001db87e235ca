package policysearch

// The learned dynamics as a simulator for rollouts. Its random numbers are fixed for each scenario, as in
// PEGASUS (Ng and Jordan 2000), so that a policy's score is deterministic and small gains can be seen.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/regress"
)

// A scenario is one rollout's start and noise. Policies are compared on the same scenarios.
type scenario struct {
	start   state
	noiseAt int // where its draws begin
}

// draws is the length of the table of normal numbers that scenarios take their noise from.
const draws = 1 << 13

// A simulator steps through dynamics. It is not safe for concurrent use.
type simulator struct {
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
	noiseAt           int
}

// The relations of the outcome circuit.
const (
	endOdds = iota
	usualReward
)

func newSimulator(d *dynamics, goal *goal, discount float64, horizon int, rng *rand.Rand) *simulator {
	const overhead, goalWork = 12, 200
	n := len(d.changes)
	sim := &simulator{
		dynamics: d, goal: goal, discount: discount, horizon: horizon,
		change: newCircuit(slices.Concat(d.changes...)...), outcome: newCircuit(d.ends, d.reward),
		actual: make(state, n), seen: make(state, n), row: make([]float64, len(d.scales)),
	}
	sim.traced = slices.ContainsFunc(slices.Concat(sim.change.factors, sim.outcome.factors), func(f regress.Factor) bool { return d.scales[f.Column].trace })
	sim.stepWork = overhead*(n+2) + sim.change.work() + sim.outcome.work()
	if goal != nil {
		sim.beacons = goal.beacons(d.sensors(), rng)
		sim.stepWork += goalWork
	}
	for _, s := range d.sensors() {
		low, high := s.bounds()
		sim.low = append(sim.low, low)
		sim.high = append(sim.high, high)
	}
	for i := range sim.normal {
		sim.normal[i] = rng.NormFloat64()
	}
	return sim
}

func (sim *simulator) scenarios(n int, rng *rand.Rand) []scenario {
	scenarios := make([]scenario, n)
	for i := range scenarios {
		scenarios[i] = scenario{sim.drawStart(rng), rng.IntN(draws)}
	}
	return scenarios
}

func (sim *simulator) begin(s scenario) {
	copy(sim.actual, s.start)
	copy(sim.seen, s.start)
	clear(sim.row)
	sim.noiseAt = s.noiseAt
}

func (sim *simulator) draw() float64 {
	sim.noiseAt++
	return sim.normal[uint(sim.noiseAt)%draws]
}

// uniform draws a number from 0 to 1.
func (sim *simulator) uniform() float64 { return math.Erfc(sim.draw()/math.Sqrt2) / 2 }

// step takes an action, and returns the chance that this ends the episode. Beyond the values seen, a
// sensor acts as at the nearest of them, since products of sensors soon go wild there.
func (sim *simulator) step(action int) (ends float64) {
	sim.work += sim.stepWork
	n := len(sim.actual)
	for f, x := range sim.actual {
		sim.row[f] = clamp(x, sim.scales[f].low, sim.scales[f].high)
	}
	after := sim.row[len(sim.row)-n:]
	sim.row[len(sim.row)-n-1] = float64(action)
	sim.change.set(sim.row)
	relation := 0
	for f, x := range sim.actual {
		s := &sim.scales[f]
		if s.levels != nil {
			x = sim.drawLevel(s.levels, relation)
		} else {
			x += sim.change.get(relation) + sim.processNoise[f]*sim.draw()
			if s.wraps {
				x = s.wrap(x)
			}
		}
		x = clamp(x, sim.low[f], sim.high[f])
		relation += len(sim.changes[f])
		sim.actual[f] = x
		sim.seen[f] = x + sim.measurementNoise[f]*sim.draw()
		after[f] = clamp(x, s.low, s.high)
	}
	sim.outcome.set(sim.row)
	if sim.traced {
		retrace(sim.row[n:len(sim.row)-n-1], action)
	}
	if logOdds := sim.outcome.get(endOdds); logOdds > never {
		return chance(logOdds)
	}
	return 0
}

func (sim *simulator) drawLevel(levels []float64, relation int) float64 {
	left := sim.uniform()
	for i, level := range levels[:len(levels)-1] {
		left -= max(sim.change.get(relation+i), 0)
		if left < 0 {
			return level
		}
	}
	return levels[len(levels)-1]
}
