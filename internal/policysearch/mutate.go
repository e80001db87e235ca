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
	features []scale
	symbols  []bool // by feature
	actions  *actionSpace
	rng      *rand.Rand
}

// mutate returns a changed copy of a policy that passes through some states.
func (v *mutator) mutate(p *policy, trajectory []state) *policy {
	p = editable(p)
	for again := true; again; again = v.rng.IntN(3) == 0 {
		v.change(p, trajectory)
	}
	v.limit(p)
	return p
}

func (v *mutator) change(p *policy, trajectory []state) {
	node := oneOf(p.Nodes(), v.rng)
	if tests := p.Splits(); len(tests) > 0 && len(v.actions.numbers) == 0 && v.rng.IntN(2) == 0 {
		node = oneOf(tests, v.rng)
	}
	pivot := oneOf(trajectory, v.rng)
	for tries := 0; tries < 20 && !reaches(p, node, pivot); tries++ {
		pivot = oneOf(trajectory, v.rng)
	}
	roomy := len(p.Splits()) < mostTests
	switch kind := v.rng.IntN(10); {
	case node.IsLeaf() && len(node.Leaf.laws) > 0 && v.rng.IntN(3) > 0:
		v.retune(node.Leaf.laws, pivot)
	case node.IsLeaf() && (kind < 2 || !roomy):
		*node = *v.leaf()
	case node.IsLeaf(), kind == 0 && roomy:
		v.except(node, pivot)
	case kind <= 1 || node.Test.symbol:
		*node = *oneOf([]*policy{node.Yes, node.No}, v.rng)
	case kind == 2 && len(node.Test.sum) > 1:
		i := v.rng.IntN(len(node.Test.sum))
		node.Test.drop(i, v.centre(node.Test.sum[i].feature, pivot))
	case kind <= 4:
		node.Test.threshold += v.amount() * v.spread(node.Test)
	default:
		v.tilt(node.Test, pivot, v.spread(node.Test))
	}
}

// leaf draws a policy with no test. Its numbers are often at their limits, as the best are where time counts.
func (v *mutator) leaf() *policy {
	always := v.actions.draw(v.rng)
	for i, e := range v.actions.numbers {
		always[1+i] = oneOf([]float64{e.Low, e.High, clamp(0, e.Low, e.High), always[1+i]}, v.rng)
	}
	return constant(always)
}

// retune changes one of some laws.
func (v *mutator) retune(laws []*law, pivot state) {
	i := v.rng.IntN(len(laws))
	law := laws[i]
	spread := math.Hypot(v.spread(law), v.actions.numbers[i].width())
	switch kind := v.rng.IntN(8); {
	case kind == 0 && len(law.sum) > 0:
		i := v.rng.IntN(len(law.sum))
		law.drop(i, v.centre(law.sum[i].feature, pivot))
	case kind == 1 && len(law.sum) > 0:
		law.scale(math.Exp(v.rng.NormFloat64() / 2))
	case kind <= 2:
		law.threshold += v.amount() * spread
	default:
		v.tilt(law, pivot, spread)
	}
}

// amount draws the size of a change as a share of a spread: as often tiny as large.
func (v *mutator) amount() float64 { return v.rng.NormFloat64() * math.Pow(100, -v.rng.Float64()) * 2 }

// spread is about how much a test's sum varies.
func (v *mutator) spread(t *sumTest) (spread float64) {
	for _, p := range t.sum {
		spread = math.Hypot(spread, p.weight*v.features[p.feature].spread)
	}
	return spread
}

// centre draws a value of a sensor to turn about: the one in a state, or its origin.
func (v *mutator) centre(f int, s state) float64 {
	if v.rng.IntN(3) == 0 || math.IsNaN(s[f]) {
		return v.features[f].origin()
	}
	return s[f]
}

// except puts a new test before a node, with an action on one side.
func (v *mutator) except(node *policy, pivot state) {
	f, old := v.rng.IntN(len(v.features)), *node
	t := &sumTest{sum: []part{{f, 1}}, threshold: pivot[f], symbol: v.symbols[f]}
	switch levels := v.features[f].levels; {
	case t.symbol && math.IsNaN(t.threshold):
		t.threshold = oneOf(levels, v.rng)
	case t.symbol:
	case len(levels) > 1:
		i := v.rng.IntN(len(levels) - 1)
		t.threshold = (levels[i] + levels[i+1]) / 2
	default:
		t.threshold = v.centre(f, pivot)
	}
	if t.symbol && t.threshold == noSymbol {
		return
	}
	*node = policy{Test: t, Yes: &old, No: v.leaf()}
	if v.rng.IntN(2) == 0 {
		node.Yes, node.No = node.No, node.Yes
	}
}

// tilt changes the weight of a feature in a sum, or brings in a new one, by some share of a spread.
func (v *mutator) tilt(t *sumTest, pivot state, spread float64) {
	f := v.rng.IntN(len(v.features))
	if len(t.sum) >= mostParts || len(t.sum) > 1 && v.rng.IntN(2) == 0 {
		f = oneOf(t.sum, v.rng).feature
	}
	if v.symbols[f] || v.features[f].spread == 0 {
		return
	}
	i := t.place(f)
	by := v.amount() * spread / v.features[f].spread
	if i < 0 {
		i = len(t.sum)
		t.sum = append(t.sum, part{feature: f})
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

// place returns that of a feature in the sum, or -1.
func (t *sumTest) place(f int) int {
	return slices.IndexFunc(t.sum, func(p part) bool { return p.feature == f })
}

// scale multiplies the weights and the threshold.
func (t *sumTest) scale(by float64) {
	for i := range t.sum {
		t.sum[i].weight *= by
	}
	t.threshold *= by
}
