package model

import (
	"slices"

	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/rule"
)

// Explain returns the model's rules and hidden elements.
func (m *Model) Explain() rule.Explanation {
	layout, words := m.Layout.Clone(), m.NamedWording()
	e := rule.Explanation{
		Inputs: append([]string{}, layout.Inputs...), Steps: m.Steps, Remembered: m.RememberedRows(),
		Rules: words.OutputRules(), Hidden: []rule.Element{}, Unpredictable: []rule.Expectation{},
		Episodes: words.Invariants(m.Endings), Changes: words.Shifts(), Verdict: words.Warning(), Clock: m.Clock(),
	}
	if waits := m.Census.Waits; waits != nil {
		e.Waits = words.Waits(waits, e.Clock.Dated)
	}
	e.Registers, e.Ids = words.Registers(), words.Ids()
	e.Accepted = slices.Clone(m.Accepted)
	e.Tested = m.Tested
	e.Unplaced = m.Wording().Unplaced(m.Names)
	if m.Policy != nil {
		e.Policy = new(m.Policy.Policy)
	}
	if joint := m.savedJoint(); joint != nil {
		e.Joint = words.JointRules(&joint.Joint, joint.Grades)
	}
	if narrowed := m.Narrowed(); narrowed != nil {
		e.Narrowed = new(narrowed.Explain())
		e.Narrowed.Policy = nil
	}
	if m.Gist != nil {
		plan := m.Gist.Describe()
		e.Gist = &plan
		e.Dynamics = explain.Dynamics(m.Gist.PlannedOn())
	}
	for j, o := range m.Theory.Outputs {
		if words.Unused(j) {
			continue
		}
		e.Outputs = append(e.Outputs, layout.Outputs[j])
		if explain.Ruleless(o.Tree) && !words.PredictedByLaws(j) {
			odds := o.Tree.Expectation
			odds.Chance = true
			e.Unpredictable = append(e.Unpredictable, words.Expectation(m.Theory.Feature(hidden.Result, j), &odds))
		}
	}
	e.Machine = m.smallMachine()
	for k := range m.Theory.Elements {
		e.Hidden = append(e.Hidden, words.Element(k))
	}
	if m.Laws != nil {
		e.Trial = words.Trial()
		e.Controls, e.Measurements, e.Hidden = words.Controls(), words.Measurements(), append(e.Hidden, words.Modes()...)
		e.Loops = words.Loops()
		e.Sequences, e.Hidden = words.Sequences(), append(e.Hidden, words.Steps()...)
		e.Changes, e.Exceptions = append(e.Changes, words.Retunings()...), words.Exceptions()
	}
	return e
}

// smallMachine returns the model as one machine, if it has hidden state, leaves nothing to chance and is small enough to draw.
func (m *Model) smallMachine() *rule.Machine {
	const mostStates, mostTransitions = 24, 4096 // the second counts them before they are minimized
	if m.Laws != nil || len(m.Theory.Elements) == 0 || m.Theory.Chancy() {
		return nil
	}
	machine, err := m.mealy(mostTransitions)
	if err != nil || len(machine.States) > mostStates {
		return nil
	}
	return &rule.Machine{Inputs: append([]string{}, m.Layout.Inputs...), Outputs: m.MealyOutputs(), States: explain.MachineStates(machine)}
}
