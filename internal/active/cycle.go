package active

import "slices"

// Chance gives a cycle this short for so many trials less than once in a million tries.
const longestCycle, cycleTrials = 6, 30

// A CycleTest finds the leaks that no prelude controls, such as a toggle or a count of connections. It repeats one
// prelude and a conflict's actions over and over. The reset leaks if the answers differ, and come round in a cycle.
type CycleTest struct {
	conflict *Conflict
	preludes [][]int // that are left to try, the present one first
	outputs  []int   // of its trials
	trial    trial
}

// NewCycleTest returns a test that tries a few short preludes, from before each of the conflict's answers.
func NewCycleTest(history History, conflict *Conflict) *CycleTest {
	t := &CycleTest{conflict: conflict, preludes: [][]int{nil}}
	for _, length := range []int{1, 2, 4} {
		for _, answer := range conflict.Answers {
			prelude := history.prelude(answer, length)
			if !slices.ContainsFunc(t.preludes, func(other []int) bool { return slices.Equal(other, prelude) }) {
				t.preludes = append(t.preludes, prelude)
			}
		}
	}
	t.trial = newTrial(nil, conflict)
	return t
}

// Next implements [LeakTest].
func (t *CycleTest) Next() ([]int, bool) { return t.trial.episode(), len(t.preludes) > 0 }

// See implements [LeakTest].
func (t *CycleTest) See(steps []Step) *Leak {
	output, over := t.trial.see(steps)
	if !over {
		return nil
	}
	t.outputs = append(t.outputs, output)
	period := periodOf(t.outputs)
	if output == unknown || period > longestCycle || period == 1 && len(t.outputs) > longestCycle {
		t.preludes = t.preludes[1:]
		t.outputs = nil
	} else if len(t.outputs) == cycleTrials {
		return &Leak{Conflict: t.conflict, Preludes: [2][]int{t.preludes[0], t.preludes[0]}, Cycle: t.outputs[:period]}
	}
	if len(t.preludes) > 0 {
		t.trial = newTrial(t.preludes[0], t.conflict)
	}
	return nil
}

// periodOf returns the least shift under which some outputs stay the same.
func periodOf(outputs []int) int {
	period := 1
	for !slices.Equal(outputs[period:], outputs[:len(outputs)-period]) {
		period++
	}
	return period
}
