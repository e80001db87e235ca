package measure

// Carrying laws over to a log with another sampling rate. Timers go by the clock, lags are stretched to span the
// same time, and what cannot be told at the new rate is left out.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/regress"
)

// A resampling has so many new rows for each one that was learned from. That is 0 if they come at any time.
type resampling struct {
	clock feature.Clock
	rows  float64
	// fastest holds, by column, the largest usual step of a reading that some control goes by.
	fastest map[int]float64
}

// unevenness is how much further than usual a reading may move.
const unevenness = 2

// Resampled returns the laws for rows that come at another period, or at any time if that is 0.
func (l *Laws) Resampled(period float64) *Laws {
	if !l.Clock.Regular {
		return l
	}
	r := resampling{clock: l.Clock, fastest: l.fastestSteps()}
	if period > 0 {
		r.rows = l.Clock.Step / period
	}
	laws := *l
	laws.Clock.Regular = false // so that no count of rows is worded as a time
	laws.undersampled = r.rows < 1
	laws.stride = r.stride()
	laws.Derived, laws.Controls = nil, nil
	laws.Invariants, laws.Stillness = nil, nil
	for _, test := range l.Derived {
		laws.Derived = append(laws.Derived, r.clock.InSeconds(test))
	}
	for _, c := range l.Controls {
		laws.Controls = append(laws.Controls, r.control(c, l.isMode(c.Column)))
	}
	laws.Sequences = nil
	for _, q := range l.Sequences {
		laws.Sequences = append(laws.Sequences, r.sequence(q))
	}
	laws.Modes = slices.Clone(l.Modes)
	for i, m := range l.Modes {
		if m.Change {
			laws.Modes[i].Relations = &Tree[[2]Relation]{Leaf: &[2]Relation{}}
		}
	}
	for _, law := range l.Invariants {
		if tree := r.invariant(law.Column, law.Tree); tree != nil {
			laws.Invariants = append(laws.Invariants, Law{Column: law.Column, Tree: tree})
		}
	}
	for _, still := range l.Stillness {
		laws.Stillness = append(laws.Stillness, r.stillness(still))
	}
	return &laws
}

// stride returns the new rows that stand for one step of a relation, or 0 if no whole number of them does.
func (r resampling) stride() int {
	const most, near = 256, 0.1
	whole := math.Round(r.rows)
	if whole < 1 || whole > most || math.Abs(whole-r.rows) > near*r.rows {
		return 0
	}
	return int(whole)
}

func (l *Laws) fastestSteps() map[int]float64 {
	fastest := map[int]float64{}
	for _, c := range l.Controls {
		for _, sw := range c.Switches {
			for _, cause := range sw.Causes {
				for j, test := range cause.Tests {
					if test.Compares() && !test.Timer() {
						fastest[test.Column] = max(fastest[test.Column], cause.Steps[j])
					}
				}
			}
		}
	}
	return fastest
}

func (r resampling) control(c Control, ofMode bool) Control {
	c.Switches = slices.Clone(c.Switches)
	for i, sw := range c.Switches {
		c.Switches[i] = r.switchOf(sw)
		if ofMode {
			c.Switches[i].Early, c.Switches[i].Late = Tail{}, Tail{}
		}
	}
	return c
}

// sequence allows jitter and glitches as much time as before, and lets a step that is shorter than a row go unseen.
func (r resampling) sequence(q Sequence) Sequence {
	q.Control = r.control(q.Control, false)
	if r.rows == 0 {
		return q
	}
	q.Period /= r.rows
	q.Jitter, q.Glitch = int(math.Ceil(float64(q.Jitter)*r.rows)), int(math.Ceil(float64(q.Glitch)*r.rows))
	for i := 0; i < len(q.Switches); i++ {
		into := q.Switches[i]
		for _, out := range q.Switches {
			past := func(sw Switch) bool { return sw.From == into.From && sw.To == out.To }
			if out.From == into.To && q.Steps[int(into.To)-1].Lasts.Low < q.Period && !slices.ContainsFunc(q.Switches, past) {
				q.Switches = append(q.Switches, Switch{From: into.From, To: out.To, Odds: &Tree[Odds]{Leaf: &Odds{}}})
			}
		}
	}
	return q
}

