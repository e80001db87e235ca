package measure

// The search for what causes one switch: rule induction by sequential covering, pruned by minimum description length (MDL).

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
)

// A causeSearch is the search for one switch's causes.
type causeSearch struct {
	*study
	rows     []int32 // at which it could happen
	happens  event
	features []feature.Feature
	// The switch is of the status in a column, and may follow from some others at the same row.
	column int
	others []int
}

func (st *study) searchCauses(column int, sw *Switch) *causeSearch {
	rows, happens := st.chances(column, sw)
	return &causeSearch{study: st, rows: rows, happens: happens, column: column}
}

// explain fills in a switch's causes, unless those that it finds say too little.
func (st *study) explain(sw *Switch, column int, others []int) {
	q := st.searchCauses(column, sw)
	q.others = others
	defer st.ForgetTimers()
	ranked := q.findCauses(sw)
	if sw.Exceptions > 0 || sw.Between || len(sw.Tests()) != 1 {
		q.retune(sw, ranked)
	}
}

// findCauses is explain for the search's rows as one era. It returns the best single tests.
func (q *causeSearch) findCauses(sw *Switch) []candidate {
	const fewest, enough = 3, 0.5
	if sw.Count < fewest || q.ctx.Err() != nil {
		return nil
	}
	q.features = q.candidates(q.column, q.others)
	ranked := q.rank(q.rows, q.happens, q.features)
	if len(ranked) == 0 {
		return nil
	}
	if test, ok := q.between(ranked); ok {
		sw.Causes = []Cause{{Tests: []feature.Test{test}}}
		sw.Between = true
		sw.explained = 1
		return ranked
	}
	// A delayed reading can mimic several plain tests, and once chosen stands in their way. So they go first.
	causes := q.account(ranked)
	if tests := slices.Concat(causes...); len(tests) > 1 || tests[0].Lag > 0 || !q.exact(causes) {
		q.widen(ranked)
		if wider := q.rank(q.rows, q.happens, q.features); len(wider) > 0 {
			causes = q.shorter(causes, q.account(wider[:1]))
		}
		causes = q.withWholeSchedule(q.withOnDelay(causes))
	}
	if _, explained := q.judge(causes); explained >= enough {
		q.settle(sw, causes)
	}
	return ranked
}

// withWholeSchedule returns some causes or, if they are just a schedule, the one with its start that best goes with the status.
// A holiday is fewer rows of a brief stretch, which therefore ranks first, though it would leave the rest of each day unchecked.
func (q *causeSearch) withWholeSchedule(causes [][]feature.Test) [][]feature.Test {
	tests := slices.Concat(causes...)
	if len(tests) != 1 || tests[0].Kind != feature.Schedule || !tests[0].Passes(1) {
		return causes
	}
	test, brief := tests[0], tests[0].Hours
	best := slices.IndexFunc(q.features, func(g feature.Feature) bool {
		return g.Kind == feature.Schedule && g.Hours.Start == brief.Start && g.Hours.Days == brief.Days
	})
	test.Feature = q.features[best]
	whole := [][]feature.Test{{test}}
	wrong, _ := q.judge(causes)
	if c := q.confusion(whole); test.Hours.Length > brief.Length && q.excuses(c) && c.due-c.hits-c.delayed <= wrong {
		return whole
	}
	return causes
}

// account returns the shortest of the causes that start from one of the best tests.
func (q *causeSearch) account(ranked []candidate) [][]feature.Test {
	best := [][]feature.Test{{ranked[0].Test}}
	wrong, _ := q.judge(best)
	for _, first := range ranked[:min(len(ranked), 2)] {
		if left, _ := q.judge(best); left == 0 {
			break
		}
		best = q.shorter(best, [][]feature.Test{{first.Test}})
		// Further tests that leave many exceptions are fitting noise, or standing in for a hidden element.
		more := q.pruned(q.refine(q.cover(first.Test)))
		if fewer, _ := q.judge(more); len(more) > 0 && 3*fewer <= wrong && 10*fewer <= q.happens.count(q.rows) {
			best = q.shorter(best, more)
		}
	}
	return best
}

// settle gives a switch some causes, with their thresholds put right.
func (q *causeSearch) settle(sw *Switch, causes [][]feature.Test) {
	wrong, explained := q.judge(causes)
	if len(causes) == 1 && len(causes[0]) == 1 && 10*wrong > sw.Count {
		causes[0][0] = q.throughNoise(causes[0][0])
	}
	sw.Exceptions = q.roundOff(causes)
	sw.explained, sw.Causes = explained, nil
	for _, tests := range causes {
		q.admitThresholds(tests)
		sw.Causes = append(sw.Causes, Cause{Tests: tests})
	}
}

// candidates returns the features that may be causes: all that came before the row, and of the row itself
// the inputs, the listed statuses, and the measurements that are no echo of the switch.
func (q *causeSearch) candidates(status int, others []int) []feature.Feature {
	var features []feature.Feature
	scope := q.scope(status)
	for c, column := range q.near(status) {
		if c == status || !column.Amount() && !column.Choice() || q.isMode(c) && !slices.Contains(others, c) {
			continue
		}
		if q.isMode(status) && column.Role == feature.Result && !column.Amount() { // it more likely follows from the mode
			continue
		}
		if slices.Contains(others, c) || column.Role == feature.Given && len(column.Values) == 2 {
			scope.Statuses = append(scope.Statuses, c)
		}
		if column.Role == feature.Given || slices.Contains(others, c) || column.Measured() && !q.echoes(c) {
			features = append(features, feature.Feature{Column: c})
		}
		features = append(features, feature.Feature{Column: c, Lag: 1})
		scope.Near = append(scope.Near, c)
	}
	// A difference is tried later, and only of the columns that look best. When rows come is no setting of a controller's.
	return append(features, slices.DeleteFunc(scope.Offered(), func(g feature.Feature) bool { return g.Paired() || g.Kind == feature.Interval })...)
}

