package piaget

import (
	"context"
	"fmt"
	"slices"
)

// Narrow returns a learner that has learned anew from the model's remembered steps, as if they had only
// a layout's outputs. It is aimed at the model's task, and has its Noise, MaxHidden and Memory.
func (m *Model) Narrow(ctx context.Context, layout Layout) (*Learner, error) {
	if err := m.CheckSteps(); err != nil {
		return nil, err
	}
	var kept []int
	for _, name := range layout.Outputs {
		if kept = append(kept, slices.Index(m.layout.Outputs, name)); slices.Contains(kept, -1) {
			return nil, fmt.Errorf("the model has no output %q", name)
		}
	}
	l, err := NewLearner(layout, Options{Noise: m.settings.Noise, MaxHidden: m.settings.MaxHidden, Memory: m.settings.Memory})
	if err != nil {
		return nil, err
	}
	l.Aim(m.task)
	for step := range m.Remembered() {
		if err := l.Observe(ctx, step.Keep(kept)); err != nil {
			return nil, err
		}
	}
	return l, nil
}
