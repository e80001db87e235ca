package model

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/moments"
)

// A Summary is what showing and comparing a model need of its remembered steps, and is saved with the rules.
type Summary struct {
	Remembered int `json:"remembered"`
	// SeenAtReset says that episodes start with a row of outputs alone.
	SeenAtReset bool `json:"seen_at_reset,omitempty"`
	// Inputs holds, for each input, the number of steps with each value, from the missing one.
	Inputs [][]int `json:"inputs,omitempty"`
	// Measurements are by column.
	Measurements map[int]moments.Profile `json:"measurements,omitempty"`
}

// Summary sums up the remembered steps, whether or not they are at hand.
func (m *Model) Summary() Summary {
	if !m.HasSteps() {
		return m.detached.summary
	} else if m.summary != nil {
		return *m.summary
	}
	s := Summary{Remembered: m.Memory.Len(), SeenAtReset: len(m.resets()) > 0, Measurements: map[int]moments.Profile{}}
	for c, column := range m.Memory.Columns[:m.Theory.Logged()] {
		counts := make([]int, m.Vocabularies[c].Len()+1)
		for _, v := range column {
			counts[v]++
		}
		s.Inputs = append(s.Inputs, counts)
	}
	for c, values := range m.Memory.Measures {
		if values == nil {
			continue
		}
		var runs [][]float64
		for _, run := range m.Memory.Runs {
			runs = append(runs, values[run.From:run.To])
		}
		if profile, ok := moments.NewProfile(runs); ok {
			s.Measurements[c] = profile
		}
	}
	return s
}

// RememberedRows returns the number of steps that the rules' supports count.
func (m *Model) RememberedRows() int {
	if !m.HasSteps() {
		return m.detached.summary.Remembered
	}
	return m.Memory.Len()
}

// fits reports whether a decoded summary can be a model's.
func (s Summary) fits(m *Model) bool {
	counted := func(counts []int, v *experience.Vocabulary) bool {
		return len(counts) == v.Len()+1 && slices.Min(counts) >= 0
	}
	return s.Remembered >= 0 && s.Remembered <= m.Steps && slices.EqualFunc(s.Inputs, m.Vocabularies[:m.Theory.Logged()], counted)
}

// taken returns the values that an input had. The missing one counts only if there was no other.
func (s Summary) taken(input int) (values []experience.Value) {
	for v, n := range s.Inputs[input] {
		if n > 0 {
			values = append(values, experience.Value(v))
		}
	}
	if len(values) > 1 && values[0] == experience.Missing {
		return values[1:]
	}
	return values
}
