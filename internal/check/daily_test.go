package check_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/piaget/piaget/internal/check"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/rule"
)

func TestAMutedColumnMayHoldAnything(t *testing.T) {
	doors, tanks := learntest.Door(1000, 1, false).Model(t), learntest.Tank(3000, 1, 40).Model(t)
	for _, c := range []struct {
		model  *model.Model
		log    learntest.Log
		column int
		values []string
	}{
		{doors, learntest.Door(400, 2, false), 0, []string{"lock", "push", "kick", ""}},
		{tanks, learntest.Tank(400, 2, 40), 0, []string{"0", "30", "99", "off", ""}},
		{tanks, learntest.Tank(400, 2, 40), 1, []string{"on", "off", "tripped", ""}},
	} {
		rng := rand.New(rand.NewPCG(1, 0))
		for _, step := range c.log.Steps {
			if value := c.values[rng.IntN(len(c.values))]; c.column < len(step.Inputs) {
				step.Inputs[c.column] = value
			} else {
				step.Outputs[c.column-len(step.Inputs)] = value
			}
		}
		name := c.log.Layout.Columns()[c.column]
		if incidentsIn(t, c.model, c.log) == nil {
			t.Errorf("a broken %s goes unnoticed", name)
		}
		if incidents := incidentsIn(t, c.model, c.log, name); incidents != nil {
			t.Errorf("with %s muted: %v", name, incidents)
		}
	}
}

func TestOnlyTheLikeOfAnAcceptedIncidentIsWithheld(t *testing.T) {
	spiked := func(seed uint64, line int, by float64) learntest.Log {
		log := learntest.Tank(400, seed, 40)
		outputs := log.Steps[line-1].Outputs
		level, _ := strconv.ParseFloat(outputs[0], 64)
		outputs[0] = strconv.FormatFloat(level+by, 'f', 3, 64)
		return log
	}
	m := learntest.Tank(3000, 1, 40).Model(t)
	incident, err := check.IncidentAt(incidentsIn(t, m, spiked(2, 100, 3)), 100)
	if err != nil {
		t.Fatal(err)
	}
	acceptance, err := incident.Acceptance()
	if err != nil {
		t.Fatal(err)
	}
	m.Accepted = []rule.Acceptance{acceptance}
	for name, c := range map[string]struct {
		log      learntest.Log
		reported bool
	}{
		"itself":           {spiked(2, 100, 3), false},
		"its like":         {spiked(3, 211, 3.5), false},
		"a far larger one": {spiked(2, 100, 6), true},
		"one downwards":    {spiked(2, 100, -3), true},
		"another fault":    {learntest.Tank(400, 2, 45), true},
	} {
		if incidents := incidentsIn(t, m, c.log); (incidents != nil) != c.reported {
			t.Errorf("%s: got %v", name, incidents)
		}
	}
}

func TestAMutedColumnTakesOnlyItsEnvelopesAlong(t *testing.T) {
	m := learntest.Tank(3000, 1, 40).Model(t)
	pump := slices.Index(m.Layout.Columns(), "pump")
	without := m.Laws.Without([]int{pump})
	if len(without.Invariants) == 0 || len(without.Invariants) == len(m.Laws.Invariants) {
		t.Errorf("%d of %d envelopes are left, though that of the level's change goes by the pump", len(without.Invariants), len(m.Laws.Invariants))
	}
}
