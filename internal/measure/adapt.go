package measure

// How a follower adapts its forecasts to an episode: it follows the leader among three shares of a law's
// change, and sets the intervals' width by adaptive conformal inference (Gibbs and Candès, 2021).

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/regress"
)

// shares are the parts of a law's change that a forecast may take: all, half, or none, which leaves the last value.
var shares = [...]float64{1, 0.5, 0}

// A record says how a measurement's forecasts have fared lately. The zero value takes the law as it is.
type record struct {
	// errors are running means of the absolute error with each share, and leader is the place of the share in use.
	errors [len(shares)]float64
	leader int
	// widening is the factor on the intervals, less 1.
	widening float64
	// rows counts those that it sums up, and latest is the last value that was seen.
	rows   int
	latest float64
	// floored and capped say that the reading has stayed at the least or the greatest value of training, and not since gone beyond.
	floored, capped bool
	// residuals are the latest errors, each in its relation's spreads, in no order. Next is the place of the oldest.
	residuals []float32
	next      int
}

// A guess is a relation's value at the row in hand, and the adapted estimate with its bounds on the error.
type guess struct {
	relation            *Relation
	law                 float64
	constant            bool // the law reads nothing
	estimate, low, high float64
}

// guess returns a law's for the row in hand, or false if a value that it needs is missing.
func (f *Follower) guess(law *Law) (guess, bool) {
	s, row := &f.Series, f.Row()
	r := leafAt(law.Tree, s, row)
	if r == nil || r.Support == 0 {
		return guess{}, false
	}
	g := guess{relation: r, law: r.At(s, row), low: r.Low, high: r.High, constant: law.Tree.IsLeaf() && len(r.Terms) == 0}
	if math.Abs(g.law-f.Last(law.Column)) > r.High-r.Low && f.unprecedented(law.Column, r) {
		return guess{}, false
	}
	g.law = f.bounded(law.Column, g.law)
	g.estimate = g.law
	if f.records != nil {
		f.records[law.Column].adapt(&g, f.Last(law.Column))
	}
	if more := f.inherited(r); more > 0 {
		g.low, g.high = -math.Hypot(g.low, more), math.Hypot(g.high, more)
	}
	return g, known(g.estimate)
}

// unprecedented reports whether a loose relation reads another column's move that is greater than that column's whole range in training.
func (f *Follower) unprecedented(column int, r *Relation) bool {
	return f.loose[column] && slices.ContainsFunc(r.Terms, func(t regress.Term) bool {
		other := t.Product[0].Column
		return other != column && math.Abs(t.At(&f.Series, f.Row())) > f.laws.Columns[other].High-f.laws.Columns[other].Low
	})
}

// bounded keeps a value within the limits that its reading has been seen to rest at: a shut valve can shut no further.
func (f *Follower) bounded(column int, x float64) float64 {
	if f.records == nil {
		return x
	}
	if f.records[column].floored {
		x = max(x, f.laws.Columns[column].Low)
	}
	if f.records[column].capped {
		x = min(x, f.laws.Columns[column].High)
	}
	return x
}

// adapt changes a guess by the record, given the value at the row before.
func (r *record) adapt(g *guess, last float64) {
	switch usualChange := r.errors[len(shares)-1]; {
	case known(last):
		if r.leader > 0 {
			g.estimate = last + shares[r.leader]*(g.law-last)
		}
		g.low, g.high = -r.widened(-g.low), r.widened(g.high)
	case r.rows == 0 || !known(g.law):
	case usualChange <= (g.high-g.low)/(2*normalReach), g.constant && (r.latest < g.law+g.low || r.latest > g.law+g.high):
		// After a gap, an old value says more than so loose a law, or than a level that the reading has left.
		g.estimate = r.latest
		g.low, g.high = min(g.law+g.low-r.latest, 0), max(g.law+g.high-r.latest, 0)
	}
}

