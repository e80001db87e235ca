package measure

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/tree"
)

// Feature construction for the schema trees. A test of a timer, a difference or the like is proposed where it makes
// a symbol sure. The trees then read it as one more input, and it stays if that saves them bits.

// DerivedInputs returns the number of derived inputs, under laws that may be nil.
func (l *Laws) DerivedInputs() int {
	if l == nil {
		return 0
	}
	return len(l.Derived)
}

// findDerived proposes the derived inputs.
func (st *study) findDerived() {
	const most = 8
	targets := slices.Collect(st.unexplained)
	for _, tests := range inParallel(st, len(targets), func(own *study, i int) []feature.Test { return own.derivedFor(targets[i]) }) {
		for _, test := range tests {
			if len(st.Derived) < most {
				st.Derived = lists.Including(st.Derived, test)
			}
		}
	}
}

func (st *study) derivedFor(target int) (found []feature.Test) {
	const mostStatuses = 8
	scope := st.scope(target)
	for c, column := range st.near(target) {
		if c == target || st.isMode(c) {
			continue
		}
		scope.Near = append(scope.Near, c)
		if column.Choice() && len(scope.Statuses) < mostStatuses {
			scope.Statuses = append(scope.Statuses, c)
		}
	}
	defer st.ForgetTimers()
	rows, offered := st.sampleOf(target), scope.Offered()
	if st.isMode(target) || len(st.Sequences) == 0 && !slices.ContainsFunc(offered, func(g feature.Feature) bool { return st.mayBeUncountable(g, rows) }) {
		return nil
	}
	// A result's own past tells so much that it can hide the cause, so the search is also made without it.
	for _, q := range st.Sequences {
		offered = append(offered, feature.Feature{Column: q.Column, Lag: 1})
	}
	all := append(st.knownBefore(target), offered...)
	others := slices.DeleteFunc(slices.Clone(all), func(g feature.Feature) bool { return g.Column == target && !g.OfClock() })
	for _, happens := range st.results(target, rows) {
		if settled(st.oddsTree(rows, happens, st.knownBefore(target), bandDepth)) {
			continue
		}
		for _, features := range [][]feature.Feature{all, others} {
			for _, test := range st.decisive(st.oddsTree(rows, happens, features, bandDepth)) {
				if !slices.Contains(found, test) && st.switchesWith(test, happens, rows) {
					found = append(found, test)
				}
			}
		}
	}
	return found
}

// settled reports whether a tree leaves nothing to chance.
func settled(odds *Tree[Odds]) bool {
	for _, leaf := range tree.Leaves(odds) {
		if leaf.Events > 0 && leaf.Events < leaf.Rows {
			return false
		}
	}
	return true
}

// decisive returns the tests that lead to a sure leaf of a tree, and that schema trees cannot make already.
func (st *study) decisive(odds *Tree[Odds]) (found []feature.Test) {
	for tests, leaf := range tree.Leaves(odds) {
		for _, test := range tests {
			if test.Kind == feature.Schedule {
				test.Op, test.Threshold = feature.Is, 1
			} else if test.Compares() && !test.Rising() || test.Op == feature.IsNot {
				test = test.Not()
			}
			if leaf.sure() && (test.Kind != feature.Value && !countable(test) || !test.OfClock() && st.Sequence(test.Column) != nil) {
				found = lists.Including(found, test)
			}
		}
	}
	return found
}

// switchesWith reports whether an event tends to begin or end at the very rows where a test's outcome does. Rows of
// one long stay are no independent evidence, and some threshold sets any few stays apart.
func (st *study) switchesWith(test feature.Test, happens event, rows []int32) bool {
	const fewest = 3
	var flips, switches, both, n int
	for _, row := range filter(rows, func(row int) bool { return st.Depth[row] > 0 }) {
		x, before := st.At(test.Feature, int(row)), st.At(test.Feature, int(row)-1)
		flipped := known(x) && known(before) && test.Passes(x) != test.Passes(before)
		switched := happens(int(row)) != happens(int(row)-1)
		flips += numeric.Count(flipped)
		switches += numeric.Count(switched)
		both += numeric.Count(flipped && switched)
		n++
	}
	return both >= fewest && both*n > flips*switches && saving(both, flips, switches, n) > testBits+mdl.Choice(n)
}

// LongestCount is the most rows that a hidden element counts.
const LongestCount = 200

// countable reports whether a test needs no more than symbols and a hidden counter, on which plans can be made.
func countable(t feature.Test) bool {
	return !t.Compares() && !t.OfClock() || t.CountsRows() && t.Threshold < LongestCount
}

// mayBeUncountable reports whether some test of a feature at some rows would not be countable.
func (st *study) mayBeUncountable(g feature.Feature, rows []int32) bool {
	return !countable(feature.Test{Feature: g, Op: feature.AtLeast, Threshold: spanOf(st.Read(g, rows, nil)).High})
}

// Needed reports whether the laws say anything that schema trees and hidden elements could not say alone. A
// counter cannot say how long its rows take.
func (l *Laws) Needed() bool {
	uncountable := func(sw Switch) bool {
		return slices.ContainsFunc(sw.Tests(), func(t feature.Test) bool { return !countable(t) })
	}
	return len(l.Derived)+len(l.Sequences) > 0 || l.Clock.Dated && len(l.Controls) > 0 ||
		slices.ContainsFunc(l.Columns, func(c feature.Column) bool { return c.Measured() }) ||
		slices.ContainsFunc(l.Controls, func(c Control) bool { return slices.ContainsFunc(c.Switches, uncountable) })
}
