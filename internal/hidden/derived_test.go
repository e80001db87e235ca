package hidden

import (
	"slices"
	"testing"

	"github.com/piaget/piaget/internal/schema"
)

func TestElementsOutlastADerivedInputThatWasRead(t *testing.T) {
	frame := Frame{Inputs: 2, Outputs: 1, Derived: 1}
	split := func(feature int, first, second *schema.Schema) *schema.Schema {
		return &schema.Schema{Feature: feature, Branches: []schema.Branch{{Values: []Value{1}, Schema: first}, {Values: []Value{2}, Schema: second}}}
	}
	leaf := func(v Value) *schema.Schema {
		return &schema.Schema{Expectation: schema.Expectation{Counts: []schema.Count{{Value: v, N: 1}}, Support: 1}}
	}
	theory := &Theory{
		Outputs:  []Output{{Size: 2, Tree: split(1, split(frame.Feature(Hidden, 0), leaf(1), leaf(2)), leaf(1))}},
		Elements: []Element{{Held: []int{1, 1}, Start: leaf(1), Update: split(0, leaf(1), leaf(2)), Recipe: Recipe{Drivers: []int{0, 1}}}},
	}
	if err := theory.Link([]int{2}, []int{2}, 1); err != nil {
		t.Fatal(err)
	}
	moved := theory.WithDerived(nil)
	if err := moved.Link([]int{2}, []int{2}, 0); err != nil {
		t.Fatal(err)
	}
	if read := moved.Outputs[0].Tree.Features(); len(moved.Elements) != 1 || !slices.Equal(read, []int{moved.Feature(Hidden, 0)}) {
		t.Errorf("got %d elements, and a tree that reads %v", len(moved.Elements), read)
	}
}