// widened adapts the reach of an interval to one side. One that had none, since its relation was exact, can still grow.
func (r *record) widened(reach float64) float64 {
	return reach + r.widening*max(reach, min(r.widening, 1)*r.errors[r.leader], 0)
}

// inherited returns how far a relation may be off because it reads last values that were estimated.
func (f *Follower) inherited(r *Relation) (reach float64) {
	for c, own := range f.estimated {
		if own > 0 {
			last := &f.Values[c][f.Row()-1]
			estimate, before := *last, r.At(&f.Series, f.Row())
			*last += own
			reach = math.Hypot(reach, r.At(&f.Series, f.Row())-before)
			*last = estimate
		}
	}
	return reach
}

// Adapt learns from the results of the row in hand how its forecasts fared. It puts its estimate in
// place of a measurement that is missing there, unless that is [Follower.Lost].
func (f *Follower) Adapt() {
	f.prepare(nil)
	if f.records == nil {
		f.records = make([]record, len(f.laws.Columns))
	}
	var estimated []float64
	for c, g := range f.guesses(anyColumn) {
		switch x, grain := f.Value(c), f.laws.Columns[c].Grain; {
		case known(x):
			if !f.Lost(c) {
				f.records[c].add(x, f.Last(c), g, &f.laws.Columns[c])
			}
			f.records[c].latest = x
		case !f.Lost(c):
			f.Set(c, g.estimate)
			estimated = lists.Reach(estimated, c)
			estimated[c] = max(g.high-g.low, grain) / 2
		}
	}
	f.estimated = estimated
}

// Lost reports whether a column has no value at the row before, or only an estimate.
func (f *Follower) Lost(column int) bool {
	return !known(f.Last(column)) || column < len(f.estimated) && f.estimated[column] > 0
}

// add notes the value that followed the last one.
func (r *record) add(x, last float64, g guess, column *feature.Column) {
	const (
		memory     = 200  // rows
		preference = 0.97 // for the law as it is stated
		pace       = 0.05 // of the width, at a miss
		missed     = 0.05
		narrowest  = 1.0 / 8
		widest     = 1000
		residuals  = 512
	)
	r.floored = x == column.Low && x == last || r.floored && x >= column.Low
	r.capped = x == column.High && x == last || r.capped && x <= column.High
	r.rows = min(r.rows+1, memory)
	for i, share := range shares {
		r.errors[i] += (math.Abs(x-last-share*(g.law-last)) - r.errors[i]) / float64(r.rows)
	}
	r.leader = 0
	if least := slices.Min(r.errors[:]); least < preference*r.errors[0] {
		r.leader = slices.Index(r.errors[:], least)
	}
	width := 1 + r.widening
	if err, hair := x-g.estimate, column.Grain/10; err < g.low-hair || err > g.high+hair {
		width *= 1 + pace
	} else if g.high-g.low > hair {
		width /= 1 + pace*missed/(1-missed)
	}
	r.widening = min(max(width, narrowest), widest) - 1
	if spread := g.relation.Spread; spread > 0 {
		r.residuals = lists.Reach(r.residuals, r.next)
		r.residuals[r.next] = float32((x - g.estimate) / spread)
		r.next = (r.next + 1) % residuals
	}
}

// Branch returns a copy of the follower for simulating, in which last values that were estimated are drawn.
// A mirrored one's errors have the opposite sign for the same random numbers: they are antithetic variates.
func (f *Follower) Branch(rng *rand.Rand, mirrored bool) *Follower {
	branch := &Follower{laws: f.laws, sampler: f.sampler, Window: f.Window.Branch(), records: slices.Clone(f.records), positions: f.positions, mirrored: mirrored}
	for c, reach := range f.estimated {
		branch.Values[c][f.Row()-1] += reach / normalReach * branch.normal(rng)
	}
	return branch
}

// normalReach is half the 95% interval of the standard normal distribution.
const normalReach = 1.96
