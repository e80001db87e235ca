package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/rule"
)

// machines returns one of each kind. In each, the third phase comes in every cycle.
func machines() map[string]learntest.Machine {
	bare, glitchy, branching := learntest.Press(), learntest.Press(), learntest.Press()
	bare.Unloaded, bare.Period = true, 0
	glitchy.Glitch, glitchy.Unloaded = 0.003, true // or the load would rightly contradict a glitch
	branching.Phases[5].LeftOut = 0.6
	return map[string]learntest.Machine{
		"press": learntest.Press(), "symbols and no clock": bare, "glitches": glitchy, "optional step": branching,
		"jitter and waits": {Period: 1, Jitter: 0.3, Phases: []learntest.Phase{
			{Shows: "0000", Least: 4, Most: 4, Wait: 25}, {Shows: "1100", Least: 6, Most: 9}, {Shows: "1011", Least: 12, Most: 12},
			{Shows: "0110", Least: 5, Most: 8}, {Shows: "1100", Least: 7, Most: 7}, {Shows: "0101", Least: 9, Most: 14},
		}},
		"double stroke": {Period: 1, Phases: []learntest.Phase{
			{Shows: "00", Least: 5, Most: 20}, {Shows: "10", Least: 4, Most: 5}, {Shows: "11", Least: 6, Most: 8},
			{Shows: "10", Least: 4, Most: 5}, {Shows: "11", Least: 6, Most: 8}, {Shows: "10", Least: 8, Most: 9},
		}},
	}
}

// placed returns the share of a log's rows whose phase is the commonest for the step that the model gives them.
func placed(t testing.TB, m *model.Model, log learntest.Log, phases []int) float64 {
	tracker, counts := m.Tracker(), map[string][]int{}
	for row, step := range log.Steps {
		if err := tracker.Observe(step); err != nil {
			t.Fatal(err)
		}
		values := strings.Join(tracker.Hidden(nil, ""), " ")
		if counts[values] == nil {
			counts[values] = make([]int, slices.Max(phases)+1)
		}
		counts[values][phases[row]]++
	}
	right := 0
	for _, byPhase := range counts {
		right += slices.Max(byPhase)
	}
	return float64(right) / float64(len(phases))
}

// A trial is what went wrong, by claim, with a system that was learned from one log and tried on others.
type trial map[string]string

func tryMachine(t testing.TB, machine learntest.Machine, seed uint64) trial {
	training, _ := machine.Run(60, seed)
	m, wrong := training.Model(t), trial{}
	if e := m.Explain(); len(e.Sequences) != 1 || len(e.Sequences[0].Steps) != len(machine.Phases) || len(m.Theory.Elements) > 0 {
		wrong["steps"] = e.String()
	}
	normal, phases := machine.Run(100, seed+1000)
	if share := placed(t, m, normal, phases); share < 0.97-machine.Jitter/6 {
		wrong["placing"] = fmt.Sprint(share)
	}
	if found := incidentsIn(t, m, normal); len(found) > 0 {
		wrong["quiet"] = fmt.Sprint(found)
	}
	for says, rows := range map[string]int{"skipped": 0, "slow": 30} {
		machine.Fault = func(cycle, phase, usual int) int {
			if cycle == 7 && phase == 2 {
				return rows
			}
			return usual
		}
		faulty, _ := machine.Run(15, seed+2000)
		if found := incidentsIn(t, m, faulty); len(found) != 1 || !strings.Contains(found[0].Summary, says) {
			wrong[says] = fmt.Sprint(found)
		}
	}
	return wrong
}

func TestAMachinesStepsAreFoundFollowedAndChecked(t *testing.T) {
	for name, machine := range machines() {
		for claim, found := range tryMachine(t, machine, 1) {
			t.Errorf("%s, %s: %s", name, claim, found)
		}
	}
}

// tally reports the number of logs, of 20 of each kind, for which each claim fails.
func tally[System any](b *testing.B, kinds map[string]System, try func(testing.TB, System, uint64) trial) {
	for name, system := range kinds {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				failures := map[string]float64{}
				for seed := range uint64(20) {
					for claim := range try(b, system, 101+seed) {
						failures[claim]++
					}
				}
				for claim, n := range failures {
					b.ReportMetric(n, claim+"-failures")
				}
			}
		})
	}
}

func BenchmarkSequences(b *testing.B) { tally(b, machines(), tryMachine) }

func TestWhatIsNoCyclicMachineHasNoSequence(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	logOf := func(inputs int, row func() []any) (log learntest.Log) {
		for range 1500 {
			var cells []string
			for _, cell := range row() {
				cells = append(cells, fmt.Sprint(cell))
			}
			log.Steps = append(log.Steps, experience.Step{Inputs: cells[:inputs], Outputs: cells[inputs:]})
			names := []string{"a", "b", "c", "d"}[:len(cells)]
			log.Layout = experience.Layout{Inputs: names[:inputs], Outputs: names[inputs:]}
		}
		return log
	}
	var switches [3]bool
	count, row := 0, 0
	for name, log := range map[string]learntest.Log{
		"tank": learntest.Tank(1500, 1, 40),
		"door": learntest.Door(1500, 1, false),
		"independent switches": logOf(0, func() []any {
			for i := range switches {
				switches[i] = switches[i] != (rng.IntN(10) == 0)
			}
			return []any{switches[0], switches[1], switches[2]}
		}),
		"heater and fan": logOf(0, func() []any {
			row++
			return []any{row%30 < 12, (row+27)%30 < 15}
		}),
		"counter of presses": logOf(1, func() []any {
			action := rng.IntN(4)
			if action == 0 {
				count++
			}
			return []any{action, count % 6}
		}),
	} {
		if found := log.Model(t).Explain().Sequences; len(found) > 0 {
			t.Errorf("%s has %v", name, found)
		}
	}
}

func TestAnotherSymbolsRulesReadTheStep(t *testing.T) {
	// A gauge shows any of a dozen codes, but only in a row that follows one of the fourth step, which shows as two others do.
	machine := learntest.Press()
	machine.Unloaded, machine.Period = true, 0
	log, phases := machine.Run(30, 1)
	rng := rand.New(rand.NewPCG(1, 0))
	log.Layout.Outputs = append(log.Layout.Outputs, "gauge")
	for row := range log.Steps {
		code := 0
		if row > 0 && phases[row-1] == 3 {
			code = 1 + rng.IntN(12)
		}
		log.Steps[row].Outputs = append(log.Steps[row].Outputs, fmt.Sprint("c", code))
	}
	e := log.Model(t).Explain()
	if len(e.Hidden) != 1 || !slices.ContainsFunc(e.Rules, func(r rule.Rule) bool { return slices.Contains(r.Reads(), "step") }) {
		t.Errorf("want rules that go by the step alone, got\n%s", e)
	}
}
