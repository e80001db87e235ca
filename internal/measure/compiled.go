package measure

// Invariants in the form that is quickest to try on each row of a long log.

import "github.com/piaget/piaget/internal/feature"

// A compiled relation gives its error as a sum of taps less a constant. One that is not linear has no taps.
type compiled struct {
	relation *Relation
	taps     []feature.Tap
	depth    int32
	// Errors from low to high are within its edges.
	constant, low, high float64
}

// compile returns the tree of a column's law for the windows of a follower. A leaf that is not checked is nil.
func compile(t *Tree[Relation], column int, f *Follower) *Tree[compiled] {
	if t.Test != nil {
		return &Tree[compiled]{Test: t.Test, Yes: compile(t.Yes, column, f), No: compile(t.No, column, f)}
	}
	r := t.Leaf
	if r.Support == 0 || r.Over.Rows == 0 {
		return &Tree[compiled]{}
	}
	c := &compiled{relation: r, constant: r.Constant, low: -r.Under.Edge, high: r.Over.Edge}
	c.taps, _ = f.Taps(feature.Feature{Column: column}, 1)
	for _, term := range r.Terms {
		taps, depth := f.Taps(term.Product[0].Feature, -term.Weight)
		if taps == nil || !term.Is(term.Product[0].Feature) {
			c.taps = nil
			break
		}
		c.taps, c.depth = append(c.taps, taps...), max(c.depth, int32(depth))
	}
	return &Tree[compiled]{Leaf: c}
}

// outside reports whether the row in hand lies beyond an invariant's edges, rounding aside. It notes the error.
func (w *Watcher) outside(f *Follower, check int) bool {
	t, row := w.compiled[check], f.Row()
	c := t.Leaf
	if t.Test != nil {
		c = leafAt(t, &f.Series, row)
	}
	err := missing
	switch {
	case c == nil:
	case c.taps == nil:
		err = f.Value(w.subjects[check]) - c.relation.At(&f.Series, row)
	case c.depth <= f.Depth[row]:
		err = f.Sum(c.taps, row) - c.constant
	}
	if !known(err) {
		w.seen[check] = outcome{}
		return false
	}
	w.seen[check] = outcome{err, c.relation}
	if err >= c.low && err <= c.high {
		return false
	}
	return max(err-c.high, c.low-err) > w.slackOf(&w.laws.Invariants[check], c.relation)
}
