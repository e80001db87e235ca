package gist

// This file holds the splitting of section 4.1 of the paper: it finds the state, feature and
// threshold that most lower the boundary entropy, the entropy of what comes next.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// noise allows for the odd result that goes against its rule.
var noise = mdl.NoiseModel{Noise: 0.02}

// A sample is a row of features, and what came of it.
type sample struct {
	row    []float64
	result int
}

func varies(samples []sample) bool {
	return slices.ContainsFunc(samples, func(s sample) bool { return s.result != samples[0].result })
}

// cutTask is that of predicting the samples' results from every feature.
func (k *knowledge) cutTask(samples []sample) schema.CutTask {
	task := schema.CutTask{NoiseModel: noise, Features: make([]schema.Measure, k.width())}
	var results []int
	for i, s := range samples {
		results = lists.Including(results, s.result)
		task.Rows = append(task.Rows, int32(i))
		task.Target.Rows = append(task.Target.Rows, experience.Value(1+slices.Index(results, s.result)))
	}
	task.Target.Size = len(results)
	for f := range task.Features {
		measure := &task.Features[f]
		measure.Symbols = f < len(k.Sensors) && !k.Sensors[f].Number
		measure.Rows = make([]float64, len(samples))
		for i, s := range samples {
			measure.Rows[i] = s.row[f]
		}
	}
	return task
}

// bestCut searches the sensors that may be causes, and the parameters.
func (l *learner) bestCut(samples []sample) (cut schema.Cut, score float64, ok bool) {
	if !varies(samples) {
		return cut, 0, false
	}
	task := l.cutTask(samples)
	for f := range l.Sensors {
		if l.echoes.isEcho(f) {
			task.Features[f].Rows = nil
		}
	}
	return schema.BestCut(task)
}

// A split is a cut that lowers the boundary entropy of a move.
type split struct {
	move
	better side
	score  float64
}

// whatCameNext returns, for each move, the features at which its latest executions started and what
// came of them. A trial gives at most two for a move, since its executions are not independent.
func (l *learner) whatCameNext() [][]sample {
	const latest = 64
	index := func(a *arc) int { return a.state*len(l.Controllers) + a.controller }
	samples := make([][]sample, len(l.states)*len(l.Controllers))
	patience := make([][]int, len(samples)) // how long the move has taken to get further
	for _, a := range l.arcs {
		if l.furthers(a) {
			patience[index(a)] = append(patience[index(a)], a.to-a.from)
		}
	}
	for _, ticks := range patience {
		slices.Sort(ticks)
	}
	policy := l.policy()
	given := make([]int, len(samples))
	for _, a := range l.arcs {
		if a.from == 0 {
			clear(given)
		}
		i, result := index(a), 0
		switch cutShort := a.next == interrupted || a.next == timedOut; {
		case cutShort && patience[i] != nil && a.to-a.from < patience[i][len(patience[i])/2]:
			continue
		case l.Proven != nil && a.controller == policy[a.state] && (a.next == interrupted || !a.onPolicy(policy) || cutShort && 4*(a.to-a.from) < l.Horizon):
			continue
		case l.furthers(a):
			result = 1
		case given[i] >= 2:
			continue
		}
		given[i]++
		samples[i] = append(samples[i][max(len(samples[i])-latest+1, 0):], sample{a.first(), result})
	}
	return samples
}

// furthers reports whether an arc led somewhere better. Only that much of the next state is worth predicting.
func (l *learner) furthers(a *arc) bool {
	switch {
	case a.next >= 0:
		return l.values[a.next] > l.values[a.state]+4*epsilon*math.Abs(l.values[a.state])
	}
	return a.next == reachedGoal
}

// findSplits returns the best split of each move that has one, the best first.
func (l *learner) findSplits(consider func(move) bool) []split {
	var splits []split
	for i, samples := range l.whatCameNext() {
		if v := (move{i / len(l.Controllers), i % len(l.Controllers)}); consider(v) {
			if cut, score, ok := l.bestCut(samples); ok && score > 0 {
				splits = append(splits, split{v, betterSide(cut, samples), score})
			}
		}
	}
	slices.SortStableFunc(splits, func(a, b split) int { return cmp.Compare(b.score, a.score) })
	return splits
}

// betterSide returns the side of a cut with the higher mean result.
func betterSide(cut schema.Cut, samples []sample) side {
	var passing, failing []float64
	for _, s := range samples {
		if cut.Passes(s.row[cut.Feature]) {
			passing = append(passing, float64(s.result))
		} else {
			failing = append(failing, float64(s.result))
		}
	}
	return side{cut, mean(passing) > mean(failing)}
}

// splitByEntropy makes the split that saves most bits, and reports whether there was one. A proven gist
// is split only where its own moves fail, and the split is of use.
func (l *learner) splitByEntropy() bool {
	const tried = 3
	if l.Proven == nil && l.seeks() && l.Unproven > 2*probation && l.grown() > 3 && l.Streak < 2 {
		l.startOver()
		return true
	}
	if l.Proven == nil && l.grown() >= mostUnproven {
		return false
	}
	splits := l.findSplits(func(v move) bool {
		return l.Proven == nil || v.controller == l.states[v.state].Leaf.Controller
	})
	for _, s := range splits[:min(len(splits), tried)] {
		if l.specialiseAt(s.controller, s.better.Cut) {
			return true
		}
		k := l.clone()
		parent := statesOf(k.Root)[s.state]
		parent.Leaf.Born, parent.Leaf.Inherited = l.Trials, false
		divide(parent, tighten(s.better))
		m := newMachine(&k)
		m.improve(func(state int) bool {
			return l.Proven == nil || (m.states[state] == parent.Yes || m.states[state] == parent.No) && (!l.seeks() || m.wins[state] < reliably)
		})
		if l.Proven == nil || l.repairs(m, s, parent) {
			l.machine = m
			return true
		}
	}
	return false
}

// repairs reports whether a split of a proven gist, which gave machine m, is of use: it calls for another
// controller, or singles out starts from which the gist fails, so that they can be mended.
func (l *learner) repairs(m *machine, s split, parent *region) bool {
	better, worse := parent.Yes, parent.No
	if !s.better.passes {
		better, worse = worse, better
	}
	if better.Leaf.Controller == worse.Leaf.Controller {
		return m.isFalseStart(worse.Leaf.index) && !l.isFalseStart(s.state)
	}
	policy := l.policy()
	return better.Leaf.Controller == s.controller || slices.Contains(policy, better.Leaf.Controller) && slices.Contains(policy, worse.Leaf.Controller)
}

// mostUnproven is the most states that are grown while the gist has not been proven.
const mostUnproven = 10

// grown counts the states that were not inherited.
func (l *learner) grown() int {
	return len(slices.DeleteFunc(slices.Clone(l.states), func(s *region) bool { return s.Leaf.Inherited }))
}

// startOver gives up a gist that has long failed, and goes back to one state. The memory stays, so the
// splits that it now supports best soon come back.
func (l *learner) startOver() {
	l.Root, l.Unproven = &region{}, 0
	l.machine = newMachine(l.knowledge)
	l.improve(anywhere)
}

// specialiseAt divides a controller if the cut is on one of its parameters, and reports whether it was.
func (l *learner) specialiseAt(c int, cut schema.Cut) bool {
	effector := cut.Feature - len(l.Sensors)
	if effector < 0 {
		return false
	}
	if len(l.Controllers) < 2*mostControllers {
		l.specialise(c, effector, cut.Threshold)
		l.steps = append(l.steps, nil)
		l.machine = newMachine(l.knowledge)
	}
	return true
}
