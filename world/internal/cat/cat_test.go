package cat

import (
	"testing"

	"github.com/piaget/piaget/world"
)

func TestScriptsFareAsTheRulesImply(t *testing.T) {
	always := func(action ...string) func([]string) []string { return func([]string) []string { return action } }
	for _, c := range []struct {
		name, settings string
		script         func(sensors []string) []string
		least, most    int // wins in 100
	}{
		{"rush", "", always("move-to", "3"), 0, 5},
		{"creep", "", always("move-to", "0.9"), 100, 100},
		{"creep in miles an hour", "units=imperial", always("move-to", "2"), 100, 100},
		{"slow down", "", func(s []string) []string {
			if world.Number(s[4]) > frightRange+0.1 {
				return []string{"move-to", "3"}
			}
			return []string{"move-to", "0.9"}
		}, 100, 100},
		{"bump", "scenario=push", always("move-to", "3"), 0, 0},
		{"push the air", "scenario=push", always("apply-force", "1"), 0, 0},
		{"push", "scenario=push,units=imperial", func(s []string) []string {
			if s[7] == "block" {
				return []string{"apply-force", "1"}
			}
			return []string{"move-to", "3"}
		}, 100, 100},
	} {
		w, _ := Open(c.settings)
		goal, err := world.NewGoal(w.Spec().Goal, w.Spec().Sensors)
		if err != nil {
			t.Fatal(err)
		}
		wins := 0
		for seed := range uint64(100) {
			o, err := w.Reset(seed)
			for err == nil && !o.Terminated && !o.Truncated {
				o, err = w.Step(c.script(o.Sensors))
			}
			if err != nil || goal.Met(o.Sensors) != o.Terminated {
				t.Fatalf("%s: ended with %+v, %v", c.name, o, err)
			}
			if o.Terminated {
				wins++
			}
		}
		if wins < c.least || wins > c.most {
			t.Errorf("%s: %d wins, want %d to %d", c.name, wins, c.least, c.most)
		}
	}
}

func TestThePaceIsChecked(t *testing.T) {
	w, _ := Open("")
	if _, err := w.Step([]string{"rest", "1"}); err == nil {
		t.Error("a step before the reset was taken")
	}
	w.Reset(1)
	for _, pace := range []string{"9", "NaN", "fast", ""} {
		if _, err := w.Step([]string{"move-to", pace}); err == nil {
			t.Errorf("pace %q was taken", pace)
		}
	}
}
