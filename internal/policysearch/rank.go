package policysearch

// Ranking plans by confidence bounds, as a bandit does: the upper bound chooses what to try, and the lower
// what to hand out. The search exploits the dynamics' flaws as readily as it finds good plans, and only real
// trials can tell which it has done.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// rankPlans orders the plans from the best. Each is worth its simulated mean, corrected by how its real trials
// went beside simulated ones from the same starts. Optimism is the number of standard errors added.
func (l *Learner) rankPlans(m plannerState, optimism float64) []plan {
	const (
		repeats = 4   // simulated trials for each real one
		margin  = 0.1 // the share of the stake by which an untried plan may be off, however well others were foreseen
	)
	rng := l.stream(judgeStream)
	s := l.newSearch(m.dynamics, rng)
	surprises := make([][]float64, len(m.plans))
	for i, p := range m.plans {
		for _, e := range l.trialsOf(p.policy, m.space) {
			surprise, ticks := l.worthOf(e, s.horizon)
			for range repeats {
				surprise -= s.worth(p.policy, scenario{s.complete(e.states[0]), rng.IntN(draws)}, ticks) / repeats
			}
			surprises[i] = append(surprises[i], surprise)
		}
	}
	var usual, spread float64
	if all := slices.Concat(surprises...); all != nil {
		usual, spread = stat.PopMeanStdDev(all, nil)
	}
	usual = min(usual, 0)
	spread = floats.Norm([]float64{spread, usual / 2, margin * m.stake}, 2)
	var all []scored[plan]
	for i, p := range m.plans {
		n := float64(len(surprises[i]) + 1) // what is usual counts as one trial
		all = append(all, scored[plan]{p, p.simulated + (usual+floats.Sum(surprises[i]))/n + optimism*spread/math.Sqrt(n)})
	}
	return ranked(all)
}

// trialsOf returns the latest trials in which every action was the policy's, whatever chose it. They
// are cut off at the goal.
func (l *Learner) trialsOf(p *policy, x stateSpace) (trials []*episode) {
	const most = 32
	wanted := make(action, x.actions.width())
	for i, e := range slices.Backward(x.untilContact()) {
		tick, now := 0, x.next(nil, e, 0)
		for tick < e.ticks() && x.actions.same(x.actions.act(p, now, wanted), e.actions[tick]) && !l.goal.metBy(now) {
			tick++
			now = x.next(now, e, tick)
		}
		if e.starts && x.episodes[i] != l.open && tick > 0 && (tick == e.ticks() || l.goal.metBy(e.states[tick])) {
			trials = append(trials, &episode{e.states[:tick+1], e.actions[:tick], e.rewards[:tick], true, e.ended})
		}
		if len(trials) == most {
			break
		}
	}
	return trials
}

// worthOf returns what a real trial was worth, and the number of ticks that it could have taken.
func (l *Learner) worthOf(e *episode, horizon int) (worth float64, ticks int) {
	won := l.goal.metBy(e.states[e.ticks()])
	ticks = e.ticks()
	if won || e.ended {
		ticks = max(ticks, horizon)
	}
	switch {
	case won:
		return -float64(e.ticks()), ticks
	case l.goal != nil:
		return -float64(ticks), ticks
	}
	return e.discountedReturn(l.options.Discount), ticks
}
