package gist

// This file makes state splitting experimental, which the paper leaves for later.
//
// Entropy finds the boundaries at which outcomes change. It cannot find "run while still far", since
// crawling wins from both sides of that line. So a trial departs from the gist: it tries another
// controller for a part of a state that Jean chooses, and is judged by whether it did better than the
// gist would have. The same split search then looks for the features and thresholds that tell gain from
// harm. Since Jean goes on to act on each boundary that it suspects, and to try beyond it, a feature
// that merely went along with success does not last.

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An experiment is one trial's departure from the gist. The other controller runs in the regions where
// it seems to do better, or else in a window, which may give new candidates.
type experiment struct {
	from, to   int
	candidates [][]side
	window     *window // or nil

	ticks         []int // at which the other controller ran
	over, setback bool  // it has ended, and a setback ended it
}

// A window is the early or the late part of a stretch that starts in a state.
type window struct {
	state int
	late  bool
	// The switch comes at a surprise, or else after so many ticks.
	surprise bool
	delay    int

	ticks            int // since it came to the state
	switched, closed bool
}

// designExperiment picks an experiment on the gist's way from a state. Long stretches have most to gain.
func (l *learner) designExperiment(start int, rng *rand.Rand) *experiment {
	visits, _ := l.occupancy(l.startingAt(start))
	var chosen *experiment
	total, at := 0.0, 0
	for s, state := range l.states {
		stake := visits[s] * math.Sqrt(l.duration(move{s, state.Leaf.Controller}))
		for to, c := range l.Controllers {
			odds := stake
			if odds == 0 || to == state.Leaf.Controller && !c.hasParameters() {
				continue
			}
			if l.looksQuicker(move{s, to}) {
				odds *= 20
			}
			odds *= l.arm(state.Leaf.Controller, to).selectionOdds()
			total += odds
			if rng.Float64()*total < odds {
				chosen, at = &experiment{from: state.Leaf.Controller, to: to}, s
			}
		}
	}
	if chosen == nil {
		return nil
	}
	a := l.arm(chosen.from, chosen.to)
	chosen.candidates = l.study(a.Results, nil).candidates
	const probing, afresh = 0.4, 0.7 // shares of all experiments, and of those that move no boundary
	ventured := rng.Float64() >= probing && probeBoundary(chosen.candidates, a.Results, len(l.Sensors), rng)
	if !ventured && (chosen.candidates == nil || rng.Float64() < afresh) {
		chosen.window = l.placeWindow(at, a, rng)
		chosen.candidates = nil
	}
	return chosen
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

// duration is the mean length of a move that is left to run, or 0 if unknown.
func (m *machine) duration(v move) float64 {
	var ticks, n float64
	policy := m.policy()
	for _, t := range m.tallies {
		if weight := m.weight(t, policy); t.move == v {
			ticks += weight * t.ticks / t.n
			n += weight
		}
	}
	return ticks / max(n, math.SmallestNonzeroFloat64)
}

// placeWindow draws a window within the time that either controller is likely to stay in the state.
func (l *learner) placeWindow(state int, a *arm, rng *rand.Rand) *window {
	w := &window{state: state, late: rng.IntN(2) == 0, surprise: rng.IntN(8) == 0}
	length := l.duration(move{state, a.From})
	if other := l.duration(move{state, a.To}); !w.late && other > 0 && (other < length || rng.IntN(2) == 0) {
		length = other
	}
	if !w.late && a.Reach > 0 && rng.IntN(4) > 0 {
		length = float64(a.Reach)
	}
	ticks := length * rng.Float64()
	w.delay = 1 + int(ticks)
	if w.late {
		w.delay = int(length - ticks)
	}
	return w
}

// probeBoundary moves one uncertain boundary of some regions into the gap between what is known to be harmless
// and what is not. It reports whether there was one.
func probeBoundary(candidates [][]side, results []result, sensors int, rng *rand.Rand) bool {
	var unsharp []side
	for _, b := range slices.Concat(candidates...) {
		if !b.Symbol && b.Feature < sensors && !sharp(b, results) {
			unsharp = append(unsharp, b)
		}
	}
	if unsharp == nil {
		return false
	}
	cut := unsharp[rng.IntN(len(unsharp))].Cut
	threshold := cut.Below + (0.25+0.5*rng.Float64())*(cut.Above-cut.Below)
	for _, bounds := range candidates {
		for i := range bounds {
			if bounds[i].Cut == cut {
				bounds[i].Threshold = threshold
			}
		}
	}
	return true
}

// sharp reports whether a boundary is known so closely, beside the range that was tried, as to leave no doubt.
func sharp(s side, results []result) bool {
	low, high := s.Below, s.Above
	for _, r := range results {
		for _, row := range r.Rows {
			if x := row[s.Feature]; !math.IsNaN(x) {
				low = min(low, x)
				high = max(high, x)
			}
		}
	}
	return s.Above-s.Below < (high-low)/60
}

// runs reports whether the other controller is to run at a moment, whose row holds its parameters.
func (e *experiment) runs(now moment, surprised, setback bool) bool {
	if n := len(e.ticks); n > 2 && e.ticks[n-3] == now.tick-3 && setback {
		e.over, e.setback = true, true
	}
	e.over = e.over || e.ticks != nil && now.reason == GoalOutOfReach
	row, replaceable := now.trial.row(now.tick), now.state.Leaf.Controller == e.from
	open := e.window != nil && e.window.open(now, replaceable, surprised)
	inCandidate := slices.ContainsFunc(e.candidates, func(bounds []side) bool { return inside(bounds, row) })
	if e.over || !replaceable || !open && !inCandidate {
		return false
	}
	e.ticks = append(e.ticks, now.tick)
	return true
}

// open takes each moment in turn, and reports whether it lies in the window.
func (w *window) open(now moment, replaceable, surprised bool) bool {
	if w.ticks == 0 && now.state.Leaf.index != w.state {
		return false
	}
	due := w.ticks >= w.delay
	if w.surprise {
		due = w.ticks > 2 && (surprised || now.reason == OutOfBounds)
	}
	w.ticks++
	w.switched = w.switched || due
	w.closed = w.closed || !replaceable
	return !w.closed && w.switched == w.late
}
