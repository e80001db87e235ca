// Package mealy holds Mealy machines: finite automata that answer each action with an output.
//
// It reads and writes them as AALpy does, minimizes, compares and generates them, and runs them as worlds.
package mealy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A Machine is a deterministic Mealy machine. Start and every [Transition.Next] must be indices
// into States, and no action may be empty.
type Machine struct {
	Start  int
	States []State
}

// A State maps each action to what it does. In a partial machine, a state may lack some actions.
type State map[string]Transition

// A Transition gives an output and moves to the next state.
type Transition struct {
	Output string
	Next   int
}

// Actions returns the actions that any state has, sorted.
func (m Machine) Actions() []string { return actionsOf(m.States...) }

func actionsOf(states ...State) []string {
	all := State{}
	for _, state := range states {
		maps.Copy(all, state)
	}
	return slices.Sorted(maps.Keys(all))
}

// outputs returns the outputs that are not empty, sorted.
func (m Machine) outputs() []string {
	all := map[string]bool{}
	for _, state := range m.States {
		for _, t := range state {
			all[t.Output] = true
		}
	}
	delete(all, "")
	return slices.Sorted(maps.Keys(all))
}

func (m Machine) validate() error {
	exists := func(state int) bool { return 0 <= state && state < len(m.States) }
	if !exists(m.Start) {
		return errors.New("the machine's start state does not exist")
	}
	for i, state := range m.States {
		for _, action := range actionsOf(state) {
			if action == "" {
				return fmt.Errorf("state %d has an empty action", i)
			}
			if next := state[action].Next; !exists(next) {
				return fmt.Errorf("action %q leads from state %d to state %d, which does not exist", action, i, next)
			}
		}
	}
	return nil
}
