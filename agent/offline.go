package agent

// Pessimism for a plan from a log, in the manner of offline reinforcement learning (Kidambi et al. 2020). An agent
// that explores has sought out the exceptions to its rules. Whoever made a log may have kept well clear of them.

import (
	"slices"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/rule"
)

// hasEvidence reports whether an action has been taken with each value of a state's parts, and each pair of them.
func (c *coverage) hasEvidence(state, action int) bool {
	for i, t := range c.around(state) {
		if len(c.views[i].parts) <= 2 && t.taken[action] == 0 {
			return false
		}
	}
	return c.basis(state, action).Support > 0
}

// nowhere returns the outcome that an action without evidence may have instead of its own: earning the usual
// reward for ever, or nothing if that is less. No plan then prefers standing still to taking the chance.
func (c *coverage) nowhere() plan.Outcome {
	var rewards []float64
	for _, move := range c.moves {
		if move.Action >= 0 && len(c.outcomes(move.From, move.Action)) > 0 {
			reward, _ := c.payoff(c.outcomes(move.From, move.Action)[0])
			rewards = append(rewards, reward)
		}
	}
	slices.Sort(rewards)
	nowhere := plan.Outcome{Weight: 1, Duration: 1, Next: plan.End}
	if len(rewards) > 0 {
		nowhere.Reward = min(rewards[len(rewards)/2], 0) / (1 - c.Discount)
	}
	return nowhere
}

// evidence counts the states that a plan may pass through, and those with evidence for its action.
func (p *statePlan) evidence() *rule.Evidence {
	var e rule.Evidence
	chosen := func(at int) []int { return []int{p.chosen[p.solution.states[at]]} }
	for _, at := range p.solution.reachable(p.origins(), chosen) {
		e.States++
		e.Supported += numeric.Count(p.hasEvidence(p.solution.states[at], chosen(at)[0]))
	}
	return &e
}
