package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Devices is the stage that makes an episode of each device, where several write to one table.
func (w Wish) Devices(log *table.Log, source table.Source) (table.Source, error) {
	h, rows := source.Header(), table.Buffered(source)
	if h.Time < 0 || h.Episode >= 0 || h.Gathered || log.Verbatim() && suitsModel(log, h) {
		return source, nil
	}
	head, whole := glance(log, rows)
	candidates := slices.DeleteFunc(free(h), func(i int) bool {
		name := h.Names[i]
		return w.Placed(name) || modelHas(log, name) || eventNames.has(name) || table.HasMeaning(name)
	})
	rank := func(i int) int {
		return slices.Index([]bool{deviceNames.has(h.Names[i]), vagueDeviceNames.has(h.Names[i]), true}, true)
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return rank(a) - rank(b) })
	mixed := sharesTimes(head)
	for _, i := range candidates {
		plain, vague := rank(i) == 0, rank(i) == 1
		if !plain && !vague && !mixed {
			break
		}
		groups := groupBy(head, i)
		switch {
		case len(groups) == 0 || len(groups) > 1 && 2*len(groups) > len(head), groups[""] != nil:
			continue
		case len(groups) == 1:
			if !plain || whole || !log.Live && !keepOwnTime(groups) { // others may follow the head
				continue
			}
		case plain && coexist(groups) && (keepOwnTime(groups) || measures(head[0], h) || mixed && !slices.ContainsFunc(h.Names, eventNames.has)):
		case !keepOwnTime(groups) || !coexist(groups) || !mixed && !(vague && measures(head[0], h)):
			continue
		case !vague && (len(free(h)) <= 2 || cell.IsNumber(head[0].Cells[i])):
			return nil, log.Errorf(0, "each value of column %s has rows for the same times; name the column in --episode if it tells devices apart, in --tag if it tells what was measured, or else in --outputs",
				table.Quote(h.Names[i]))
		}
		if len(groups) > 1 && log.Known == nil {
			log.Notef(0, "each %s is read as an episode, and one model is learned of all; to learn the column instead, name it in --inputs", table.Quote(h.Names[i]))
		}
		h.Episode = i
		rows.SetHeader(h)
		break
	}
	return rows, nil
}

// groupBy returns the times of the rows, by their value in a column.
func groupBy(rows []table.Row, column int) map[string][]experience.Time {
	groups := map[string][]experience.Time{}
	for _, r := range rows {
		if r.Time.Known() {
			groups[r.Cells[column]] = append(groups[r.Cells[column]], r.Time)
		}
	}
	return groups
}

// keepOwnTime reports whether most rows are in groups that have a regular clock.
func keepOwnTime(groups map[string][]experience.Time) bool {
	regular, all := 0, 0
	for _, times := range groups {
		all += len(times)
		if period, _ := experience.UsualPeriod(sortedIntervals(times)); period > 0 {
			regular += len(times)
		}
	}
	return 5*regular > 4*all
}

// coexist reports whether groups have rows during the same time, as the values of a status do not.
func coexist(groups map[string][]experience.Time) bool {
	var within []float64
	var all []experience.Time
	for _, times := range groups {
		within, all = append(within, sortedIntervals(times)...), append(all, times...)
	}
	if len(within) == 0 {
		return false
	}
	usual := quantile(within, 0.5)
	covered := func(intervals []float64) (seconds float64) {
		for _, interval := range slices.Sorted(slices.Values(intervals)) { // so that the sum does not go by the map's order
			seconds += min(interval, usual)
		}
		return seconds
	}
	return covered(within) > 1.2*covered(sortedIntervals(all))
}

// sortedIntervals returns those between some times, once they are in order.
func sortedIntervals(times []experience.Time) (intervals []float64) {
	times = slices.SortedFunc(slices.Values(times), func(a, b experience.Time) int { return cmp.Compare(a.Seconds, b.Seconds) })
	for i := 1; i < len(times); i++ {
		intervals = append(intervals, times[i].Since(times[i-1]))
	}
	return intervals
}

// sharesTimes reports whether many rows have the time of another, or as good as.
func sharesTimes(rows []table.Row) bool {
	var times []experience.Time
	for _, r := range rows {
		if r.Time.Known() {
			times = append(times, r.Time)
		}
	}
	intervals := sortedIntervals(times)
	return len(intervals) > 0 && 12*quantile(intervals, 0.3) <= quantile(intervals, 0.9)
}

// measures reports whether a row holds a number with a fraction.
func measures(r table.Row, h table.Header) bool {
	return slices.ContainsFunc(free(h), func(i int) bool { return cell.IsNumber(r.Cells[i]) && strings.ContainsAny(r.Cells[i], ".,") })
}
