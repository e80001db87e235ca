package gist

// This file draws conclusions from experiments. It finds the regions in which another controller gains one after
// another, by sequential covering, and hands over those that have been tried as they stand.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/lists"
)

// A finding is a substitution that seems to gain.
type finding struct {
	substitution
	// shown says that it has been tried as it stands, often enough to adopt it.
	shown bool
}

// findings returns what an arm's results suggest.
func (l *learner) findings(a *arm) []finding {
	const most = 3
	key := [2]int{a.From, a.To}
	if found, known := l.studied[key]; known {
		return found
	}
	trifle := 0.0 // a change costs some trials to prove, so it should gain more than this
	for s, share := range l.starts {
		trifle += 3 * epsilon * share * math.Abs(l.winning[s])
	}
	var found []finding
	results := l.relevant(a)
	for range most {
		if !slices.ContainsFunc(results, func(r result) bool { return !r.Harmful && r.Gain > trifle }) {
			break
		}
		bounds, bits := l.bestRegion(results, l.reads)
		if bits < -gainBits { // short of that, a hunch is worth an experiment
			break
		}
		if slices.ContainsFunc(results, func(r result) bool { return !r.Harmful && r.Gain*r.share(bounds) > trifle }) {
			found = append(found, finding{substitution{a.From, a.To, bounds}, bits > gainBits && l.significant(results, bounds)})
		}
		results = narrow(results, func(row packed) bool { return !inside(bounds, row) })
	}
	l.studied[key] = found
	return found
}

// relevant returns an arm's results, as far as they lie where the gist still runs the controller to be replaced.
func (l *learner) relevant(a *arm) []result {
	return narrow(a.Results, func(row packed) bool {
		state := locate(l.Root, row)
		return state.Leaf.Controller == a.From || l.arrivesEarly(state, row) && state.Leaf.Controller != a.To
	})
}

// narrow returns the wanted parts of some results, each with its share of the gain.
func narrow(results []result, wanted func(packed) bool) (parts []result) {
	for _, r := range results {
		rows := lists.Keep(r.Rows, wanted)
		r.Gain *= float64(len(rows)) / float64(len(r.Rows))
		r.Rows = rows
		if len(rows) > 0 {
			parts = append(parts, r)
		}
	}
	return parts
}

// share returns how much of a result lies within some bounds.
func (r result) share(bounds []side) float64 { return float64(r.count(bounds)) / float64(len(r.Rows)) }

func (r result) count(bounds []side) (n int) {
	for _, row := range r.Rows {
		if inside(bounds, row) {
			n++
		}
	}
	return n
}

// handsBack reports whether a result went back to the gist's controller within some bounds. Harm may come of
// that, and a gist that gave the region away would not do it.
func (r result) handsBack(bounds []side) bool { return r.Handback != nil && inside(bounds, r.Handback) }

// refutes reports whether a result speaks against a region that holds all of it.
func (r result) refutes(bounds []side) bool {
	return r.failed() && r.share(bounds) == 1 && !r.handsBack(bounds)
}

func (r result) failed() bool { return r.Harmful || r.Gain < 0 }

// significant reports whether the experiments that ran throughout a region have seldom done harm there, and
// have gained beyond chance. Unless they are many, several must have gone right up to each bound on progress.
func (l *learner) significant(results []result, bounds []side) bool {
	const several, many = 2, 8
	var tests []result
	var gains []float64
	harms := 0
	for _, r := range results {
		switch share := r.share(bounds); {
		case r.Spent && !r.Harmful:
		case r.Whole && share > 0: // harm is part of its gain
			tests = append(tests, r)
			gains = append(gains, r.Gain)
		case r.Harmful && r.refutes(bounds):
			harms++
		case r.Harmful, share == 0, r.handsBack(bounds), r.Before != nil && inside(bounds, r.Before):
		default:
			tests = append(tests, r)
			gains = append(gains, share*r.Gain)
		}
	}
	for _, b := range bounds {
		if len(tests) < many && l.measuresProgress(b.Feature) && len(lists.Keep(tests, func(r result) bool { return r.crosses(b) })) < several {
			return false
		}
	}
	n, variance := float64(len(gains)), 0.0
	for _, r := range tests {
		variance += 4 * r.Spread * r.Spread // which also allows for the many regions that were looked at
	}
	_, goal := l.occupancy(l.starts)
	bearable := 1 - reliably // beside the losses that the gist has anyway
	if l.seeks() {
		bearable += 1 - goal
	}
	return n >= several && float64(harms) <= bearable*(n+float64(harms)) && mean(gains) > 2*math.Sqrt(max(variance/n, stat.PopVariance(gains, nil))/n)
}

// crosses reports whether a result that lies partly on a side came from beyond it, went there, or all but did.
func (r result) crosses(s side) bool {
	reaches := func(row packed) bool {
		return row != nil && (!s.holds(row) || math.Abs(row[s.Feature]-s.Threshold) <= math.Abs(r.Rows[0][s.Feature]-r.Rows[len(r.Rows)-1][s.Feature])/8)
	}
	return reaches(r.Before) || reaches(r.Handback) || slices.ContainsFunc(r.Rows, reaches)
}

// adopt makes the first substitution that has been shown to gain, and reports whether there was one.
func (l *learner) adopt() bool {
	for i := range l.Arms {
		a := &l.Arms[i]
		for _, f := range lists.Keep(l.findings(a), func(f finding) bool { return f.shown }) {
			if slices.ContainsFunc(f.bounds, func(b side) bool { return l.specialiseAt(f.to, b.Cut) }) {
				return true
			}
			if f.from != f.to {
				for j, r := range a.Results {
					a.Results[j].Spent = r.Spent || r.share(f.bounds) > 0
				}
				l.substitute(f.substitution, l.relevant(a))
				return true
			}
		}
	}
	return false
}

// substitute hands over a region's part of each state in which that has done no harm.
func (l *learner) substitute(s substitution, results []result) {
	var states []*region
	for _, r := range results {
		for _, row := range r.Rows {
			if !r.Harmful && inside(s.bounds, row) {
				states = lists.Including(states, locate(l.Root, row))
			}
		}
	}
	for _, state := range states {
		if state.Leaf.Controller != s.from {
			state = divide(state, l.shortOf[state])
		}
		for _, b := range s.bounds {
			if !implies(boundsOf(l.Root, state), b) {
				state = divide(state, b)
			}
		}
		state.Leaf.Controller = s.to
		state.Leaf.Inherited = false
	}
	l.machine = newMachine(l.knowledge)
}
