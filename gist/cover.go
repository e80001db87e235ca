package gist

// This file finds the region that some results best support, by multiple-instance learning.
//
// An experiment that did no harm clears every tick at which the other controller ran. One that did harm
// says only that some tick was to blame. So a good region holds the ticks of those that gained, and leaves
// out a part of each that did harm.

import (
	"math"
	"slices"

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
	bits := gainBits * float64(rows) / float64(len(r.Rows))
	if r.Gain < 0 {
		return -bits / 2 // a loss too small to be harm is often luck
	}
	return bits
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
