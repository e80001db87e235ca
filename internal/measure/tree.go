package measure

import (
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/tree"
)

// A Tree sorts rows by tests of features.
type Tree[Leaf any] = tree.Binary[feature.Test, *Leaf]

// leafAt returns a row's leaf, or nil if a value on the way is missing.
func leafAt[Leaf any](t *Tree[Leaf], s *feature.Series, row int) *Leaf {
	for t.Test != nil {
		x, ok := s.Plain(&t.Test.Feature, row)
		if !ok {
			x = s.At(t.Test.Feature, row)
		}
		if !known(x) {
			return nil
		}
		passes := x == t.Test.Threshold
		if t.Test.Op != feature.Is {
			passes = t.Test.Passes(x)
		}
		t = t.Branch(passes)
	}
	return t.Leaf
}
