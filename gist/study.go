package gist

// This file draws conclusions from experiments.

import (
	"math"
	"slices"
)

// A study is what an arm's results show.
type study struct {
	// findings are the regions in which the other controller does better.
	findings []finding
	// doubts are the boundaries worth trying on both sides, each given by its better side.
	doubts []side
}

type finding struct {
	bounds  []side
	results []result
}

// study divides results for as long as that saves bits.
func (l *Learner) study(results []result, bounds []side) study {
	var samples []sample
	for _, r := range results {
		if samples = append(samples, sample{row: r.Row}); r.Better {
			samples[len(samples)-1].result = 1
		}
	}
	var found study
	cut, saved, ok := l.bestCut(samples, nil)
	pass := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !cut.Passes(r.Row[cut.Feature]) })
	fail := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return cut.Passes(r.Row[cut.Feature]) })
	if ok {
		found.doubts = []side{betterSide(cut, samples)}
	}
	if !ok || saved <= 0 {
		if convincing(results, len(bounds) > 0) {
			found.findings = []finding{{bounds, results}}
		}
		return found
	}
	for i, half := range [][]result{pass, fail} {
		within := l.study(half, append(slices.Clip(bounds), cautious(side{cut, i == 0})))
		found.findings, found.doubts = append(found.findings, within.findings...), append(found.doubts, within.doubts...)
	}
	return found
}

// share is that of the results that were better.
func share(results []result) (better float64) {
	for _, r := range results {
		if r.Better {
			better += 1 / float64(len(results))
		}
	}
	return better
}

// convincing reports whether results were mostly better, and their mean gain is beyond chance. It takes
// fewer of them where a cut has already paid for singling them out.
func convincing(results []result, singledOut bool) bool {
	var gains, squares []float64
	for _, r := range results {
		gains, squares = append(gains, r.Gain), append(squares, r.Gain*r.Gain)
	}
	n, gain := float64(len(results)), mean(gains)
	standardError := math.Sqrt(max(mean(squares)-gain*gain, 0) / n)
	return (n >= 8 || singledOut && n >= 3) && share(results) > 0.7 && gain > 2*standardError
}

// cautious moves a threshold up to the last value known to lie on the side, as harm may start just beyond.
func cautious(s side) side {
	switch gap := s.Above - s.Below; {
	case s.Symbol:
	case s.passes && gap != 1:
		s.Threshold = max(s.Below+gap/100, math.Nextafter(s.Below, s.Above))
	default:
		s.Threshold = s.Above
	}
	return s
}

// necessary drops each bound that keeps out no worse result which the others let in.
func necessary(bounds []side, results []result) []side {
	for i := 0; i < len(bounds); i++ {
		others := slices.Delete(slices.Clone(bounds), i, i+1)
		needed := slices.ContainsFunc(results, func(r result) bool {
			return !r.Better && !bounds[i].holds(r.Row) && !slices.ContainsFunc(others, func(b side) bool { return !b.holds(r.Row) })
		})
		if !needed {
			bounds, i = others, i-1
		}
	}
	return bounds
}

// adopt gives the other controller the regions in which it did better, and reports whether any is new.
func (l *Learner) adopt(a *arm) (changed bool) {
	from, to := a.From, a.To
	for _, f := range l.study(a.Results, nil).findings {
		f.bounds = necessary(f.bounds, a.Results)
		for _, b := range f.bounds {
			if l.specialiseAt(to, b.Cut) {
				return true
			}
		}
		for _, r := range f.results {
			if state := l.Root.locate(r.Row); r.Better && from != to && state.Controller == from {
				for _, b := range f.bounds {
					state = state.split(b)
				}
				state.Controller, state.Inherited, changed = to, false, true
			}
		}
	}
	if changed {
		l.machine = newMachine(l.knowledge)
	}
	return changed
}

// overrule forgets the results that spoke for a state's controller, which the planner has found wanting.
func (k *knowledge) overrule(state *region) {
	for i, a := range k.Arms {
		if a.To == state.Controller {
			k.Arms[i].Results = slices.DeleteFunc(a.Results, func(r result) bool { return r.Better && k.Root.locate(r.Row) == state })
		}
	}
}
