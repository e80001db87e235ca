package active

import "slices"

// leakRounds is how often each answer has to follow its own prelude. Chance does that less than once in 4¹² tries.
const leakRounds = 12

// A LeakTest asks whether a conflict comes from state that outlasts a reset. It repeats the conflict's actions
// after two preludes in turn: the last steps before an episode that gave the one answer, and those for the other.
// The reset leaks if each prelude brings its own answer every time. If not, it tries preludes twice as long.
type LeakTest struct {
	*Conflict
	// Preludes are the actions before the reset, for each answer. They may include resets.
	Preludes [2][]int

	history         History
	length, longest int   // of a prelude
	passed          int   // trials
	trial           []int // the actions that are left of this one
}

// NewLeakTest returns a test whose preludes have up to so many steps.
func NewLeakTest(history History, conflict *Conflict, longest int) *LeakTest {
	t := &LeakTest{Conflict: conflict, history: history, longest: longest}
	t.try(1)
	return t
}

func (t *LeakTest) try(length int) {
	t.length = length
	t.passed = 0
	for i, answer := range t.Answers {
		end := answer.Starts[len(answer.Starts)-1]
		t.Preludes[i] = t.history[max(end-length, 0):end].actions()
		if len(t.Preludes[i]) > 0 && t.Preludes[i][0] == Reset {
			t.Preludes[i] = t.Preludes[i][1:]
		}
	}
	t.beginTrial()
}

// turn returns the answer that is on trial. The rarer goes first, as it is the likelier to fail.
func (t *LeakTest) turn() int { return 1 - t.passed%2 }

func (t *LeakTest) beginTrial() {
	t.trial = slices.Concat(t.Preludes[t.turn()], []int{Reset}, t.Actions)
}

// Leaks reports whether a leak has been shown.
func (t *LeakTest) Leaks() bool { return t.passed == 2*leakRounds }

// Next returns the actions of the next episode, and false if the test is over.
func (t *LeakTest) Next() ([]int, bool) {
	if end := slices.Index(t.trial, Reset); end >= 0 {
		return t.trial[:end], !t.Leaks() && t.length <= t.longest
	}
	return t.trial, true
}

// See gives the test the steps of the episode that it asked for, after the reset. There may be too few.
func (t *LeakTest) See(steps []Step) {
	if end := slices.Index(t.trial, Reset); end >= 0 {
		t.trial = t.trial[end+1:]
		return
	}
	if len(steps) < len(t.Actions) || steps[len(steps)-1].Output != t.Answers[t.turn()].Output {
		t.try(2 * t.length)
		return
	}
	t.passed++
	t.beginTrial()
}
