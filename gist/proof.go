package gist

// This file keeps a gist from getting worse: each change is on trial until it has won a few times.

import "slices"

// follows reports whether a trial did as the gist says throughout.
func (l *Learner) follows(t *trial) bool {
	for _, a := range slices.Backward(l.arcs) {
		if a.trial != t {
			break
		}
		if a.controller != l.states[a.state].Controller || !l.usual(a) {
			return false
		}
	}
	return true
}

// verify keeps the record of the trials that followed the gist. A version that wins enough of them is
// proven. One that fails first gives way to the proven one, so the gist does not get worse by a fluke.
func (l *Learner) verify(t *trial) {
	switch {
	case t.end == reachedGoal && l.Proven != nil && l.Streak < proof && l.Quiet < 4*proof && !l.Proven.agrees(l.Root) && !l.putsToTheTest(t):
		return
	case t.end == reachedGoal:
		if l.Streak = max(l.Streak, 0) + 1; l.Streak == proof && !l.Paper {
			if _, goal := l.occupancy(l.starts); l.Proven != nil || goal > reliably {
				l.merge()
				l.Proven = l.Root.clone()
			} else {
				l.Streak-- // it has won only from some of its starts
			}
		}
		return
	case l.Proven == nil || l.Proven.agrees(l.Root):
		l.Streak = -1
	default:
		for i, a := range l.Arms {
			l.Arms[i].Results = slices.DeleteFunc(a.Results, func(r result) bool {
				return r.Better && l.Root.locate(r.Row).Controller != l.Proven.locate(r.Row).Controller
			})
		}
		l.Root, l.Streak = l.Proven.clone(), proof
		l.machine = newMachine(l.knowledge)
	}
	l.Quiet = 0
}

// putsToTheTest reports whether a trial did anything that the proven version would not have.
func (l *Learner) putsToTheTest(t *trial) bool {
	for tick, c := range t.controllers {
		if l.Proven.locate(t.row(tick)).Controller != int(c) {
			return true
		}
	}
	return false
}
