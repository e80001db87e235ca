package agent

import (
	"context"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
)

// A switcher explores as in an MDP, which takes far fewer steps, until it is plain that the world is a POMDP.
type switcher struct {
	ctx            context.Context
	explorer       *explorer
	beliefExplorer *beliefExplorer // once it has taken over
	steps          int
	checked        *solution
}

func (r *switcher) See(step piaget.Step) (reset bool) {
	r.steps++
	if r.beliefExplorer == nil && r.stateIsHidden(step) {
		r.beliefExplorer = newBeliefExplorer(r.ctx, &r.explorer.objective, r.explorer.learner, r.explorer.rng)
	}
	return r.policy().See(step)
}

func (r *switcher) Act() []string { return r.policy().Act() }

func (r *switcher) policy() Policy {
	if r.beliefExplorer != nil {
		return r.beliefExplorer
	}
	return r.explorer
}

// stateIsHidden reports whether there are rewards and the first reset shows nothing or, after a fair try, the
// rules leave the state in doubt. In a small world any chance may be hidden state not yet found.
func (r *switcher) stateIsHidden(step piaget.Step) bool {
	const firstSteps, small = 4096, 128
	e := r.explorer
	if r.steps == 1 {
		return e.objective.spec.Reward && !slices.ContainsFunc(step.Outputs, func(symbol string) bool { return symbol != "" })
	}
	if r.steps < firstSteps || r.checked == e.best || e.tabular || e.overflowed {
		return false
	}
	r.checked = e.best
	return e.partiallyObservable(e.best) || len(e.best.states) <= small && slices.ContainsFunc(slices.Concat(e.best.Outcomes...), func(o []plan.Outcome) bool { return len(o) > 1 })
}
