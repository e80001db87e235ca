package piaget

import (
	"iter"
	"strconv"

	"github.com/piaget/piaget/internal/numeric"
)

// Remembered yields the steps that the model remembers, one stretch of an episode after another.
// Each stretch has a name of its own, and starts with a Gap unless it starts its episode.
// A model that was read without its steps yields none.
func (m *Model) Remembered() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for i, run := range m.memory.Runs {
			for row := run.From; row < run.To; row++ {
				symbols := make([]string, len(m.vocabularies))
				for c, vocabulary := range m.vocabularies {
					if symbols[c] = vocabulary.Symbol(m.memory.Columns[c][row]); measured(m.laws, c) {
						symbols[c] = numeric.Spell(m.memory.Measures[c][row])
					}
				}
				inputs := len(m.layout.Inputs)
				step := Step{Episode: strconv.Itoa(i + 1), Inputs: symbols[:inputs:inputs], Outputs: symbols[inputs:]}
				step.Gap = row == run.From && !run.Starts
				step.Last = row == run.To-1
				step.Truncated = m.memory.Stamps[row].Truncated
				if !yield(step) {
					return
				}
			}
		}
	}
}
