package gist

// This file keeps a gist from getting worse: each change is on trial until it has won a few times,
// and can be taken back for a while after that.

import "slices"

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
// proven, and one that loses gives way to the latest that would have acted otherwise.
func (l *learner) verify(t *trial) {
	if t.end != reachedGoal {
		l.Streak, l.Quiet = -1, 0
		l.retreat(t)
		return
	}
	changed := l.Proven != nil && !agree(l.Proven, l.Root)
	if changed && l.Quiet <= 4*proof && !differs(l.Proven, t) {
		return // it did not put the change to the test
	}
	l.Streak = max(l.Streak, 0) + 1
	switch _, goal := l.occupancy(l.starts); {
	case l.Streak < proof:
		return
	case changed:
		const kept = 4
		l.Earlier = append(l.Earlier[max(len(l.Earlier)-kept+1, 0):], l.Proven)
	case l.Proven != nil || l.Paper:
		return
	case goal < reliably:
		l.Streak-- // it has won only from some of its starts
		return
	}
	l.Streak = proof
	l.merge()
	l.Proven = l.Root.Clone()
}

// retreat goes back to the latest version that would not have made a lost trial, if there is one.
func (l *learner) retreat(t *trial) {
	if l.Proven == nil {
		return
	}
	versions := append(slices.Clone(l.Earlier), l.Proven)
	for i, version := range slices.Backward(versions) {
		if !differs(version, t) {
			continue
		}
		l.blame(version, t)
		l.Root = version.Clone()
		l.Proven = version
		l.Earlier = versions[:i]
		l.Streak = proof
		l.machine = newMachine(l.knowledge)
		return
	}
}

// blame counts a lost trial as a harmful experiment on an earlier version. If the loss was bad
// luck, the other results outweigh it and the change comes back.
func (l *learner) blame(version *region, t *trial) {
	type swap struct{ from, to int }
	var swaps []swap
	departures := map[swap][]int{}
	for tick, c := range t.controllers {
		if s := (swap{locate(version, t.row(tick)).Leaf.Controller, int(c)}); s.from != s.to {
			departures[s] = append(departures[s], tick)
			if len(departures[s]) == 1 {
				swaps = append(swaps, s)
			}
		}
	}
	for _, s := range swaps {
		l.arm(s.from, s.to).record(result{Harmful: true, Gain: l.gain(t, 0, t.ticks())}, t, departures[s])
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
