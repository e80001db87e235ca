package hidden

// Emission contexts: the distinctions of an output's tree that remain beside the element being sought.

import (
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
)

// A test is one of a tree's distinctions that an emission context has to keep.
type test struct {
	feature []Value
	branch  []int32  // by value, from 1; 0 for a value without one
	next    [][]test // by branch
}

// tests returns what is left of a tree when the ignored features could have any value. The known
// features are in the context already.
func (c *candidate) tests(s *schema.Schema, previous int, known, ignored []int) []test {
	feature, branches := s.Feature, s.Branches
	if s.IsDecider() {
		if !s.Relative() {
			return nil
		}
		feature = previous
		for v := range c.features[previous].Size + 1 {
			branches = append(branches, schema.Branch{Values: []Value{Value(v)}, Schema: &schema.Schema{}})
		}
	}
	t := test{c.features[feature].Rows, make([]int32, c.features[feature].Size+1), [][]test{nil}}
	var below []test
	for i, b := range branches {
		next := c.tests(b.Schema, previous, known, ignored)
		t.next = append(t.next, next)
		below = append(below, next...)
		for _, v := range b.Values {
			if int(v) < len(t.branch) {
				t.branch[v] = int32(i + 1)
			}
		}
	}
	if slices.Contains(ignored, feature) || len(below) == 0 && slices.Contains(known, feature) {
		return below
	}
	return []test{t}
}

// refineContexts refines contexts by the branches that each row takes.
func refineContexts(contexts []int32, tests []test) []int32 {
	if len(tests) == 0 {
		return contexts
	}
	var pairs automaton.Pairs
	var follow func(context int32, tests []test, row int) int32
	follow = func(context int32, tests []test, row int) int32 {
		for i := range tests {
			t := &tests[i]
			branch := t.branch[t.feature[row]]
			context = pairs.Number(context+1, branch)
			context = follow(context, t.next[branch], row)
		}
		return context
	}
	refined := make([]int32, len(contexts))
	for row := range refined {
		root := pairs.Number(0, contexts[row])
		refined[row] = follow(root, tests, row)
	}
	return refined
}
