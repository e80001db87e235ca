package measure

// Fault isolation by reconstruction (Dunia and Qin, 1998). One wrong value breaks its own laws and those of
// every column that goes by it. The culprit is the value which, put right, mends most of them and breaks
// fewest others.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
)

// worseFirst orders breaches. A law that expects the impossible has been misled by another column.
func worseFirst(a, b Breach) int {
	return cmp.Or(numeric.Count(known(b.Expected.Low))-numeric.Count(known(a.Expected.Low)), cmp.Compare(b.Surprise, a.Surprise))
}

// blameEach appends the first breach of each column as it stands, and takes its value to be missing.
func (w *Watcher) blameEach(f *Follower, broken, blamed []Breach) []Breach {
	for _, b := range broken {
		if known(f.Value(b.Column)) {
			b.Certain = !b.Tightened
			blamed = append(blamed, b)
			f.Set(b.Column, missing)
		}
	}
	f.deduce()
	return blamed
}

// blame returns the breach that best accounts for some broken checks, the worst of which come first.
func (w *Watcher) blame(f *Follower, broken []Breach) Breach {
	const mostTried = 6
	strained := w.strained(f, broken)
	var senior *Breach
	longest := 0
	for _, breaches := range [][]Breach{broken, strained} {
		for i := range breaches {
			if seniority := f.seniority(breaches[i].Column); seniority > longest {
				senior, longest = &breaches[i], seniority
			}
		}
	}
	if senior != nil { // a fault that goes on has the same cause
		return *senior
	}
	suspects := slices.Concat(broken[:min(len(broken), mostTried)], strained)
	best, most := suspects[0], 0.0
	troubles := map[int]float64{}
	for _, b := range suspects {
		if !known(b.Expected.Low) {
			continue
		}
		if _, ok := troubles[b.Column]; !ok {
			troubles[b.Column] = w.trouble(f, b.Column)
		}
		seen := f.Value(b.Column)
		f.Set(b.Column, b.Expected.middle())
		mended := troubles[b.Column] - w.trouble(f, b.Column)
		f.Set(b.Column, seen)
		if column := &w.laws.Columns[b.Column]; column.Measured() && !(Span{column.Low, column.High}).widened(column.Range/10).holds(seen) {
			mended += 0.5 // of columns that go by each other, it is the one that is like nothing seen before
		}
		if b.Tightened { // in doubt, the fault lies where it shows
			mended -= fitWeight
		}
		if mended > most {
			best, most = b, mended
		}
	}
	f.deduce()
	return best
}

// excused reports whether a breach may be the mere effect of a longer-standing fault in a column that its law
// reads. A control is not excused if it would be broken wherever that column's true value lay.
func (w *Watcher) excused(f *Follower, b Breach) bool {
	for _, c := range w.reads[b.check] {
		if c == b.Column || f.seniority(c) <= f.seniority(b.Column) {
			continue
		}
		if b.Switch == nil || !w.failsDespite(f, b.check, c, f.doubt(c)) {
			return true
		}
	}
	return false
}

// failsDespite reports whether a check fails even if a measurement may be off by some doubt.
func (w *Watcher) failsDespite(f *Follower, check, column int, doubt float64) bool {
	if !w.laws.Columns[column].Measured() || !known(doubt) {
		return false
	}
	slack := w.slacks[column]
	w.slacks[column] += doubt
	_, fails := w.test(f, check, w.usual)
	w.slacks[column] = slack
	return fails
}

// strained returns the laws of the other columns that the worst broken check reads, where those hold by
// their usual limits but the row is beyond all that they were learned from. Two columns that go by each
// other seldom break at quite the same error.
func (w *Watcher) strained(f *Follower, broken []Breach) (strained []Breach) {
	for _, c := range w.reads[broken[0].check] {
		if slices.ContainsFunc(broken, func(b Breach) bool { return b.Column == c }) {
			continue
		}
		for _, check := range w.readers[c] {
			if w.subjects[check] != c {
				continue
			}
			if b, fails := w.test(f, check, 0); fails {
				strained = append(strained, b)
			}
		}
	}
	return strained
}

// fitWeight is what an error of the usual size counts for, where a failed check counts for 1.
const fitWeight = 1e-3

// trouble counts the checks that go by a column and fail. How well the invariants fit settles a tie.
func (w *Watcher) trouble(f *Follower, column int) (trouble float64) {
	f.deduce()
	for _, check := range w.readers[column] {
		if _, fails := w.test(f, check, w.usual); fails {
			trouble++
		}
		if w.control(check) == nil && w.seen[check].relation != nil {
			seen := w.seen[check]
			trouble += fitWeight * min(math.Abs(seen.err)/seen.relation.scale(w.laws.Columns[w.subjects[check]].Grain), 8)
		}
	}
	return trouble
}

// unexplainedBy returns the broken checks that a culprit does not account for, and takes its value to be missing.
// A control is still broken if it would be wherever the true value lay, between the reading and what was expected.
func (w *Watcher) unexplainedBy(f *Follower, broken []Breach, culprit Breach) []Breach {
	c, left := culprit.Column, broken[:0]
	for _, b := range broken {
		switch {
		case b.Column == c:
		case !slices.Contains(w.reads[b.check], c):
			left = append(left, b)
		case b.Switch != nil && w.failsDespite(f, b.check, c, culprit.doubt):
			b.Sudden = true
			left = append(left, b)
		}
	}
	f.Set(c, missing)
	f.deduce()
	return left
}
