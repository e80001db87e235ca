package check_test

import (
	"strconv"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/check"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
)

func incidentsIn(t testing.TB, m *model.Model, log learntest.Log, muted ...string) (incidents []check.Incident) {
	t.Helper()
	checker, err := check.New(m, check.CheckOptions{Mute: muted})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range log.Steps {
		over, err := checker.Check(step)
		if err != nil {
			t.Fatal(err)
		}
		incidents = append(incidents, over...)
	}
	return append(incidents, checker.End()...)
}

func TestEachFaultIsOneIncidentThatBlamesItsCell(t *testing.T) {
	door := func() learntest.Log { return learntest.Door(400, 2, false) }
	tank := func() learntest.Log { return learntest.Tank(400, 2, 40) }
	doors, tanks := learntest.Door(1000, 1, false).Model(t), learntest.Tank(3000, 1, 40).Model(t)
	for name, c := range map[string]struct {
		model *model.Model
		log   func() learntest.Log
		spoil func(cell string) string
	}{
		"wrong value":   {doors, door, func(cell string) string { return map[string]string{"open": "shut", "shut": "open"}[cell] }},
		"unknown value": {doors, door, func(string) string { return "ajar" }},
		"empty cell":    {doors, door, func(string) string { return "" }},
		"spike": {tanks, tank, func(cell string) string {
			level, _ := strconv.ParseFloat(cell, 64)
			return strconv.FormatFloat(level+3, 'f', 3, 64)
		}},
	} {
		if incidents := incidentsIn(t, c.model, c.log()); incidents != nil {
			t.Fatalf("%s: a sound log has %v", name, incidents)
		}
		for line := 50; line < 400; line += 37 {
			log := c.log()
			outputs := log.Steps[line-1].Outputs
			outputs[0] = c.spoil(outputs[0])
			incidents := incidentsIn(t, c.model, log)
			if len(incidents) != 1 || incidents[0].FirstLine != line || incidents[0].Findings[0].Column != log.Layout.Outputs[0] {
				t.Errorf("%s on line %d: got %v", name, line, incidents)
			}
		}
	}
}

func TestAPumpThatRunsOnIsReportedWhenItShouldHaveStopped(t *testing.T) {
	log := learntest.Tank(70, 2, 50)
	due := 0
	for _, step := range log.Steps {
		if level, _ := strconv.ParseFloat(step.Outputs[0], 64); level > 40 && due == 0 {
			due = step.Line
		}
	}
	incidents := incidentsIn(t, learntest.Tank(3000, 1, 40).Model(t), log)
	if len(incidents) == 0 || incidents[0].FirstLine < due || incidents[0].FirstLine > due+1 {
		t.Errorf("it was due on line %d, and got %v", due, incidents)
	}
}

func TestEveryLineComesWithItsOwnTime(t *testing.T) {
	timeOf := func(line int) experience.Time {
		return experience.Time{Seconds: float64(60 * line), Clock: experience.Local}
	}
	m := learntest.Tank(3000, 1, 40).Model(t)
	for name, spoil := range map[string]func(cell, before string) string{
		"stuck": func(_, before string) string { return before },
		"empty": func(_, _ string) string { return "" },
	} {
		log := learntest.Tank(400, 2, 40)
		for i := range log.Steps {
			step := &log.Steps[i]
			step.Time = timeOf(step.Line)
			if i > 200 && i < 300 {
				step.Outputs[0] = spoil(step.Outputs[0], log.Steps[i-1].Outputs[0])
			}
		}
		incidents := incidentsIn(t, m, log)
		if len(incidents) == 0 {
			t.Errorf("%s: there is no incident", name)
		}
		for _, i := range incidents {
			if i.Start != timeOf(i.FirstLine) || i.End != timeOf(i.LastLine) {
				t.Errorf("%s: got %v", name, i)
			}
			for _, f := range i.Findings {
				if f.Time != timeOf(f.Line) {
					t.Errorf("%s: got %v", name, f)
				}
			}
		}
	}
}
