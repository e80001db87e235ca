package experiment

import (
	"fmt"
	"testing"

	"github.com/piaget/piaget/world"
)

// A corridor's goal is six steps to the right.
type corridor struct{ at int }

func (c *corridor) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: "action", Values: []string{"left", "stay", "right"}}},
		Sensors:   []world.Sensor{{Name: "at", Number: true}},
		Goal:      "at > 5.5",
	}
}

func (c *corridor) Reset(uint64) (world.Outcome, error) {
	c.at = 0
	return c.Step([]string{"stay"})
}

func (c *corridor) Step(action []string) (world.Outcome, error) {
	c.at = min(max(c.at+map[string]int{"left": -1, "right": 1}[action[0]], 0), 6)
	return world.Outcome{Sensors: []string{fmt.Sprint(c.at)}}, nil
}

func TestEveryPlannerLearnsAndTransfers(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute under the race detector")
	}
	for _, kind := range planners {
		d := small("corridor", "corridor")
		d.A.Open = func() (world.World, error) { return &corridor{}, nil }
		d.B.Open = d.A.Open
		d.Agent, d.Limit, d.Replications = string(kind), 30, 2
		d.A.Trials, d.B.Trials, d.TestEvery = 20, 1, 10
		set := finish(t, t.TempDir(), d).Curves
		for i, a := range set.A.Scores {
			if ended, started, afresh := a[2], set.AB.Scores[i][0], set.B.Scores[i][0]; ended != 6 || started != 6 || afresh != 30 {
				t.Errorf("%s: A ended at %v, AB started at %v and B at %v", kind, ended, started, afresh)
			}
		}
	}
}

func TestTheSchemasAgentIsScoredOnItsRulesWhereItHasNoAim(t *testing.T) {
	d := small("flip", "flip")
	d.Agent, d.Replications, d.A.Trials, d.TestEvery = "schemas", 2, 20, 10
	for _, a := range finish(t, t.TempDir(), d).Curves.A.Scores {
		if a[0] < 0.4 || a[2] > 0.05 {
			t.Errorf("the shares wrong were %v", a)
		}
	}
}
