package measure

// Watching the charts of a log's rows.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
)

// longestAway is the most rows by which a drift's start is dated back.
const longestAway = 128

// A mark is where a row stood in its log.
type mark struct {
	line int
	time experience.Time
}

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

// drifting takes the row in hand into the charts, and appends the breaches of those that show a fault: the likeliest
// culprit's first, and none that goes by the column of a likelier one.
func (w *Watcher) drifting(f *Follower, line int, blamed []Breach) []Breach {
	beyond := w.chart(f, line, blamed)
	if beyond == nil {
		return blamed
	}
	suspects := slices.Clone(beyond)
	for _, check := range beyond { // two columns that go by each other seldom pass their limits at the same row
		for _, c := range w.reads[check] {
			for _, other := range w.readers[c] {
				if c != w.subjects[check] && w.subjects[other] == c && w.strays(f, other) && slices.Contains(w.reads[other], w.subjects[check]) {
					suspects = lists.Including(suspects, other)
				}
			}
		}
	}
	slices.SortStableFunc(suspects, func(a, b int) int {
		x, y := w.subjects[a], w.subjects[b]
		return cmp.Or(f.seniority(y)-f.seniority(x), cmp.Compare(w.straying(f, y), w.straying(f, x)), cmp.Compare(f.drifts[b].multiple, f.drifts[a].multiple))
	})
	var culprits []int
	for _, check := range suspects {
		c := w.subjects[check]
		if w.accounted(check, blamed) || slices.ContainsFunc(w.reads[check], func(read int) bool { return read != c && slices.Contains(culprits, read) }) {
			continue
		}
		culprits = append(culprits, c)
		if b, fails := w.testDrift(f, check); fails && !w.excused(f, b) {
			blamed = append(blamed, b)
			f.drifts[check].away = 1
		}
	}
	return blamed
}

// chart steps the charts that go by no blamed value, and returns the checks whose charts show a fault.
func (w *Watcher) chart(f *Follower, line int, blamed []Breach) (beyond []int) {
	if f.drifts == nil {
		f.drifts = make([]drift, len(w.laws.Invariants))
	}
	if len(f.marks) == 2*longestAway {
		f.marks = slices.Delete(f.marks, 0, longestAway)
	}
	f.marks = append(f.marks, mark{line, f.Time(f.Row())})
	for _, check := range w.charted {
		law, seen, d := &w.laws.Invariants[check], &w.seen[check], &f.drifts[check]
		if blamed != nil && w.accounted(check, blamed) {
			d.away = 0
			if !d.beyond { // what led up to a fault is told with it
				*d = drift{}
			}
			continue
		}
		if blamed != nil {
			w.outside(f, check) // the search for a culprit has tried other values
		}
		if seen.relation == nil || w.blurred[check] && w.borderline(f, law.Tree) {
			continue
		}
		scale := seen.relation.Deviation
		if w.slackened {
			scale = w.scale(law, seen.relation)
		}
		if d.step(seen.err/scale, &w.chartLimits[check]) {
			beyond = append(beyond, check)
		}
	}
	return beyond
}

// accounted reports whether a check goes by a value that has been blamed.
func (w *Watcher) accounted(check int, blamed []Breach) bool {
	return slices.ContainsFunc(blamed, func(b Breach) bool { return slices.Contains(w.reads[check], b.Column) })
}

// strays reports whether a check has a chart that is at least near its limit.
func (w *Watcher) strays(f *Follower, check int) bool {
	return check < len(f.drifts) && w.seen[check].relation != nil && f.drifts[check].away > 0 && f.drifts[check].multiple > lasting
}

// straying returns the share of the checks that go by a column and stray. The rest vouch for it.
func (w *Watcher) straying(f *Follower, column int) float64 {
	straying := lists.Keep(w.readers[column], func(check int) bool { return w.strays(f, check) })
	return float64(len(straying)) / float64(len(w.readers[column]))
}

// scale is the size of a relation's usual error in this log, which may be rounded more coarsely than training was.
func (w *Watcher) scale(law *Law, r *Relation) float64 {
	return max(r.Deviation, 2*w.slackOf(law, r))
}

// testDrift reports whether the row in hand bears out a chart, rounding aside.
func (w *Watcher) testDrift(f *Follower, check int) (Breach, bool) {
	law, d := &w.laws.Invariants[check], &f.drifts[check]
	chart, start := d.furthest, f.marks[len(f.marks)-min(max(d.away, 1), longestAway, len(f.marks))]
	err, r := w.seen[check].err, w.seen[check].relation
	scale, limit := w.scale(law, r), w.chartLimits[check].each[chart]
	mean, slack := d.means[chart]*scale, w.slackOf(law, r)
	x, limits := f.Value(law.Column), Span{}.widened(w.chartLimits[check].least*scale) // one for all its charts, to be stated
	return Breach{
		Column: law.Column, Subject: law.Column, Fault: Outside, Certain: true, Surprise: law.Charts[chart].surprise((math.Abs(mean) - slack) / scale), check: check,
		doubt: max(math.Abs(err), math.Abs(mean)) + scale, Line: start.line, Time: start.time,
		Relation: r, Error: err, Limits: limits, Drift: d.means[0] * scale, Expected: w.possible(law.Column, r, limits.shifted(x-err), x),
	}, math.Abs(err) > limit*scale && err*mean > 0 && (slack == 0 || !limits.widened(slack).holds(mean))
}
