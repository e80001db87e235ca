package gist

// This file makes state splitting experimental, which the paper leaves for later.
//
// Entropy finds the boundaries at which outcomes change. It cannot find "run while still far", since
// crawling wins from both sides of that line. So a trial departs from the gist once: it tries another
// controller in the early or the late part of a state, switching at a point that Jean chooses, and is
// judged by whether it did better than the gist would have. The same split search then looks for the
// feature and threshold, at the switch, that tell gain from harm. Since Jean chose where to switch,
// and goes on to try both sides of each boundary that it suspects, a feature that merely went along
// with success does not last.

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An arm is a kind of experiment: controller To in place of From, at the end of From's stretch or at its start.
type arm struct {
	From int  `json:"from"`
	To   int  `json:"to"`
	Late bool `json:"late,omitempty"`
	// Tries and Successes fade, so that they tell how the arm has done of late.
	Tries     float64 `json:"tries"`
	Successes float64 `json:"successes"`
	// Reach is how long controller To last ran from the start of the stretch before it had a setback.
	Reach   int      `json:"reach,omitempty"`
	Results []result `json:"results,omitempty"`
}

// A result is how one experiment came out.
type result struct {
	// Row is the tick next to the switch at which the other controller ran.
	Row    packed  `json:"row"`
	Gain   float64 `json:"gain"`
	Better bool    `json:"better,omitempty"`
	// Harmful is what boundaries are drawn by. Small gains and losses are mostly luck, and would blur them.
	Harmful bool `json:"harmful,omitempty"`
}

// promise is the odds with which an arm is chosen.
func (a *arm) promise() float64 {
	rate := (a.Successes + 0.5) / (a.Tries + 1)
	return rate * rate
}

func (k *knowledge) arm(from, to int, late bool) *arm {
	i := slices.IndexFunc(k.Arms, func(a arm) bool { return a.From == from && a.To == to && a.Late == late })
	if i < 0 {
		i, k.Arms = len(k.Arms), append(k.Arms, arm{From: from, To: to, Late: late})
	}
	return &k.Arms[i]
}

// An experiment is one trial's departure from the gist.
type experiment struct {
	state, from, to int
	late            bool
	// The switch comes at a doubtful boundary, whose side is the one for controller to; failing that
	// at a surprise; failing that after so many ticks in the state.
	boundary *side
	surprise bool
	delay    int

	entered, start, stop int  // ticks, or -1 until they come
	setback              bool // ended it
}

// designExperiment picks an experiment on the gist's way from a state. Long stretches have most to gain.
func (l *learner) designExperiment(start int, rng *rand.Rand) *experiment {
	starts := make([]float64, len(l.states))
	starts[start] = 1
	visits, _ := l.occupancy(starts)
	var chosen *experiment
	total := 0.0
	for s, state := range l.states {
		stake := visits[s] * math.Sqrt(l.duration(move{s, state.Controller}))
		for to, c := range l.Controllers {
			odds := stake
			if odds == 0 || to == state.Controller && !c.hasParameters() {
				continue
			}
			if l.looksQuicker(move{s, to}) {
				odds *= 20
			}
			for _, late := range []bool{false, true} {
				weight := odds * l.arm(state.Controller, to, late).promise()
				if total += weight; rng.Float64()*total < weight {
					chosen = &experiment{state: s, from: state.Controller, to: to, late: late, entered: -1, start: -1, stop: -1}
				}
			}
		}
	}
	if chosen != nil {
		l.placeSwitch(chosen, rng)
	}
	return chosen
}

// looksQuicker reports whether a move has mostly set out with more progress than the policy makes there.
func (m *machine) looksQuicker(v move) bool {
	votes, progress := 0, m.progress[v.state]
	for _, a := range m.arcs {
		if a.move != v || v.controller == m.states[v.state].Controller {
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
			ticks, n = ticks+weight*t.ticks/t.n, n+weight
		}
	}
	return ticks / max(n, math.SmallestNonzeroFloat64)
}

