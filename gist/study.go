package gist

// This file draws conclusions from experiments, by multiple-instance learning.
//
// An experiment that did no harm clears every tick at which the other controller ran. One that did harm
// says only that some tick was to blame. So a good region holds the ticks of those that gained, and leaves
// out a part of each that did harm. Regions are found one after another, by sequential covering.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/internal/tree"
)

const (
	// gainBits is the support that a region has from one experiment that gained in it.
	gainBits = 3
	// excused is how much harm counts that may have come of handing back.
	excused = 0.25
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
		if bits <= 0 {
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

// harmBits is the surprise at harm, by the rows in mostRows that lie outside a safe region. It is a
// noisy-OR: any of them may be to blame, or else bad luck.
var harmBits = func() (bits [mostRows + 1]float64) {
	const hazard, luck = 0.3, 0.05
	for outside := range bits {
		bits[outside] = -math.Log2(1 - (1-luck)*math.Pow(1-hazard, float64(outside)))
	}
	return bits
}()

// support returns the bits by which a result speaks for a region that holds so many of its rows.
func (r result) support(rows int) float64 {
	if r.Harmful {
		return harmBits[mostRows] - harmBits[mostRows*(len(r.Rows)-rows)/len(r.Rows)]
	}
	return math.Copysign(gainBits, r.Gain) * float64(rows) / float64(len(r.Rows))
}

// support returns the bits by which some results speak for a region, less the price of its bounds.
func (l *learner) support(results []result, bounds []side, familiar func(f int) bool) (bits float64) {
	for _, r := range results {
		if r.Harmful && r.handsBack(bounds) {
			bits += excused * r.support(r.count(bounds))
		} else {
			bits += r.support(r.count(bounds))
		}
	}
	for i, b := range bounds {
		bits -= l.price(b, len(results), familiar(b.Feature))
		if slices.ContainsFunc(bounds[:i], func(other side) bool { return other.Feature == b.Feature && other.passes != b.passes }) {
			bits -= gainBits // a band makes three states of one
		}
	}
	return bits
}

// price is lower for a familiar sensor, and for a symbol, which needs no threshold.
func (l *learner) price(b side, results int, familiar bool) float64 {
	const threshold = 1.5
	switch {
	case familiar:
		return threshold
	case b.Symbol:
		return mdl.Choice(l.width())
	}
	return mdl.Choice(l.width()) + mdl.Choice(results) + threshold
}

// reads reports whether a feature bounds a state or measures its progress.
func (m *machine) reads(f int) bool { return cutsOn(m.Root, f) || m.measuresProgress(f) }

func (m *machine) measuresProgress(f int) bool {
	return slices.ContainsFunc(m.progress, func(l line) bool { return l.Slope != 0 && l.Feature == f })
}

// bestRegion climbs to the bounds with most support. It adds one at a time, and then chooses each anew
// beside the others.
func (l *learner) bestRegion(results []result, familiar func(f int) bool) (bounds []side, most float64) {
	const mostBounds = 3
	most = l.support(results, nil, familiar)
	consider := func(other []side) {
		if bits := l.support(results, other, familiar); bits > most {
			bounds, most = other, bits
		}
	}
	extend := func(outer []side) {
		consider(outer)
		for f := range l.width() {
			for _, s := range l.promisingSides(results, outer, f) {
				consider(append(slices.Clip(outer), s))
			}
		}
	}
	for n := 0; n == len(bounds) && n < mostBounds; n++ {
		extend(bounds)
	}
	for i := 0; i < len(bounds)-1; i++ {
		extend(slices.Delete(slices.Clone(bounds), i, i+1))
	}
	return bounds, most
}

// promisingSides returns each side of a symbol, or the best lower and upper side of a number, within some bounds.
func (l *learner) promisingSides(results []result, bounds []side, f int) (sides []side) {
	if f < len(l.Sensors) && l.echoes.isEcho(f) {
		return nil
	}
	var points []tree.Point[int]
	for i, r := range results {
		for _, row := range r.Rows {
			if !math.IsNaN(row[f]) && inside(bounds, row) {
				points = append(points, tree.Point[int]{X: row[f], Y: i})
			}
		}
	}
	if f < len(l.Sensors) && !l.Sensors[f].Number {
		for _, p := range points {
			if s := (side{schema.Cut{Feature: f, Threshold: p.X, Symbol: true}, true}); !slices.Contains(sides, s) {
				sides = append(sides, s, s.opposite())
			}
		}
		return sides
	}
	tree.Sort(points)
	for _, passes := range []bool{true, false} {
		if in, out, ok := bestPrefix(results, points, f); ok {
			sides = append(sides, tighten(side{schema.Cut{Feature: f, Below: min(in, out), Above: max(in, out)}, passes}))
		}
		slices.Reverse(points)
	}
	return sides
}

// bestPrefix returns the last value of the leading points that have most support, and the value after it.
// Harm is excused if it may have come of handing back among them.
func bestPrefix(results []result, points []tree.Point[int], f int) (in, out float64, ok bool) {
	rows := make([]int, len(results))
	bits, most := 0.0, 0.0
	for i, p := range points {
		r := &results[p.Y]
		rows[p.Y]++
		more := r.support(rows[p.Y]) - r.support(rows[p.Y]-1)
		if r.Harmful && r.Handback != nil && (r.Handback[f]-p.X)*(p.X-points[0].X) < 0 {
			more *= excused
		}
		bits += more
		if i+1 < len(points) && points[i+1].X != p.X && bits > most {
			in, out = p.X, points[i+1].X
			most = bits
		}
	}
	return in, out, most > 0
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

// significant reports whether the experiments that ran throughout a region have seldom done harm there, and
// have gained beyond chance. Several must have gone right up to each bound on progress.
func (l *learner) significant(results []result, bounds []side) bool {
	const several = 2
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
		if l.measuresProgress(b.Feature) && len(lists.Keep(tests, func(r result) bool { return r.crosses(b) })) < several {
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
