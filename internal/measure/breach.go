package measure

// Trying one law on the row in hand.

import (
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
)

// A Breach is a value that breaks one of its column's laws.
type Breach struct {
	// Column is the Subject of the law, or for a mode the measurement that shows it.
	Column, Subject int
	Fault           Fault
	// Expected is what the law allows there that the column could hold. For a symbol it is one number,
	// and it is NaN if a mode is at fault.
	Expected Span
	// Surprise is minus the natural logarithm of how often a normal row does as badly.
	Surprise float64
	// Tightened says that the law is broken only by a stricter limit than the usual, on other evidence of a fault.
	// Certain says that this law, or another that it accounts for, is broken by its usual limit.
	Tightened, Certain bool
	// Sudden says that no fault in another column accounts for it: it has jumped, or is too far off.
	// Back says that it has jumped back from an earlier jump.
	Sudden, Back bool

	// The law may be an invariant's Relation, whose errors had to be within Limits. It made this Error.
	Relation *Relation
	Error    float64
	Limits   Span
	// Rounded says that more was allowed, since the log is rounded more coarsely than the one learned from.
	Rounded bool
	// Drift, if not 0, is the mean of the relation's latest errors, which is what is too large.
	Drift float64
	// Or it is a Switch, of whose causes the nearest has the place Cause.
	Switch *Switch
	Cause  int
	// Or the column may keep its value for the Longest number of rows. It was first repeated at Line and Time.
	Longest, Line int
	Time          experience.Time

	check int
	doubt float64 // how far off the value may be
}

// test reports whether the row in hand fails a check, at a threshold of surprise.
func (w *Watcher) test(f *Follower, check int, threshold float64) (b Breach, fails bool) {
	if c := w.control(check); c != nil {
		b, fails = w.testControl(f, c, threshold)
	} else if w.outside(f, check) {
		b, fails = w.testEnvelope(f, check, threshold)
	}
	b.check = check
	return b, fails
}

func (w *Watcher) testEnvelope(f *Follower, check int, threshold float64) (Breach, bool) {
	law, seen := &w.laws.Invariants[check], w.seen[check]
	r, slack := seen.relation, w.slackOf(law, seen.relation)
	limits := w.limits(law.Column, r, w.usual)
	tightened := limits.widened(slack).holds(seen.err)
	if tightened {
		limits = w.limits(law.Column, r, threshold)
	}
	if limits.widened(slack).holds(seen.err) || w.borderline(f, law.Tree) {
		return Breach{}, false
	}
	x := f.Value(law.Column)
	doubt := 0.0 // an unusual level may well be read rightly
	if len(r.Terms) > 0 {
		doubt = math.Abs(seen.err) + limits.width()/2
	}
	return Breach{
		doubt:  doubt,
		Column: law.Column, Subject: law.Column, Fault: Outside, Relation: r, Error: seen.err, Limits: limits, Rounded: slack > limits.width()/20,
		Expected:  w.possible(law.Column, r, limits.widened(slack).shifted(x-seen.err), x),
		Surprise:  max(r.Over.surprise(seen.err-slack), r.Under.surprise(-seen.err-slack)),
		Tightened: tightened,
	}, true
}

// limits is [Relation.Limits], worked out once.
func (w *Watcher) limits(column int, r *Relation, threshold float64) Span {
	key := limitsKey{r, threshold}
	limits, ok := w.knownLimits[key]
	if !ok {
		limits = r.Limits(column, threshold)
		w.knownLimits[key] = limits
	}
	return limits
}

type limitsKey struct {
	relation  *Relation
	threshold float64
}

// possible returns the part of what a relation allows that its column could hold, given that it held x.
// That is the part within the column's extent, if any is. Else the column may have moved on since it was
// learned, and it is the part within the limits of its level, or failing that the whole extent.
func (w *Watcher) possible(column int, r *Relation, allowed Span, x float64) Span {
	level := w.levels[column]
	if level == nil {
		return allowed
	}
	extent := Span{w.laws.Columns[column].Low, w.laws.Columns[column].High}
	if common := allowed.within(extent); common.width() >= 0 && (level.Wander < extent.width() || len(r.Terms) == 0 || extent.holds(allowed.middle())) {
		return common
	}
	bounds := w.limits(column, level, w.usual).shifted(level.Constant)
	if extent.Low >= 0 && x >= 0 {
		bounds.Low = max(bounds.Low, 0)
	}
	if common := allowed.within(bounds); common.width() >= 0 {
		return common
	}
	if extent.holds(x) {
		return Span{missing, missing}
	}
	return extent
}

// borderline reports whether rounding, or a threshold that is a little off, could have sent
// the row in hand down the wrong branch of a tree.
func (w *Watcher) borderline(f *Follower, t *Tree[Relation]) bool {
	for t.Test != nil {
		x := f.At(t.Test.Feature, f.Row())
		if t.Test.Compares() && math.Abs(x-t.Test.Threshold) <= t.Test.Margin+w.slack(t.Test.Feature) || f.switchedWithinStride(t.Test) {
			return true
		}
		if t.Test.Passes(x) {
			t = t.Yes
		} else {
			t = t.No
		}
	}
	return false
}

func (w *Watcher) testControl(f *Follower, c *Control, threshold float64) (Breach, bool) {
	s, row := &f.Series, f.Row()
	from, to := f.Last(c.Column), f.Value(c.Column)
	if usual := w.bypassed(c, from, to); usual != nil {
		return Breach{Column: c.Column, Subject: c.Column, Fault: TooSoon, Switch: usual, Expected: Span{usual.To, usual.To}, Surprise: w.usual, doubt: missing}, true
	}
	for i := range c.Switches {
		sw := &c.Switches[i]
		if sw.From != from || to != from && to != sw.To {
			continue
		}
		b := Breach{Column: c.Column, Subject: c.Column, Fault: TooSoon, Switch: sw, Expected: Span{from, from}, doubt: missing}
		tail, sign := &sw.Early, -1.0
		if to == from {
			b.Fault, b.Expected = Overdue, Span{sw.To, sw.To}
			tail, sign = &sw.Late, 1
		}
		if due, _ := sw.due(s, row, nil); !(sign*due > 0 && tail.surprise(sign*due) > threshold) {
			continue
		}
		due, cause := sw.due(s, row, func(g feature.Feature) float64 {
			if g.Seconds && sign < 0 { // it may have started any time since the row before
				return max(s.Interval(row)-w.laws.Clock.Step, 0)
			}
			return -sign * w.slack(g)
		})
		b.Cause, b.Surprise = cause, tail.surprise(sign*due)
		b.Tightened = b.Surprise <= w.usual
		if m := w.laws.Mode(c.Column); m != nil {
			b.Column, b.Expected = m.Measurement, Span{missing, missing}
		}
		if sign*due > 0 && b.Surprise > threshold {
			return b, true
		}
	}
	return Breach{}, false
}

// bypassed returns the usual way for a status to leave a value, if it has taken one that many departures never did.
func (w *Watcher) bypassed(c *Control, from, to float64) (usual *Switch) {
	const fewest = 12
	if from == to || !known(to) || w.laws.undersampled {
		return nil
	}
	departures := 0
	for i := range c.Switches {
		sw := &c.Switches[i]
		if sw.From != from {
			continue
		}
		if sw.To == to || sw.Count == 1 { // where some way was taken just once, others are still to come
			return nil
		}
		departures += sw.Count
		if usual == nil || sw.Count > usual.Count {
			usual = sw
		}
	}
	if departures < fewest {
		return nil
	}
	return usual
}
