package measure

// Checking a row against the invariants and the controls.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/tree"
)

// A Watcher finds the values that break laws. It serves all the episodes of one log.
type Watcher struct {
	laws *Laws
	// A law is broken at a threshold of surprise: the usual one, or a lower one while a fault goes on.
	usual, tightened float64
	// Checks are numbered with the invariants first, then the controls. Readers lists, by column,
	// those that go by its value at the row in hand, and reads is its inverse.
	readers, reads [][]int
	features       [][]feature.Feature // by check
	subjects       []int               // by check
	// These are by column, and are kept for the measurements.
	levels       []*Relation
	roundings    []rounding
	slacks       []float64
	measurements []int
	slackened    bool // some slack is not 0

	compiled    []*Tree[compiled] // by invariant
	blurred     []bool            // by invariant: a row may be sent down the wrong branch of its tree
	charted     []int             // the checks that have charts
	chartLimits []chartLimits     // by invariant
	seen        []outcome         // by invariant, as last tested
	knownLimits map[limitsKey]Span
}

type outcome struct {
	err      float64
	relation *Relation
}

// Watch returns a watcher that, on a log like the one learned from, should find at most the given
// share of rows at fault.
func (l *Laws) Watch(falseAlarms float64) *Watcher {
	const prolonging = 0.05 // the share of normal rows that may pass for part of an incident under way
	w := &Watcher{
		laws: l, usual: l.Threshold(falseAlarms), tightened: l.Threshold(max(falseAlarms, prolonging)),
		readers: make([][]int, len(l.Columns)), roundings: make([]rounding, len(l.Columns)), slacks: make([]float64, len(l.Columns)),
		seen: make([]outcome, len(l.Invariants)), knownLimits: map[limitsKey]Span{},
	}
	for c := range l.Columns {
		w.levels = append(w.levels, l.level(c))
		if l.Columns[c].Measured() {
			w.measurements = append(w.measurements, c)
		}
	}
	pattern := l.Follow()
	for check, law := range l.Invariants {
		w.compiled = append(w.compiled, compile(law.Tree, law.Column, pattern))
		blurred := false
		for tests := range tree.Leaves(law.Tree) {
			blurred = blurred || l.stride > 1 || slices.ContainsFunc(tests, feature.Test.Compares)
		}
		w.blurred = append(w.blurred, blurred)
		if law.Charts != (Charts{}) {
			w.charted = append(w.charted, check)
		}
		w.chartLimits = append(w.chartLimits, law.Charts.limits(w.usual))
	}
	for i := range len(l.Invariants) + len(l.Controls) {
		column, features := w.subject(i)
		w.subjects = append(w.subjects, column)
		w.features = append(w.features, features)
		w.reads = append(w.reads, l.present(append(features, feature.Feature{Column: column})))
		for _, c := range w.reads[i] {
			w.readers[c] = append(w.readers[c], i)
		}
	}
	return w
}

// Sources returns the columns in which a fault may have led to a breach: those that its law goes by, at any
// lag. A level, or a column that stands still, may be upset by any that the column's laws go by.
func (w *Watcher) Sources(b Breach) (sources []int) {
	own := b.Switch != nil || b.Relation != nil && len(b.Relation.Terms) > 0
	shown := func(c int) int {
		if m := w.laws.Mode(c); m != nil {
			return m.Measurement
		}
		return c
	}
	for check, subject := range w.subjects {
		if shown(subject) != b.Column || own && check != b.check {
			continue
		}
		for _, c := range columnsOf(w.features[check]) {
			sources = lists.Including(sources, shown(c))
		}
	}
	return sources
}

func (w *Watcher) subject(check int) (column int, reads []feature.Feature) {
	if c := w.control(check); c != nil {
		return c.Column, c.features()
	}
	return w.laws.Invariants[check].Column, w.laws.Invariants[check].features()
}

func (w *Watcher) control(check int) *Control {
	if check < len(w.laws.Invariants) {
		return nil
	}
	return &w.laws.Controls[check-len(w.laws.Invariants)]
}

