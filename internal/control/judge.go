package control

// This file holds the plans to account in the real world. The search finds the dynamics' flaws as
// readily as good plans, and only real trials can tell which it has found.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// judge orders the plans from the best. Each is worth what is imagined, corrected by how its real trials
// went beside imagined ones from the same starts. Hope is the number of standard errors added.
func (l *Learner) judge(m mind, hope float64) []plan {
	const (
		repeats = 4   // imagined trials for each real one
		doubt   = 0.1 // the share of the stake by which an untried plan may be off, however well others were foreseen
	)
	rng := l.stream(judgeStream)
	s := l.newSearch(m.dynamics, rng)
	surprises := make([][]float64, len(m.plans))
	for i, p := range m.plans {
		for _, e := range l.trialsOf(p.policy) {
			surprise, ticks := l.worthOf(e, s.horizon)
			for range repeats {
				surprise -= s.worth(p.policy, scene{s.complete(e.states[0]), rng.IntN(draws)}, ticks) / repeats
			}
			surprises[i] = append(surprises[i], surprise)
		}
	}
	var usual, spread float64
	if all := slices.Concat(surprises...); all != nil {
		usual, spread = stat.PopMeanStdDev(all, nil)
	}
	usual = min(usual, 0)
	spread = floats.Norm([]float64{spread, usual / 2, doubt * m.stake}, 2)
	var all []scored[plan]
	for i, p := range m.plans {
		n := float64(len(surprises[i]) + 1) // what is usual counts as one trial
		all = append(all, scored[plan]{p, p.imagined + (usual+floats.Sum(surprises[i]))/n + hope*spread/math.Sqrt(n)})
	}
	return ranked(all)
}

// trialsOf returns the latest trials in which every action was the policy's, whatever chose it. They
// are cut off at the goal.
func (l *Learner) trialsOf(p *policy) (trials []*episode) {
	const most = 32
	for _, e := range slices.Backward(l.memory.episodes) {
		tick := 0
		for tick < e.ticks() && p.act(e.states[tick]) == e.actions[tick] && !l.goal.metBy(e.states[tick]) {
			tick++
		}
		if e.starts && e != l.open && tick > 0 && (tick == e.ticks() || l.goal.metBy(e.states[tick])) {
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
	if ticks = e.ticks(); won || e.ended {
		ticks = max(ticks, horizon)
	}
	switch {
	case won:
		return -float64(e.ticks()), ticks
	case l.goal != nil:
		return -float64(ticks), ticks
	}
	return e.earnings(l.options.Discount), ticks
}
