package model

import (
	"iter"
	"strconv"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/payload"
)

// Remembered yields the steps that the model remembers, one stretch of an episode after another.
// Each stretch has a name of its own, and starts with a Gap unless it starts its episode.
// A model that was read without its steps yields none.
func (m *Model) Remembered() iter.Seq[experience.Step] {
	return func(yield func(experience.Step) bool) {
		log := payload.Log{Table: m.Memory, Vocabularies: m.Vocabularies}
		for i, run := range m.Memory.Runs {
			for row := run.From; row < run.To; row++ {
				symbols := make([]string, len(m.Vocabularies))
				for c := range symbols {
					symbols[c] = log.Cell(c, row)
				}
				inputs := len(m.Layout.Inputs)
				step := experience.Step{Episode: strconv.Itoa(i + 1), Inputs: symbols[:inputs:inputs], Outputs: symbols[inputs:]}
				step.Gap = row == run.From && !run.Starts
				step.Time = m.Memory.Time(row)
				step.Last = row == run.To-1
				step.Truncated = m.Memory.Stamps[row].Truncated
				if !yield(step) {
					return
				}
			}
		}
	}
}
