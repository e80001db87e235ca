package gist

// This file chooses where to experiment next.
//
// A window is the early or the late part of a stay in a state. The longer it is, the more there is to gain in
// it; but one that holds a failed experiment will probably fail too. So boundaries are found as by bisection.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// chooseWindow draws windows on the gist's way from a state, and returns one by its promise, if there is any.
func (l *learner) chooseWindow(start int, rng *rand.Rand) (substitution, bool) {
	const drawsEach = 6
	var windows []substitution
	var odds []float64
	visits, _ := l.occupancy(l.startingAt(start))
	for s, state := range l.states {
		typical, from := l.typicalArcs(s), state.Leaf.Controller
		if visits[s] == 0 || typical == nil {
			continue
		}
		bounds := slices.Clip(boundsOf(l.Root, state))
		for to, c := range l.Controllers {
			if to == from && !c.hasParameters() {
				continue
			}
			results := narrow(l.arm(from, to).Results, func(row packed) bool { return inside(bounds, row) })
			prior := visits[s] * l.plausibility(move{s, to}, results)
			for range drawsEach {
				a := typical[rng.IntN(len(typical))]
				part, edge, ticks := l.partOf(a, rng)
				if slices.ContainsFunc(l.findings(l.arm(from, to)), func(f finding) bool { return inside(f.bounds, a.trial.row(edge)) }) {
					continue // it would show nothing new
				}
				window := substitution{from, to, append(bounds, part...)}
				windows = append(windows, window)
				odds = append(odds, prior*l.promise(results, window.bounds, ticks))
			}
		}
	}
	if chosen := draw(odds, rng); chosen >= 0 {
		return windows[chosen], true
	}
	return substitution{}, false
}

// plausibility weighs a move by the results in its state. A controller that is quicker stays plausible however
// they went, and one that takes over next and reaches the goal nearly so.
func (l *learner) plausibility(v move, results []result) float64 {
	const quicker, finishing = 10, 8
	failures := float64(len(lists.Keep(results, result.failed)))
	harmless := lists.Keep(l.arm(l.states[v.state].Leaf.Controller, v.controller).Results, func(r result) bool { return !r.Harmful })
	mostlyGained := 2*len(lists.Keep(harmless, func(r result) bool { return r.Gain > 2*r.Spread })) > len(harmless)+1
	finishes := slices.ContainsFunc(l.tallies, func(t tally) bool { return t.controller == v.controller && t.next == reachedGoal })
	next := slices.ContainsFunc(l.arcsFrom(v.state), func(a Arc) bool { return a.To >= 0 && l.states[a.To].Leaf.Controller == v.controller })
	switch {
	case l.looksQuicker(v), mostlyGained && !finishes:
		return quicker
	case finishes && next:
		return finishing / math.Sqrt(1+failures)
	}
	return 1 / ((1 + failures) * (1 + failures))
}

// promise weighs a window of so many ticks by the results that lie within it. Failures never rule it out, as they
// may have had another cause.
func (l *learner) promise(results []result, bounds []side, ticks int) float64 {
	failures := lists.Keep(results, func(r result) bool { return r.refutes(bounds) })
	successes := lists.Keep(results, func(r result) bool { return !r.Harmful && r.Gain > l.Cost*float64(ticks)/4 && r.share(bounds) == 1 })
	return float64(ticks) * math.Pow(min(float64(1+len(successes))/float64(1+len(failures)), 1), 3)
}

// looksQuicker reports whether a move has mostly set out with more progress than the policy makes there.
func (m *machine) looksQuicker(v move) bool {
	votes, progress := 0, m.progress[v.state]
	for _, a := range m.arcs {
		if a.move != v || v.controller == m.states[v.state].Leaf.Controller {
			continue
		}
		reward := a.trial.rewards[a.from]
		if reward+progress.at(a.trial.row(a.from+1))-progress.at(a.first()) > math.Abs(reward)/10 {
			votes += 2
		} else {
			votes--
		}
	}
	return votes > 0
}

// partOf draws the first or the last ticks of an arc. It returns the side of a sensor that sets them apart,
// and the tick at which they stop or start. There is no side if they are all of it.
func (l *learner) partOf(a *arc, rng *rand.Rand) (part []side, edge, ticks int) {
	const ownProgress, read = 16, 4 // as odds beside all other sensors together
	all := a.to - a.from
	ticks = min(1+int(1.2*math.Pow(rng.Float64(), 2)*float64(all)), all)
	edge, far := a.from+ticks-1, a.to-1
	if rng.IntN(2) == 0 {
		edge, far = a.to-ticks, a.from
	}
	in, out := a.trial.row(edge), a.trial.row(far)
	odds := make([]float64, len(l.Sensors))
	for f := range odds {
		switch progress := l.progress[a.state]; {
		case !(in[f] < out[f] || in[f] > out[f]) || l.echoes.isEcho(f):
		case progress.Slope != 0 && progress.Feature == f:
			odds[f] = ownProgress
		case l.reads(f):
			odds[f] = read
		default:
			odds[f] = 1 / float64(len(odds))
		}
	}
	switch f := draw(odds, rng); {
	case f < 0:
		return nil, edge, all
	case l.Sensors[f].Number:
		return []side{beyond(f, in[f], in[f] > out[f])}, edge, ticks
	default:
		return []side{{schema.Cut{Feature: f, Threshold: in[f], Symbol: true}, true}}, edge, ticks
	}
}