func (l *learner) placeSwitch(e *experiment, rng *rand.Rand) {
	length := l.duration(move{e.state, e.from})
	if other := l.duration(move{e.state, e.to}); !e.late && other > 0 && (other < length || rng.IntN(2) == 0) {
		length = other
	}
	a := l.arm(e.from, e.to, e.late)
	if a.Reach > 0 && rng.IntN(4) > 0 {
		length = float64(a.Reach)
	}
	if e.delay = int(length * rng.Float64()); !e.late {
		e.delay++
	}
	results := a.Results
	doubts := l.study(results, nil, 0).doubts
	doubts = slices.DeleteFunc(doubts, func(s side) bool { return s.Feature >= len(l.Sensors) || sharp(s, results) })
	switch {
	case len(doubts) > 0 && rng.IntN(2) == 0:
		boundary := doubts[rng.IntN(len(doubts))]
		if !boundary.Symbol {
			boundary.Threshold += (2*rng.Float64() - 1) * 0.75 * (boundary.Above - boundary.Below)
		}
		e.boundary = &boundary
	case rng.IntN(8) == 0:
		e.surprise = true
	}
}

// sharp reports whether a boundary is known so closely, beside the range that was tried, as to leave no doubt.
func sharp(s side, results []result) bool {
	low, high := s.Below, s.Above
	for _, r := range results {
		if x := r.Row[s.Feature]; !math.IsNaN(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	return !s.Symbol && s.Above-s.Below < (high-low)/40
}

// runs reports whether the other controller is to run at a tick.
func (e *experiment) runs(now moment, surprised, setback bool) bool {
	tick, state, row, reason := now.tick, now.state, now.trial.row(now.tick), now.reason
	if e.entered < 0 && state.index == e.state {
		e.entered = tick
	}
	if e.entered < 0 || e.stop >= 0 {
		return false
	}
	due := tick-e.entered >= e.delay
	if e.boundary != nil {
		due = e.boundary.holds(row) == e.late
	} else if e.surprise {
		due = tick > e.entered+2 && (surprised || reason == OutOfBounds)
	}
	switch {
	case state.Controller != e.from, e.start >= 0 && (reason == GoalOutOfReach || !e.late && (due || setback && tick > e.start+1)):
		e.stop, e.setback = tick, setback && !e.late && state.Controller == e.from
	case e.start < 0 && (due || !e.late):
		e.start = tick
	}
	return e.start >= 0 && e.stop < 0
}

// returns reports whether a trial is at some tick in a state that it has been in and left.
func (l *learner) returns(t *trial, tick int) bool {
	state, left := l.Root.locate(t.row(tick)), false
	for tick--; tick >= 0; tick-- {
		same := l.Root.locate(t.row(tick)) == state
		if same && left {
			return true
		}
		left = left || !same
	}
	return false
}

// earned is the worth of a trial's ticks from up to to, with that of where they led.
func (l *learner) earned(t *trial, from, to int) (worth float64) {
	switch {
	case to < t.ticks() || t.end == timedOut:
		worth = l.worth(t.row(to))
	case t.end == terminated && l.seeks():
		worth = l.hopeless()
	}
	for _, reward := range slices.Backward(t.rewards[from:to]) {
		worth = reward + l.discount()*worth
	}
	return worth
}

// judge records how an experiment came out, and returns its arm. Harm is looked for until the gist's next
// change of controller, as it may be delayed. Without harm, only the experiment's own ticks count, so
// that it gets no credit for what goes well after it.
func (l *learner) judge(e *experiment, t *trial) *arm {
	const kept, fading = 48, 0.9
	a := l.arm(e.from, e.to, e.late)
	a.Tries, a.Successes = fading*a.Tries+1, fading*a.Successes
	if e.start < 0 || e.start >= t.ticks() {
		return a
	}
	stop := t.ticks()
	if e.stop >= 0 {
		stop = min(e.stop, stop)
	}
	end := stop
	for end < t.ticks() && l.Root.locate(t.row(end)).Controller == int(t.controllers[stop]) {
		end++
	}
	if l.seeks() && l.returns(t, end) {
		end = t.ticks() // it was thrown back, and what the world hides may be worse than it looks
	}
	expected := l.worth(t.row(e.start))
	r := result{Row: slices.Clone(t.row(stop - 1)), Gain: l.earned(t, e.start, end) - expected}
	if e.late {
		r.Row = slices.Clone(t.row(e.start))
	}
	if e.setback {
		a.Reach = stop - e.start
	}
	r.Harmful = e.setback || r.Gain < -10*epsilon*math.Abs(expected)
	if !r.Harmful {
		r.Gain = l.earned(t, e.start, stop) - expected
	}
	r.Better = !r.Harmful && r.Gain > epsilon*math.Abs(expected) && (!l.seeks() || t.end == reachedGoal)
	if r.Better && r.Gain > 4*epsilon*math.Abs(l.worth(t.row(0))) {
		a.Successes++
	}
	a.Results = append(a.Results[max(len(a.Results)-kept+1, 0):], r)
	return a
}
