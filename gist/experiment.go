package gist

// This file makes state splitting experimental, which the paper leaves for later.
//
// Entropy finds the boundaries at which outcomes change. It cannot find "run while still far", since
// crawling wins from both sides of that line. So a trial departs from the gist: it tries another
// controller in a region that Jean chooses, and is judged by whether it did better than the gist would
// have. A study of the results suggests regions to hand over. Since each is then tried as it stands, a
// feature that merely went along with success does not last.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A substitution is controller to in place of from, within some bounds.
type substitution struct {
	from, to int
	bounds   []side
}

// An experiment is one trial's departure from the gist. Of its options, it makes the first that the trial comes to.
type experiment struct {
	options []option
	option

	ticks    []int   // at which the other controller ran
	expected float64 // the worth at the first of them
	stake    float64 // the loss at which it is given up
	earned   float64 // the rewards since
	over     bool    // it was given up
}

// An option is a substitution with the parameters to run it at.
type option struct {
	substitution
	choice
}

// designExperiment offers the substitutions that studies suggest, and a new one on the gist's way from a state.
func (l *learner) designExperiment(start int, rng *rand.Rand) *experiment {
	const offered = 0.7 // the chance for each suggestion, so that an early one does not always hide a later
	var options []substitution
	for i := range l.Arms {
		for _, f := range l.findings(&l.Arms[i]) {
			if rng.Float64() < offered {
				options = append(options, f.substitution)
			}
		}
	}
	if options == nil || rng.IntN(2) == 0 {
		if window, ok := l.chooseWindow(start, rng); ok {
			options = append(options, window)
		}
	}
	e := &experiment{}
	for _, s := range options {
		other := l.choose(s.to, rng)
		if s.to != s.from && rng.IntN(3) > 0 {
			other = l.choose(s.to, nil)
		}
		e.options = append(e.options, option{s, other})
	}
	return e
}

// draw returns an index by its odds, or -1 if all are 0.
func draw(odds []float64, rng *rand.Rand) int {
	chosen, total := -1, 0.0
	for i, weight := range odds {
		total += weight
		if rng.Float64()*total < weight {
			chosen = i
		}
	}
	return chosen
}

// conduct returns the explorer that carries an experiment out.
func (l *learner) conduct(e *experiment) explorer {
	return func(now moment) choice {
		if e.ticks == nil && !e.begins(l, now) || l.stops(e, now) {
			return l.follow(now)
		}
		row := now.trial.row(now.tick)
		copy(row[len(l.Sensors):], e.parameters)
		early := l.arrivesEarly(now.state, row)
		goesOn := early && e.ticks != nil && e.ticks[len(e.ticks)-1] == now.tick-1 && now.state.Leaf.Controller != e.to
		if !goesOn && (now.state.Leaf.Controller != e.from || !inside(e.bounds, row)) {
			return l.follow(now)
		}
		e.ticks = append(e.ticks, now.tick)
		return e.choice
	}
}

// begins takes up the first option that applies at a moment, and reports whether there is one.
func (e *experiment) begins(l *learner, now moment) bool {
	row := now.trial.row(now.tick)
	for _, o := range e.options {
		copy(row[len(l.Sensors):], o.parameters)
		if now.state.Leaf.Controller == o.from && inside(o.bounds, row) {
			e.option = o
			e.expected = l.worth(row)
			e.stake = math.Abs(e.expected) + 3*l.returnSpread(now.state.Leaf.index)
			return true
		}
	}
	return false
}

// stops reports whether an experiment is over: it has had a setback, or lost all that it could have gained.
func (l *learner) stops(e *experiment, now moment) bool {
	if e.ticks == nil || e.over {
		return e.over
	}
	n := len(e.ticks)
	e.earned += now.trial.rewards[now.tick-1]
	setback := n > 2 && e.ticks[n-3] == now.tick-3 && l.setback(now)
	hopeless := l.seeks() && e.earned+l.worth(now.trial.row(now.tick))-e.expected < -e.stake
	e.over = setback || hopeless || now.reason == GoalOutOfReach
	return e.over
}

// setback reports whether a trial's progress has just turned into loss.
func (l *learner) setback(now moment) bool {
	worth := func(ago int) float64 { return l.worth(now.trial.row(max(now.tick-ago, 0))) }
	return locate(l.Root, now.trial.row(max(now.tick-2, 0))) == now.state && worth(0) < worth(1) && worth(1) > worth(2)
}

// arrivesEarly reports whether a row lies in a state, but short of the progress with which the gist comes there.
// The state may be bounded by a mere sign of progress, such as being under fire, so an experiment goes on through it.
func (m *machine) arrivesEarly(state *region, row []float64) bool {
	short, known := m.shortOf[state]
	return known && short.holds(row)
}

// findArrivals fills in shortOf, for the states that are not bounded by what measures the progress to them.
func (m *machine) findArrivals() {
	m.shortOf = map[*region]side{}
	for s, state := range m.states {
		typical, bounds := m.typicalArcs(s), boundsOf(m.Root, state)
		for earlier, progress := range m.progress {
			f := progress.Feature
			leadsHere := earlier != s && m.visits.At(earlier, s) > 0.5
			if !leadsHere || progress.Slope == 0 || typical == nil || slices.ContainsFunc(bounds, func(b side) bool { return b.Feature == f }) {
				continue
			}
			least := slices.MinFunc(typical, func(a, b *arc) int { return cmp.Compare(progress.at(a.first()), progress.at(b.first())) })
			if x := least.first()[f]; !math.IsNaN(x) {
				m.shortOf[state] = beyond(f, x, progress.Slope > 0).opposite()
			}
		}
	}
}
