package measure

// EWMA control charts (Roberts, 1959), at several time scales. A leak or an offset may keep within the envelope at
// every row, yet always on the same side. A short memory soon shows a large one, and a long memory a small one.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/tree"
)

// The memories of the charts, in rows.
const quick, medium, slow = 6.0, 24.0, 96.0

var memories = [...]float64{quick, medium, slow}

// wild is the most deviations that one error counts for.
const wild = 4

// Charts hold the tail of the size of each of a law's running means, in deviations. One without rows is not watched.
type Charts [len(memories)]Tail

// chartLimits say how far each running mean may go, and the least of those.
type chartLimits struct {
	each  [len(memories)]float64
	least float64
	// The squares of where a mean is near its limit, and of where the quickest is away, spare each row their working out.
	near [len(memories)]float64
	away float64
}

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
// little, and its relations less, if a long log shows them steady. The more that a relation carries over from the
// last value, the more an error builds up.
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
		white += (errors[i] - errors[i-1]) * (errors[i] - errors[i-1])
	}
	white /= 2 * n
	below, above := wander(errors)
	sizes := make([]float64, len(errors))
	for i, memory := range memories {
		freedom := n / (2 * memory) // about so many means are independent
		if freedom < fewestFree {
			continue
		}
		mean, rate := 0.0, 1/memory
		for row, z := range errors {
			mean += (z - mean) * rate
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
		limits.each[i] = math.Inf(1)
		if c[i].Rows > 0 {
			limits.each[i] = c[i].reach(threshold)
		}
		limits.near[i] = math.Pow(lasting*limits.each[i], 2)
	}
	limits.least = slices.Min(limits.each[:])
	limits.away = math.Pow(limits.least/4, 2)
	return limits
}

// A drift is the running means of a law's standardised errors.
type drift struct {
	means [len(memories)]float64
	// The furthest chart's mean is at a multiple of its limit.
	furthest int
	multiple float64
	// away counts the rows for which the quickest mean has been well to one side.
	away int
	// beyond says that a fault is under way.
	beyond bool
}

// lasting is the share of its limit down to which a mean shows that a fault goes on.
const lasting = 0.6

// step takes in a standardised error, and reports whether a fault is under way.
func (d *drift) step(z float64, limits *chartLimits) bool {
	if z*z > wild*wild {
		z = math.Copysign(min(math.Abs(z), max(wild, 2*limits.least)), z)
	}
	a := d.means[0] + (z-d.means[0])*(1/quick)
	b := d.means[1] + (z-d.means[1])*(1/medium)
	c := d.means[2] + (z-d.means[2])*(1/slow)
	d.means[0], d.means[1] = a, b
	d.means[2] = c
	d.away = (d.away + 1) & -numeric.Count(a*a >= limits.away) // a branch here would be mispredicted
	d.multiple = 0
	calm := a*a < limits.near[0] && b*b < limits.near[1] && c*c < limits.near[2]
	return (d.beyond || !calm) && d.judge(limits)
}

// judge is the rest of a step at which some mean is near its limit.
func (d *drift) judge(limits *chartLimits) bool {
	for i, mean := range d.means {
		if multiple := math.Abs(mean) / limits.each[i]; multiple > d.multiple {
			d.furthest, d.multiple = i, multiple
		}
	}
	quickest, mean, limit := d.means[0], d.means[d.furthest], limits.each[d.furthest]
	if quickest*mean <= 0 || math.Abs(quickest) < max(math.Abs(mean)/2, limit/4) {
		d.away = 0
	}
	if d.beyond && d.away == 0 { // it is over, and the slow means need not be waited for
		for i := range d.means {
			d.means[i] = quickest
		}
	}
	d.beyond = d.away > 0 && (d.multiple > 1 || d.beyond && d.multiple > lasting)
	return d.beyond && math.Abs(quickest) > limit // or else the slow mean only remembers
}
