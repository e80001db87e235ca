package check_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/piaget/piaget/internal/learn/learntest"
)

func controllers() map[string]learntest.Controller {
	return map[string]learntest.Controller{
		"PI":                        {P: 1.2, I: 0.15},
		"direct, every 5 s":         {P: 2, I: 0.04, Direct: true, Period: 5},
		"no set point logged":       {P: 0.8, I: 0.1, Fixed: true},
		"a row late":                {P: 1.5, I: 0.1, Late: true},
		"ramping and quiet":         {P: 1, I: 0.2, Ramping: true, Quiet: true},
		"PID":                       {P: 2, I: 0.1, D: 3, Period: 2},
		"derivative on measurement": {P: 2, I: 0.2, D: 1, DerivativeOnMeasurement: true},
		"filtered derivative":       {P: 2, I: 0.2, D: 3, Filter: 0.6, DerivativeOnMeasurement: true},
		"slow integral":             {P: 2, I: 0.005},
		"velocity form":             {P: 2, I: 0.3, Limit: 9},
		"position form":             {P: 2, I: 0.3, Limit: 12, Position: true},
		"uneven rows":               {P: 1.2, I: 0.02, Period: 10, Uneven: true},
	}
}

func tryLoop(t testing.TB, c learntest.Controller, seed uint64) trial {
	m, wrong := c.Run(2000, seed).Model(t), trial{}
	loops := m.Explain().Loops
	if len(loops) != 1 {
		return trial{"found": fmt.Sprint(loops)}
	}
	l, gains, aim := loops[0], []float64{c.P, c.I, c.D}, "c"
	if c.D == 0 {
		gains = gains[:2]
	}
	if c.Fixed {
		aim = "50"
	}
	form := map[bool]string{false: "velocity", true: "position"}[c.Position]
	right := l.Column == "a" && l.Measurement == "b" && l.Aim() == aim && l.Reverse != c.Direct && (l.Lag == 1) == c.Late &&
		len(l.Gains) == len(gains) && (l.Form == form) == (c.Limit > 0)
	for i := 0; right && i < len(gains); i++ {
		g := l.Gains[i]
		right = math.Abs(cmp.Or(g.PerSecond, g.PerRow)/gains[i]-1) < 0.02 && g.OnMeasurement == (i == 2 && c.DerivativeOnMeasurement)
	}
	if !right {
		wrong["settings"] = l.String()
	}
	for _, incident := range incidentsIn(t, m, c.Run(1000, seed+1000)) {
		if incident.Findings[0].Column == "a" {
			wrong["quiet"] = incident.String()
		}
	}
	c.P *= 2
	if len(incidentsIn(t, m, c.Run(300, seed+2000))) == 0 {
		wrong["doubled"] = "no incident"
	}
	return wrong
}

func TestALoopsSettingsAreStatedAndChecked(t *testing.T) {
	for name, c := range controllers() {
		for claim, found := range tryLoop(t, c, 1) {
			t.Errorf("%s, %s: %s", name, claim, found)
		}
	}
}

func BenchmarkLoops(b *testing.B) { tally(b, controllers(), tryLoop) }

func TestWhatHasNoIntegralIsNoLoop(t *testing.T) {
	press, _ := learntest.Press().Run(20, 1)
	for name, log := range map[string]learntest.Log{"proportional": learntest.Controller{P: 2}.Run(2000, 1), "tank": learntest.Tank(2000, 1, 40), "press": press} {
		if loops := log.Model(t).Explain().Loops; len(loops) > 0 {
			t.Errorf("%s has %v", name, loops)
		}
	}
}
