package measure

// On-delay timers, as a PLC has them: a switch comes once a reading has stayed beyond a threshold for some time.
// Unlike a lag, that passes over a brief excursion, and can go by the clock.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// withOnDelay returns some causes, or shorter ones with an on-delay timer in place of their first threshold on a reading.
func (q *causeSearch) withOnDelay(causes [][]feature.Test) [][]feature.Test {
	tests := slices.Concat(causes...)
	at := slices.IndexFunc(tests, func(t feature.Test) bool { return t.Kind == feature.Value && t.Measured(q.Columns) })
	if at < 0 || q.exact(causes) && len(tests) == 1 {
		return causes
	}
	timer := feature.Feature{Kind: feature.TimeBelow, Column: tests[at].Column, Seconds: q.Clock.Irregular()}
	if tests[at].Rising() {
		timer.Kind = feature.TimeAbove
	}
	best, ok := q.bestOnDelay(timer)
	if !ok {
		return causes
	}
	// A timer that all but keeps step with the threshold's first passing only smooths its noise.
	wrong, _ := q.judge(causes)
	timed := q.account([]candidate{best})
	if fewer, _ := q.judge(timed); 3*fewer > wrong {
		return causes
	}
	return q.shorter(causes, timed)
}

// bestOnDelay searches for a timer's threshold on ever finer grids. For each, one sweep finds the time.
func (q *causeSearch) bestOnDelay(timer feature.Feature) (best candidate, ok bool) {
	const grid, rounds, mostRows = 12, 4, 1 << 13
	column := &q.Columns[timer.Column]
	recent := *q.study
	recent.Series = q.Latest(mostRows)
	first := q.Len() - recent.Len()
	var rows []int32
	for _, row := range filter(q.rows, func(row int) bool { return row > first }) {
		rows = append(rows, row-int32(first))
	}
	happens := func(row int) bool { return q.happens(row + first) }
	span := Span{column.Low, column.High}
	for range rounds {
		step := span.width() / grid
		for i := range grid {
			timer.Is = numeric.Nearby(span.Low+(float64(i)+0.5)*step, step/2)
			c, found := recent.cut(rows, happens, timer)
			digits, _ := numeric.Decimal(timer.Is)
			c.saved -= float64(len(digits))
			if found && c.Rising() && c.saved > best.saved {
				best, ok = c, true
			}
			recent.ForgetTimers()
		}
		if !ok {
			break
		}
		span = Span{best.Is, best.Is}.widened(1.5 * step)
	}
	return best, ok
}
