package piaget

import (
	"encoding/json"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/measure"
)

// format1File holds the remembered steps among the rules, and a gist's trials in the gist.
type format1File struct {
	rulesFile
	Memory memoryFile `json:"memory"`
}

// decodeFormat1 reads a model with its steps, and counts from them what later formats store.
func decodeFormat1(text []byte) (*Model, error) {
	var file format1File
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	m, err := file.model()
	if err != nil {
		return nil, err
	}
	m.memory, err = file.Memory.table(sizes(m.vocabularies), m.laws, m.steps)
	if err != nil {
		return nil, err
	}
	if m.laws != nil {
		m.laws.Migrate(measure.NewSeries(numbers(m.memory, m.vocabularies, m.laws.Columns), m.memory))
	}
	m.census = census{}.with(m.memory, m.wording())
	if slices.ContainsFunc(m.memory.Runs, func(run experience.Run) bool { return !run.Starts }) {
		m.census.LongestGap = 1 // the least that it can have been
	}
	return m, nil
}