// scope returns that of a target which so far has only its own switching to go by.
func (st *study) scope(target int) feature.Scope {
	return feature.Scope{Target: target, Columns: st.Columns, Series: st.Series, Clock: st.Clock, Statuses: []int{target}}
}

// echoes reports whether a measurement jumps with the switch, as a pump's flow does. A cause moves
// no faster at the switch than it does at other times.
func (q *causeSearch) echoes(column int) bool {
	jump := func(rows []int32, p float64) float64 {
		changes := q.Read(feature.Feature{Kind: feature.Change, Column: column}, sample(rows, 256), nil)
		for i, change := range changes {
			changes[i] = math.Abs(change)
		}
		changes = sortedKnown(changes)
		if len(changes) == 0 {
			return 0
		}
		return quantile(changes, p)
	}
	stays := filter(sample(q.rows, 512), func(row int) bool { return !q.happens(row) })
	return jump(filter(q.rows, q.happens), 0.5) > 3*jump(stays, 0.9)
}

// widen adds delays for the columns that look best, and their distances from others, such as a set point.
func (q *causeSearch) widen(ranked []candidate) {
	var columns []int
	for _, c := range ranked {
		if c.Kind == feature.Value {
			columns = lists.Including(columns, c.Column)
		}
	}
	for c, column := range q.Columns { // a delayed symbol may say nothing at a short lag
		if column.Choice() && slices.Contains(q.features, feature.Feature{Column: c, Lag: 1}) && len(columns) < 8 {
			columns = lists.Including(columns, c)
		}
	}
	plain := q.features
	for _, c := range columns {
		for lag := 2; lag <= feature.LongestLag; lag++ {
			q.features = append(q.features, feature.Feature{Column: c, Lag: lag})
		}
		for _, g := range plain {
			other := q.Columns[g.Column]
			if !q.Columns[c].Measured() || g.Kind != feature.Value || g.Column == c || !other.Amount() || !slices.Contains(plain, feature.Feature{Column: c, Lag: g.Lag}) {
				continue
			}
			difference := feature.Feature{Kind: feature.Difference, Column: c, Lag: g.Lag, Other: g.Column}
			if q.Columns[c].Role == feature.Given && other.Role == feature.Result { // a reading less its set point reads best
				difference.Column, difference.Other = g.Column, c
			}
			q.features = append(q.features, difference)
		}
	}
}

// cover finds one cause after another, each among the rows that those before it leave.
func (q *causeSearch) cover(first feature.Test) (causes [][]feature.Test) {
	const most = 3 // causes, and tests in each
	for left := q.rows; len(causes) < most; {
		var tests []feature.Test
		rows := left
		if causes == nil {
			tests, rows = []feature.Test{first}, q.Passing(rows, first)
		}
		for len(tests) < most {
			test, ok := q.bestTest(rows, q.happens, q.besides(tests))
			if !ok {
				break
			}
			tests, rows = append(tests, test), q.Passing(rows, test)
		}
		if len(tests) == 0 || 2*q.happens.count(rows) < len(rows) {
			break
		}
		causes = append(causes, tests)
		left = q.unexplained(left, causes)
	}
	return causes
}

// unexplained returns those of some rows that pass no cause, even by rounding.
func (q *causeSearch) unexplained(rows []int32, causes [][]feature.Test) []int32 {
	lenient := q.lenient(causes)
	return filter(rows, func(row int) bool { return !q.caused(row, lenient) })
}

// besides returns the features that may join some tests: none that reads the same value at another lag.
func (q *causeSearch) besides(tests []feature.Test) []feature.Feature {
	return slices.DeleteFunc(slices.Clone(q.features), func(g feature.Feature) bool {
		return slices.ContainsFunc(tests, func(t feature.Test) bool {
			return t.Compares() && t.Feature != g && t.Column == g.Column && !g.Timer() && !g.OfClock()
		})
	})
}

// refine chooses each test anew among the rows that it alone decides, and drops those not needed.
func (q *causeSearch) refine(causes [][]feature.Test) [][]feature.Test {
	for range 2 {
		for i := range causes {
			others := slices.DeleteFunc(slices.Delete(slices.Clone(causes), i, i+1), func(tests []feature.Test) bool { return len(tests) == 0 })
			left := q.unexplained(q.rows, others)
			for j := 0; j < len(causes[i]); j++ {
				rest := slices.Delete(slices.Clone(causes[i]), j, j+1)
				if test, ok := q.bestTest(q.Passing(left, rest...), q.happens, q.besides(rest)); ok {
					causes[i][j] = test
				} else {
					causes[i], j = rest, j-1
				}
			}
		}
	}
	causes = slices.DeleteFunc(causes, func(tests []feature.Test) bool { return len(tests) == 0 })
	for i := len(causes) - 1; i >= 0 && len(causes) > 1; i-- {
		causes = q.shorter(causes, slices.Delete(slices.Clone(causes), i, i+1))
	}
	return causes
}
