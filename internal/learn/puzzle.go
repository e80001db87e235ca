package learn

// The search for hidden state, on what a planner cannot explain.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// Solve is a [feature.Solver]. An outcome that compares an element with the action is hard to trace, so it first
// tries the outcomes of one action alone, with only the sensors as drivers.
func Solve(p feature.Puzzle) []feature.Recall {
	drivers := driversOf(p)
	sensors := lists.Keep(drivers, func(c int) bool { return c >= len(p.Effectors) })
	if len(sensors) == len(drivers) {
		return elementsOf(p, drivers)
	}
	return slices.Concat(elementsOf(ofCommonestAction(p), sensors), elementsOf(p, drivers))
}

// ofCommonestAction returns a puzzle with only the outcomes of the action that has most.
func ofCommonestAction(p feature.Puzzle) feature.Puzzle {
	var commonest []string
	counts, most := map[string]int{}, 0
	for _, t := range slices.Concat(p.Trials...) {
		action := strings.Join(t.Action, ",")
		counts[action] += numeric.Count(t.Outcome != "")
		if counts[action] > most {
			commonest, most = t.Action, counts[action]
		}
	}
	fewer := feature.Puzzle{Sensors: p.Sensors, Effectors: p.Effectors}
	for _, trial := range p.Trials {
		trial = slices.Clone(trial)
		for i, t := range trial {
			if !slices.Equal(t.Action, commonest) {
				trial[i].Outcome = ""
			}
		}
		fewer.Add(trial)
	}
	return fewer
}

// elementsOf reflects once on a log whose inputs are some of a puzzle's cells, and whose one output is the outcome.
func elementsOf(p feature.Puzzle, drivers []int) []feature.Recall {
	const mostHidden = 4
	names := lists.Pick(slices.Concat(p.Effectors, p.Sensors), drivers)
	l, err := NewLearner(experience.Layout{Inputs: names, Outputs: []string{"outcome of " + strings.Join(names, " and ")}}, Options{MaxHidden: mostHidden})
	if err != nil || len(drivers) == 0 || len(p.Trials) == 0 {
		return nil
	}
	inputs := func(t feature.Tick) []string { return lists.Pick(cells(p, t), drivers) }
	atReset := slices.ContainsFunc(p.Trials, func(trial []feature.Tick) bool { return !slices.Equal(inputs(trial[0]), inputs(p.Trials[0][0])) })
	for i, trial := range p.Trials {
		if !atReset {
			trial = trial[1:]
		}
		episode := fmt.Sprint(i)
		for _, t := range trial {
			l.values = l.values[:0]
			for c, symbol := range append(inputs(t), t.Outcome) {
				l.values = append(l.values, l.vocabularies[c].Add(symbol))
			}
			l.steps++
			l.memory.Add(experience.Step{Episode: episode}, l.steps, l.values, l.measures)
		}
		l.memory.End(episode, false)
	}
	l.reflect(context.Background(), false)
	recalls := l.wording().Named(nil).Recalls()
	for _, r := range recalls {
		r.Machine.AtReset = atReset
		for i, d := range r.Machine.Drivers {
			r.Machine.Drivers[i].Effector = slices.Contains(p.Effectors, d.Name)
		}
	}
	return recalls
}

// cells returns a tick's value for each effector, and then for each sensor.
func cells(p feature.Puzzle, t feature.Tick) []string {
	action := make([]string, len(p.Effectors))
	copy(action, t.Action)
	return append(action, t.Sensors...)
}

// driversOf returns the places of the first cells that take a few values.
func driversOf(p feature.Puzzle) (drivers []int) {
	const most = 8
	symbols := make([][]string, len(p.Effectors)+len(p.Sensors))
	for _, t := range slices.Concat(p.Trials...) {
		for c, symbol := range cells(p, t) {
			if t.Action != nil && len(symbols[c]) <= explain.MostTabulated {
				symbols[c] = lists.Including(symbols[c], symbol)
			}
		}
	}
	for c, seen := range symbols {
		if len(seen) > 1 && len(seen) <= explain.MostTabulated && len(drivers) < most {
			drivers = append(drivers, c)
		}
	}
	return drivers
}
