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
	// saved is the bits that its cuts save.
	saved float64
}

type finding struct {
	bounds  []side
	results []result
}

// study divides results for as long as that saves bits. It looks one cut ahead, since harm that lies
// between two thresholds pays for neither alone.
func (l *learner) study(results []result, bounds []side, debt float64) study {
	var samples []sample
	for _, r := range results {
		if samples = append(samples, sample{row: r.Row}); !r.Harmful {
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
	if ok && (saved > 0 || debt == 0 && saved > -lookAhead) {
		deeper := study{doubts: found.doubts, saved: saved}
		for i, half := range [][]result{pass, fail} {
			within := l.study(half, append(slices.Clip(bounds), cautious(side{cut, i == 0})), min(saved, 0))
			deeper.findings, deeper.doubts = append(deeper.findings, within.findings...), append(deeper.doubts, within.doubts...)
			deeper.saved += within.saved
		}
		if deeper.saved > 0 {
			return deeper
		}
	}
	if convincing(results, len(bounds) > 0) {
		found.findings = []finding{{bounds, results}}
	}
	return found
}

// lookAhead is the most bits that a cut may lose, for the sake of the cuts below it.
const lookAhead = 12

// share is that of the results that did no harm.
func share(results []result) (harmless float64) {
	for _, r := range results {
		if !r.Harmful {
			harmless += 1 / float64(len(results))
		}
	}
	return harmless
}

// convincing reports whether results were mostly harmless, and their mean gain is beyond chance. It takes
// fewer of them where a cut has already paid for singling them out.
func convincing(results []result, singledOut bool) bool {
	var gains, squares []float64
	for _, r := range results {
		gains, squares = append(gains, r.Gain), append(squares, r.Gain*r.Gain)
	}
	n, gain := float64(len(results)), mean(gains)
	standardError := math.Sqrt(max(mean(squares)-gain*gain, 0) / n)
	return (n >= 6 || singledOut && n >= 3) && share(results) > 0.8 && gain > 2*standardError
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

// necessary drops each bound that keeps out no harmful result which the others let in.
func necessary(bounds []side, results []result) []side {
	for i := 0; i < len(bounds); i++ {
		others := slices.Delete(slices.Clone(bounds), i, i+1)
		needed := slices.ContainsFunc(results, func(r result) bool {
			return r.Harmful && !bounds[i].holds(r.Row) && !slices.ContainsFunc(others, func(b side) bool { return !b.holds(r.Row) })
		})
		if !needed {
			bounds, i = others, i-1
		}
	}
	return bounds
}

// adopt gives the other controller the regions in which it did better, and reports whether any is new.
func (l *learner) adopt(a *arm) (changed bool) {
	from, to := a.From, a.To
	worthwhile := 0.0 // a change costs some trials to prove, so it should gain more than a trifle
	for s, share := range l.starts {
		worthwhile += 3 * epsilon * share * math.Abs(l.winning[s])
	}
	for _, f := range l.study(a.Results, nil, 0).findings {
		f.bounds = necessary(f.bounds, a.Results)
		for _, b := range f.bounds {
			if l.specialiseAt(to, b.Cut) {
				return true
			}
		}
		for _, r := range f.results {
			if state := l.Root.locate(r.Row); r.Better && r.Gain > worthwhile && from != to && state.Controller == from {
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
