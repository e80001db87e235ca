package policysearch

// Pessimism, for a plan that no real trial will correct, as in model-based offline reinforcement learning. Dynamics
// hold only where there have been steps, so a rollout that goes elsewhere risks the worst that any episode earned.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/numeric"
)

// evidence says which states and actions are like those of some moves: within their ranges, and in a cell
// of a grid that holds one of them.
type evidence struct {
	// axes are a state's features, then an action's parts. Their ranges are those of the moves.
	axes []scale
	// bins is the number of cells along a measurement. At 0 the grid tells only choices apart.
	bins   int
	counts []int32 // by hashed cell
	// loss is what it is worth to stray.
	loss float64
	// inEmptyCell is the risk of a step in one, which adds up to all there is over a trial.
	inEmptyCell float64
}

func newEvidence(d *dynamics, moves []*move, horizon int) *evidence {
	const slots, rare = 1 << 17, 0.01
	e := &evidence{axes: slices.Concat(d.features(), d.parts()), counts: make([]int32, slots), inEmptyCell: 1 / float64(horizon)}
	for i := range d.parts() {
		taken := each(moves, func(v *move) float64 { return v.action[i] })
		axis := &e.axes[len(d.features())+i]
		axis.low, axis.high = floats.Min(taken), floats.Max(taken)
	}
	// The grid is the finest in which one more step like these would seldom be in a new cell, by the Good-Turing estimate.
	for _, bins := range []int{8, 6, 4, 3, 2, 1, 0} {
		e.bins = bins
		clear(e.counts)
		for _, v := range moves {
			e.counts[e.cell(v.before, v.action)]++
		}
		alone := 0
		for _, count := range e.counts {
			alone += numeric.Count(count == 1)
		}
		if float64(alone) <= rare*float64(len(moves)) {
			break
		}
	}
	longest := 1
	for _, episode := range d.episodes {
		e.loss = min(e.loss, episode.discountedReturn(1))
		longest = max(longest, episode.ticks())
	}
	e.loss *= max(float64(horizon)/float64(longest), 1)
	return e
}

func (e *evidence) cell(s state, a action) int {
	const scramble = 0x9e3779b97f4a7c15
	hash := uint64(a[0]+1) * scramble
	for i := 0; i < len(e.axes) && e.bins > 0; i++ {
		axis, x := &e.axes[i], coordinate(s, a, i)
		bin := math.Float64bits(x + 0)
		if axis.levels == nil {
			bin = uint64(clamp((x-axis.low)/axis.width()*float64(e.bins), 0, float64(e.bins-1)))
		}
		hash = (hash ^ hash>>32 + bin + 1) * scramble
	}
	return int((hash ^ hash>>32) * scramble >> 32 % uint64(len(e.counts)))
}

func coordinate(s state, a action, i int) float64 {
	if i < len(s) {
		return s[i]
	}
	return a[i-len(s)]
}

// risk returns the chance that a step strays. It rises smoothly beyond the ranges, which tells a search the way back.
func (e *evidence) risk(s state, a action) (risk float64) {
	const margin = 0.01 // of a range, whose very ends are seldom seen
	if e.counts[e.cell(s, a)] == 0 {
		risk = e.inEmptyCell
	}
	for i := range e.axes {
		axis, x := &e.axes[i], coordinate(s, a, i)
		if beyond := max(axis.low-x, x-axis.high) - margin*axis.width(); beyond > 0 {
			risk += beyond / (reach * axis.width())
		}
	}
	return min(risk, 1)
}

// evidenceFor states how far the evidence goes for a policy in some scenarios.
func (sim *simulator) evidenceFor(p *policy, scenarios []scenario) gist.Evidence {
	var covered, all float64
	for _, s := range scenarios {
		sim.begin(s)
		for tick, going := 0, 1.0; tick < sim.horizon && going > negligible && (tick == 0 || !sim.goal.metBy(sim.seen)); tick++ {
			taken := sim.actions.act(p, sim.seen, sim.action)
			all += going
			if sim.evidence.risk(sim.actual, taken) == 0 {
				covered += going
			}
			going *= 1 - sim.step(taken)
		}
	}
	stated := gist.Evidence{Steps: sim.held, Covered: covered / all}
	add := func(name string, s scale) {
		if s.levels == nil && numeric.Finite(s.width()) {
			stated.Ranges = append(stated.Ranges, gist.Range{Sensor: name, Low: s.low, High: s.high})
		}
	}
	for f, s := range sim.sensors() {
		add(sim.name(f), s)
	}
	for i, e := range sim.actions.numbers {
		add(e.Name, sim.evidence.axes[len(sim.actual)+1+i])
	}
	return stated
}
