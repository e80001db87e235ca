package agent

import (
	"github.com/piaget/piaget/internal/conform"
	"github.com/piaget/piaget/world/mealy"
)

// An examination runs the complete test suites of a machine that has long met no surprise: first the one for
// systems with no more states than it has, and then those for one extra state after another.
type examination struct {
	machine mealy.Machine
	suite   *conform.Suite // or nil, if none can be run
	passed  int            // suites
	tests   []conform.Test // that are left of the next one
	steps   int            // that all of that one takes
	begun   bool           // its tests are being run
}

func newExamination(machine mealy.Machine, ends func(string) bool) *examination {
	x := &examination{machine: machine, suite: conform.NewSuite(machine, ends)}
	x.prepare()
	return x
}

func (x *examination) prepare() {
	x.tests, x.begun = nil, false
	if x.passed <= conform.MostExtra {
		x.tests, x.steps, _ = x.suite.Tests(x.passed, MostSteps)
	}
}

// next returns the test to run, or nil. The first suite is run whatever it takes, and others if they can be afforded.
func (x *examination) next(affordable int) conform.Test {
	x.begun = len(x.tests) > 0 && (x.begun || x.passed == 0 || x.steps <= affordable)
	if !x.begun {
		return nil
	}
	return x.tests[0]
}

// see takes the outputs of that test, and reports whether they were the machine's.
func (x *examination) see(outputs []string) bool {
	expected := x.suite.Expected(x.tests[0])
	for i, output := range outputs {
		if output != expected[i] {
			return false
		}
	}
	if len(outputs) < len(expected) { // the world cuts its episodes too short for this suite
		x.tests = nil
		return true
	}
	x.tests = x.tests[1:]
	if len(x.tests) == 0 {
		x.passed++
		x.prepare()
	}
	return true
}

// completeUpTo returns the number of states up to which no other system would have passed.
func (x *examination) completeUpTo() int {
	if x.passed == 0 {
		return 0
	}
	return x.suite.States() + x.passed - 1
}
