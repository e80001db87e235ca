package policysearch

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A state holds a number for each sensor: its value, its symbol's index, or NaN if it is missing.
// Where it is read by dynamics or a policy, the recalled features follow.
type state = []float64

// A stateSpace is the features of such a state. Recalled ones are only ever added at the end, so a policy
// stays good for a later space.
type stateSpace struct {
	*memory
	recalled feature.Recalled
	contact  contact // or nil
	// inquires says that it is time to ask the solver for hidden elements.
	inquires bool
}

func (x stateSpace) with(more ...feature.Past) stateSpace {
	x.recalled = slices.Concat(x.recalled, more)
	return x
}

func (x stateSpace) width() int { return len(x.spec.Sensors) + len(x.recalled) }

// elementValues returns the values of a feature that is a hidden element, and otherwise nil.
func (x stateSpace) elementValues(f int) []string {
	if f < len(x.spec.Sensors) {
		return nil
	}
	return x.recalled[f-len(x.spec.Sensors)].Values()
}

// source returns the sensor whose values any other feature takes.
func (x stateSpace) source(f int) int {
	if f < len(x.spec.Sensors) {
		return f
	}
	return x.recalled[f-len(x.spec.Sensors)].Column
}

func (x stateSpace) isSymbol(f int) bool {
	return x.elementValues(f) != nil || !x.spec.Sensors[x.source(f)].Number
}

// symbolsOf returns those of a feature so far.
func (x stateSpace) symbolsOf(f int) []string {
	if values := x.elementValues(f); values != nil {
		return values
	}
	return x.symbols[x.source(f)]
}

func (x stateSpace) name(f int) string {
	if f < len(x.spec.Sensors) {
		return x.ColumnName(f)
	}
	return x.recalled[f-len(x.spec.Sensors)].Words(x.memory)
}

func (x stateSpace) names() []string {
	names := make([]string, x.width())
	for f := range names {
		names[f] = x.name(f)
	}
	return names
}

// next returns the state at a tick of an episode, after one that is nil at the first.
func (x stateSpace) next(before state, e *episode, tick int) state {
	sensors := e.states[tick]
	if len(x.recalled) == 0 {
		return sensors
	}
	s := make(state, x.width())
	copy(s, sensors)
	var taken []string
	if tick > 0 {
		taken = x.actions.listed(e.actions[tick-1])
	}
	x.recalled.Fill(s, before, taken, len(sensors))
	return s
}

// statesOf returns those of an episode.
func (x stateSpace) statesOf(e *episode) []state {
	states := make([]state, len(e.states))
	var s state
	for t := range states {
		s = x.next(s, e, t)
		states[t] = s
	}
	return states
}

func (x stateSpace) areSymbols() []bool {
	symbols := make([]bool, x.width())
	for f := range symbols {
		symbols[f] = x.isSymbol(f)
	}
	return symbols
}
