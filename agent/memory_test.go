package agent

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A junction lies some uneven strides away. Which turn pays there depends on the beeps on the way.
type junction struct {
	left   func(beeps int) bool
	walked float64
	beeps  int
	rng    *rand.Rand
}

func (*junction) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"left", "right"}}},
		Sensors:   []world.Sensor{{Name: "walked", Number: true}, {Name: "sound"}}, Reward: true, Terminates: true,
	}
}

func (j *junction) Reset(seed uint64) (world.Outcome, error) {
	j.rng = rand.New(rand.NewPCG(seed, 0))
	j.walked, j.beeps = j.rng.Float64(), 0
	return world.Outcome{Sensors: []string{fmt.Sprint(j.walked), "quiet"}}, nil
}

func (j *junction) Step(action []string) (world.Outcome, error) {
	o, sound := world.Outcome{Terminated: j.walked > 5}, "quiet"
	switch {
	case o.Terminated && j.left(j.beeps) == (action[0] == "left"):
		o.Reward = 1
	case o.Terminated:
		o.Reward = -1
	case j.rng.IntN(2) == 0:
		j.beeps++
		sound = "beep"
	}
	j.walked += 0.7 + 0.6*j.rng.Float64()
	o.Sensors = []string{fmt.Sprint(j.walked), sound}
	return o, nil
}

// A vault pays for opening it at the end of a walk if its lever was pulled an odd number of times.
type vault struct {
	junction
	armed bool
}

func (v *vault) Spec() world.Spec {
	spec := v.junction.Spec()
	spec.Effectors[0].Values = []string{"wait", "pull"}
	return spec
}

func (v *vault) Reset(seed uint64) (world.Outcome, error) {
	v.armed = false
	return v.junction.Reset(seed)
}

func (v *vault) Step(action []string) (world.Outcome, error) {
	o := world.Outcome{Terminated: v.walked > 5}
	if o.Terminated && v.armed {
		o.Reward = 1
	} else if o.Terminated {
		o.Reward = -1
	}
	v.armed = v.armed != (action[0] == "pull")
	v.walked += 0.5 + v.rng.Float64()
	o.Sensors = []string{fmt.Sprint(v.walked), "quiet"}
	return o, nil
}

func TestASavedPlanFollowsAHiddenElement(t *testing.T) {
	odd := &junction{left: func(beeps int) bool { return beeps%2 == 1 }}
	thrice := &junction{left: func(beeps int) bool { return beeps >= 3 }}
	for name, c := range map[string]struct {
		world.World
		config Config
		steps  int
		says   string  // or "", if it is to recall nothing
		least  float64 // reward
	}{
		"control, a lever":  {&vault{}, Config{Kind: ControlAgent}, 700, "pull came an", 0.95},
		"Jean, a lever":     {&vault{}, Config{Kind: GistAgent}, 4000, "pull came an", 0.95},
		"Jean, odd beeps":   {odd, Config{Kind: GistAgent}, 4000, "beep came an", 0.75}, // it puts the junction a little too far
		"Jean, three beeps": {thrice, Config{Kind: GistAgent}, 4000, "beep count is", 0.95},
		"Jean as published": {odd, Config{Kind: GistAgent, Paper: true}, 1000, "", -1},
	} {
		t.Run(name, func(t *testing.T) {
			c.config.Learning.Seed = 1
			a := must(New(t.Context(), c.World, c.config))
			must(a.Run(t.Context(), Options{Steps: c.steps, Seed: 1}))
			var saved bytes.Buffer
			if err := must(a.Result(t.Context())).Model.Write(&saved); err != nil {
				t.Fatal(err)
			}
			g := must(piaget.Parse("saved", saved.Bytes())).Gist()
			if strings.Contains(saved.String(), `"machine"`) != (c.says != "") || !strings.Contains(g.String(), c.says) {
				t.Fatal(g)
			}
			// Without the element a plan earns about 0, or 0.4 for three beeps.
			if score := must(g.Test(t.Context(), c.World, 200, 9)); score.Reward < c.least {
				t.Errorf("%+v\n%s", score, g)
			}
		})
	}
}