// present returns the columns whose values at the row in hand some features go by. For a mode that is
// the measurement which shows it, and for a step its signals.
func (l *Laws) present(features []feature.Feature) (columns []int) {
	for _, g := range features {
		if m := l.Mode(g.Column); m != nil && g.Lag == 0 {
			columns = append(columns, m.Measurement)
		} else if q := l.Sequence(g.Column); q != nil && g.Lag == 0 {
			columns = append(columns, q.Signals...)
		} else if g.Lag == 0 {
			columns = append(columns, g.Columns()...)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// mostIsolated is the number of faults in a row that are told apart. Past that the whole plant is off, and each takes longer.
const mostIsolated = 8

// Check returns the breaches at a follower's row in hand, whose results have been set. It blames as
// few values as it can, and takes those to be missing from then on, so that they upset nothing else.
func (w *Watcher) Check(f *Follower, line int) (blamed []Breach) {
	w.noteDigits(f)
	f.ageShift()
	f.ageFaults()
	blamed = w.stuck(f, line)
	f.deduce()
	var broken, faint []Breach
	for check := range w.subjects {
		if check < len(w.laws.Invariants) && !w.outside(f, check) {
			continue
		}
		switch b, fails := w.test(f, check, w.threshold(f)); {
		case !fails:
		case b.Tightened && !f.blamedLately(b.Column):
			faint = append(faint, b)
		default:
			broken = append(broken, b)
		}
	}
	slices.SortStableFunc(broken, worseFirst)
	for len(broken) > 0 {
		if len(blamed) >= mostIsolated {
			blamed = w.blameEach(f, broken, blamed)
			break
		}
		if w.onlyEffects(f, broken) {
			faint = append(broken, faint...)
			break
		}
		culprit := w.blame(f, broken)
		// A control that is broken in spite of a fault in what it reads has a fault of its own.
		culprit.Sudden = culprit.Sudden || culprit.Switch != nil && slices.ContainsFunc(w.reads[culprit.check], func(c int) bool {
			return c != culprit.Column && f.seniority(c) > 0
		})
		if i := slices.IndexFunc(broken, func(b Breach) bool { return b.Column == culprit.Column && w.jumps(b) }); i >= 0 {
			culprit.Sudden = true
			culprit.Back = f.noteJump(broken[i])
		}
		for _, b := range broken {
			if b.Column == culprit.Column {
				culprit.doubt = max(culprit.doubt, b.doubt)
			}
			// Its own limit may be the tightened one, and the evidence another's usual one.
			culprit.Certain = culprit.Certain || !b.Tightened && slices.Contains(w.reads[b.check], culprit.Column)
		}
		if f.Shifted() == culprit.Column {
			culprit.doubt = max(culprit.doubt, f.doubt(culprit.Column))
		}
		broken = w.unexplainedBy(f, broken, culprit)
		blamed = append(blamed, culprit)
	}
	blamed = w.drifting(f, line, blamed)
	if blamed == nil && faint != nil { // enough to show that a fault goes on, but not to blame a value
		blamed = faint[:1]
	}
	for _, b := range blamed {
		f.noteFault(b)
	}
	return blamed
}

// onlyEffects reports whether some breaches are all excused, and none is of the column that excuses them.
func (w *Watcher) onlyEffects(f *Follower, broken []Breach) bool {
	return !slices.ContainsFunc(broken, func(b Breach) bool { return b.Sudden || !w.excused(f, b) })
}

// jumps reports whether a breach is of an envelope around its column's last value.
func (w *Watcher) jumps(b Breach) bool {
	return b.Relation != nil && slices.Contains(w.features[b.check], feature.Feature{Column: b.Column, Lag: 1})
}

// threshold returns the surprise at which a check fails. While a fault goes on, less evidence of it will do.
func (w *Watcher) threshold(f *Follower) float64 {
	if f.troubled() {
		return w.tightened
	}
	return w.usual
}

// Borderline reports whether a measurement at the row in hand is so near the edge of its band that
// rounding may have put it there.
func (w *Watcher) Borderline(f *Follower, column int) bool {
	return slices.ContainsFunc(w.laws.Thresholds[column], func(t feature.Test) bool {
		return math.Abs(f.Value(column)-t.Threshold) <= w.slacks[column]+t.Margin
	})
}
