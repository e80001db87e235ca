package policysearch

// This file makes small random changes to a policy. They are placed and sized by the states that it
// passes through, so they suit any units.

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A policy stays short enough to read.
const (
	mostTests = 5
	mostParts = 4
)

// A mutator changes policies for one world.
type mutator struct {
	sensors []scale
	symbols []bool // by sensor
	actions int
	rng     *rand.Rand
}

// mutate returns a changed copy of a policy that passes through some states.
func (v *mutator) mutate(p *policy, trajectory []state) *policy {
	p = p.clone()
	for again := true; again; again = v.rng.IntN(3) == 0 {
		v.change(p, trajectory)
	}
	return p
}

func (v *mutator) change(p *policy, trajectory []state) {
	node := oneOf(p.nodes(), v.rng)
	if tests := p.tests(); len(tests) > 0 && v.rng.IntN(2) == 0 {
		node = oneOf(tests, v.rng)
	}
	pivot := oneOf(trajectory, v.rng)
	for tries := 0; tries < 20 && !p.reaches(node, pivot); tries++ {
		pivot = oneOf(trajectory, v.rng)
	}
	roomy := len(p.tests()) < mostTests
	switch kind := v.rng.IntN(10); {
	case node.isLeaf() && (kind < 2 || !roomy):
		node.action = v.rng.IntN(v.actions)
	case node.isLeaf(), kind == 0 && roomy:
		v.except(node, pivot)
	case kind <= 1 || node.symbol:
		*node = *oneOf([]*policy{node.pass, node.fail}, v.rng)
	case kind == 2 && len(node.sum) > 1:
		i := v.rng.IntN(len(node.sum))
		node.drop(i, v.centre(node.sum[i].sensor, pivot))
	case kind <= 4:
		node.threshold += v.amount() * v.spread(node)
	default:
		v.tilt(node, pivot)
	}
}

// amount draws the size of a change as a share of a spread: as often tiny as large.
func (v *mutator) amount() float64 { return v.rng.NormFloat64() * math.Pow(100, -v.rng.Float64()) * 2 }

// spread is about how much a test's sum varies.
func (v *mutator) spread(p *policy) (spread float64) {
	for _, t := range p.sum {
		spread = math.Hypot(spread, t.weight*v.sensors[t.sensor].spread)
	}
	return spread
}

// centre draws a value of a sensor to turn about: the one in a state, or its origin.
func (v *mutator) centre(f int, s state) float64 {
	if v.rng.IntN(3) == 0 {
		return v.sensors[f].origin()
	}
	return s[f]
}

// except puts a new test before a node, with an action on one side.
func (v *mutator) except(node *policy, pivot state) {
	f, old := v.rng.IntN(len(v.sensors)), *node
	*node = policy{sum: []part{{f, 1}}, threshold: pivot[f], symbol: v.symbols[f], pass: &old, fail: &policy{action: v.rng.IntN(v.actions)}}
	if s := v.sensors[f]; !node.symbol && s.levels != nil {
		node.threshold = (s.low + s.high) / 2
	} else if !node.symbol {
		node.threshold = v.centre(f, pivot)
	}
	if v.rng.IntN(2) == 0 {
		node.pass, node.fail = node.fail, node.pass
	}
}

// tilt changes the weight of a sensor in a test, or brings in a new one.
func (v *mutator) tilt(p *policy, pivot state) {
	f := oneOf(p.sum, v.rng).sensor
	if len(p.sum) == 1 || len(p.sum) < mostParts && v.rng.IntN(2) == 0 {
		f = v.rng.IntN(len(v.sensors))
	}
	if v.symbols[f] || v.sensors[f].spread == 0 {
		return
	}
	i := slices.IndexFunc(p.sum, func(t part) bool { return t.sensor == f })
	by := v.amount() * v.spread(p) / v.sensors[f].spread
	if i < 0 {
		i = len(p.sum)
		p.sum = append(p.sum, part{sensor: f})
	}
	p.reweigh(i, p.sum[i].weight+by, v.centre(f, pivot))
}

// reweigh sets a weight, and moves the threshold so that the test is the same where that sensor is at a centre.
func (p *policy) reweigh(i int, weight, centre float64) {
	p.threshold += (weight - p.sum[i].weight) * centre
	p.sum[i].weight = weight
}

func (p *policy) drop(i int, centre float64) {
	p.reweigh(i, 0, centre)
	p.sum = slices.Delete(p.sum, i, i+1)
}
