package measure

// Envelopes: the bounds within which a relation's errors stay in normal running.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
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

// invariant returns a problem's tree as a law, with an envelope for each relation.
func (p *problem) invariant() Law { return p.enveloped(p.solve()) }

// enveloped returns a tree of the problem's measurement as an invariant.
func (p *problem) enveloped(t *Tree[Relation]) Law {
	law, column := Law{Column: p.column, Tree: t}, p.Columns[p.column]
	errors := make([]float64, 0, p.Len())
	relations := make([]*Relation, 0, p.Len())
	for row := range p.Len() {
		if err, r := law.errorAt(p.Series, row); r != nil {
			errors, relations = append(errors, err), append(relations, r)
		}
	}
	// Faults are told among the errors of all contexts: what is usual in one is no fault if it strays into another.
	leastDecay := max(column.Grain/4, column.Range*1e-9)
	span, byRelation := normalSpan(errors, max(leastDecay, column.Resolution/4)), map[*Relation][]float64{}
	for i, err := range errors {
		if err >= span.Low && err <= span.High {
			byRelation[relations[i]] = append(byRelation[relations[i]], err)
		}
	}
	for r, errors := range byRelation {
		r.envelop(errors, leastDecay)
	}
	return law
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

// widen makes a tail reach at least so far beyond its edge at the usual sensitivity.
func (t *Tail) widen(further float64) {
	const usual = 13 // about the threshold for a dozen laws
	t.Edge = max(t.Edge, 2*t.Edge+further-t.reach(usual))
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
func (st *study) watchLevel(column int) {
	if !st.isTotal(column) {
		p := problem{study: st, column: column, targets: itsValue}
		st.Invariants = append(st.Invariants, p.invariant())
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
