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
	p = editable(p)
	for again := true; again; again = v.rng.IntN(3) == 0 {
		v.change(p, trajectory)
	}
	return p
}

func (v *mutator) change(p *policy, trajectory []state) {
	node := oneOf(p.Nodes(), v.rng)
	if tests := p.Splits(); len(tests) > 0 && v.rng.IntN(2) == 0 {
		node = oneOf(tests, v.rng)
	}
	pivot := oneOf(trajectory, v.rng)
	for tries := 0; tries < 20 && !reaches(p, node, pivot); tries++ {
		pivot = oneOf(trajectory, v.rng)
	}
	roomy := len(p.Splits()) < mostTests
	switch kind := v.rng.IntN(10); {
	case node.IsLeaf() && (kind < 2 || !roomy):
		node.Leaf = v.rng.IntN(v.actions)
	case node.IsLeaf(), kind == 0 && roomy:
		v.except(node, pivot)
	case kind <= 1 || node.Test.symbol:
		*node = *oneOf([]*policy{node.Yes, node.No}, v.rng)
	case kind == 2 && len(node.Test.sum) > 1:
		i := v.rng.IntN(len(node.Test.sum))
		node.Test.drop(i, v.centre(node.Test.sum[i].sensor, pivot))
	case kind <= 4:
		node.Test.threshold += v.amount() * v.spread(node.Test)
	default:
		v.tilt(node.Test, pivot)
	}
}

// amount draws the size of a change as a share of a spread: as often tiny as large.
func (v *mutator) amount() float64 { return v.rng.NormFloat64() * math.Pow(100, -v.rng.Float64()) * 2 }

// spread is about how much a test's sum varies.
func (v *mutator) spread(t *sumTest) (spread float64) {
	for _, p := range t.sum {
		spread = math.Hypot(spread, p.weight*v.sensors[p.sensor].spread)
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
	t := &sumTest{sum: []part{{f, 1}}, threshold: pivot[f], symbol: v.symbols[f]}
	*node = policy{Test: t, Yes: &old, No: &policy{Leaf: v.rng.IntN(v.actions)}}
	if s := v.sensors[f]; !t.symbol && s.levels != nil {
		t.threshold = (s.low + s.high) / 2
	} else if !t.symbol {
		t.threshold = v.centre(f, pivot)
	}
	if v.rng.IntN(2) == 0 {
		node.Yes, node.No = node.No, node.Yes
	}
}

// tilt changes the weight of a sensor in a test, or brings in a new one.
func (v *mutator) tilt(t *sumTest, pivot state) {
	f := oneOf(t.sum, v.rng).sensor
	if len(t.sum) == 1 || len(t.sum) < mostParts && v.rng.IntN(2) == 0 {
		f = v.rng.IntN(len(v.sensors))
	}
	if v.symbols[f] || v.sensors[f].spread == 0 {
		return
	}
	i := slices.IndexFunc(t.sum, func(p part) bool { return p.sensor == f })
	by := v.amount() * v.spread(t) / v.sensors[f].spread
	if i < 0 {
		i = len(t.sum)
		t.sum = append(t.sum, part{sensor: f})
	}
	t.reweigh(i, t.sum[i].weight+by, v.centre(f, pivot))
}

// reweigh sets a weight, and moves the threshold so that the test is the same where that sensor is at a centre.
func (t *sumTest) reweigh(i int, weight, centre float64) {
	t.threshold += (weight - t.sum[i].weight) * centre
	t.sum[i].weight = weight
}

func (t *sumTest) drop(i int, centre float64) {
	t.reweigh(i, 0, centre)
	t.sum = slices.Delete(t.sum, i, i+1)
}
