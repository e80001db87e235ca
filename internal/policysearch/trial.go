package policysearch

// This file decides what each real trial is for.

import "math/rand/v2"

const (
	// leastSteps come between one decision and the next, however short the trials.
	leastSteps = 50
	// It replans when the steps have grown by some factor, which is less while all policies score alike.
	growth, flatGrowth = 1.4, 1.1
	// A plan is well tried after so many trials.
	wellTried = 3
	// The first exploring trial is cut short after so many ticks, and later ones go on longer.
	firstExploration = 100
)

// A trial says how to act until the next reset.
type trial struct {
	// policy is nil before there are dynamics to search.
	policy   *policy
	explores bool
	limit    int
	rng      *rand.Rand
	// decided is the learner's count of its actions at the time.
	decided int
}

func (l *Learner) beginTrial() {
	l.now = nil
	there := l.goal.metBy(l.open.states[0])
	if l.trial.rng != nil && l.acted < l.trial.decided+leastSteps && (l.trial.explores || !there) {
		return
	}
	steps, planned := float64(l.memory.steps), float64(l.plannerState.steps)
	if steps >= leastSteps && (steps >= growth*planned || l.plannerState.flat && steps >= flatGrowth*planned) {
		l.plannerState = l.replan(false)
	}
	l.trial = trial{limit: l.options.Limit, rng: l.stream(actStream), decided: l.acted}
	if l.memory.spec.SingleReset {
		l.trial.limit = min(l.trial.limit, shortestHorizon)
	}
	if !there {
		l.trial.policy = l.planToTry()
	}
	if l.trial.policy == nil {
		l.trial.explores = true
		l.trial.limit = min(l.trial.limit, firstExploration+l.explored/2)
		l.trial.policy = l.explorer(l.trial.limit)
	}
}

// planToTry returns the plan with the highest upper bound, or nil if it is time to explore. That takes a fifth of the
// steps in any case, and up to half while no plan needs trying.
func (l *Learner) planToTry() *policy {
	if l.plannerState.dynamics == nil || l.plannerState.flat || 5*l.explored < l.acted {
		return nil
	}
	if p := l.rankPlans(l.plannerState, 1)[0]; len(l.trialsOf(p.policy, l.plannerState.space)) < wellTried || 2*l.explored >= l.acted {
		return p.policy
	}
	return nil
}
