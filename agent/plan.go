package agent

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A Plan is a policy that acts on a model, learns nothing, and can say what it does.
type Plan interface {
	Policy
	fmt.Stringer
}

// NewPlan returns the best plan for a task, by a model's rules. The model need not have been learned for that task.
// Where the rules leave hidden state in doubt, the plan is over beliefs. It leaves out measurements that do not matter.
// For the task of the model's own policy, that is the plan. A model without its steps is planned on by the rules
// that were saved with its policy. One without a policy is taken for a log's, and the plan keeps to its evidence.
func NewPlan(model *piaget.Model, spec world.Spec, task piaget.Task) (Plan, error) {
	m, err := newObjective(spec, task)
	if err != nil {
		return nil, err
	}
	m.offline = model.Policy() == nil
	return m.newPlan(context.Background(), model)
}

// A savablePlan can be tried, and kept with its model.
type savablePlan interface {
	Plan
	Form() piaget.Form
	remembers() bool
	// duration is the number of actions that it expects an episode to take, which may be infinite.
	duration() float64
	policy() *piaget.Policy
	// keptIn returns the model that the plan was made for, with its policy.
	keptIn(*piaget.Model) *piaget.Model
}

// newPlan cuts its searches short once ctx is done, or else gives up with ctx's error.
func (m *objective) newPlan(ctx context.Context, model *piaget.Model) (savablePlan, error) {
	spec := m.spec
	if err := fits(model.Layout(), spec); err != nil {
		return nil, err
	}
	if !model.HasSteps() || m.isServedBy(model.Policy()) {
		return m.planOnSaved(ctx, model)
	}
	s := m.survey(model)
	if name := s.held(model, spec); s.needed && name != "" {
		return nil, fmt.Errorf("the task needs measurements, such as %q, and rules cannot be planned on for those; use the control agent", name)
	} else if !s.narrows(model) {
		return m.plan(ctx, model)
	}
	n, err := m.narrow(ctx, model, s.measured)
	if err != nil {
		return nil, err
	}
	narrowed := n.learner.Model(ctx)
	if ctx.Err() != nil { // its rules were learned from nothing, and may be no more than that
		return nil, ctx.Err()
	}
	return n.plan(ctx, narrowed)
}

// planOnSaved plans on the rules that were saved with a model's policy.
func (m *objective) planOnSaved(ctx context.Context, model *piaget.Model) (savablePlan, error) {
	narrowed := model.Narrowed()
	if narrowed == nil {
		return m.plan(ctx, model)
	}
	var left []int
	for i, sensor := range m.spec.Sensors {
		if !slices.Contains(narrowed.Layout().Outputs, sensor.Name) {
			left = append(left, i)
		}
	}
	var n narrowing
	var err error
	n.objective, n.kept, err = m.without(left)
	if err != nil { // the goal names one of them
		return nil, model.CheckSteps()
	}
	if err := fits(narrowed.Layout(), n.objective.spec); err != nil {
		return nil, err
	}
	return n.plan(ctx, narrowed)
}

func (m *objective) plan(ctx context.Context, model *piaget.Model) (savablePlan, error) {
	p := &statePlan{coverage: newCoverage(newMDP(m, model)), chosen: map[int]int{}, rng: rand.New(rand.NewPCG(0, policyStream))}
	var listed bool
	p.solution, listed = p.solveWhole(p.entrances()...)
	if !listed && model.HasSteps() && m.form == piaget.Factored {
		return m.in(p.fallback()).plan(ctx, model.WithPolicy(nil))
	}
	if p.solution == nil {
		p.solution = p.solveFrom(p.entrances()...)
	}
	saved := model.Policy()
	if !m.isServedBy(saved) {
		saved = nil
	}
	switch {
	case p.partiallyObservable(p.solution):
		const effort = 1e9
		belief, err := newBeliefPlan(ctx, p.mdp, p.solution, effort)
		if err != nil {
			return nil, err
		}
		belief.outline = saved
		return belief, nil
	case saved != nil && saved.Table != nil && slices.EqualFunc(saved.Table.Actions, m.actions, slices.Equal):
		p.outline, p.followsSaved = saved, true // it is the one that was tried, and ties might now fall otherwise
	default:
		p.summarize()
	}
	p.frozen = p.Form() != piaget.Myopic
	return p, p.err
}

// fallback returns the form to plan on where the factored one overflows.
func (c *mdp) fallback() piaget.Form {
	if c.goal == nil && (c.remembers() || c.Inert()) {
		return piaget.Myopic
	}
	return piaget.Tabular
}

// isServedBy reports whether a policy, which may be nil, is for the objective's task.
func (m *objective) isServedBy(p *piaget.Policy) bool {
	return p != nil && p.Goal == m.Goal && p.Discount == m.Discount
}

// newPolicy returns one for the objective that has yet to be filled in.
func (c *mdp) newPolicy(worth float64) *piaget.Policy {
	p := &piaget.Policy{Joint: c.Joint()}
	p.Goal = c.Goal
	p.Discount = c.Discount
	p.Worth = worth
	p.Myopic = c.Form() == piaget.Myopic
	if c.tabular {
		p.Views = len(c.Joint().Table.Views)
	}
	p.Effectors = c.spec.Layout().Inputs
	return p
}
