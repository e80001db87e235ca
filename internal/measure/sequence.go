package measure

// Step sequences, as in a sequential function chart (IEC 61131-3): a cycle of steps, in each of which some
// statuses, its signals, hold still. The step is a column that no log reports, as a mode is.

import (
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A Sequence is a machine's cycle. Its control is that of the step's column, whose values count the steps
// from 1. It has a switch for each way from one step to another.
type Sequence struct {
	Control
	Signals []int  `json:"signals"`
	Steps   []Step `json:"steps"`
	// Cycles is the number that were seen whole. So many Exceptions among them took a way that it lacks.
	Cycles     int `json:"cycles"`
	Exceptions int `json:"exceptions,omitempty"`
	// Durations are in seconds if it is Timed, and otherwise in rows. Period is that of a usual row.
	Timed  bool    `json:"timed,omitempty"`
	Period float64 `json:"period"`
	// Jitter is the most rows by which signals that switch together may be apart, and Glitch the most
	// for which they may show what no step at hand does.
	Jitter int `json:"jitter"`
	Glitch int `json:"glitch,omitempty"`
}

// A Step is a part of a cycle. Several may show the same.
type Step struct {
	// Shows holds each signal's value.
	Shows  []float64 `json:"shows"`
	Visits int       `json:"visits"`
	// Usual is its median duration, and Lasts the span of all but faults.
	Usual float64 `json:"usual"`
	Lasts Span    `json:"lasts"`
	// Short and Long are the tails of the duration's logarithm, since a wait may take many times the usual.
	Short Tail `json:"short"`
	Long  Tail `json:"long"`
}

// The most steps of a sequence, which is what a stepSet holds, and the most sequences of some laws.
const mostSteps, mostSequences = 64, 4

// Sequence returns the one whose step a column is, or nil.
func (l *Laws) Sequence(column int) *Sequence {
	if i := slices.IndexFunc(l.Sequences, func(q Sequence) bool { return q.Column == column }); i >= 0 {
		return &l.Sequences[i]
	}
	return nil
}

// Sequenced reports whether a column is a signal of some sequence.
func (l *Laws) Sequenced(column int) bool {
	return slices.ContainsFunc(l.Sequences, func(q Sequence) bool { return slices.Contains(q.Signals, column) })
}

// Shows returns the signals' values in the step that has a number.
func (q *Sequence) Shows(step float64) []float64 { return q.Steps[int(step)-1].Shows }

// Optional reports whether normal cycles may go without a step, which is given by its place.
func (q *Sequence) Optional(step int) bool {
	ahead := func(from, to float64) int { return (int(to-from) + len(q.Steps)) % len(q.Steps) }
	return slices.ContainsFunc(q.Switches, func(sw Switch) bool {
		passed := ahead(sw.From, float64(step+1))
		return sw.Count > 0 && sw.To != sw.From-1 && passed > 0 && passed < ahead(sw.From, sw.To)
	})
}

// expect returns the likeliest value of the i-th signal at a row and its probability, from what is known
// before the row, with the likeliest switch of steps that would give it.
func (q *Sequence) expect(i int, s *feature.Series, row int) (value, probability float64, by *Switch) {
	last := s.At(feature.Feature{Column: q.Signals[i], Lag: 1}, row)
	from := s.At(feature.Feature{Column: q.Column, Lag: 1}, row)
	if !known(from) {
		return q.guess(i, last)
	}
	if !known(last) {
		last = q.Shows(from)[i]
	}
	stays, likeliest := 1.0, 0.0
	for j := range q.Switches {
		if sw := &q.Switches[j]; sw.From == from && sw.Count > 0 && q.Shows(sw.To)[i] != last {
			p := sw.probability(s, row)
			stays -= p
			if p > likeliest {
				likeliest, by = p, sw
			}
		}
	}
	if by == nil { // a fault is always possible
		return last, 1 - 0.5/float64(q.Held[int(from)-1]+1), nil
	}
	if stays >= likeliest {
		return last, stays, nil
	}
	return q.Shows(by.To)[i], likeliest, by
}

// guess is expect where the step is in doubt: the signal stays as it last was, or else has its usual value.
func (q *Sequence) guess(i int, last float64) (value, probability float64, by *Switch) {
	value = last
	if !known(last) {
		value = q.Steps[slices.Index(q.Held, slices.Max(q.Held))].Shows[i]
	}
	all, held, left := 1.0, 0.5, 0.25
	for step, rows := range q.Held {
		all += float64(rows)
		if q.Steps[step].Shows[i] == value {
			held += float64(rows)
		}
	}
	if !known(last) {
		return value, held / all, nil
	}
	for _, sw := range q.Switches {
		if q.Shows(sw.From)[i] == value && q.Shows(sw.To)[i] != value {
			left += float64(sw.Count)
		}
	}
	return value, 1 - left/held, nil
}

// forecastSignals is [Follower.prepare] for the signals that have no control of their own.
func (f *Follower) forecastSignals(forecasts []Forecast) {
	s, row := &f.Series, f.Row()
	for k := range f.laws.Sequences {
		q := &f.laws.Sequences[k]
		for i, c := range f.laws.leftTo(q) {
			var forecast Forecast
			forecast.Value, forecast.Probability, forecast.Switch = q.expect(i, s, row)
			s.Derive(feature.Feature{Kind: feature.Expected, Column: c})[row] = forecast.Value
			if forecasts != nil {
				forecasts[c] = forecast
			}
		}
	}
}

// leftTo yields the place and the column of each signal that a sequence has to predict.
func (l *Laws) leftTo(q *Sequence) func(yield func(i, column int) bool) {
	return func(yield func(i, column int) bool) {
		for i, c := range q.Signals {
			if l.Columns[c].Role == feature.Result && l.Control(c) == nil && !yield(i, c) {
				return
			}
		}
	}
}

// drawSignals draws each sequence's next step, and sets the signals that are missing to what that shows.
func (f *Follower) drawSignals(rng *rand.Rand) {
	for k := range f.laws.Sequences {
		q := &f.laws.Sequences[k]
		shows := q.Shows(q.draw(float64(f.positions[k].step+1), &f.Series, f.Row(), rng))
		for i, c := range f.laws.leftTo(q) {
			if !known(f.Value(c)) {
				f.Set(c, shows[i])
			}
		}
	}
}

// draw returns the step at a row, given that of the row before. A step that no cycle left so early is not left.
func (q *Sequence) draw(from float64, s *feature.Series, row int, rng *rand.Rand) float64 {
	luck := rng.Float64()
	for i := range q.Switches {
		if sw := &q.Switches[i]; sw.From == from && sw.Count > 0 {
			odds := leafAt(sw.Odds, s, row)
			if odds == nil {
				odds = &Odds{sw.Count, sw.Chances}
			}
			luck -= float64(odds.Events) / float64(max(odds.Rows, 1))
			if luck < 0 {
				return sw.To
			}
		}
	}
	return from
}

// valid reports whether a decoded sequence can be followed in a log of so many columns.
func (q *Sequence) valid(columns int) bool {
	isStep := func(x float64) bool { return x >= 1 && x <= float64(len(q.Steps)) && x == float64(int(x)) }
	sound := len(q.Signals) > 0 && len(q.Steps) > 0 && len(q.Steps) <= mostSteps && len(q.Held) == len(q.Steps) && q.Period > 0
	for _, c := range q.Signals {
		sound = sound && c >= 0 && c < columns
	}
	for _, step := range q.Steps {
		sound = sound && len(step.Shows) == len(q.Signals)
	}
	for _, sw := range q.Switches {
		sound = sound && isStep(sw.From) && isStep(sw.To) && !slices.Equal(q.Shows(sw.From), q.Shows(sw.To))
	}
	return sound
}
