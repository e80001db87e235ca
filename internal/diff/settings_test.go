package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/internal/diff"
	"github.com/piaget/piaget/internal/learn/learntest"
)

func TestARetunedLoopOrAChangedStepIsOneDifference(t *testing.T) {
	loop := func(p, i float64, seed uint64) learntest.Log {
		return learntest.Controller{P: p, I: i, Period: 1}.Run(2000, seed)
	}
	press := func(seed uint64, change func([]learntest.Phase) []learntest.Phase) learntest.Log {
		machine := learntest.Press()
		machine.Phases = change(machine.Phases)
		log, _ := machine.Run(30, seed)
		return log
	}
	same := func(phases []learntest.Phase) []learntest.Phase { return phases }
	loops, presses := loop(1.5, 0.2, 1).Model(t), press(1, same).Model(t)
	for _, c := range []struct {
		later learntest.Log
		says  string
	}{
		{loop(1.5, 0.2, 2), ""},
		{loop(3, 0.2, 2), "proportional gain 3: doubled"},
		{loop(1.5, 0.06, 2), "0.3 times what it was"},
		{press(2, same), ""},
		{press(2, func(phases []learntest.Phase) []learntest.Phase {
			phases[3].Least, phases[3].Most = 16, 16
			return phases
		}), "usually 8 s, and not 5 s"},
		{press(2, func(phases []learntest.Phase) []learntest.Phase { return slices.Delete(phases, 5, 6) }), "(no such step)"},
	} {
		earlier := presses
		if c.later.Layout.Outputs[0] == "a" {
			earlier = loops
		}
		found, err := diff.Compare(earlier, c.later.Model(t))
		if err != nil {
			t.Fatal(err)
		}
		if c.says == "(no such step)" { // the load then moves otherwise too
			found.Differences = slices.DeleteFunc(found.Differences, func(d diff.Difference) bool { return d.Column == "load" })
		}
		if len(found.Differences) != min(len(c.says), 1) || c.says != "" && !strings.HasSuffix(found.Differences[0].After, c.says) {
			t.Errorf("want %q, got\n%s", c.says, found)
		}
	}
}
