package learn

// How many steps are remembered, and what happens when that many are.

import (
	"slices"

	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/mdl"
)

// defaultCapacity returns the least of the default capacities that is above so many steps, or else the largest.
func defaultCapacity(columns, steps int) int {
	const least, usual, cells = 1 << 12, 1 << 18, 1 << 23
	capacity := usual
	for capacity <= steps && capacity < 16*usual {
		capacity *= 4
	}
	return min(capacity, max(cells/columns, least))
}

// longestIdle is the number of other steps after which an episode may be taken to be over.
const longestIdle = 1 << 20

func (l *Learner) full() bool { return l.memory.Len() >= l.capacity }

// makeRoom enlarges a full memory if it may and that would help, and otherwise forgets steps.
func (l *Learner) makeRoom(decoding *hidden.Decoding) {
	if larger := defaultCapacity(len(l.vocabularies), l.capacity); l.options.Memory == 0 && larger > l.capacity && l.needsMoreSteps() {
		l.capacity = larger
		return
	}
	l.census = l.census.With(decoding.Table, l.wording())
	l.memory.Keep(decoding.WorthKeeping(l.capacity/2, l.capacity*3/4, witnesses(decoding.Table, l.laws)...))
	l.memory.EndIdle(l.steps - longestIdle)
}

// needsMoreSteps reports whether the system seems to be a machine too large for the memory: one that has been
// found and has few steps for each transition, or one that has not, though it does the same after the same history.
func (l *Learner) needsMoreSteps() bool {
	const stepsPerRule = 96
	rules := 0
	for _, e := range l.theory.Elements {
		for range e.Update.Deciders(nil) {
			rules++
		}
	}
	if rules*stepsPerRule > l.capacity {
		return true
	}
	poor := func(s Score) bool { return !s.Measured && float64(s.Wrong) > mdl.MostNoise*float64(s.Steps) }
	return slices.ContainsFunc(l.scorer[len(l.scorer)-1].scores, poor) && slices.ContainsFunc(l.replay(), accuracy.suggestsHiddenState)
}
