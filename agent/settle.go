package agent

// What an experimenter does besides following the active learner: it examines a machine that holds up, tests a
// reset that may leak, and decides when to stop.

import (
	"github.com/piaget/piaget/internal/active"
	"github.com/piaget/piaget/rule"
)

// MostSteps is the length at which a run that waits for its model to settle is cut short.
const MostSteps = 1_000_000

// patience returns the steps without a surprise that it takes to settle. Surprises come ever further apart,
// and a larger machine has more places to hide one.
func (e *experimenter) patience() int {
	const least, perEarlierStep, perPair = 4000, 3, 12
	return max(least, min(max(perEarlierStep*e.surprisedAt, perPair*e.pairs()), MostSteps/3))
}

// affordable returns the steps that a suite for extra states may take. Mostly that is enough for one.
func (e *experimenter) affordable() int {
	const perPair = 24
	return max(e.patience(), min(perPair*e.pairs(), MostSteps/3), e.quiet()/2)
}

// pairs counts those of a transition and the next.
func (e *experimenter) pairs() int { return e.learner.States() * len(e.actions) * len(e.actions) }

func (e *experimenter) quiet() int { return e.taken - e.surprisedAt }

// surprised takes back all that was concluded about the machine.
func (e *experimenter) surprised() {
	e.surprisedAt = e.taken
	e.exam = nil
	e.settled = false
}

// Finished reports whether further steps are unlikely to change the verdict.
func (e *experimenter) Finished() bool {
	if e.learner == nil {
		return e.leak != nil || e.taken >= DefaultSteps && len(e.leakTests) == 0
	}
	return e.settled
}

// A script is an episode whose actions are fixed beforehand.
type script struct {
	actions []int
	steps   []active.Step
	// aside keeps the steps from the active learner.
	aside bool
}

// nextScript returns the script for an episode that begins, or nil to leave it to the active learner or to chance.
func (e *experimenter) nextScript() *script {
	e.suspectLeak()
	for len(e.leakTests) > 0 {
		if actions, ok := e.leakTests[0].Next(); ok {
			return &script{actions: actions, aside: true}
		}
		e.leakTests = e.leakTests[1:]
	}
	if e.learner == nil || e.quiet() < e.patience() {
		return nil
	}
	if e.exam == nil && e.trusts() {
		e.exam = e.examine()
	}
	if e.exam != nil {
		if test := e.exam.next(e.affordable()); test != nil {
			s := &script{}
			for _, name := range test {
				s.actions = append(s.actions, e.places[name])
			}
			return s
		}
	}
	e.settled = true
	return nil
}

// finishScript hands the steps of a script to the test that it came from.
func (e *experimenter) finishScript() {
	s := e.script
	e.script = nil
	if s.aside {
		e.leak = e.leakTests[0].See(s.steps)
		if e.leak != nil {
			e.leakTests = nil
			e.giveUp(rule.LeakingReset)
		}
		return
	}
	var outputs []string
	for _, step := range s.steps {
		outputs = append(outputs, e.joined[step.Output])
	}
	if !e.exam.see(outputs) {
		e.surprised()
	}
}

// examine returns an examination of the active learner's machine, or nil if that has gaps.
func (e *experimenter) examine() *examination {
	machine, ending := e.machine(), map[string]bool{}
	for t := range e.learner.Transitions() {
		ending[e.joined[t.Output]] = t.Ends
	}
	ends := func(output string) bool { return ending[output] }
	if len(untried(machine, e.names, ends, func(state int, action string) bool {
		_, ok := machine.States[state][action]
		return ok
	})) > 0 {
		return nil
	}
	return newExamination(machine, ends)
}

// suspectLeak starts tests of the reset if there is a conflict, at growing intervals so that it costs little.
func (e *experimenter) suspectLeak() {
	const first, growth, leastPrelude, stepsPerPrelude = 500, 3, 16, 64
	if e.trusts() || e.leak != nil || len(e.leakTests) > 0 || len(e.history) < max(first, growth*e.suspectedAt) {
		return
	}
	e.suspectedAt = len(e.history)
	conflict := e.history.Conflict()
	if conflict == nil {
		return
	}
	e.leakTests = append(e.leakTests, active.NewPreludeTest(e.history, conflict, max(leastPrelude, len(e.history)/stepsPerPrelude)))
	if len(e.history) >= first*growth { // a shorter run cannot spare the steps
		e.leakTests = append(e.leakTests, active.NewCycleTest(e.history, conflict))
	}
}
