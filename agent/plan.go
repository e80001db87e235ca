package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world"
)

// A Plan is a policy that acts on a model, learns nothing, and can say what it does.
type Plan interface {
	Policy
	fmt.Stringer
}

// NewPlan returns the best plan for a task, by a model's rules. The model need not have been learned for that task.
// Where the rules leave hidden state in doubt, the plan is over beliefs. It leaves out measurements that do not matter.
// A model without its steps is planned on by the rules that were saved with its policy.
func NewPlan(model *piaget.Model, spec world.Spec, task piaget.Task) (Plan, error) {
	return newPlan(context.Background(), model, spec, task)
}

// A savablePlan can be kept with its model.
type savablePlan interface {
	Plan
	// keptIn returns the model that the plan was made for, with its policy.
	keptIn(*piaget.Model) *piaget.Model
}

// newPlan cuts its searches short once ctx is done, or else gives up with ctx's error.
func newPlan(ctx context.Context, model *piaget.Model, spec world.Spec, task piaget.Task) (savablePlan, error) {
	if err := fits(model.Layout(), spec); err != nil {
		return nil, err
	}
	m, err := newObjective(spec, task)
	if err != nil {
		return nil, err
	}
	if !model.HasSteps() {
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

// planOnSaved plans for a model that lacks its steps.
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
	p := &statePlan{coverage: newCoverage(newMDP(m, model)), chosen: map[int]int{}}
	p.solution = p.solveFrom(p.origins()...)
	if p.partiallyObservable(p.solution) {
		const effort = 1e9
		return newBeliefPlan(ctx, p.mdp, p.solution, effort)
	}
	// Only the steps tell which of two equal ways has been tried. Without them the saved policy knows better.
	if saved := model.Policy(); !model.HasSteps() && m.isServedBy(saved) {
		p.policy, p.followsSaved = saved, true
	} else {
		p.summarize()
	}
	return p, p.err
}

// isServedBy reports whether a policy, which may be nil, has a table of the objective's actions for its task.
func (m *objective) isServedBy(p *piaget.Policy) bool {
	return p != nil && p.Goal == m.Goal && p.Discount == m.Discount && p.Table != nil && slices.EqualFunc(p.Table.Actions, m.actions, slices.Equal)
}

// newPolicy returns one for the objective that has yet to be filled in.
func (c *mdp) newPolicy(worth float64) *piaget.Policy {
	p := &piaget.Policy{Joint: c.Joint()}
	p.Goal = c.Goal
	p.Discount = c.Discount
	p.Worth = worth
	p.Effectors = c.spec.Layout().Inputs
	return p
}

// A statePlan takes the best action in the state that it is likeliest to be in.
type statePlan struct {
	*coverage
	solution *solution
	chosen   map[int]int // the action by state, as the policy has it
	policy   *piaget.Policy
	// followsSaved says that the policy is the model's own, whose table stands in for chosen.
	followsSaved bool
}

// summarize puts the solution into a table, and into rules for the states that it may pass through.
func (p *statePlan) summarize() {
	const mostSummarized = 4096
	p.policy = p.newPolicy(0)
	for _, o := range p.starts() {
		if at, ok := p.solution.covers(o.Next); ok {
			p.policy.Worth += o.Probability * p.solution.Values[at]
		}
	}
	places := p.solution.reachable(p.origins(), p.solution.best)
	var states []int
	var best [][]int
	for _, at := range places[:min(len(places), mostSummarized)] {
		states = append(states, p.solution.states[at])
		best = append(best, p.solution.best(at))
	}
	for at, action := range p.solution.Policy {
		if action != plan.None {
			p.chosen[p.solution.states[at]] = action
		}
	}
	for _, choice := range p.Summarize(states, best) {
		p.policy.Rules = append(p.policy.Rules, rule.Choice{When: choice.When, Action: p.actions[choice.Action], States: len(choice.States)})
		for _, state := range choice.States {
			p.chosen[state] = choice.Action
		}
	}
	p.policy.Table = p.Tabulate(p.actions, p.chosen)
}

func (p *statePlan) See(step piaget.Step) bool {
	p.follow(step)
	return p.met(step.Outputs)
}

func (p *statePlan) Act() []string {
	if p.followsSaved {
		if action := p.tracker.Action(""); action != nil {
			return action
		}
	}
	if action, ok := p.chosen[p.state]; ok {
		return p.actions[action]
	}
	if _, ok := p.solution.covers(p.state); !ok {
		p.solution = p.solveFrom(p.state)
	}
	at, _ := p.solution.covers(p.state)
	return p.actions[max(p.solution.Policy[at], 0)]
}

func (p *statePlan) keptIn(model *piaget.Model) *piaget.Model { return model.WithPolicy(p.policy) }

func (p *statePlan) String() string { return p.policy.String() }