// switchOf allows a switch a step more either way, since training placed it no better. Where rows are further
// apart, a reading may also have turned back by the row that shows the switch, and a pulse may not show at all.
func (r resampling) switchOf(sw Switch) Switch {
	room := 1.0
	sw.Odds = r.odds(sw.Odds)
	sw.Causes = slices.Clone(sw.Causes)
	for i, cause := range sw.Causes {
		cause.Tests, cause.Steps = slices.Clone(cause.Tests), slices.Clone(cause.Steps)
		for j, test := range cause.Tests {
			switch {
			case test.Timer():
				cause.Steps[j] = r.clock.Step
			case test.OfClock():
			case r.rows == 0 && test.Lag > 1:
				sw.Early, sw.Late = Tail{}, Tail{}
			case r.rows == 0 || r.rows < 1 && !test.Compares():
				sw.Early = Tail{}
			case r.rows < 1:
				room = max(room, unevenness*r.fastest[test.Column]/cause.Steps[j]/r.rows)
			}
			cause.Tests[j] = r.test(test)
		}
		sw.Causes[i] = cause
	}
	sw.Early.Edge = max(sw.Early.Edge, 0) + room
	sw.Late.Edge = max(sw.Late.Edge, 0) + 2 // a timer is a step overdue on its very threshold
	return sw
}

func (r resampling) test(t feature.Test) feature.Test {
	if !t.Timer() && r.rows > 0 {
		t.Lag = min(int(math.Ceil(float64(t.Lag)*r.rows)), 1<<13)
	}
	return r.clock.InSeconds(t)
}

func (r resampling) odds(t *Tree[Odds]) *Tree[Odds] {
	if t.Test == nil {
		return t
	}
	return &Tree[Odds]{Test: new(r.test(*t.Test)), Yes: r.odds(t.Yes), No: r.odds(t.No)}
}

// invariant returns a tree with its lags stretched, or nil if they cannot be.
func (r resampling) invariant(column int, t *Tree[Relation]) *Tree[Relation] {
	if t.Test != nil {
		test, ok := *t.Test, false
		test.Feature, ok = r.stretched(test.Feature)
		yes, no := r.invariant(column, t.Yes), r.invariant(column, t.No)
		if !ok || yes == nil || no == nil {
			return nil
		}
		return &Tree[Relation]{Test: &test, Yes: yes, No: no}
	}
	relation := *t.Leaf
	relation.Terms = nil
	if r.rows > 0 && r.rows < 1 && t.Leaf.Terms == nil { // a controller that acts as seldom lets its reading overshoot
		overshoot := unevenness * r.fastest[column] * (1/r.rows - 1)
		relation.Under.Edge += overshoot
		relation.Over.Edge += overshoot
	}
	for _, term := range withoutChanges(t.Leaf.Terms) {
		term.Product = slices.Clone(term.Product)
		for i, factor := range term.Product {
			g, ok := r.stretched(factor.Feature)
			if !ok {
				return nil
			}
			term.Product[i].Feature = g
		}
		relation.Terms = append(relation.Terms, term)
	}
	return &Tree[Relation]{Leaf: &relation}
}

// stretched returns a feature that looks as far back in time, if there is one.
func (r resampling) stretched(g feature.Feature) (feature.Feature, bool) {
	ok := (g.Kind == feature.Value || g.Kind == feature.Schedule || g.Kind == feature.Difference) && (g.Lag == 0 || r.stride() > 0)
	g.Lag *= r.stride()
	return g, ok
}

// withoutChanges writes each change among some terms as one value less another.
func withoutChanges(terms []regress.Term) (plain []regress.Term) {
	for _, term := range terms {
		if g := term.Product[0].Feature; g.Kind == feature.Change && term.Is(g) {
			g.Kind = feature.Value
			plain = append(plain, regress.Term{Product: regress.Plain(g), Weight: term.Weight})
			term = regress.Term{Product: regress.Plain(g.Earlier()), Weight: -term.Weight}
		}
		plain = append(plain, term)
	}
	return plain
}

// stillness allows for the longer stays that more rows make. A reading may be refreshed no more often than before.
func (r resampling) stillness(s Stillness) Stillness {
	if r.rows == 0 {
		return Stillness{Column: s.Column}
	}
	longer := max(r.rows, 1)
	s.Repeats.Edge = (s.Repeats.Edge+1)*longer - 1
	s.Repeats.Decay *= longer
	s.LongestRests = slices.Clone(s.LongestRests)
	for i, rows := range s.LongestRests {
		s.LongestRests[i] = int(float64(rows) * longer)
	}
	return s
}

// switchedWithinStride reports whether a status that a test reads has switched within the stretched step of a
// relation, which then holds for neither value.
func (f *Follower) switchedWithinStride(t *feature.Test) bool {
	if f.laws.stride < 2 || t.Compares() || t.OfClock() {
		return false
	}
	for lag := 1; lag <= t.Lag+f.laws.stride; lag++ {
		if f.At(feature.Feature{Column: t.Column, Lag: lag}, f.Row()) != f.Value(t.Column) {
			return true
		}
	}
	return false
}
