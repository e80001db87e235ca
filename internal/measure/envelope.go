package measure

// Envelopes: the bounds within which a relation's errors stay in normal running.

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
	"github.com/piaget/piaget/internal/tree"
)

// UsualFalseAlarms is the share of normal rows that all the laws together may find at fault by default.
const UsualFalseAlarms = 5e-5

// Threshold returns the surprise at which a law is broken, if all together may fail at a share of normal rows.
func (l *Laws) Threshold(falseAlarms float64) float64 {
	const sides = 2
	// A column's envelopes mostly fail together, so the false alarms are shared out by column. A few shares
	// are kept back for tails that were fitted too thin.
	watched := 4 + len(l.Controls) + len(l.Sequences)
	for c := range l.Columns {
		watched += numeric.Count(l.Columns[c].Measured())
	}
	return math.Log(sides * float64(watched) / falseAlarms)
}

// law returns a problem's tree as an invariant, still without its limits.
func (p *problem) law() Law { return Law{Column: p.column, Tree: p.solve()} }

// watch adds an invariant, with an envelope for each relation and, if they are wanted, charts of its errors.
func (st *study) watch(law Law, charted bool) {
	errors := st.heldOut(&law)
	envelopes := st.envelopes(&law, errors)
	if charted {
		law.Charts = st.charts(&law, errors, envelopes)
	}
	if st.alarms != nil {
		st.tryLimits(&law, errors, charted)
	}
	for r, enveloped := range envelopes {
		*r = *enveloped
	}
	st.Invariants = append(st.Invariants, law)
}

// envelopes returns a copy of each of a law's relations that made some errors, with their envelope.
func (st *study) envelopes(law *Law, errors *residuals) map[*Relation]*Relation {
	const few = 200 // rows
	column, hop := &st.Columns[law.Column], dither(errors.values)
	// A converter's next step is always within reach, and its rounding is noise.
	leastDecay, leastDeviation := max(column.Grain/4, column.Range*1e-9, hop/5), hop/math.Sqrt(12)
	// Faults are told among the errors of all contexts: what is usual in one is no fault if it strays into another.
	span, byRelation := normalSpan(errors.values, max(leastDecay, column.Resolution/4)), map[*Relation][]float64{}
	largest := sync.OnceValue(func() (most float64) {
		for _, own := range byRelation {
			most = max(most, floats.Norm(own, math.Inf(1)))
		}
		return most
	})
	for from, to := 0, 0; from < len(errors.values); from = to {
		r := errors.relations[from]
		own := byRelation[r]
		if own == nil {
			own = make([]float64, 0, min(r.Support, len(errors.values)))
		}
		for ; to < len(errors.values) && errors.relations[to] == r; to++ {
			if err := errors.values[to]; err >= span.Low && err <= span.High {
				own = append(own, err)
			}
		}
		byRelation[r] = own
	}
	envelopes := map[*Relation]*Relation{}
	for tests, r := range tree.Leaves(law.Tree) {
		own, enveloped := byRelation[r], new(*r)
		if len(own) == 0 {
			continue
		}
		enveloped.envelop(own, leastDecay)
		enveloped.Deviation = max(math.Sqrt(floats.Dot(own, own)/float64(len(own))), leastDecay, leastDeviation)
		// Some threshold sets apart any few quiet rows, so those are allowed more than the others did.
		if len(own) < few && slices.ContainsFunc(tests, feature.Test.Compares) {
			enveloped.Under.widen(2 * largest())
			enveloped.Over.widen(2 * largest())
			enveloped.Deviation = max(enveloped.Deviation, largest()/4)
		}
		envelopes[r] = enveloped
	}
	return envelopes
}

// dither returns the step between the few levels among which some values keep hopping, as a coarse converter's do, or 0.
func dither(values []float64) float64 {
	const sampled, often, between = 1024, 0.97, 0.02
	var steps []float64
	for i := max(len(values)-sampled, 1); i < len(values); i++ {
		steps = append(steps, math.Abs(values[i]-values[i-1]))
	}
	if steps == nil {
		return 0
	}
	slices.Sort(steps)
	for _, hop := range []float64{quantile(steps, often), quantile(steps, often) / 2} { // it may be a double one
		from, _ := slices.BinarySearch(steps, 0.15*hop)
		to, _ := slices.BinarySearch(steps, 0.85*hop)
		if float64(to-from) <= between*float64(len(steps)-to) {
			return hop
		}
	}
	return 0
}

