package gist

// This file judges experiments, and keeps their results.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// An arm is a kind of experiment: controller To in place of From.
type arm struct {
	From    int      `json:"from"`
	To      int      `json:"to"`
	Results []result `json:"results,omitempty"`
}

// A result is how one experiment came out.
type result struct {
	// Rows are some of the ticks at which the other controller ran, the first and the last among them.
	Rows []packed `json:"rows"`
	// Before is the tick before the first, and Handback that after the last, if the replaced controller ran then.
	Before   packed  `json:"before,omitempty"`
	Handback packed  `json:"handback,omitempty"`
	Gain     float64 `json:"gain"`
	// Spread is the standard deviation that luck alone would give the gain.
	Spread float64 `json:"spread,omitempty"`
	// Whole says that the gain is that of the rest of the trial, and not only of these ticks.
	Whole bool `json:"whole,omitempty"`
	// Harmful is what boundaries are drawn by. Small gains and losses are mostly luck, and would blur them.
	Harmful bool `json:"harmful,omitempty"`
	// Spent says that a change has already been made on its word, so that another needs new evidence.
	Spent bool `json:"spent,omitempty"`
}

func (k *knowledge) arm(from, to int) *arm {
	i := slices.IndexFunc(k.Arms, func(a arm) bool { return a.From == from && a.To == to })
	if i < 0 {
		i = len(k.Arms)
		k.Arms = append(k.Arms, arm{From: from, To: to})
	}
	return &k.Arms[i]
}

// mostRows is the most ticks that a result keeps.
const mostRows = 16

// record keeps how the other controller did at some ticks of a trial.
func (l *learner) record(a *arm, r result, t *trial, ticks []int) {
	const kept = 48
	delete(l.studied, [2]int{a.From, a.To})
	l.measure(&r, a.From, t, ticks)
	if r.Harmful && !r.Whole {
		ticks = l.untilSetback(t, ticks)
	}
	n := min(len(ticks), mostRows)
	for i := range n {
		r.Rows = append(r.Rows, slices.Clone(t.row(ticks[i*(len(ticks)-1)/max(n-1, 1)])))
	}
	a.Results = append(a.Results[max(len(a.Results)-kept+1, 0):], r)
}

// untilSetback returns some ticks up to the first at which progress is lost. The rest may show the effects of
// harm, but not its cause.
func (l *learner) untilSetback(t *trial, ticks []int) []int {
	progress := l.progress[locate(l.Root, t.row(ticks[0])).Leaf.index]
	for i, tick := range ticks {
		if progress.at(t.row(tick+1)) < progress.at(t.row(tick)) || i > 0 && progress.at(t.row(tick)) < progress.at(t.row(ticks[i-1])) {
			return ticks[:max(i, 1)]
		}
	}
	return ticks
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
	variance := 0.0
	for s, visits := range l.visits.RawRowView(state) {
		arcs := slices.DeleteFunc(l.typicalArcs(s), func(a *arc) bool { return !a.won })
		for _, a := range arcs {
			surprise := l.gain(a.trial, a.from, a.to)
			variance += visits * surprise * surprise / float64(len(arcs))
		}
	}
	return math.Sqrt(variance)
}

// harmful reports whether a gain from a row on is a loss beyond a share of its worth, and beyond so many
// standard deviations.
func (l *learner) harmful(gain float64, row []float64, share, deviations float64) bool {
	return gain < -share*math.Abs(l.worth(row)) && gain < -deviations*l.returnSpread(locate(l.Root, row).Leaf.index)
}

// ownGain sums the gains of an experiment's own ticks. Where it can, it goes by the progress within a state,
// which is known better than the difference between the worths of two.
func (l *learner) ownGain(from int, t *trial, ticks []int) (gain float64) {
	var state int
	for _, tick := range ticks {
		if here := locate(l.Root, t.row(tick)).Leaf; here.Controller == from {
			state = here.index
		}
		if progress := l.progress[state]; progress.Slope != 0 && tick+1 < t.ticks() {
			gain += t.rewards[tick] + progress.at(t.row(tick+1)) - progress.at(t.row(tick))
		} else {
			gain += l.gain(t, tick, tick+1)
		}
	}
	return gain
}

// measure gives a result the spread of its gain. Without harm or loops, it narrows the gain to the result's own ticks.
func (l *learner) measure(r *result, from int, t *trial, ticks []int) {
	state := locate(l.Root, t.row(ticks[0])).Leaf.index
	switch {
	case l.recurs(state):
		r.Whole = true
		r.Spread = cmp.Or(r.Spread, l.returnSpread(state))
	case !r.Harmful:
		r.Gain = l.ownGain(from, t, ticks)
		r.Spread = l.tickSpread(state) * math.Sqrt(float64(len(ticks)))
	}
}

// tickSpread is the standard deviation of what a state's own controller gains in a tick.
func (l *learner) tickSpread(state int) float64 {
	const each = 8
	var gains []float64
	for _, a := range l.typicalArcs(state) {
		for tick := max(a.from, a.to-each); tick < a.to; tick++ {
			gains = append(gains, l.ownGain(a.controller, a.trial, []int{tick}))
		}
	}
	if len(gains) < 2 {
		return 0
	}
	return stat.StdDev(gains, nil)
}

// judge records how an experiment came out. Harm is looked for until the gist's next
// change of controller, as it may be delayed. Without harm, only the experiment's own ticks count, so
// that it gets no credit for what goes well after it.
func (l *learner) judge(e *experiment, t *trial) {
	start, stop := e.ticks[0], e.ticks[len(e.ticks)-1]+1
	end := stop
	for end < t.ticks() && locate(l.Root, t.row(end)).Leaf.Controller == int(t.controllers[stop]) {
		end++
	}
	state := locate(l.Root, t.row(start)).Leaf.index
	if l.seeks() && (l.recurs(state) || l.returns(t, end)) {
		end = t.ticks() // in a loop, a state says little of what is left to do
	}
	r := result{Gain: l.gain(t, start, end)}
	if start > 0 && int(t.controllers[start-1]) == e.from {
		r.Before = slices.Clone(t.row(start - 1))
	}
	unbroken := stop-start == len(e.ticks) && l.ownGain(e.from, t, e.ticks) > 0 // and not thrown out of its region
	if stop < t.ticks() && !e.over && unbroken && int(t.controllers[stop]) == e.from {
		r.Handback = slices.Clone(t.row(stop))
	}
	if controls := l.controls(e.substitution); l.recurs(state) && len(controls) >= proof {
		usual, spread := stat.MeanStdDev(controls, nil)
		r.Gain -= usual
		r.Spread = spread
	}
	r.Harmful = e.over || l.harmful(r.Gain, t.row(start), 10*epsilon, 2)
	l.record(l.arm(e.from, e.to), r, t, e.ticks)
}

// controls returns what the gist's own won trials gained from where an experiment would have begun in them.
// In a loop the states' worths are too rough to hold an experiment against.
func (l *learner) controls(s substitution) (gains []float64) {
	for _, t := range l.faithfulTrials() {
		for tick := 0; tick < t.ticks() && t.end == reachedGoal; tick++ {
			if int(t.controllers[tick]) == s.from && inside(s.bounds, t.row(tick)) {
				gains = append(gains, l.gain(t, tick, t.ticks()))
				break
			}
		}
	}
	return gains
}
