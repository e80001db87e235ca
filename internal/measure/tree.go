package measure

import "github.com/piaget/piaget/internal/feature"

// A Tree sorts rows by tests. It has either a test and two branches, or a leaf.
type Tree[Leaf any] struct {
	Test *feature.Test `json:"test,omitempty"`
	Yes  *Tree[Leaf]   `json:"yes,omitempty"`
	No   *Tree[Leaf]   `json:"no,omitempty"`
	Leaf *Leaf         `json:"leaf,omitempty"`
}

// find returns a row's leaf, or nil if a value on the way is missing.
func (t *Tree[Leaf]) find(s *feature.Series, row int) *Leaf {
	for t.Test != nil {
		x, ok := s.Plain(&t.Test.Feature, row)
		if !ok {
			x = s.At(t.Test.Feature, row)
		}
		if !known(x) {
			return nil
		}
		next, passes := t.No, x == t.Test.Threshold
		if t.Test.Op != feature.Is {
			passes = t.Test.Passes(x)
		}
		if passes {
			next = t.Yes
		}
		t = next
	}
	return t.Leaf
}

// Leaves yields each leaf with the tests that lead to it. The slice is reused.
func (t *Tree[Leaf]) Leaves(yield func([]feature.Test, *Leaf) bool) {
	t.walk(make([]feature.Test, 0, 8), yield)
}

func (t *Tree[Leaf]) walk(path []feature.Test, yield func([]feature.Test, *Leaf) bool) bool {
	if t.Test == nil {
		return yield(path, t.Leaf)
	}
	return t.Yes.walk(append(path, *t.Test), yield) && t.No.walk(append(path, t.Test.Not()), yield)
}
