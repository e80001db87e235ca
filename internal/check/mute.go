package check

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
)

// A muting hides some columns from the inspectors, so that a broken sensor upsets no rule that goes by it.
type muting struct {
	names   []string // which may include the clock's
	columns []int
	cells   []string
}

func newMuting(layout experience.Layout, patterns []string) (*muting, error) {
	m, columns := &muting{}, layout.Columns()
	known := columns
	if layout.Time != "" {
		known = append(slices.Clip(columns), layout.Time)
	}
	for _, pattern := range patterns {
		matched := lists.Keep(known, func(name string) bool { return phrase.MatchesGlob(pattern, name) })
		if exact := lists.IndexFold(known, pattern); exact >= 0 {
			matched = known[exact : exact+1]
		}
		if len(matched) == 0 {
			return nil, fmt.Errorf("there is no column %s to mute; choose from %s", phrase.Quote(pattern), phrase.AnyOf(known))
		}
		m.names = append(m.names, matched...)
	}
	for c, name := range columns {
		if slices.Contains(m.names, name) {
			m.columns = append(m.columns, c)
		}
	}
	if !slices.ContainsFunc(layout.Outputs, func(name string) bool { return !slices.Contains(m.names, name) }) {
		return nil, fmt.Errorf("all outputs are muted, so nothing could be checked; mute fewer than %s", phrase.AnyOf(layout.Outputs))
	}
	return m, nil
}

// apply returns a model that has no envelope which goes by a muted column.
func (m *muting) apply(whole *model.Model) *model.Model {
	if whole.Laws == nil || m.columns == nil {
		return whole
	}
	muted := *whole
	muted.Laws = whole.Laws.Without(m.columns)
	return &muted
}

// hide returns a step whose muted cells are empty. The next call reuses its slices.
func (m *muting) hide(step experience.Step) experience.Step {
	if m.columns == nil {
		return step
	}
	m.cells = append(append(m.cells[:0], step.Inputs...), step.Outputs...)
	for _, c := range m.columns {
		m.cells[c] = ""
	}
	step.Inputs, step.Outputs = m.cells[:len(step.Inputs)], m.cells[len(step.Inputs):]
	return step
}
