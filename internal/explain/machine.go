package explain

import (
	"slices"

	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world/mealy"
)

// MachineStates words a minimal machine, whose states are numbered breadth first from the start.
func MachineStates(machine mealy.Machine) []rule.MachineState {
	states, ways := make([]rule.MachineState, len(machine.States)), map[int][]string{0: nil}
	actions := machine.Actions()
	for i, transitions := range machine.States {
		state := &states[i]
		state.Name = after(ways[i])
		for _, action := range actions {
			t, known := transitions[action]
			if !known {
				continue
			}
			if _, met := ways[t.Next]; !met {
				ways[t.Next] = append(slices.Clip(ways[i]), phrase.Quote(action))
			}
			at := slices.IndexFunc(state.Arcs, func(a rule.Arc) bool { return a.Output == t.Output && a.Next == t.Next })
			if at < 0 {
				at = len(state.Arcs)
				state.Arcs = append(state.Arcs, rule.Arc{Output: t.Output, Next: t.Next})
			}
			state.Arcs[at].Actions = append(state.Arcs[at].Actions, action)
		}
		if len(state.Arcs) == 1 && state.Arcs[0].Next == i {
			state.Name = stuckAt + phrase.Quote(state.Arcs[0].Output)
		}
	}
	return states
}
