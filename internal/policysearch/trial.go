package policysearch

// This file decides what each real trial is for.

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

const (
	// leastSteps come between one decision and the next, however short the trials.
	leastSteps = 50
	// It replans when the steps have grown by some factor, which is less while all policies score alike, or plans are fast improving.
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
	// testsHold says that its policy holds a choice after a contact which has seldom been held.
	testsHold bool
	// It stops after limit ticks or, in the present episode, after until.
	limit, until int
	rng          *rand.Rand
	// decided is the learner's count of its actions at the time.
	decided int
}

func (l *Learner) beginTrial() {
	l.now = nil
	l.decideTrial()
	l.trial.until = l.trial.limit
}

func (l *Learner) decideTrial() {
	there := l.goal.metBy(l.open.states[0])
	if l.trial.rng != nil && l.acted < l.trial.decided+leastSteps && (l.trial.explores || !there) {
		return
	}
	l.replanIfDue()
	l.trial = trial{limit: l.options.Limit, rng: l.stream(actStream), decided: l.acted}
	if l.memory.spec.SingleReset {
		l.trial.limit = min(l.trial.limit, shortestHorizon)
	}
	if !there {
		l.trial.policy = l.planToTry()
	}
	if space := l.plannerState.space; l.trial.policy != nil {
		hold, _ := space.bestHold(1)
		l.trial.policy = space.holding(hold, l.trial.policy)
		l.trial.testsHold = len(space.holds()[hold]) < wellTried
	} else {
		l.trial.explores = true
		l.trial.limit = min(l.trial.limit, firstExploration+l.explored/2)
		l.trial.policy = l.explorer(l.trial.limit, nil)
	}
}

func (l *Learner) replanIfDue() {
	steps, planned := float64(l.memory.steps), float64(l.plannerState.steps)
	if steps >= leastSteps && (steps >= growth*planned || (l.plannerState.flat || l.plannerState.gaining) && steps >= flatGrowth*planned) {
		l.plannerState = l.replan(false)
	}
}

// redirect chooses anew how to explore, from where a long trial has come to, while there is nothing else to do.
func (l *Learner) redirect() {
	ticks := l.open.ticks()
	if !l.trial.explores || !l.plannerState.flat || ticks == 0 || ticks%firstExploration != 0 || l.trial.limit-ticks < leastSteps {
		return
	}
	l.replanIfDue()
	l.trial.policy = l.explorer(l.trial.limit-ticks, l.open.states[ticks])
	l.now = l.plannerState.space.statesOf(l.open)[ticks]
}

// needsTrying reports whether a plan has had too few trials to tell its worth to a small share of the stake.
func (l *Learner) needsTrying(p plan) bool {
	var worths []float64
	for _, e := range l.trialsOf(p.policy, l.plannerState.space) {
		worth, _ := l.worthOf(e, l.horizon(false))
		worths = append(worths, worth)
	}
	return len(worths) < wellTried || stat.StdErr(stat.StdDev(worths, nil), float64(len(worths))) > muchGain*l.plannerState.stake
}

// planToTry returns the plan with the highest upper bound, or nil if it is time to explore. That takes a fifth of the
// steps in any case, and up to half while no plan needs trying.
func (l *Learner) planToTry() *policy {
	if l.plannerState.dynamics == nil || l.plannerState.flat || 5*l.explored < l.acted {
		return nil
	}
	if p := l.rankPlans(l.plannerState, 1)[0]; l.needsTrying(p) || 2*l.explored >= l.acted {
		return p.policy
	}
	return nil
}
