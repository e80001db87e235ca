package policysearch

import (
	"slices"

	"github.com/piaget/piaget/internal/tree"
)

// A policy is a [gist.Policy] in numbers: an oblique decision tree, with a control in each leaf.
// Once it has been scored it never changes.
type policy = tree.Binary[sumTest, control]

// A control is a choice, and a law for each effector that takes a number.
type control struct {
	choice int
	laws   []*law
}

// A sumTest is passed by a state whose sum is below the threshold or, if it is of one symbol, equal to it.
type sumTest struct {
	sum       []part
	threshold float64
	symbol    bool
}

// A law is linear feedback: it sets a number to its sum less its threshold. So the search changes it as it does a test.
type law = sumTest

type part struct {
	feature int
	weight  float64
}

func (t *sumTest) total(s state) (total float64) {
	for _, p := range t.sum {
		total += float64(p.weight * s[p.feature])
	}
	return total
}

func (t *sumTest) passes(s state) bool {
	if t.symbol {
		return t.total(s) == t.threshold
	}
	return t.total(s) < t.threshold
}

func (t *sumTest) clone() *sumTest { return &sumTest{slices.Clone(t.sum), t.threshold, t.symbol} }

// sums returns a policy's tests, each before its branches, and then its laws.
func sums(p *policy) []*sumTest {
	var tests, laws []*sumTest
	for _, node := range p.Nodes() {
		if node.IsLeaf() {
			laws = append(laws, node.Leaf.laws...)
		} else {
			tests = append(tests, node.Test)
		}
	}
	return append(tests, laws...)
}

// size is what there is to read: each test counts 1, and each feature in a test or a law 1 more.
func size(p *policy) (n int) {
	if !p.IsLeaf() {
		return 1 + len(p.Test.sum) + size(p.Yes) + size(p.No)
	}
	for _, law := range p.Leaf.laws {
		n += len(law.sum)
	}
	return n
}

// editable returns a copy of a policy whose tests and laws are its own.
func editable(p *policy) *policy {
	if !p.IsLeaf() {
		return &policy{Test: p.Test.clone(), Yes: editable(p.Yes), No: editable(p.No)}
	}
	leaf := &policy{Leaf: control{choice: p.Leaf.choice}}
	for _, law := range p.Leaf.laws {
		leaf.Leaf.laws = append(leaf.Leaf.laws, law.clone())
	}
	return leaf
}

func same(p, other *policy) bool {
	return agree(p, other, func(a, b *sumTest) bool { return slices.Equal(a.sum, b.sum) && a.threshold == b.threshold })
}

// alike reports whether two policies differ at most in their weights and thresholds.
func alike(p, other *policy) bool {
	sameFeature := func(a, b part) bool { return a.feature == b.feature }
	return agree(p, other, func(a, b *sumTest) bool { return slices.EqualFunc(a.sum, b.sum, sameFeature) })
}

// agree reports whether two policies have the same shape and choices, and sums that match.
func agree(p, other *policy, match func(a, b *sumTest) bool) bool {
	return p.Equal(other, match, func(a, b control) bool { return a.choice == b.choice && slices.EqualFunc(a.laws, b.laws, match) })
}

// reaches reports whether a state comes to one of a policy's nodes.
func reaches(p, node *policy, s state) bool {
	for p != node && !p.IsLeaf() {
		p = p.Branch(p.Test.passes(s))
	}
	return p == node
}
