package agent

import (
	"context"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
)

// A beliefPlan is the policy of a POMDP. It acts on a belief over states, and so may act only to find out.
type beliefPlan struct {
	*mdp
	solution *solution // whose places are the problem's states
	problem  plan.POMDP
	values   plan.ValueFunction
	belief   plan.Belief
	outline  *piaget.Policy // or nil, until it is asked for
}

// newBeliefPlan plans over the states of a solution from the MDP's origins, with so much effort.
func newBeliefPlan(ctx context.Context, c *mdp, solution *solution, effort int) (p *beliefPlan, err error) {
	if c.err != nil {
		return nil, c.err
	}
	results := func(outcomes []piaget.Outcome) (results []plan.Result) {
		for _, o := range outcomes {
			r := plan.Result{Probability: o.Probability, Observation: o.Observation, Next: plan.End}
			var end bool
			r.Reward, end = c.payoff(o)
			if at, covered := solution.covers(o.Next); covered && !end {
				r.Next = at
			}
			results = append(results, r)
		}
		return results
	}
	p = &beliefPlan{mdp: c, solution: solution, problem: plan.POMDP{Discount: c.Discount, Starts: results(c.starts())}}
	for _, state := range solution.states[:min(len(solution.states), mostStates)] {
		row := make([][]plan.Result, len(c.actions))
		for action := range row {
			row[action] = results(c.outcomes(state, action))
		}
		p.problem.Results = append(p.problem.Results, row)
	}
	if p.values, err = p.problem.Solve(ctx, effort); err != nil {
		return nil, err
	}
	return p, nil
}

// See keeps a belief over whole states, which is exact. The model's tracker keeps one for each
// element, but allows for surprises, so it takes over after one.
func (p *beliefPlan) See(step piaget.Step) (won bool) {
	p.follow(step)
	observation := p.Observation(step.Outputs)
	if action := p.number(step.Inputs); action >= 0 {
		p.belief = p.problem.After(p.belief, action, observation)
	} else {
		p.belief = p.problem.Begin(observation)
	}
	if p.belief == nil {
		p.belief = p.tracked()
	}
	return p.met(step.Outputs)
}

// tracked returns the tracker's belief among the states that were planned for, ruling none of them out.
func (p *beliefPlan) tracked() plan.Belief {
	const faint = 1e-9
	odds := slices.Repeat([]float64{faint}, len(p.problem.Results))
	sum := faint * float64(len(p.problem.Results))
	for state, share := range p.Belief(p.tracker, "") {
		if at, ok := p.solution.covers(state); ok {
			odds[at] += share
			sum += share
		}
	}
	belief := make(plan.Belief, len(odds))
	for at := range belief {
		belief[at] = plan.Share{State: at, Probability: odds[at] / sum}
	}
	return belief
}

func (p *beliefPlan) Act() []string {
	action, _ := p.values.Choose(p.belief)
	return p.actions[action]
}

// number returns the index of an action, or -1.
func (m *objective) number(action []string) int {
	return slices.IndexFunc(m.actions, func(other []string) bool { return slices.Equal(other, action) })
}

// partiallyObservable reports whether what is seen can leave the state in doubt, somewhere along a solution.
func (c *mdp) partiallyObservable(solution *solution) bool {
	alike := func(outcomes []piaget.Outcome) bool {
		for i := 1; i < len(outcomes); i++ {
			if outcomes[i].Observation == outcomes[i-1].Observation && !outcomes[i].End {
				return true
			}
		}
		return false
	}
	for _, state := range solution.states[:min(len(solution.states), mostStates)] {
		for action := range c.actions {
			if alike(c.outcomes(state, action)) {
				return true
			}
		}
	}
	return alike(c.starts())
}
