package measure

import (
	"math"

	"github.com/piaget/piaget/internal/schema"
)

// A Test compares a feature with a threshold, or with one of its values.
type Test struct {
	Feature
	Op        Op      `json:"op"`
	Threshold float64 `json:"threshold"`
	// Margin is how far off a threshold between two relations may be.
	Margin float64 `json:"margin,omitempty"`
}

// An Op is a comparison.
type Op string

// The comparisons.
const (
	Below   Op = "<"
	AtMost  Op = "<="
	Above   Op = ">"
	AtLeast Op = ">="
	Is      Op = "="
	IsNot   Op = "!="
)

var opposites = map[Op]Op{Below: AtLeast, AtLeast: Below, Above: AtMost, AtMost: Above, Is: IsNot, IsNot: Is}

// Not returns the opposite test. A missing value passes neither.
func (t Test) Not() Test {
	t.Op = opposites[t.Op]
	return t
}

// Compares reports whether the test has a threshold, and not a value.
func (t Test) Compares() bool { return t.Op != Is && t.Op != IsNot }

// Rising reports whether the test is passed by values above its threshold.
func (t Test) Rising() bool { return t.Op == Above || t.Op == AtLeast }

func (t *Test) passes(x float64) bool {
	switch t.Op {
	case Is:
		return x == t.Threshold
	case Below:
		return x < t.Threshold
	case AtMost:
		return x <= t.Threshold
	case Above:
		return x > t.Threshold
	case AtLeast:
		return x >= t.Threshold
	}
	return known(x) && x != t.Threshold
}

func (s *Series) passes(row int, tests []Test) bool {
	for i := range tests {
		if !tests[i].passes(s.at(tests[i].Feature, row)) {
			return false
		}
	}
	return true
}

// testOf returns the test that the upper side of a cut passes, or its symbol.
func testOf(g Feature, cut schema.Cut) Test {
	if cut.Symbol {
		return Test{Feature: g, Op: Is, Threshold: cut.Threshold}
	}
	return above(g, cut.Below, cut.Above)
}

// above returns a test that high passes and low does not. Its threshold is as round as that allows,
// so the number that is printed is the very one that the model goes by.
func above(g Feature, low, high float64) Test {
	threshold := roundest(low, high)
	if g.Timer() {
		threshold = roundest(math.Floor(low)+1, high)
	}
	if threshold == high || g.Timer() {
		return Test{Feature: g, Op: AtLeast, Threshold: threshold}
	}
	return Test{Feature: g, Op: Above, Threshold: threshold}
}

// A Tree sorts rows by tests. It has either a test and two branches, or a leaf.
type Tree[Leaf any] struct {
	Test *Test       `json:"test,omitempty"`
	Yes  *Tree[Leaf] `json:"yes,omitempty"`
	No   *Tree[Leaf] `json:"no,omitempty"`
	Leaf *Leaf       `json:"leaf,omitempty"`
}

// find returns a row's leaf, or nil if a value on the way is missing.
func (t *Tree[Leaf]) find(s *Series, row int) *Leaf {
	for t.Test != nil {
		x, ok := s.value(&t.Test.Feature, row)
		if !ok {
			x = s.at(t.Test.Feature, row)
		}
		if !known(x) {
			return nil
		}
		next, passes := t.No, x == t.Test.Threshold
		if t.Test.Op != Is {
			passes = t.Test.passes(x)
		}
		if passes {
			next = t.Yes
		}
		t = next
	}
	return t.Leaf
}

// Leaves yields each leaf with the tests that lead to it. The slice is reused.
func (t *Tree[Leaf]) Leaves(yield func([]Test, *Leaf) bool) { t.walk(make([]Test, 0, 8), yield) }

func (t *Tree[Leaf]) walk(path []Test, yield func([]Test, *Leaf) bool) bool {
	if t.Test == nil {
		return yield(path, t.Leaf)
	}
	return t.Yes.walk(append(path, *t.Test), yield) && t.No.walk(append(path, t.Test.Not()), yield)
}
