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
)

// Solve is a [feature.Solver]. It reflects once on a log whose inputs are the actions and the sensors' symbols, and
// whose one output is the outcome.
func Solve(p feature.Puzzle) []feature.Recall {
	const mostHidden = 4
	drivers := driversOf(p)
	names := lists.Pick(slices.Concat(p.Effectors, p.Sensors), drivers)
	l, err := NewLearner(experience.Layout{Inputs: names, Outputs: []string{"outcome of " + strings.Join(names, " and ")}}, Options{MaxHidden: mostHidden})
	if err != nil || drivers == nil {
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
