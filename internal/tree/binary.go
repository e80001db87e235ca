// Package tree holds the binary decision tree, and the search for a threshold that grows one.
//
// What a test reads and what a leaf holds are the caller's. The multiway trees of symbols are in package schema.
package tree

import (
	"iter"
	"slices"
)

// A Binary tree has either a test and two branches, or a leaf.
type Binary[Test, Leaf any] struct {
	Test *Test               `json:"test,omitempty"`
	Yes  *Binary[Test, Leaf] `json:"yes,omitempty"`
	No   *Binary[Test, Leaf] `json:"no,omitempty"`
	Leaf Leaf                `json:"leaf,omitzero"`
}

// IsLeaf reports whether the node has no test.
func (t *Binary[Test, Leaf]) IsLeaf() bool { return t.Test == nil }

// Branch returns the one for a case that passes the node's test, or does not.
func (t *Binary[Test, Leaf]) Branch(passes bool) *Binary[Test, Leaf] {
	if passes {
		return t.Yes
	}
	return t.No
}

// Find returns the node of a case's leaf, given which tests the case passes.
func (t *Binary[Test, Leaf]) Find(passes func(*Test) bool) *Binary[Test, Leaf] {
	for t.Test != nil {
		t = t.Branch(passes(t.Test))
	}
	return t
}

// Nodes returns the tests and the leaves, each before its branches.
func (t *Binary[Test, Leaf]) Nodes() []*Binary[Test, Leaf] { return t.appendNodes(nil) }

func (t *Binary[Test, Leaf]) appendNodes(nodes []*Binary[Test, Leaf]) []*Binary[Test, Leaf] {
	nodes = append(nodes, t)
	if t.IsLeaf() {
		return nodes
	}
	return t.No.appendNodes(t.Yes.appendNodes(nodes))
}

// Splits returns the nodes that have a test, each before its branches.
func (t *Binary[Test, Leaf]) Splits() []*Binary[Test, Leaf] {
	return slices.DeleteFunc(t.Nodes(), (*Binary[Test, Leaf]).IsLeaf)
}

// Clone returns a tree of new nodes, which point to the same tests.
func (t *Binary[Test, Leaf]) Clone() *Binary[Test, Leaf] {
	c := *t
	if !t.IsLeaf() {
		c.Yes = t.Yes.Clone()
		c.No = t.No.Clone()
	}
	return &c
}

// Equal reports whether two trees have the same shape, with tests and leaves that are alike.
func (t *Binary[Test, Leaf]) Equal(other *Binary[Test, Leaf], tests func(a, b *Test) bool, leaves func(a, b Leaf) bool) bool {
	if t.IsLeaf() || other.IsLeaf() {
		return t.IsLeaf() && other.IsLeaf() && leaves(t.Leaf, other.Leaf)
	}
	return tests(t.Test, other.Test) && t.Yes.Equal(other.Yes, tests, leaves) && t.No.Equal(other.No, tests, leaves)
}

// Valid reports whether a decoded tree lacks no branch, and has only sound tests and leaves.
func (t *Binary[Test, Leaf]) Valid(test func(Test) bool, leaf func(Leaf) bool) bool {
	switch {
	case t == nil:
		return false
	case t.IsLeaf():
		return leaf(t.Leaf)
	}
	return test(*t.Test) && t.Yes.Valid(test, leaf) && t.No.Valid(test, leaf)
}

// A Negatable test has an opposite.
type Negatable[Test any] interface{ Not() Test }

// Leaves yields each leaf with the tests that hold on the way to it. The slice is reused.
func Leaves[Test Negatable[Test], Leaf any](t *Binary[Test, Leaf]) iter.Seq2[[]Test, Leaf] {
	return func(yield func([]Test, Leaf) bool) { walk(t, make([]Test, 0, 8), yield) }
}

func walk[Test Negatable[Test], Leaf any](t *Binary[Test, Leaf], path []Test, yield func([]Test, Leaf) bool) bool {
	if t.IsLeaf() {
		return yield(path, t.Leaf)
	}
	return walk(t.Yes, append(path, *t.Test), yield) && walk(t.No, append(path, (*t.Test).Not()), yield)
}
