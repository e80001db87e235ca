package model

import (
	"encoding/json"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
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
	m.Layout.Shape.Verbatim = true
	m.Memory, err = file.Memory.table(Sizes(m.Vocabularies), m.Laws, m.Steps)
	if err != nil {
		return nil, err
	}
	if m.Laws != nil {
		m.Laws.Migrate(feature.NewSeries(Numbers(m.Memory, m.Vocabularies, m.Laws.Columns), m.Memory))
	}
	m.Census = Census{}.With(m.Memory, m.Wording())
	if slices.ContainsFunc(m.Memory.Runs, func(run experience.Run) bool { return !run.Starts }) {
		m.Census.Gaps = experience.Stays{Count: 1, Longest: 1} // the least that it can have been
	}
	return m, nil
}
