package examples

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// A boiler is logged once a minute. Its faults each start at a line of the log, or never if that is 0.
type boiler struct {
	day, days                  int
	hottest                    float64 // the temperature above which the burner stops
	spike, lockout, leak, lost int
}

var (
	usualBoiler   = boiler{day: 1, days: 3, hottest: 70}
	firstDay      = boiler{day: 1, days: 1, hottest: 70}
	faultyBoiler  = boiler{day: 4, days: 1, hottest: 70, spike: 300, lockout: 600, lost: 900, leak: 1200}
	retunedBoiler = boiler{day: 11, days: 2, hottest: 66}
)

func (b boiler) log() []byte {
	rng, log := rand.New(rand.NewPCG(uint64(b.day), 0)), []byte("time,temp,pressure,burner,gas,level,feed,blowdown\n")
	temp, level, draw := 60.0, 50.0, 0.8
	var burner, feed, blowdown bool
	var burnt, timer int // minutes since the burner lit, and since the blowdown valve moved
	one := map[bool]float64{true: 1}
	for minute, line := 0, 2; minute < b.days*24*60; minute++ {
		during := func(start, lines int) bool { return start > 0 && line >= start && line < start+lines }
		draw = min(max(draw+0.02*(0.8-draw)+0.05*rng.NormFloat64(), 0.2), 1.3)
		temp += 2*one[burner] - draw + 0.05*rng.NormFloat64()
		level += 1.2*one[feed] - 0.3 - 1.5*one[blowdown] - 0.06*one[during(b.leak, 120)] + 0.04*rng.NormFloat64()
		if burnt++; !burner && temp < 55 && !during(b.lockout, 25) {
			burner, burnt = true, 0
		} else if burner && temp > b.hottest && burnt >= 12 {
			burner = false
		}
		feed = level < 40 || feed && level <= 60
		if timer++; timer == map[bool]int{false: 175, true: 5}[blowdown] {
			blowdown, timer = !blowdown, 0
		}
		pressure := 0.3 + 0.02*temp + 0.005*rng.NormFloat64() + 0.2*one[during(b.spike, 1)]
		if b.lost > 0 && minute >= b.lost && minute < b.lost+45 {
			continue
		}
		log = fmt.Appendf(log, "%s,%.2f,%.3f,%.0f,%.2f,%.2f,%.0f,%.0f\n", time.Date(2026, 3, b.day, 0, minute, 0, 0, time.UTC).Format("2006-01-02 15:04"),
			temp, pressure, one[burner], one[burner]*(12+0.1*rng.NormFloat64()), level, one[feed], one[blowdown])
		line++
	}
	return log
}

// exported writes a log as a historian would: tag by tag, and a status only when it changes.
func exported(log []byte) []byte {
	export := []byte("Timestamp,TagName,Value,Quality\n")
	rows := strings.Split(strings.TrimSpace(string(log)), "\n")
	for i, tag := range strings.Split(rows[0], ",")[1:] {
		last := ""
		for _, row := range rows[1:] {
			cells := strings.Split(row, ",")
			if value := cells[i+1]; value != last || strings.Contains(value, ".") {
				export, last = fmt.Appendf(export, "%s,%s,%s,192\n", cells[0], tag, value), value
			}
		}
	}
	return export
}

func TestTheExportGivesTheTablesRules(t *testing.T) {
	if got, want := learn(t, exported(firstDay.log())).Explain().String(), learn(t, firstDay.log()).Explain().String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBoilerIsExplainedAndItsFaultsFound(t *testing.T) {
	model := learn(t, usualBoiler.log())
	var switches []string
	for _, control := range model.Explain().Controls {
		for _, sw := range control.Switches {
			switches = append(switches, control.Column+" "+sw.Text)
		}
	}
	if slices.Sort(switches); !slices.Equal(switches, []string{
		"blowdown turns off after 5 min on",
		"blowdown turns on after 2 h 55 min off",
		"burner turns off when temp rises above 70, but only after 12 min on",
		"burner turns on when temp falls below 55",
		"feed turns off when level rises above 60",
		"feed turns on when level falls below 40",
	}) {
		t.Errorf("got %q", switches)
	}

	comparison, err := model.Diff(learn(t, retunedBoiler.log()))
	check(t, err)
	if d := comparison.Differences; len(d) != 1 || d[0].Column != "burner" || !strings.Contains(d[0].After, "above 66,") {
		t.Errorf("retuning made these differences:\n%s", comparison)
	}

	log, err := logfile.OpenAs(bytes.NewReader(faultyBoiler.log()), "today", model.Layout())
	check(t, err)
	checker, err := model.Checker(piaget.CheckOptions{})
	check(t, err)
	var incidents []piaget.Incident
	for step, err := log.Read(); err != io.EOF; step, err = log.Read() {
		check(t, err)
		over, err := checker.Check(step)
		check(t, err)
		incidents = append(incidents, over...)
	}
	incidents = append(incidents, checker.End()...)
	faults := []struct {
		column   string
		from, to int
	}{{"pressure", 300, 300}, {"burner", 600, 625}, {"time", 902, 902}, {"level", 1200, 1240}}
	if len(incidents) != len(faults) {
		t.Fatalf("got %v", incidents)
	}
	for i, fault := range faults {
		if f := incidents[i].Findings[0]; f.Column != fault.column || f.Line < fault.from || f.Line > fault.to {
			t.Errorf("got %v, want a fault in %+v", incidents[i], fault)
		}
	}
}
