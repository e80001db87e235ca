package gist

// This file judges experiments, and keeps their results.

import (
	"math"
	"slices"
)

// An arm is a kind of experiment: controller To in place of From.
type arm struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Tries and Successes fade, so that they tell how the arm has done of late.
	Tries     float64 `json:"tries"`
	Successes float64 `json:"successes"`
	// Reach is how long controller To last ran before it had a setback.
	Reach   int      `json:"reach,omitempty"`
	Results []result `json:"results,omitempty"`
}

// A result is how one experiment came out.
type result struct {
	// Rows are some of the ticks at which the other controller ran, the first and the last among them.
	Rows []packed `json:"rows"`
	// Handback is the tick at which it handed back to the controller that it had replaced, if it did.
	Handback packed  `json:"handback,omitempty"`
	Gain     float64 `json:"gain"`
	Better   bool    `json:"better,omitempty"`
	// Harmful is what boundaries are drawn by. Small gains and losses are mostly luck, and would blur them.
	Harmful bool `json:"harmful,omitempty"`
}

// selectionOdds is the odds with which an arm is chosen.
func (a *arm) selectionOdds() float64 {
	rate := (a.Successes + 0.5) / (a.Tries + 1)
	return rate * rate
}

func (k *knowledge) arm(from, to int) *arm {
	i := slices.IndexFunc(k.Arms, func(a arm) bool { return a.From == from && a.To == to })
	if i < 0 {
		i = len(k.Arms)
		k.Arms = append(k.Arms, arm{From: from, To: to})
	}
	return &k.Arms[i]
}

// record keeps how the other controller did at some ticks of a trial.
func (a *arm) record(r result, t *trial, ticks []int) {
	const kept, mostRows = 48, 16
	n := min(len(ticks), mostRows)
	for i := range n {
		r.Rows = append(r.Rows, slices.Clone(t.row(ticks[i*(len(ticks)-1)/max(n-1, 1)])))
	}
	a.Results = append(a.Results[max(len(a.Results)-kept+1, 0):], r)
}

// returns reports whether a trial is at some tick in a state that it has been in and left.
func (l *learner) returns(t *trial, tick int) bool {
	state, left := locate(l.Root, t.row(tick)), false
	for tick--; tick >= 0; tick-- {
		same := locate(l.Root, t.row(tick)) == state
		if same && left {
			return true
		}
		left = left || !same
	}
	return false
}

// gain is how much more a trial's ticks from up to to were worth than the gist expected, counting where
// they led. A lost trial costs no more than the longest, or one would outweigh any number of gains.
func (l *learner) gain(t *trial, from, to int) float64 {
	worth := 0.0
	switch {
	case to < t.ticks() || t.end == timedOut:
		worth = l.worth(t.row(to))
	case t.end == terminated:
		worth = -l.Cost * float64(l.Horizon)
	}
	for _, reward := range slices.Backward(t.rewards[from:to]) {
		worth = reward + l.discount()*worth
	}
	return worth - l.worth(t.row(from))
}

// returnSpread is the standard deviation of what the gist earns from a state on, in the trials that it wins.
func (l *learner) returnSpread(state int) float64 {
	visits, _ := l.occupancy(l.startingAt(state))
	variance := 0.0
	for s, chance := range visits {
		arcs := slices.DeleteFunc(l.typicalArcs(s), func(a *arc) bool { return !a.won })
		for _, a := range arcs {
			surprise := l.gain(a.trial, a.from, a.to)
			variance += chance * surprise * surprise / float64(len(arcs))
		}
	}
	return math.Sqrt(variance)
}

// judge records how an experiment came out, and returns its arm. Harm is looked for until the gist's next
// change of controller, as it may be delayed. Without harm, only the experiment's own ticks count, so
// that it gets no credit for what goes well after it.
func (l *learner) judge(e *experiment, t *trial) *arm {
	const fading = 0.9
	a := l.arm(e.from, e.to)
	a.Tries = fading*a.Tries + 1
	a.Successes = fading * a.Successes
	if e.ticks == nil {
		return a
	}
	start, stop := e.ticks[0], e.ticks[len(e.ticks)-1]+1
	end := stop
	for end < t.ticks() && locate(l.Root, t.row(end)).Leaf.Controller == int(t.controllers[stop]) {
		end++
	}
	if l.seeks() && l.returns(t, end) {
		end = t.ticks() // it was thrown back, and what the world hides may be worse than it looks
	}
	expected := l.worth(t.row(start))
	r := result{Gain: l.gain(t, start, end)}
	if stop < t.ticks() && !e.over && locate(l.Root, t.row(stop)).Leaf.Controller == e.from {
		r.Handback = slices.Clone(t.row(stop))
	}
	if e.setback {
		a.Reach = len(e.ticks)
		e.ticks = e.ticks[:len(e.ticks)-1] // the last may show the effect, not the cause
	}
	r.Harmful = e.setback || r.Gain < -max(10*epsilon*math.Abs(expected), 2*l.returnSpread(locate(l.Root, t.row(start)).Leaf.index))
	if !r.Harmful {
		r.Gain = 0
		for _, tick := range e.ticks {
			r.Gain += l.gain(t, tick, tick+1)
		}
	}
	r.Better = !r.Harmful && r.Gain > epsilon*math.Abs(expected) && (!l.seeks() || t.end == reachedGoal)
	if r.Better && r.Gain > 4*epsilon*math.Abs(l.worth(t.row(0))) {
		a.Successes++
	}
	a.record(r, t, e.ticks)
	return a
}
