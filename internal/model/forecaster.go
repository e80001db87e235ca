package model

// Prediction through empty outputs, by Monte Carlo simulation.

import (
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
)

// A Forecaster is a [Tracker] for predicting. It adapts to how the laws have fared in each episode, and
// carries on through empty outputs: by its own estimate where that is enough, and otherwise by an ensemble.
type Forecaster struct {
	*Tracker
	// ensembles are by episode, for those whose latest outputs are in doubt.
	ensembles map[string]*ensemble
	simulator *Tracker // steps every ensemble's members; nil until one is needed
	// oftenEmpty marks the symbols that training so often lacked that their rules allow for it.
	oftenEmpty []bool
	// steps counts those observed, and holes, by output, those at which it was empty and some other was not.
	steps int
	holes []int
	empty []int // the outputs to be carried through the step in hand
}

// Forecaster returns a forecaster that has seen no step yet.
func (m *Model) Forecaster() *Forecaster {
	const often = 0.2
	f := &Forecaster{Tracker: m.Tracker(), ensembles: map[string]*ensemble{}, holes: make([]int, len(m.Layout.Outputs))}
	for j, output := range m.Theory.Outputs {
		seen := 0
		for _, decider := range output.Tree.Deciders(nil) {
			seen += decider.Support
		}
		f.oftenEmpty = append(f.oftenEmpty, !f.byLaws(j) && float64(seen) <= (1-often)*float64(m.Census.Rows))
	}
	return f
}

// Predict is [Tracker.Predict], allowing for all that earlier empty outputs may have been.
func (f *Forecaster) Predict(step experience.Step) ([]Prediction, error) {
	predictions, err := f.Tracker.Predict(step)
	if e := f.ensembles[step.Episode]; e != nil && err == nil && !step.Gap {
		e.predict(step, predictions)
	}
	return predictions, err
}

// Skip is [Tracker.Skip].
func (f *Forecaster) Skip(episode string) {
	delete(f.ensembles, episode)
	f.Tracker.Skip(episode)
}

// Observe moves an episode on by a step.
func (f *Forecaster) Observe(step experience.Step) error {
	if err := CheckShape(f.Model.Layout, step); err != nil {
		return err
	}
	if step.Gap {
		delete(f.ensembles, step.Episode)
	}
	f.Begin(step)
	if !f.PassesOver(step) {
		f.See(step.Outputs)
		f.carryOn(step)
		f.Advance(nil)
	}
	if step.Last {
		f.Forget(step.Episode)
	}
	return nil
}

// carryOn deals with any empty outputs of the step in hand, whose others have been seen.
func (f *Forecaster) carryOn(step experience.Step) {
	f.findEmpty(step)
	e := f.ensembles[step.Episode]
	switch {
	case len(f.empty) == 0:
		delete(f.ensembles, step.Episode)
		e = nil
	case e == nil && !f.estimatesSuffice():
		e = f.newEnsemble()
		f.ensembles[strings.Clone(step.Episode)] = e
	}
	if e != nil {
		e.advance(step, f.Tracker)
	}
	if f.Follower != nil {
		f.Follower.Adapt()
		f.Follower.Infer()
	}
	for _, j := range f.empty {
		if c := len(step.Inputs) + j; e == nil && !f.byLaws(j) {
			f.Values[c] = f.Filter.Predict(j).Value
		} else {
			f.Doubt(c)
		}
	}
}

// findEmpty lists the empty outputs that are worth carrying through a step. Beside others that are seen, each has
// an allowance, so that a dead or a sparse sensor cannot slow a long log by much.
func (f *Forecaster) findEmpty(step experience.Step) {
	const allowedCells, stepsForAnother = 100_000, 64
	f.steps++
	f.empty = f.empty[:0]
	for j := range step.Outputs {
		if f.isEmpty(j) {
			f.empty = append(f.empty, j)
		}
	}
	outputs := len(step.Outputs)
	blank, allowance := len(f.empty) == outputs, (allowedCells+f.steps/stepsForAnother)/max(outputs, 1)
	f.empty = slices.DeleteFunc(f.empty, func(j int) bool {
		if blank {
			return step.Last || f.oftenEmpty[j]
		}
		f.holes[j]++
		return step.Last || f.oftenEmpty[j] || f.holes[j] > allowance || !f.Filter.Begun() // a reset has no reward
	})
}

// estimatesSuffice reports whether each empty output is a symbol that is all but certain, or a number that was
// known at the step before.
func (f *Forecaster) estimatesSuffice() bool {
	const certain = 0.99
	return !slices.ContainsFunc(f.empty, func(j int) bool {
		if f.byLaws(j) {
			return f.Follower.Lost(len(f.Model.Layout.Inputs) + j)
		}
		return f.Filter.Predict(j).Probability < certain
	})
}
