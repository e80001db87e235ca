package gist

// This file draws conclusions from experiments.
//
// An experiment that did no harm clears every tick at which the other controller ran. One that did harm
// says only that some tick was to blame. So a cut is judged by which experiments crossed it at all, and
// that depends only on the highest or the lowest value that each met.

import (
	"math"
	"slices"
)

// A study is what an arm's results show.
type study struct {
	// candidates are the regions in which the other controller seems to do better, however slight the evidence.
	candidates [][]side
	// findings are those in which it has been shown to.
	findings []finding
	// saved is the bits that the findings' cuts save.
	saved float64
}

type finding struct {
	bounds  []side
	results []result
}

// study partitions results recursively, as a decision tree does, to separate the harmful from the harmless. A
// cut that does not pay for itself may still stand for the sake of those below it, since harm that lies between
// two thresholds pays for neither alone.
func (l *learner) study(results []result, bounds []side) study {
	const (
		deepest            = 4
		hunch              = 12        // the most bits that a cut may lose, and still be worth an experiment
		worthTrying, clean = 0.7, 0.85 // shares of harmless results: worth trying, and not worth dividing on a hunch
	)
	var whole study
	// Harm may come of changing back halfway, which a gist that gave the region away would not do.
	seenThrough := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.Handback != nil })
	if significant(results, len(bounds) > 0) || significant(seenThrough, len(bounds) > 0) {
		whole.findings = []finding{{bounds, results}}
	}
	if harmless(results) > worthTrying && mean(harmlessGains(results)) > 0 {
		whole.candidates = [][]side{bounds}
	}
	if len(bounds) == deepest {
		return whole
	}
	safe, saved, ok := l.safeSide(results)
	if !ok {
		return whole
	}
	var cleared, suspect []result
	for _, r := range results {
		within, beyond := r.within(safe), r.within(safe.opposite())
		if len(beyond.Rows) > 0 {
			suspect = append(suspect, beyond)
		}
		if len(within.Rows) > 0 && (!r.Harmful || len(beyond.Rows) == 0) {
			cleared = append(cleared, within)
		}
	}
	a := l.study(cleared, append(slices.Clip(bounds), safe))
	b := l.study(suspect, append(slices.Clip(bounds), safe.opposite()))
	parts := study{slices.Concat(a.candidates, b.candidates), slices.Concat(a.findings, b.findings), saved + a.saved + b.saved}
	if parts.saved > 0 {
		return parts
	}
	if whole.findings == nil && harmless(results) < clean && saved > -hunch {
		whole.candidates = parts.candidates
	}
	return whole
}

// safeSide returns the side that the harmless experiments kept to and the harmful ones left, and the
// bits that it saves. Naming a sensor that the gist already reads costs fewer.
func (l *learner) safeSide(results []result) (safe side, most float64, ok bool) {
	for _, direction := range []float64{1, -1} {
		samples := make([]sample, len(results))
		for i, r := range results {
			samples[i].row = r.extremes(direction)
			if !r.Harmful {
				samples[i].result = 1
			}
		}
		for _, readable := range []func(int) bool{l.reads, nil} {
			cut, saved, found := l.bestCut(samples, nil, readable)
			if !found || ok && saved <= most {
				continue
			}
			if s := tighten(betterSide(cut, samples)); keptTo(s, results, samples) {
				safe = s
				most = saved
				ok = true
			}
		}
	}
	return safe, most, ok
}

// keptTo reports whether each result whose extremes lie on a side lay there throughout.
func keptTo(s side, results []result, extremes []sample) bool {
	for i, r := range results {
		if s.holds(extremes[i].row) && slices.ContainsFunc(r.Rows, func(row packed) bool { return !s.holds(row) }) {
			return false
		}
	}
	return true
}

// reads reports whether a feature bounds a state or measures its progress.
func (m *machine) reads(f int) bool {
	return cutsOn(m.Root, f) || slices.ContainsFunc(m.progress, func(l line) bool { return l.Slope != 0 && l.Feature == f })
}

// extremes returns each feature's highest value, or with a negative direction its lowest.
func (r result) extremes(direction float64) []float64 {
	extremes := slices.Clone(r.Rows[0])
	for _, row := range r.Rows[1:] {
		for f, x := range row {
			if direction*x > direction*extremes[f] || math.IsNaN(extremes[f]) {
				extremes[f] = x
			}
		}
	}
	return extremes
}

// within returns the part of a result that lies on a side, with its share of the gain.
func (r result) within(s side) result {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row packed) bool { return !s.holds(row) })
	if r.Handback != nil && !s.holds(r.Handback) {
		r.Handback = nil
	}
	r.Gain = r.Gain * float64(len(rows)) / float64(len(r.Rows))
	r.Rows = rows
	return r
}

// harmless is the share of results that did no harm.
func harmless(results []result) float64 {
	return float64(len(harmlessGains(results))) / float64(len(results))
}

func harmlessGains(results []result) (gains []float64) {
	for _, r := range results {
		if !r.Harmful {
			gains = append(gains, r.Gain)
		}
	}
	return gains
}

// significant reports whether results were mostly harmless, and their mean gain is beyond chance. It takes
// fewer of them where a cut has already paid for singling them out.
func significant(results []result, singledOut bool) bool {
	var gains, squares []float64
	for _, r := range results {
		gains = append(gains, r.Gain)
		squares = append(squares, r.Gain*r.Gain)
	}
	n, gain := float64(len(results)), mean(gains)
	standardError := math.Sqrt(max(mean(squares)-gain*gain, 0) / n)
	return (n >= 6 || singledOut && n >= 3) && harmless(results) > 0.8 && gain > 2*standardError
}

// tighten moves a threshold up to the last value known to lie on the side, as harm may start just beyond.
func tighten(s side) side {
	switch gap := s.Above - s.Below; {
	case s.Symbol:
	case s.passes && gap != 1:
		s.Threshold = max(s.Below+gap/100, math.Nextafter(s.Below, s.Above))
	default:
		s.Threshold = s.Above
	}
	return s
}

// adopt gives the other controller the regions in which it did better, and reports whether any is new.
func (l *learner) adopt(a *arm) (changed bool) {
	from, to := a.From, a.To
	worthwhile := 0.0 // a change costs some trials to prove, so it should gain more than a trifle
	for s, share := range l.starts {
		worthwhile += 3 * epsilon * share * math.Abs(l.winning[s])
	}
	for _, f := range l.study(a.Results, nil).findings {
		for _, b := range f.bounds {
			if l.specialiseAt(to, b.Cut) {
				return true
			}
		}
		for _, r := range f.results {
			rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row packed) bool { return locate(l.Root, row).Leaf.Controller != from })
			if !r.Better || from == to || r.Gain*float64(len(rows)) <= worthwhile*float64(len(r.Rows)) {
				continue
			}
			for _, row := range rows {
				if state := locate(l.Root, row); state.Leaf.Controller == from {
					for _, b := range f.bounds {
						state = divide(state, b)
					}
					state.Leaf.Controller = to
					state.Leaf.Inherited = false
					changed = true
				}
			}
		}
	}
	if changed {
		l.machine = newMachine(l.knowledge)
	}
	return changed
}
