package conform

// Shortening a failing test: by delta debugging, and then by the shorter tests that the likeliest faults would fail.

import (
	"iter"
	"slices"
)

// Shorten seeks ever shorter failing tests, starting from one whose last action fails. The function fails runs a
// test, and returns the number of its actions up to the first wrong output, or 0. The last to fail is the shortest.
// Apart from cutting down the tests that fail, this takes about so many steps.
func (s *Suite) Shorten(test Test, mostSteps int, fails func(Test) int) {
	best := s.cutDown(test, fails)
	for _, candidates := range []func(func() int) iter.Seq[Test]{s.forTransferFaults, s.forExtraStates} {
		left := mostSteps / 2
		for candidate := range candidates(func() int { return len(best) - 1 }) {
			if n := fails(candidate); n > 0 {
				best = s.cutDown(candidate[:n], fails)
			}
			left -= 1 + len(candidate)
			if left < 0 {
				break
			}
		}
	}
}

// cutDown makes cuts in a failing test for as long as it still fails.
func (s *Suite) cutDown(test Test, fails func(Test) int) Test {
	for candidate := range s.cuts(test) {
		if n := fails(candidate); n > 0 {
			return s.cutDown(candidate[:n], fails)
		}
	}
	return test
}

// cuts yields the test with a shorter way to one of its states, and then without one stretch of its actions.
func (s *Suite) cuts(test Test) iter.Seq[Test] {
	return func(yield func(Test) bool) {
		for n := len(test) - 1; n > 0; n-- {
			state, _ := s.follow(s.machine.Start, test[:n])
			if len(s.access[state]) < n && !yield(slices.Concat(s.access[state], test[n:])) {
				return
			}
		}
		for size := len(test) - 1; size > 0; size-- {
			for from := range len(test) - size {
				if !yield(slices.Concat(test[:from], test[from+size:])) {
					return
				}
			}
		}
	}
}

// forTransferFaults yields a shortest test for each wrong state that a transition could lead to, within a length.
func (s *Suite) forTransferFaults(longest func() int) iter.Seq[Test] {
	return func(yield func(Test) bool) {
		separators := map[int][]Test{}
		for _, way := range slices.SortedStableFunc(slices.Values(slices.Concat(s.access[1:], s.frontier)), shorter) {
			if len(way) > longest() {
				return
			}
			state, _ := s.follow(s.machine.Start, way)
			if separators[state] == nil {
				separators[state] = s.separators(state)
			}
			for _, separator := range separators[state] {
				if len(way)+len(separator) <= longest() && !yield(slices.Concat(way, separator)) {
					return
				}
			}
		}
	}
}

// separators returns the empty test, and the shortest that tell a state from each of the others.
func (s *Suite) separators(state int) []Test {
	tests := []Test{nil}
	for other := range s.machine.States {
		if !s.ended(state) && !s.ended(other) {
			tests = append(tests, s.separating(state, other))
		}
	}
	slices.SortFunc(tests, slices.Compare)
	return slices.CompactFunc(tests, slices.Equal)
}

// forExtraStates yields each access sequence with every two actions after it, then every three, and so on, within a
// length. As the first access sequence is empty, it ends by yielding every test of that length.
func (s *Suite) forExtraStates(longest func() int) iter.Seq[Test] {
	return func(yield func(Test) bool) {
		var extend func(test Test, more int) bool
		extend = func(test Test, more int) bool {
			if more == 0 {
				return len(test) > longest() || yield(test)
			}
			state, _ := s.follow(s.machine.Start, test)
			return s.ended(state) || len(test)+more > longest() || !slices.ContainsFunc(s.actions, func(action string) bool {
				return !extend(slices.Concat(test, Test{action}), more-1)
			})
		}
		for more := 2; more <= longest(); more++ {
			for _, way := range s.access {
				if !extend(way, more) {
					return
				}
			}
		}
	}
}
