package shape

import (
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// Devices is the stage that makes an episode of each device, where several write to one table.
func (w Wish) Devices(log *table.Log, source table.Source) (table.Source, error) {
	h, rows := source.Header(), table.Buffered(source)
	if h.Time < 0 || h.Episode >= 0 || h.Gathered {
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
	mixed := sharesTimes(head) || turnsBack(head)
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
		case plain && overlap(groups) && (keepOwnTime(groups) || measures(head[0], h) || mixed && !slices.ContainsFunc(h.Names, eventNames.has)):
		case !keepOwnTime(groups) || !overlap(groups) || !mixed && !(vague && measures(head[0], h)):
			continue
		case !vague && (len(free(h)) <= 2 || cell.IsNumber(head[0].Cells[i])):
			return nil, log.Errorf(0, "each value of column %s has rows for the same times; name the column in --episode if it tells devices apart, in --tag if it tells what was measured, or else in --outputs",
				table.Quote(h.Names[i]))
		}
		if len(groups) > 1 && log.Known == nil {
			log.Notef(0, "each %s is read as an episode, and one model is learned of all; to learn the column instead, name it in --inputs", table.Quote(h.Names[i]))
		}
		h.Episode = i
		return table.New(h, rows.Next), nil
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

// keepOwnTime reports whether most rows are in groups that have a regular clock, in either direction.
func keepOwnTime(groups map[string][]experience.Time) bool {
	regular, all := 0, 0
	for _, times := range groups {
		var intervals []float64
		for i := 1; i < len(times); i++ {
			intervals = append(intervals, math.Abs(times[i].Since(times[i-1])))
		}
		all += len(times)
		if period, _ := experience.UsualPeriod(intervals); period > 0 {
			regular += len(times)
		}
	}
	return 5*regular > 4*all
}

// overlap reports whether groups have rows during the same time.
func overlap(groups map[string][]experience.Time) bool {
	var spans []float64
	earliest, latest := math.Inf(1), math.Inf(-1)
	for _, times := range groups {
		first, last := times[0].Seconds, times[len(times)-1].Seconds
		earliest, latest = min(earliest, first, last), max(latest, first, last)
		spans = append(spans, math.Abs(last-first))
	}
	total := 0.0
	for _, span := range slices.Sorted(slices.Values(spans)) {
		total += span
	}
	return total > latest-earliest
}

// sharesTimes reports whether many rows have the time of the row before, or as good as.
func sharesTimes(rows []table.Row) bool {
	var intervals []float64
	for i := 1; i < len(rows); i++ {
		if interval := math.Abs(rows[i].Time.Since(rows[i-1].Time)); !math.IsNaN(interval) {
			intervals = append(intervals, interval)
		}
	}
	return len(intervals) > 0 && 4*quantile(intervals, 0.35) <= quantile(intervals, 0.9)
}

// turnsBack reports whether the clock runs both ways.
func turnsBack(rows []table.Row) bool {
	var forward, back bool
	for i := 1; i < len(rows); i++ {
		interval := rows[i].Time.Since(rows[i-1].Time)
		forward, back = forward || interval > 0, back || interval < 0
	}
	return forward && back
}

// measures reports whether a row holds a number with a fraction.
func measures(r table.Row, h table.Header) bool {
	return slices.ContainsFunc(free(h), func(i int) bool { return cell.IsNumber(r.Cells[i]) && strings.ContainsAny(r.Cells[i], ".,") })
}
