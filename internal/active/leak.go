package active

import "slices"

// A LeakTest asks whether a conflict comes from state that outlasts a reset, rather than from chance.
type LeakTest interface {
	// Next returns the actions of the next episode, or false if the test is over and has shown nothing.
	Next() ([]int, bool)
	// See takes the steps of that episode, after its reset. It returns the leak once that has been shown.
	See(steps []Step) *Leak
}

// A Leak is a conflict whose answer is decided before the reset.
type Leak struct {
	*Conflict
	// Preludes are the actions before the reset, for each answer. They may include resets.
	Preludes [2][]int
	// Cycle, unless nil, holds the outputs that come round as the same prelude and actions are repeated.
	Cycle []int
}

// preludeRounds is how often each answer has to follow its own prelude. Chance does that at most once in 4¹² tries.
const preludeRounds = 12

// A PreludeTest repeats a conflict's actions after two preludes in turn: the last steps before an episode that gave
// the one answer, and those for the other. The reset leaks if each prelude brings its own answer every time.
// If not, it tries preludes twice as long.
type PreludeTest struct {
	leak            Leak // that is suspected
	history         History
	length, longest int // of a prelude
	passed          int // trials
	trial           trial
}

// NewPreludeTest returns a test whose preludes have up to so many steps.
func NewPreludeTest(history History, conflict *Conflict, longest int) *PreludeTest {
	t := &PreludeTest{leak: Leak{Conflict: conflict}, history: history, longest: longest}
	t.try(1)
	return t
}

func (t *PreludeTest) try(length int) {
	t.length = length
	t.passed = 0
	for i, answer := range t.leak.Answers {
		t.leak.Preludes[i] = t.history.prelude(answer, length)
	}
	t.beginTrial()
}

// turn returns the answer that is on trial. The rarer goes first, as it is the likelier to fail.
func (t *PreludeTest) turn() int { return 1 - t.passed%2 }

func (t *PreludeTest) beginTrial() { t.trial = newTrial(t.leak.Preludes[t.turn()], t.leak.Conflict) }

// Next implements [LeakTest].
func (t *PreludeTest) Next() ([]int, bool) { return t.trial.episode(), t.length <= t.longest }

// See implements [LeakTest].
func (t *PreludeTest) See(steps []Step) *Leak {
	output, over := t.trial.see(steps)
	if !over {
		return nil
	}
	if output != t.leak.Answers[t.turn()].Output {
		t.try(2 * t.length)
		return nil
	}
	t.passed++
	if t.passed == 2*preludeRounds {
		return &t.leak
	}
	t.beginTrial()
	return nil
}

// prelude returns up to so many actions from before the last episode that gave an answer.
func (h History) prelude(answer Answer, length int) []int {
	end := answer.Starts[len(answer.Starts)-1]
	actions := h[max(end-length, 0):end].actions()
	if len(actions) > 0 && actions[0] == Reset {
		return actions[1:]
	}
	return actions
}

// A trial holds the actions that are left of a prelude, a reset and a conflict's actions.
type trial []int

func newTrial(prelude []int, conflict *Conflict) trial {
	if len(prelude) == 0 {
		return conflict.Actions
	}
	return slices.Concat(prelude, []int{Reset}, conflict.Actions)
}

// episode returns the actions up to the next reset.
func (t trial) episode() []int {
	if end := slices.Index(t, Reset); end >= 0 {
		return t[:end]
	}
	return t
}

// see takes an episode's steps. After the last episode it returns the answer, which is unknown if that ended too soon.
func (t *trial) see(steps []Step) (output int, over bool) {
	switch n := len(t.episode()); {
	case n < len(*t):
		*t = (*t)[n+1:]
		return unknown, false
	case len(steps) < n:
		return unknown, true
	}
	return steps[len(steps)-1].Output, true
}
