package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/model"
)

// Narrow returns a learner that has learned anew from the model's remembered steps, as if they had only
// a layout's outputs. It is aimed at the model's task, and has its Setting, Noise, MaxHidden and Memory.
func Narrow(ctx context.Context, m *model.Model, layout experience.Layout) (*Learner, error) {
	if err := m.CheckSteps(); err != nil {
		return nil, err
	}
	var kept []int
	for _, name := range layout.Outputs {
		kept = append(kept, slices.Index(m.Layout.Outputs, name))
		if slices.Contains(kept, -1) {
			return nil, fmt.Errorf("the model has no output %q", name)
		}
	}
	l, err := NewLearner(layout, Options{Setting: SettingOf(m), Noise: m.Settings.Noise, MaxHidden: m.Settings.MaxHidden, Memory: m.Settings.Memory})
	if err != nil {
		return nil, err
	}
	l.Aim(m.Task)
	for step := range m.Remembered() {
		if err := l.Observe(ctx, step.Keep(kept)); err != nil {
			return nil, err
		}
	}
	return l, nil
}
