package agent

import (
	"context"
	"fmt"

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
// A model without its steps gives only the policy that was saved with it, for the same task.
func NewPlan(model *piaget.Model, spec world.Spec, task piaget.Task) (Plan, error) {
	return newPlan(model, spec, task)
}

func newPlan(model *piaget.Model, spec world.Spec, task piaget.Task) (savablePlan, error) {
	if err := fits(model.Layout(), spec); err != nil {
		return nil, err
	}
	m, err := newObjective(spec, task)
	if err != nil {
		return nil, err
	}
	if err := model.CheckSteps(); err != nil {
		if p := m.savedPlan(model); p != nil {
			return p, nil
		}
		return nil, err
	}
	s := m.survey(model)
	if name := s.held(model, spec); s.needed && name != "" {
		return nil, fmt.Errorf("the task needs measurements, such as %q, and rules cannot be planned on for those; use the control agent", name)
	} else if !s.narrows(model) {
		return m.plan(model)
	}
	n, err := m.narrow(context.Background(), model, s.measured)
	if err != nil {
		return nil, err
	}
	p, err := n.objective.plan(n.learner.Model(context.Background()))
	if err != nil {
		return nil, err
	}
	return narrowPlan{p, n.kept}, nil
}

func (m *objective) plan(model *piaget.Model) (savablePlan, error) {
	p := &statePlan{coverage: newCoverage(newMDP(m, model)), chosen: map[int]int{}}
	p.solution = p.solveFrom(p.origins()...)
	if p.partiallyObservable(p.solution) {
		const effort = 1e9
		return newBeliefPlan(context.Background(), p.mdp, p.solution, effort)
	}
	p.summarize()
	return p, p.err
}

// A statePlan takes the best action in the state that it is likeliest to be in.
type statePlan struct {
	*coverage
	solution *solution
	chosen   map[int]int // the action by state, as the policy has it
	policy   *piaget.Policy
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
	if action, ok := p.chosen[p.state]; ok {
		return p.actions[action]
	}
	if _, ok := p.solution.covers(p.state); !ok {
		p.solution = p.solveFrom(p.state)
	}
	at, _ := p.solution.covers(p.state)
	return p.actions[max(p.solution.Policy[at], 0)]
}

func (p *statePlan) saved() *piaget.Policy { return p.policy }

func (p *statePlan) String() string { return p.policy.String() }
