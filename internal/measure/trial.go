package measure

// Trying the limits. Each block of time is checked against limits that were fitted to the other blocks.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// A Trial counts what the limits on measurements raised in rows that had no say in them.
type Trial struct {
	Rows int `json:"rows"`
	// Alarms are the stretches at fault, which together have so many rows UnderAlarm.
	Alarms     int `json:"alarms"`
	UnderAlarm int `json:"under_alarm"`
}

// mostTried is the number of the latest rows that are tried, enough to vouch for one false alarm in 10,000.
const mostTried = 1 << 15

// tryLimits notes the rows at which a law's errors break limits from the other blocks.
func (st *study) tryLimits(law *Law, errors *residuals, charted bool) {
	const blocks = 4
	first, _ := slices.BinarySearch(errors.rows, int32(st.Len()-mostTried))
	n, threshold := len(errors.rows)-first, st.Threshold(UsualFalseAlarms)
	for k := range min(blocks, n/fewestRows) {
		from, to := first+k*n/blocks, first+(k+1)*n/blocks
		others := &residuals{
			values:    slices.Concat(errors.values[first:from], errors.values[to:]),
			relations: slices.Concat(errors.relations[first:from], errors.relations[to:]),
		}
		envelopes := st.envelopes(law, others)
		var charts Charts
		if charted {
			charts = st.charts(law, others, envelopes)
		}
		var d drift
		var last, r *Relation
		var limits Span
		chartLimits := charts.limits(threshold)
		for i := from; i < to; i++ {
			if errors.relations[i] != last {
				last, r = errors.relations[i], envelopes[errors.relations[i]]
				if r != nil {
					limits = Span{-r.Under.reach(threshold), r.Over.reach(threshold)}
				}
			}
			if r != nil && (d.step(errors.values[i]/r.Deviation, &chartLimits) || !limits.holds(errors.values[i])) {
				st.alarms = append(st.alarms, errors.rows[i])
			}
		}
	}
}

// trial sums up the rows at which some law failed.
func (st *study) trial(alarms []int32) (t Trial) {
	const reach = 6 // rows between those of one alarm
	if !slices.ContainsFunc(st.Columns, func(c feature.Column) bool { return c.Measured() }) {
		return t
	}
	t.Rows = min(st.Len(), mostTried)
	slices.Sort(alarms)
	for i, row := range alarms {
		apart := i == 0 || row-alarms[i-1] > reach
		t.Alarms += numeric.Count(apart)
		if apart {
			t.UnderAlarm++
		} else {
			t.UnderAlarm += int(row - alarms[i-1])
		}
	}
	return t
}

// Unsettled returns the measurements whose level wandered so that its limits are wider than all its range again.
func (l *Laws) Unsettled() (columns []int) {
	for c, column := range l.Columns {
		if level := l.level(c); level != nil && level.Wander > column.High-column.Low {
			columns = append(columns, c)
		}
	}
	return columns
}
