package measure

// EWMA control charts (Roberts, 1959), at several time scales. A leak or an offset may keep within the envelope at
// every row, yet always on the same side. A short memory soon shows a large one, and a long memory a small one.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/tree"
)

// memories are those of the charts, in rows.
var memories = [...]float64{6, 24, 96}

// wild is the most deviations that one error counts for.
const wild = 4

// Charts hold the tail of the size of each of a law's running means, in deviations. One without rows is not watched.
type Charts [len(memories)]Tail

type chartLimits [len(memories)]float64

// charts fits them to a law's errors, given the envelopes of its relations.
func (st *study) charts(law *Law, errors *residuals, envelopes map[*Relation]*Relation) Charts {
	if slices.ContainsFunc(law.features(), func(g feature.Feature) bool { // a level cannot drift from the mode that is read off it
		m := st.Mode(g.Column)
		return m != nil && m.Measurement == law.Column && !m.Change
	}) {
		return Charts{}
	}
	// Held-out errors show a relation's wander already. A level has no weights to hold out.
	const ofLevel, ofRelation = 0.7, 0.3
	least, support, wandering := 0.0, 0.0, ofLevel
	for _, r := range tree.Leaves(law.Tree) {
		least += r.leastShift(law.Column, len(errors.values)) * float64(r.Support)
		support += float64(r.Support)
		if r.Terms != nil {
			wandering = ofRelation
		}
	}
	standardised := make([]float64, 0, len(errors.values))
	var last, enveloped *Relation
	for i, r := range errors.relations {
		if r != last {
			last, enveloped = r, envelopes[r]
		}
		if enveloped != nil {
			standardised = append(standardised, min(max(errors.values[i]/enveloped.Deviation, -wild), wild))
		}
	}
	return chartsOf(standardised, least/support, wandering)
}

// leastShift returns the smallest mean error, in deviations, that is worth an alarm. A plant's levels always drift a
// little, and its relations less, if a long log shows them steady. The more that a relation carries over from the last value, the more an error builds up.
func (r *Relation) leastShift(column, rows int) float64 {
	const ofLevel, ofRelation, brief = 3.0, 2.5, 400 // deviations, deviations, rows
	least, carried := ofLevel, 0.0
	for _, term := range r.Terms {
		if term.Is(feature.Feature{Column: column, Lag: 1}) {
			carried = min(max(term.Weight, 0), 1)
		} else if term.Product[0].Column != column {
			least = ofRelation * math.Sqrt(brief/float64(max(rows, brief)))
		}
	}
	return least * (1 - carried)
}

// chartsOf fits charts to standardised errors in the order of time. Each allows for a share of their wander, and some least shift.
func chartsOf(errors []float64, least, wandering float64) (charts Charts) {
	const fewestFree, useless = 4, 3 * wild // means, deviations
	n := float64(len(errors))
	if n == 0 {
		return charts
	}
	white := 0.0 // the variance that the errors would have if they were independent
	for i := 1; i < len(errors); i++ {
		white += (errors[i] - errors[i-1]) * (errors[i] - errors[i-1]) / (2 * n)
	}
	below, above := wander(errors)
	sizes := make([]float64, len(errors))
	for i, memory := range memories {
		freedom := n / (2 * memory) // about so many means are independent
		if freedom < fewestFree {
			continue
		}
		mean := 0.0
		for row, z := range errors {
			mean += (z - mean) / memory
			sizes[row] = math.Abs(mean)
		}
		usual := normal(sizes, 0.3/math.Sqrt(memory))
		spread := max(math.Sqrt(floats.Dot(usual, usual)/n), 0.5/math.Sqrt(memory))
		// The tail is at least a normal one's, and heavier from few means, as Student's is.
		tail := tailOf(usual, 1, spread*(0.35+3/freedom))
		tail.widen(wandering * max(below, above))
		// What is slower than noise may be larger another time.
		tail.Edge += math.Sqrt(max(spread*spread-white/(2*memory-1), 0))
		tail.Edge += max(least-tail.reach(usualSurprise), 0)
		if tail.reach(usualSurprise) < useless {
			charts[i] = tail
		}
	}
	return charts
}

// limits returns how far each running mean may go at a threshold of surprise.
func (c *Charts) limits(threshold float64) (limits chartLimits) {
	for i := range c {
		limits[i] = math.Inf(1)
		if c[i].Rows > 0 {
			limits[i] = c[i].reach(threshold)
		}
	}
	return limits
}

// A drift is the running means of a law's standardised errors.
type drift struct {
	means [len(memories)]float64
	// The furthest chart's mean is at a multiple of its limit.
	furthest int
	multiple float64
	// away says that the quickest mean is well to that side, and beyond that a fault is under way.
	away, beyond bool
}

// lasting is the share of its limit down to which a mean shows that a fault goes on.
const lasting = 0.6

// step takes in a standardised error, and reports whether a fault is under way.
func (d *drift) step(z float64, limits *chartLimits) bool {
	if math.Abs(z) > wild {
		z = math.Copysign(min(math.Abs(z), max(wild, 2*slices.Min(limits[:]))), z)
	}
	d.multiple = 0
	for i := range d.means {
		d.means[i] += (z - d.means[i]) / memories[i]
		if multiple := math.Abs(d.means[i]) / limits[i]; multiple > d.multiple {
			d.furthest, d.multiple = i, multiple
		}
	}
	quickest, mean := d.means[0], d.means[d.furthest]
	d.away = quickest*mean > 0 && math.Abs(quickest) >= max(math.Abs(mean)/2, limits[d.furthest]/4)
	if d.beyond && !d.away { // it is over, and the slow means need not be waited for
		for i := range d.means {
			d.means[i] = quickest
		}
	}
	d.beyond = d.away && (d.multiple > 1 || d.beyond && d.multiple > lasting)
	return d.beyond && math.Abs(quickest) > limits[d.furthest] // or else the slow mean only remembers
}
