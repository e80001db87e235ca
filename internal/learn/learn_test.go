package learn_test

import (
	"slices"
	"testing"

	"github.com/piaget/piaget/internal/learn"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
)

// errorsOn counts the first output's wrong predictions.
func errorsOn(t *testing.T, m *model.Model, log learntest.Log) (wrong int) {
	t.Helper()
	tracker := m.Tracker()
	for _, step := range log.Steps {
		predictions, err := tracker.Predict(step)
		if err != nil {
			t.Fatal(err)
		}
		if predictions[0].Value != step.Outputs[0] {
			wrong++
		}
		if err := tracker.Observe(step); err != nil {
			t.Fatal(err)
		}
	}
	return wrong
}

func TestAHiddenLockIsLearnedOnlyIfHiddenStateIsAllowed(t *testing.T) {
	log, fresh := learntest.Door(1000, 1, false), learntest.Door(1000, 2, false)
	if m := log.Model(t); len(m.Theory.Elements) != 1 || errorsOn(t, m, fresh) != 0 {
		t.Errorf("%d errors by\n%s", errorsOn(t, m, fresh), m.Explain())
	}
	if m := log.Feed(t, log.Learner(t, learn.Options{MaxHidden: -1})); len(m.Theory.Elements) != 0 || errorsOn(t, m, fresh) < 50 {
		t.Errorf("%d errors by\n%s", errorsOn(t, m, fresh), m.Explain())
	}
}

func TestMemoryIsBoundedAndTheRulesOutlastIt(t *testing.T) {
	log := learntest.Door(4000, 1, false)
	m := log.Feed(t, log.Learner(t, learn.Options{Memory: 500}))
	if wrong := errorsOn(t, m, learntest.Door(1000, 2, false)); m.Steps != 4000 || m.RememberedRows() > 500 || wrong != 0 {
		t.Errorf("%d of %d steps are remembered, and %d predictions wrong", m.RememberedRows(), m.Steps, wrong)
	}
}

func TestAResumedLearnerFollowsAChangeOfTheSystem(t *testing.T) {
	learner, err := learn.Resume(learntest.Door(1000, 1, false).Model(t), learn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := learntest.Door(2000, 2, true).Feed(t, learner)
	if wrong := errorsOn(t, m, learntest.Door(1000, 3, true)); m.Steps != 3000 || wrong != 0 {
		t.Errorf("%d errors after %d steps by\n%s", wrong, m.Steps, m.Explain())
	}
}

func TestOnlyAColumnOfManyNumbersIsAMeasurement(t *testing.T) {
	if got := learntest.Tank(1500, 1, 40).Model(t).Measurements(); !slices.Equal(got, []string{"level"}) {
		t.Errorf("the measurements are %q", got)
	}
}
