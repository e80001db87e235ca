package policysearch

import (
	"slices"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/tree"
	"github.com/piaget/piaget/world"
)

// A policy is a [gist.Policy] in numbers: an oblique decision tree, with the index of an action in each leaf.
// Once it has been scored it never changes.
type policy = tree.Binary[sumTest, int]

// A sumTest is passed by a state whose sum is below the threshold or, if it is of one symbol, equal to it.
type sumTest struct {
	sum       []part
	threshold float64
	symbol    bool
}

type part struct {
	sensor int
	weight float64
}

func (t *sumTest) passes(s state) bool {
	total := 0.0
	for _, p := range t.sum {
		total += float64(p.weight * s[p.sensor])
	}
	if t.symbol {
		return total == t.threshold
	}
	return total < t.threshold
}

func act(p *policy, s state) int {
	return p.Find(func(t *sumTest) bool { return t.passes(s) }).Leaf
}

// size is what there is to read: each test counts 1, and each sensor in it 1 more.
func size(p *policy) int {
	if p.IsLeaf() {
		return 0
	}
	return 1 + len(p.Test.sum) + size(p.Yes) + size(p.No)
}

// editable returns a copy of a policy whose tests are its own.
func editable(p *policy) *policy {
	p = p.Clone()
	for _, node := range p.Splits() {
		node.Test = &sumTest{slices.Clone(node.Test.sum), node.Test.threshold, node.Test.symbol}
	}
	return p
}

func same(p, other *policy) bool {
	return p.Equal(other, func(a, b *sumTest) bool { return slices.Equal(a.sum, b.sum) && a.threshold == b.threshold }, sameAction)
}

// alike reports whether two policies differ at most in their weights and thresholds.
func alike(p, other *policy) bool {
	sameSensor := func(a, b part) bool { return a.sensor == b.sensor }
	return p.Equal(other, func(a, b *sumTest) bool { return slices.EqualFunc(a.sum, b.sum, sameSensor) }, sameAction)
}

func sameAction(a, b int) bool { return a == b }

// reaches reports whether a state comes to one of a policy's nodes.
func reaches(p, node *policy, s state) bool {
	for p != node && !p.IsLeaf() {
		p = p.Branch(p.Test.passes(s))
	}
	return p == node
}

// export returns a policy in the world's own names.
func (m *memory) export(p *policy) *gist.Policy {
	if p.IsLeaf() {
		return &gist.Policy{Action: m.actions[p.Leaf]}
	}
	named := &gist.Policy{Threshold: p.Test.threshold, Pass: m.export(p.Yes), Fail: m.export(p.No)}
	for _, t := range p.Test.sum {
		named.Sum = append(named.Sum, gist.Term{Sensor: m.spec.Sensors[t.sensor].Name, Weight: t.weight})
	}
	if p.Test.symbol {
		named.Symbol = m.symbols[p.Test.sum[0].sensor][int(p.Test.threshold)]
	}
	return named
}

// adopt is the reverse of export. It drops the tests on sensors that the world lacks, and puts its
// first action in the place of one that it does not have.
func (m *memory) adopt(named *gist.Policy) *policy {
	if len(named.Sum) == 0 {
		return &policy{Leaf: max(m.action(named.Action), 0)}
	}
	t := &sumTest{threshold: named.Threshold, symbol: named.Symbol != ""}
	p := &policy{Test: t, Yes: m.adopt(named.Pass), No: m.adopt(named.Fail)}
	for _, term := range named.Sum {
		f := slices.IndexFunc(m.spec.Sensors, func(s world.Sensor) bool { return s.Name == term.Sensor && s.Number != t.symbol })
		if f < 0 {
			return p.No
		}
		t.sum = append(t.sum, part{f, term.Weight})
	}
	if t.symbol {
		t.threshold = m.symbol(t.sum[0].sensor, named.Symbol)
		if !(t.threshold >= 0) {
			return p.No
		}
	}
	return p
}
