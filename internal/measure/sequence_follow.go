package measure

// Following a sequence through a log, as a nondeterministic automaton is run: by the set of steps that it may be in.

import (
	"math/bits"

	"github.com/piaget/piaget/internal/feature"
)

// A stepSet has a bit for each step, by its place.
type stepSet uint64

func (set stepSet) has(step int) bool { return set>>step&1 != 0 }
func (set stepSet) single() bool      { return bits.OnesCount64(uint64(set)) == 1 }

// A position is how far a sequence has come. The zero value knows nothing.
type position struct {
	visit
	earlier visit
	// At so many of the latest rows the signals were astray of the step, or some of them were missing.
	astray, blind int
	move          move
}

// A visit is a stay in a step.
type visit struct {
	// step is the likeliest of those that are possible.
	step     int
	possible stepSet
	// It has lasted so many rows, since a time. Unless it was seen to have begun, it may have lasted longer.
	rows  int
	since float64
	begun bool
}

// A move is what the latest row did to a position.
type move uint8

const (
	stayed   move = iota
	passing       // some signals have gone on to a next step, and the others have yet to
	advanced      // to a next step
	strayed       // the signals show no step at hand
	jumped        // to a step that does not come next
	located       // after a time of knowing too little
)

// mostBlind is the most rows with a signal missing through which a position is kept.
const mostBlind = 3

// follow returns the position after a row.
func (q *Sequence) follow(p position, s *feature.Series, row int) position {
	if s.Depth[row] == 0 {
		p = position{}
	}
	blind := p.blind
	p.rows++
	p.move, p.blind = stayed, 0
	for _, c := range q.Signals {
		if !known(s.Values[c][row]) {
			p.blind = blind + 1
		}
	}
	if p.possible.single() && p.blind == 0 && q.fits(p.step, p.step, s, row) { // as at most rows
		p.astray = 0
		return p
	}
	var showing, next stepSet
	for step := range q.Steps {
		if q.fits(step, step, s, row) {
			showing |= 1 << step
		}
	}
	between := false
	for i := range q.Switches {
		if from, to := int(q.Switches[i].From)-1, int(q.Switches[i].To)-1; p.possible.has(from) {
			next |= 1 << to
			between = between || q.fits(from, to, s, row)
		}
	}
	enter := func(steps stepSet, how move) position {
		begun := how == advanced && blind+p.blind == 0
		return position{visit: visit{q.nearest(steps, p.step), steps, 1, s.Time(row).Seconds, begun}, earlier: p.visit, blind: p.blind, move: how}
	}
	switch {
	case p.possible == 0 || p.blind > mostBlind:
		return enter(showing, located)
	case p.possible&showing != 0:
		p.possible &= showing
		p.step, p.astray = q.nearest(p.possible, p.step), 0
	case p.earlier.possible&showing != 0 && q.Glitch > 0 && p.rows <= q.Glitch+1 && (next&showing == 0 || q.Steps[p.step].Usual > 3*float64(q.Glitch)*q.Period):
		p.earlier.rows += p.rows - 1 // it was a glitch that looked like the next step
		return position{visit: p.earlier, blind: p.blind, move: located}
	case next&showing != 0:
		return enter(next&showing, advanced)
	case between && p.astray < q.Jitter:
		p.move = passing
		p.astray++
	case showing != 0 && blind > 0:
		return enter(showing, located)
	case showing != 0 && p.astray >= q.Glitch:
		return enter(showing, jumped)
	default:
		p.move = strayed
		p.astray++
	}
	return p
}

// fits reports whether each signal that is known at a row is as in one of two steps.
func (q *Sequence) fits(a, b int, s *feature.Series, row int) bool {
	for i, c := range q.Signals {
		if x := s.Values[c][row]; known(x) && x != q.Steps[a].Shows[i] && x != q.Steps[b].Shows[i] {
			return false
		}
	}
	return true
}

// nearest returns the first of some steps from one on, or that one if there are none.
func (q *Sequence) nearest(steps stepSet, from int) int {
	for ahead := range q.Steps {
		if step := (from + ahead) % len(q.Steps); steps.has(step) {
			return step
		}
	}
	return from
}

// value returns the step as its column holds it. It is missing while there is any doubt.
func (p position) value() float64 {
	if !p.possible.single() || p.move == strayed {
		return missing
	}
	return float64(p.step + 1)
}

// elapsed returns how long before a row a position's step began. The position is that of the row before.
func (q *Sequence) elapsed(p position, s *feature.Series, row int) float64 {
	if now := s.Time(row); q.Timed && now.Known() {
		return now.Seconds - p.since
	}
	return float64(p.rows) * q.Period
}

// AddSteps gives a series of the log's own columns those of the sequences' steps, for derived inputs to read.
func (l *Laws) AddSteps(s *feature.Series) {
	s.Values = append(s.Values, make([][]float64, len(l.Modes))...)
	for k := range l.Sequences {
		s.Values = append(s.Values, l.Sequences[k].decode(s))
	}
}

// decode returns the step's column for a series that has the signals.
func (q *Sequence) decode(s *feature.Series) []float64 {
	values := make([]float64, s.Len())
	var p position
	for row := range values {
		p = q.follow(p, s, row)
		values[row] = p.value()
	}
	return values
}

// deduceSteps sets each sequence's step by the row's signals, and returns the positions after the row.
func (f *Follower) deduceSteps() (after [mostSequences]position) {
	for k := range f.laws.Sequences {
		q := &f.laws.Sequences[k]
		after[k] = q.follow(f.positions[k], &f.Series, f.Row())
		f.Set(q.Column, after[k].value())
	}
	return after
}

// Likeliest returns the likeliest value of a mode or a step at the latest row that has ended, or NaN.
func (f *Follower) Likeliest(column int) float64 {
	for k := range f.laws.Sequences {
		if p := f.positions[k]; f.laws.Sequences[k].Column == column {
			if p.possible == 0 || p.blind > mostBlind && !p.possible.single() {
				return missing
			}
			return float64(p.step + 1)
		}
	}
	for lag := 1; lag <= min(f.Row(), int(f.Depth[f.Row()])); lag++ { // a mode lasts, though not every row shows it
		if x := f.Values[column][f.Row()-lag]; known(x) {
			return x
		}
	}
	return missing
}
