package world

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// A ladder is a sound world, with hooks to break it. Climbing goes up one or two rungs by chance.
type ladder struct {
	spec         Spec
	rng          *rand.Rand
	rung, resets int

	onReset  func(*Outcome)
	onStep   func(*Outcome)
	onRefuse func(error) error
}

func newLadder() *ladder {
	return &ladder{
		spec: Spec{
			Effectors:  []Effector{{Name: Action, Values: []string{"climb", "rest"}}},
			Sensors:    []Sensor{{Name: "rung", Number: true}, {Name: "view", Values: []string{"wall"}}},
			Reward:     true,
			Terminates: true,
		},
		onReset:  func(*Outcome) {},
		onStep:   func(*Outcome) {},
		onRefuse: func(err error) error { return err },
	}
}

func (l *ladder) Spec() Spec { return l.spec }

func (l *ladder) Reset(seed uint64) (Outcome, error) {
	if l.resets++; l.spec.SingleReset && l.resets > 1 {
		return Outcome{}, errors.New("second reset")
	}
	l.rng, l.rung = rand.New(rand.NewPCG(seed, 1)), 0
	o := Outcome{Sensors: []string{"0", ""}}
	l.onReset(&o)
	return o, nil
}

func (l *ladder) Step(action []string) (Outcome, error) {
	if _, err := l.spec.Indices(action); err != nil {
		return Outcome{}, l.onRefuse(err)
	}
	if l.rung >= 20 {
		return Outcome{}, errors.New("step after the end")
	}
	if action[0] == "climb" {
		l.rung += 1 + l.rng.IntN(2)
	}
	o := Outcome{Sensors: []string{strconv.Itoa(l.rung), "wall"}, Reward: -1, Terminated: l.rung >= 20}
	l.onStep(&o)
	return o, nil
}

func TestCheckPassesSoundWorlds(t *testing.T) {
	for name, vary := range map[string]func(*ladder){
		"terminating":  func(*ladder) {},
		"single reset": func(l *ladder) { l.spec.SingleReset = true },
		"truncating": func(l *ladder) {
			l.spec.Terminates = false
			l.onStep = func(o *Outcome) { o.Terminated, o.Truncated = false, o.Terminated }
		},
		"an action named unknown": func(l *ladder) { l.spec.Effectors[0].Values[1] = "unknown" },
	} {
		l := newLadder()
		vary(l)
		if err := Check(l); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCheckCatchesBrokenWorlds(t *testing.T) {
	shared := make([]string, 2)
	accept := func(error) error { return nil }
	for _, test := range []struct {
		want   string
		damage func(*ladder)
	}{
		{"no effector", func(l *ladder) { l.spec.Effectors = nil }},
		{`name it "action"`, func(l *ladder) { l.spec.Effectors[0].Name = "move" }},
		{"has no values", func(l *ladder) { l.spec.Effectors[0].Values = nil }},
		{"listed twice", func(l *ladder) { l.spec.Effectors[0].Values[1] = "climb" }},
		{"a value is empty", func(l *ladder) { l.spec.Sensors[1].Values[0] = "" }},
		{"named twice", func(l *ladder) { l.spec.Sensors[1].Name = "rung" }},
		{"its own meaning", func(l *ladder) { l.spec.Sensors[1].Name = "Episode" }},
		{"there is none", func(l *ladder) { l.spec.Reward = false }},
		{"says it cannot", func(l *ladder) { l.spec.Terminates = false }},
		{"reset: got 0 sensor values", func(l *ladder) { l.onReset = func(o *Outcome) { o.Sensors = nil } }},
		{"reset can neither", func(l *ladder) { l.onReset = func(o *Outcome) { o.Reward = 1 } }},
		{`step 1: sensor "view" shows "sky"`, func(l *ladder) { l.onStep = func(o *Outcome) { o.Sensors[1] = "sky" } }},
		{`shows "top", not a finite`, func(l *ladder) { l.onStep = func(o *Outcome) { o.Sensors[0] = "top" } }},
		{"reward is NaN", func(l *ladder) { l.onStep = func(o *Outcome) { o.Reward = math.NaN() } }},
		{"step after the end", func(l *ladder) { l.onStep = func(o *Outcome) { o.Terminated = false } }},
		{"overwritten", func(l *ladder) { l.onStep = func(o *Outcome) { o.Sensors = append(shared[:0], o.Sensors...) } }},
		{"spec changed", func(l *ladder) { l.onStep = func(*Outcome) { l.spec.Description.Source = "new" } }},
		{"same seed", func(l *ladder) { l.onReset = func(*Outcome) { l.rng = rand.New(rand.NewPCG(uint64(l.resets), 1)) } }},
		{"not refused", func(l *ladder) { l.onRefuse = accept }},
		{"not refused", func(l *ladder) { l.onRefuse, l.spec.SingleReset = accept, true }},
		{"refused action changed", func(l *ladder) { l.onRefuse = func(err error) error { l.rng.Uint64(); return err } }},
		{"panicked", func(l *ladder) { l.onRefuse = func(err error) error { panic(err) } }},
	} {
		l := newLadder()
		test.damage(l)
		if err := Check(l); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want an error with %q", err, test.want)
		}
	}
}
