package piaget

import (
	"context"

	"github.com/piaget/piaget/gist"
)

// NewGistModel returns a model that holds a gist and no rules, for a world with the given layout.
func NewGistModel(layout Layout, g *gist.Gist) (*Model, error) {
	learner, err := NewLearner(layout, Options{})
	if err != nil {
		return nil, err
	}
	return learner.Model(context.Background()).WithGist(g), nil
}

// Gist returns the model's plan for reaching a goal, or nil if it has none. A [Learner] that goes
// on from the model learns rules only; [Model.WithGist] puts the plan into its result.
func (m *Model) Gist() *gist.Gist { return m.gist }

// WithGist returns the model with another gist.
func (m *Model) WithGist(g *gist.Gist) *Model {
	with := *m
	with.gist = g
	if m.detached != nil && g != m.gist { // the steps file has the other gist's trials
		with.detached = &detachedSteps{summary: m.detached.summary, cause: m.detached.cause}
	}
	return &with
}
