package gist

// This file keeps a gist from getting worse: each change is on trial until it has won a few times,
// and can be taken back for a while after that.

import (
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// follows reports whether a trial did as the gist says throughout.
func (l *learner) follows(t *trial) bool {
	for _, a := range slices.Backward(l.arcs) {
		if a.trial != t {
			break
		}
		if a.controller != l.states[a.state].Leaf.Controller || !l.usual(a) {
			return false
		}
	}
	return true
}

// verify keeps the record of the trials that followed the gist. A version that wins enough of them is
// proven, and one that fails gives way to the latest that would have acted otherwise.
func (l *learner) verify(t *trial) {
	changed := l.onTrial()
	if l.failed(t) {
		l.Quiet = 0
		if !changed || differs(l.Proven, t) {
			l.Streak = -1
		}
		l.retreat(t, changed)
		return
	}
	if changed && l.Trials <= l.changed+4*proof && !differs(l.Proven, t) {
		return // it did not put the change to the test
	}
	l.Streak = max(l.Streak, 0) + 1
	switch _, goal := l.occupancy(l.starts); {
	case l.Streak < proof:
		return
	case changed:
		const kept = 4
		l.Earlier = append(l.Earlier[max(len(l.Earlier)-kept+1, 0):], l.Proven)
	case l.Proven != nil:
		return
	case goal < reliably || l.unreliable():
		return // it has won only from some of its starts
	}
	l.Streak = proof
	l.merge()
	l.Proven = l.Root.Clone()
}

// onTrial reports whether a proven gist has been changed.
func (k *knowledge) onTrial() bool { return k.Proven != nil && !agree(k.Proven, k.Root) }

// testsChange reports whether a trial from a state is likely to come where a change on trial matters.
func (l *learner) testsChange(start int) bool {
	const latest = 4
	similar := lists.Keep(l.Memory, func(t *trial) bool { return t.end == reachedGoal && locate(l.Root, t.row(0)).Leaf.index == start })
	for _, t := range similar[max(len(similar)-latest, 0):] {
		for tick := range t.ticks() {
			if row := t.row(tick); locate(l.Root, row).Leaf.Controller != locate(l.Proven, row).Leaf.Controller {
				return true
			}
		}
	}
	return len(similar) < latest
}

// failed reports whether a trial was lost, or once the gist is proven, won far too slowly by going round.
func (l *learner) failed(t *trial) bool {
	if t.end != reachedGoal || l.Proven == nil {
		return t.end != reachedGoal
	}
	deviations := 0.0 // where the gist does not loop, such trials are what makes the spread
	if l.loops(locate(l.Root, t.row(0)).Leaf.index) {
		deviations = 2
	}
	return l.thrownBack(t) && l.harmful(l.gain(t, 0, t.ticks()), t.row(0), 0.5, deviations)
}

// thrownBack reports whether a trial came back to a state that it had left.
func (l *learner) thrownBack(t *trial) bool {
	var left []int
	for _, a := range l.arcs {
		if a.trial == t && a.next != interrupted {
			if slices.Contains(left, a.state) {
				return true
			}
			left = append(left, a.state)
		}
	}
	return false
}

// retreat goes back to the latest version that would not have made a lost trial, unless the gist has won
// so often in its place that the loss looks like bad luck.
func (l *learner) retreat(t *trial, onTrial bool) {
	if l.Proven == nil {
		return
	}
	versions := append(slices.Clone(l.Earlier), l.Proven)
	for i, version := range slices.Backward(versions) {
		departed := lists.Keep(l.faithfulTrials(), func(t *trial) bool { return differs(version, t) })
		failures := lists.Keep(departed, l.failed)
		bearable := (1 - reliably) * float64(len(departed))
		if len(failures) > 1 {
			bearable /= 2
		}
		unlucky := float64(len(failures)) <= bearable
		if !differs(version, t) || unlucky && !(onTrial && version == l.Proven) {
			continue
		}
		l.Root = version.Clone()
		l.Proven = version
		l.Earlier = versions[:i]
		l.Streak = proof
		l.machine = newMachine(l.knowledge)
		unreviewed := l.Memory[max(len(l.Memory)-(l.Trials-l.retreated), 0):]
		for _, other := range departed {
			if slices.Contains(unreviewed, other) {
				l.review(other, slices.Contains(failures, other))
			}
		}
		l.retreated = l.Trials
		return
	}
}

// unreliable reports whether the gist has lost several trials, and clearly more than a reliable one does.
func (l *learner) unreliable() bool {
	trials := l.faithfulTrials()
	lost := lists.Keep(trials, func(t *trial) bool { return t.end != reachedGoal })
	_, goal := l.occupancy(l.starts)
	return len(lost) > proof && max(float64(len(lost))/float64(len(trials)), 1-goal) > 1.3*(1-reliably)
}

// review counts a trial of a version that was taken back as an experiment on the gist. A study may then find
// where the change does harm and where it does none.
func (l *learner) review(t *trial, harmful bool) {
	type swap struct{ from, to int }
	var swaps []swap
	departures := map[swap][]int{}
	for tick, c := range t.controllers {
		if s := (swap{locate(l.Root, t.row(tick)).Leaf.Controller, int(c)}); s.from != s.to {
			swaps = lists.Including(swaps, s)
			departures[s] = append(departures[s], tick)
		}
	}
	for _, s := range swaps {
		ticks := departures[s]
		r := result{Harmful: harmful, Spent: true, Gain: l.gain(t, 0, t.ticks())}
		if ticks[0] > 0 {
			r.Before = slices.Clone(t.row(ticks[0] - 1))
		}
		l.record(l.arm(s.from, s.to), r, t, ticks)
	}
}

// differs reports whether some regions would have had another controller at any tick of a trial.
func differs(regions *region, t *trial) bool {
	for tick, c := range t.controllers {
		if locate(regions, t.row(tick)).Leaf.Controller != int(c) {
			return true
		}
	}
	return false
}
