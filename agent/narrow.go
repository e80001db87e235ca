package agent

// Rules are planned on without the measurements that do not matter. They are learned a second time for
// that, since with a thermometer in view no situation would ever recur.

import (
	"context"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
)

// A narrowing is an objective without some sensors, with a learner that sees only the rest.
type narrowing struct {
	objective objective
	kept      []int // of the world's outputs
	learner   *piaget.Learner
}

// narrows reports whether to plan on other rules than the model's own, in which a fraction may come
// to be taken for a measurement.
func (s survey) narrows(model *piaget.Model) bool {
	measures := slices.ContainsFunc(model.Measurements(), func(name string) bool { return name != experience.Reward })
	return !s.needed && (s.measured != nil || s.fractions || measures)
}

func (m *objective) narrow(ctx context.Context, model *piaget.Model, measured []int) (n narrowing, err error) {
	if n.objective, n.kept, err = m.without(measured); err != nil {
		return n, err
	}
	layout := n.objective.spec.Layout()
	layout.Discrete = slices.DeleteFunc(slices.Clone(layout.Numbers), func(name string) bool { return name == experience.Reward })
	n.learner, err = model.Narrow(ctx, layout)
	return n, err
}

// plan plans on a model of the sensors that are left.
func (n narrowing) plan(ctx context.Context, narrowed *piaget.Model) (savablePlan, error) {
	p, err := n.objective.plan(ctx, narrowed)
	if err != nil {
		return nil, err
	}
	return narrowPlan{p, narrowed, n.kept}, nil
}

// A narrowPlan is made on a model of only some outputs, and is shown only those.
type narrowPlan struct {
	savablePlan
	model *piaget.Model
	kept  []int
}

func (p narrowPlan) See(step piaget.Step) bool { return p.savablePlan.See(step.Keep(p.kept)) }

func (p narrowPlan) keptIn(model *piaget.Model) *piaget.Model {
	return model.WithPolicyOf(p.savablePlan.keptIn(p.model))
}

// A narrowPolicy does for a policy on a narrowing what [Run] does for one on the whole.
type narrowPolicy struct {
	Policy
	narrowing
	ctx context.Context
}

func (p narrowPolicy) See(step piaget.Step) (reset bool) {
	step = step.Keep(p.kept)
	reset = p.Policy.See(step)
	step.Last = step.Last || reset && !p.objective.spec.SingleReset
	p.learner.Observe(p.ctx, step) // which refuses only a step that the run's own learner has no room for either
	return reset
}
