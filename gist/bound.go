package gist

// This file bounds what is left to gain, so that learning stops at an epsilon-optimal policy, as in the paper.
//
// By the policy improvement theorem, a policy is optimal for its states if no single state does better with
// another controller. So each such swap is run for whole trials, and its advantage gets a confidence interval.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// tolerance is the paper's epsilon: the share of a trial's worth that may be left to gain.
	tolerance = 0.05
	// doubt is the chance that any of the intervals is wrong.
	doubt = 0.05
)

// An audit holds real trials of one version of the gist, and of its swaps.
type audit struct {
	of *region
	// advantages holds by move what each trial earned from the state on, beyond what was expected and as a share of that.
	advantages map[move][]float64
	// stakes holds by state the size of what was expected.
	stakes map[int][]float64
}

// auditing reports whether experiments have found nothing for so long that the gist is worth bounding.
func (l *learner) auditing() bool {
	const triesEach = 4
	return l.seeks() && !l.mayMissGoal() && l.Proven != nil && !l.onTrial() && l.quietFor(triesEach)
}

// quietFor reports whether the gist has neither changed nor failed while each kind of experiment could be
// tried so many times at either end of a state.
func (l *learner) quietFor(tries int) bool {
	used := slices.Compact(slices.Sorted(slices.Values(l.policy())))
	return l.Quiet >= 2*len(used)*len(l.Controllers)*tries
}

// renewAudit drops the trials of any other version.
func (l *learner) renewAudit() {
	if l.audit.of == nil || !agree(l.audit.of, l.Root) {
		l.audit = audit{l.Root.Clone(), map[move][]float64{}, map[int][]float64{}}
	}
}

// addToAudit takes in a trial that followed the gist in all but one move, which may be its own.
func (l *learner) addToAudit(t *trial, v move) {
	const worst = -3 // a swap's loss counts as no more, which keeps its upper bound true and narrows it
	tick := 0
	for tick < t.ticks() && locate(l.Root, t.row(tick)) != l.states[v.state] {
		tick++
	}
	expected := l.worth(t.row(tick))
	if tick == t.ticks() || expected == 0 {
		return
	}
	advantage := (l.earned(t, tick) - expected) / math.Abs(expected)
	if v.controller != l.states[v.state].Leaf.Controller {
		advantage = max(advantage, worst)
	}
	l.audit.advantages[v] = append(l.audit.advantages[v], advantage)
	l.audit.stakes[v.state] = append(l.audit.stakes[v.state], math.Abs(expected))
}

// earned is the discounted return of a trial from a tick on. To lose costs as much as the longest trial.
func (k *knowledge) earned(t *trial, from int) (sum float64) {
	if t.end != reachedGoal {
		sum = -k.Cost * float64(k.Horizon)
	}
	for _, reward := range slices.Backward(t.rewards[from:]) {
		sum = reward + k.discount()*sum
	}
	return sum
}

// interval returns a move's mean advantage and the width of its confidence interval on either side, by Student's t
// with Bonferroni's correction. A swap gets one more trial in which it gained all there is, lest a few that
// were alike close the interval.
func (l *learner) interval(v move) (centre, width float64) {
	advantages := l.audit.advantages[v]
	if v.controller != l.states[v.state].Leaf.Controller {
		advantages = append(slices.Clip(advantages), 1)
	}
	n := float64(len(advantages))
	if n < 3 {
		return 0, math.Inf(1)
	}
	centre, deviation := stat.MeanStdDev(advantages, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1 - doubt/float64(len(l.states)*len(l.Controllers)))
	return centre, t * deviation / math.Sqrt(n)
}

// mostToGain bounds what another controller could gain in a state, and returns the move whose trial would narrow that most.
func (l *learner) mostToGain(state int) (gain float64, next move) {
	own := move{state, l.states[state].Leaf.Controller}
	ownCentre, widest := l.interval(own)
	lowest, next := ownCentre-widest, own
	for c := range l.Controllers {
		centre, width := l.interval(move{state, c})
		if c == own.controller || centre+width-lowest <= gain {
			continue
		}
		gain, next = centre+width-lowest, own
		if width > widest {
			next = move{state, c}
		}
	}
	return min(gain, 1) * l.stake(state), next
}

func (l *learner) stake(state int) float64 {
	if stakes := l.audit.stakes[state]; stakes != nil {
		return mean(stakes)
	}
	return math.Abs(l.winning[state])
}

// bound sums what the states could gain, and notes it if that is within the tolerance.
func (l *learner) bound() {
	visits, _ := l.occupancy(l.starts)
	var gain, worth float64
	for s := range l.states {
		most, _ := l.mostToGain(s)
		gain += visits[s] * most
		worth += l.starts[s] * l.stake(s)
	}
	if worth > 0 && gain <= tolerance*worth {
		l.LeftToGain = new(gain / worth)
	}
}

// auditNext returns a trial of the move that the bound most depends on, on the way from a state.
func (l *learner) auditNext(start int) (explorer, func(*trial)) {
	l.renewAudit()
	visits, _ := l.occupancy(l.startingAt(start))
	swap, most := move{start, l.states[start].Leaf.Controller}, 0.0
	for s, chance := range visits {
		if gain, next := l.mostToGain(s); chance*gain > most {
			swap, most = next, chance*gain
		}
	}
	if swap.controller == l.states[swap.state].Leaf.Controller {
		return l.follow, l.learn
	}
	return l.swapping(swap), func(t *trial) { // it is not remembered, or such long trials would crowd out the gist's own
		l.addToAudit(t, swap)
		l.bound()
	}
}

// auditOwn takes in a trial that followed the gist.
func (l *learner) auditOwn(t *trial) {
	l.renewAudit()
	for s, c := range l.policy() {
		l.addToAudit(t, move{s, c})
	}
	if l.auditing() && l.LeftToGain == nil {
		l.bound()
	}
}
