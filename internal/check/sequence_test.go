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
func placed(t *testing.T, m *model.Model, log learntest.Log, phases []int) float64 {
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

func TestAMachinesStepsAreFoundFollowedAndChecked(t *testing.T) {
	for name, machine := range machines() {
		t.Run(name, func(t *testing.T) {
			training, _ := machine.Run(60, seed)
			m := training.Model(t)
			e := m.Explain()
			if len(e.Sequences) != 1 || len(e.Sequences[0].Steps) != len(machine.Phases) || len(m.Theory.Elements) > 0 {
				t.Fatalf("want one sequence of %d steps and no other hidden state, got\n%s", len(machine.Phases), e)
			}
			normal, phases := machine.Run(100, seed+1000)
			if share := placed(t, m, normal, phases); share < 0.97-machine.Jitter/6 {
				t.Errorf("only %.3f of rows are placed rightly", share)
			}
			if found := incidentsIn(t, m, normal); len(found) > 0 {
				t.Errorf("normal cycles raise %v", found)
			}
			for says, rows := range map[string]int{"was skipped": 0, "was slow": 40} {
				machine.Fault = func(cycle, phase, usual int) int {
					if cycle == 7 && phase == 2 {
						return rows
					}
					return usual
				}
				if name == "double stroke" && rows == 0 { // which of two like strokes was left out, nothing tells
					says = "step"
				}
				faulty, _ := machine.Run(15, seed+2000)
				if found := incidentsIn(t, m, faulty); len(found) != 1 || !strings.Contains(found[0].Summary, says) {
					t.Errorf("want one incident that says %q, got %v\n%s", says, found, e.Sequences[0])
				}
			}
		})
	}
}

var seed uint64 = 1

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