// envelop gives a relation the tails of its errors, and room for their wander.
func (r *Relation) envelop(errors []float64, leastDecay float64) {
	if len(r.Terms) > 0 { // its errors are noise, whose tail is at least the normal one
		leastDecay = max(leastDecay, 0.4*r.Spread)
	}
	r.Under, r.Over = tailOf(errors, -1, leastDecay), tailOf(errors, 1, leastDecay)
	below, above := wander(errors)
	r.Under.widen(below)
	r.Over.widen(above)
	r.Wander = max(below, above)
}

// usualSurprise is about the threshold for a dozen laws.
const usualSurprise = 13

// widen makes a tail reach at least so far beyond its edge at the usual sensitivity.
func (t *Tail) widen(further float64) {
	t.Edge = max(t.Edge, 2*t.Edge+further-t.reach(usualSurprise))
}

// A Span is the numbers from Low to High.
type Span struct{ Low, High float64 }

func (s Span) width() float64  { return s.High - s.Low }
func (s Span) middle() float64 { return s.Low/2 + s.High/2 }

func (s Span) shifted(by float64) Span { return Span{s.Low + by, s.High + by} }
func (s Span) widened(by float64) Span { return Span{s.Low - by, s.High + by} }
func (s Span) within(other Span) Span  { return Span{max(s.Low, other.Low), min(s.High, other.High)} }

// holds allows for the arithmetic's own error.
func (s Span) holds(x float64) bool {
	hair := 1e-9 * s.width()
	return x >= s.Low-hair && x <= s.High+hair
}

// Outward returns the span rounded outwards, to a fortieth of its width or finer. Doing so again changes nothing.
func (s Span) Outward() Span {
	for range 2 { // the first rounding may have earned a coarser one
		s = s.OutwardTo(s.width() / 40)
	}
	return s
}

// OutwardTo returns the span rounded outwards to the power of ten that is no more than a step.
func (s Span) OutwardTo(step float64) Span {
	return Span{numeric.RoundBy(numeric.Down, s.Low, step), numeric.RoundBy(numeric.Up, s.High, step)}
}

// Balanced returns a span around 0 as one from -x to x, unless it leans much to one side.
func (s Span) Balanced() Span {
	if far := max(-s.Low, s.High); far <= 1.5*min(-s.Low, s.High) {
		return Span{-far, far}
	}
	return s
}

// Limits returns the errors that a column's relation allows at a threshold of surprise. They have only the digits
// that are printed, so the limit that people read is the one that is checked.
func (r *Relation) Limits(column int, threshold float64) Span {
	errors := Span{-r.Under.reach(threshold), r.Over.reach(threshold)}
	if slices.ContainsFunc(r.Terms, func(t regress.Term) bool { return !t.Carries(column) }) {
		if errors.Balanced().middle() == 0 { // both tails tell of the same noise
			reach := max(errors.width()/2, r.Under.Edge, r.Over.Edge)
			errors = Span{-reach, reach}
		}
		return errors.Outward()
	}
	return errors.shifted(r.Constant).Outward().shifted(-r.Constant)
}

// watchLevel adds the envelope of a measurement's level, whatever the rest of its row holds.
func (st *study) watchLevel(column int, charted bool) {
	if !st.isTotal(column) {
		p := problem{study: st, column: column, targets: itsValue}
		st.watch(p.law(), charted)
	}
}

// isTotal reports whether a measurement is a running total: one that keeps going up, and never down but
// for a rare fresh start. Its level has no limit, and its rate is watched.
func (st *study) isTotal(column int) bool {
	const fewest, risesForRestart = 32, 1000
	rises, restarts := 0, 0
	last := missing
	for row, x := range st.Values[column] {
		switch {
		case st.Depth[row] == 0 && x < last: // another episode, or another log
		case x > last:
			rises++
		case x < last/2:
			restarts++
		case x < last:
			return false
		}
		if known(x) {
			last = x
		}
	}
	return rises >= fewest && restarts <= min(1, rises/risesForRestart)
}

// level returns the relation that bounds a column's level, or nil.
func (l *Laws) level(column int) *Relation {
	for _, law := range l.Invariants {
		if r := law.Tree.Leaf; law.Column == column && r != nil && len(r.Terms) == 0 && r.Over.Rows > 0 {
			return r
		}
	}
	return nil
}
