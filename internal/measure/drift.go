package measure

// EWMA control charts (Roberts, 1959). A leak or an offset may keep within the envelope at every row, yet
// always on the same side.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A drift is two running means of a law's errors, each in units of its relation's spread. The slow one
// shows a fault, and the quick one whether that is still going on.
type drift struct{ slow, quick float64 }

// add takes in an error. A single wild one counts for little.
func (d *drift) add(err float64, r *Relation, grain float64) {
	const slowMemory, quickMemory, wild = 24, 4, 3 // rows, rows, spreads
	z := min(max(err/r.scale(grain), -wild), wild)
	d.slow += (z - d.slow) / slowMemory
	d.quick += (z - d.quick) / quickMemory
}

// settled reports whether a relation, which may be nil, has errors whose mean stays put in normal running.
func (r *Relation) settled() bool { return r != nil && r.Over.Rows > 0 && r.Wander <= r.Spread }

// errorAt returns a law's error at a row, with its relation. That is nil if the row cannot be checked.
func (law *Law) errorAt(s *feature.Series, row int) (float64, *Relation) {
	r := leafAt(law.Tree, s, row)
	if r == nil || r.Support == 0 {
		return 0, nil
	}
	if err := s.Values[law.Column][row] - r.At(s, row); known(err) {
		return err, r
	}
	return 0, nil
}

// driftTail returns how far a law drifts in the series, or nothing if that is too short to tell or the
// errors come in streaks as it is.
func (st *study) driftTail(law *Law) Tail {
	const fewest, most, leastDecay, streaky = 1000, 1 << 15, 0.06, 0.8
	var d drift
	var sizes []float64
	for row := max(st.Len()-most, 0); row < st.Len(); row++ {
		if err, r := law.errorAt(st.Series, row); r.settled() {
			d.add(err, r, st.Columns[law.Column].Grain)
			sizes = append(sizes, math.Abs(d.slow))
		}
	}
	sizes = normal(sizes, leastDecay)
	if len(sizes) < fewest || slices.Max(sizes) > streaky {
		return Tail{}
	}
	return tailOf(sizes, 1, leastDecay)
}

// drifting takes the row in hand into the running means of the laws that go by no blamed value, and appends
// those that have gone too far: the worst first, and none that goes by the column of a worse one.
func (w *Watcher) drifting(f *Follower, blamed []Breach) []Breach {
	if f.drifts == nil {
		f.drifts = make([]drift, len(w.laws.Invariants))
	}
	accounted := func(check int) bool {
		return slices.ContainsFunc(blamed, func(b Breach) bool { return slices.Contains(w.reads[check], b.Column) })
	}
	var drifted []Breach
	for check := range f.drifts {
		law := &w.laws.Invariants[check]
		if law.Drift.Rows == 0 || blamed != nil && accounted(check) {
			continue
		}
		if blamed != nil {
			w.outside(f, check) // the search for a culprit has tried other values
		}
		if !w.drifted(f, check) {
			continue
		}
		if b, fails := w.testDrift(f, check); fails {
			drifted = append(drifted, b)
		}
	}
	slices.SortStableFunc(drifted, func(a, b Breach) int {
		return cmp.Or(f.seniority(b.Column)-f.seniority(a.Column), cmp.Compare(b.Surprise, a.Surprise))
	})
	for _, b := range drifted {
		if !accounted(b.check) && !w.excused(f, b) {
			blamed = append(blamed, b)
		}
	}
	return blamed
}

// drifted takes the row in hand into an invariant's drift, and reports whether that is beyond all of training's.
func (w *Watcher) drifted(f *Follower, check int) bool {
	law, d, seen := &w.laws.Invariants[check], &f.drifts[check], &w.seen[check]
	if !seen.relation.settled() || w.borderline(f, law.Tree) {
		return false
	}
	d.add(seen.err, seen.relation, w.laws.Columns[law.Column].Grain)
	if math.Abs(d.slow) <= law.Drift.Edge {
		return false
	}
	if d.quick/d.slow < 0.5 { // it is on its way back
		d.slow = d.quick
		return false
	}
	return true
}

func (w *Watcher) testDrift(f *Follower, check int) (Breach, bool) {
	law, d := &w.laws.Invariants[check], &f.drifts[check]
	err, r := w.seen[check].err, w.seen[check].relation
	grain, size := w.laws.Columns[law.Column].Grain, math.Abs(d.slow)
	surprise := law.Drift.surprise(size - w.slackOf(law, r)/r.scale(grain))
	x, limits := f.Value(law.Column), Span{}.widened(law.Drift.reach(w.usual)*r.scale(grain))
	return Breach{
		Column: law.Column, Subject: law.Column, Fault: Outside, Certain: true, Surprise: surprise, check: check,
		doubt:    max(math.Abs(err), size*r.scale(grain)) + r.scale(grain),
		Relation: r, Error: err, Limits: limits, Drift: d.slow * r.scale(grain), Expected: w.possible(law.Column, r, limits.shifted(x-err), x),
	}, surprise > w.usual && !limits.holds(err) && err*d.slow > 0
}
