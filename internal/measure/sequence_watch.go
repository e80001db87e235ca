package measure

// Checking a row against the sequences.

import (
	"math"
	"slices"
)

// A Misstep is a row at which a sequence is not followed.
type Misstep struct {
	Sequence *Sequence
	Fault    Fault
	// Step is the place of the one that it was in. If it has Jumped, it is now in the one at To.
	Step, To int
	// Signal is the place of one that shows the fault, and Expected the value that it should have had.
	Signal   int
	Expected float64
	// A step that is Slow or Hasty has Lasted so long.
	Lasted float64
}

// The faults of sequences. A way out of a step may also be taken [TooSoon] for its cause, or be [Overdue].
const (
	Jumped Fault = "jumped" // to a step that does not come next
	Astray Fault = "astray" // the signals show no step at hand
	Slow   Fault = "slow"
	Hasty  Fault = "hasty"
)

// Missteps returns those at a follower's row in hand, whose results have been set. Ask before [Watcher.Check].
func (w *Watcher) Missteps(f *Follower) (missteps []Misstep) {
	const upset = 3 // steps that begin after a fault
	for k, after := range f.deduceSteps() {
		if k == len(w.laws.Sequences) {
			break
		}
		m := w.misstep(&w.laws.Sequences[k], f, f.positions[k], after)
		if m.Fault != "" {
			missteps = append(missteps, m)
			f.upset[k] = upset
			if m.Fault == Jumped { // it may not have been where it seemed
				f.Values[m.Sequence.Column][f.Row()-1] = missing
			}
		} else if after.rows == 1 {
			f.upset[k] = max(f.upset[k]-1, 0)
		}
	}
	return missteps
}

// Upset reports whether a sequence, given by its place, has had a fault so lately that more may follow from it.
func (f *Follower) Upset(sequence int) bool { return f.upset[sequence] > 0 }

// misstep judges the move from one position to another. It has no fault if that is in order.
func (w *Watcher) misstep(q *Sequence, f *Follower, before, after position) Misstep {
	m := Misstep{Sequence: q, Step: before.step, To: after.step}
	next := q.usualNext(before.step)
	switch {
	case after.move == located || after.blind > 0:
		return m
	case after.move == jumped:
		m.Fault = Jumped
	case after.move == strayed && after.astray > q.Glitch:
		m.Fault = Astray
		if !q.fits(before.step, next, &f.Series, f.Row()) {
			next = before.step
		}
	default:
		w.judgeTiming(&m, f, before, after)
	}
	if m.Fault == Hasty || m.Fault == TooSoon {
		next = before.step
	}
	for i, c := range slices.Backward(q.Signals) {
		if x := q.Steps[next].Shows[i]; m.Fault != "" && (f.Value(c) != x || after.move == advanced && next == after.step && x != q.Steps[before.step].Shows[i]) {
			m.Signal, m.Expected = i, x
		}
	}
	return m
}

// judgeTiming finds fault with a step that ends against its cause, lasts too long, or is over too soon.
func (w *Watcher) judgeTiming(m *Misstep, f *Follower, before, after position) {
	q := m.Sequence
	if b, fails := w.testControl(f, &q.Control, w.usual); fails && after.move != passing {
		m.Fault = b.Fault
		return
	}
	limits := q.limits(before.step, w.usual)
	m.Lasted = q.elapsed(before, &f.Series, f.Row())
	switch {
	case !before.possible.single() || before.blind > 0:
	case m.Lasted > limits.High:
		m.Fault = Slow
	case m.Lasted < limits.Low && before.begun && after.move == advanced && q.Glitch == 0 && !q.flickered(before, after):
		m.Fault = Hasty
	}
}

// flickered reports whether a step was left for an optional one before it, or comes after such a one. It may then be only part of a stay.
func (q *Sequence) flickered(before, after position) bool {
	back := func(from, to int) bool {
		return slices.ContainsFunc(q.Switches, func(sw Switch) bool { return int(sw.From) == from+1 && int(sw.To) == to+1 && to+1 == from })
	}
	return back(before.step, after.step) || back(before.step, before.earlier.step)
}

// limits returns how long a step, given by its place, may last at a threshold of surprise for a row.
func (q *Sequence) limits(place int, threshold float64) Span {
	step := &q.Steps[place]
	if step.Long.Rows == 0 {
		return Span{0, math.Inf(1)}
	}
	slack := float64(q.Jitter+q.Glitch) * q.Period
	return Span{math.Exp(-step.Short.reach(threshold)) - slack, math.Exp(step.Long.reach(threshold)) + slack}
}

// usualNext returns the place of the step that most often follows the one at a place.
func (q *Sequence) usualNext(step int) int {
	next, most := (step+1)%len(q.Steps), 0
	for i := range q.Switches {
		if sw := &q.Switches[i]; int(sw.From)-1 == step && sw.Count > most {
			next, most = int(sw.To)-1, sw.Count
		}
	}
	return next
}
