package feature

// Proposing schedules. A scan statistic finds the times of day at which a column keeps switching, and each
// pair of one that begins a value and one that ends it makes some hours.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// A switching is known to have come after one row and by the next, which is so many seconds into its week.
type switching struct {
	at, interval float64
	stay         float64 // until the next, or NaN
}

// A recurrence is a time of day at which switchings keep coming, on some days.
type recurrence struct {
	start        int32
	days         Days
	shortestStay float64
}

// schedules returns those that may govern a scope's target. Those that go best with it come first, and so win a tie.
func schedules(s Scope) []Feature {
	if s.Series.schedules == nil {
		s.Series.schedules = map[int][]Feature{}
	}
	if _, ok := s.Series.schedules[s.Target]; !ok { // each of its switches asks
		s.Series.schedules[s.Target] = findSchedules(s)
	}
	return s.Series.schedules[s.Target]
}

func findSchedules(s Scope) (features []Feature) {
	const most, surer = 96, 2
	values := s.Columns[s.Target].Values
	if !s.Clock.Dated || s.Clock.Step >= day || len(values) > MostStatusValues {
		return nil
	}
	fits := map[Feature]float64{}
	offer := func(all []Hours, v, bonus float64) {
		for _, h := range all {
			g := Feature{Kind: Schedule, Hours: h}
			fits[g] = max(fits[g], bonus+s.Series.agreement(h, s.Target, v))
			features = lists.Including(features, g)
		}
	}
	for _, v := range values {
		begins, ends := s.Series.switchings(s.Target, v)
		closings := recurrences(ends)
		for _, opening := range recurrences(begins) {
			offer(opening.hours(closings), v, surer)
			offer(opening.toWholeHours(), v, 0)
		}
	}
	// Hours and the rest of the day agree alike, and the shorter are the ones that people name.
	slices.SortStableFunc(features, func(a, b Feature) int {
		return cmp.Or(cmp.Compare(fits[b], fits[a]), cmp.Compare(a.Hours.Length, b.Hours.Length), cmp.Compare(a.Hours.Start, b.Hours.Start))
	})
	return features[:min(len(features), most)]
}

// switchings returns those at which a column took a value, and those at which it left it.
func (s *Series) switchings(column int, v float64) (begins, ends []switching) {
	values, began := s.Values[column], -1
	for row := range values {
		interval := s.Interval(row)
		if !known(interval + values[row] + values[max(row-1, 0)]) {
			began = -1
			continue
		}
		if (values[row] == v) == (values[row-1] == v) {
			continue
		}
		now := switching{intoWeek(s.Times[row]), interval, missing}
		if values[row] == v {
			begins, began = append(begins, now), row
			continue
		}
		ends = append(ends, now)
		if began >= 0 {
			begins[len(begins)-1].stay = s.Times[row].Since(s.Times[began])
		}
	}
	return begins, ends
}

// ago returns how long before its row a time of day last came.
func (w switching) ago(timeOfDay float64) float64 { return modulo(w.at-timeOfDay, day) }

func (w switching) allows(timeOfDay float64) bool { return w.ago(timeOfDay) < w.interval }

// recurrences returns the few times of day that far more switchings allow than chance would have it.
func recurrences(switchings []switching) (found []recurrence) {
	const most, fewest, convincing, sampled = 4, 3, 4, 1024 // recurrences, switchings, nats, switchings
	left := slices.Clone(switchings[max(len(switchings)-sampled, 0):])
	for len(found) < most && len(left) >= fewest {
		var best, expected float64
		count := 0
		for _, w := range left {
			expected += min(w.interval/day, 1)
			n := 0
			for _, other := range left {
				n += numeric.Count(other.allows(w.at))
			}
			if n > count {
				best, count = w.at, n
			}
		}
		// Poisson's log likelihood ratio, against the price of naming one time among all that rows can tell apart.
		n := float64(count)
		if count < fewest || n*math.Log(n/expected)-n+expected < math.Log(float64(len(left))/expected)+convincing {
			break
		}
		found = append(found, recurrenceOf(lists.Keep(left, func(w switching) bool { return w.allows(best) }), best))
		left = slices.DeleteFunc(left, func(w switching) bool { return w.allows(best) })
	}
	return found
}

// recurrenceOf returns the roundest time that some switchings all allow, given the latest.
func recurrenceOf(switchings []switching, latest float64) (r recurrence) {
	room := float64(day)
	r.shortestStay = week
	for _, w := range switchings {
		room = min(room, w.interval-w.ago(latest))
		if w.stay < r.shortestStay {
			r.shortestStay = w.stay
		}
	}
	for _, unit := range []float64{3600, 1800, 900, 300, 60, 1} {
		r.start = int32(modulo(latest-modulo(latest, unit), day))
		if modulo(latest, unit) < room {
			break
		}
	}
	var counts [7]int
	for _, w := range switchings {
		counts[int(modulo(w.at-float64(r.start), week)/day)%7]++
	}
	for weekday, n := range counts {
		if 3*n > slices.Max(counts[:]) {
			r.days |= 1 << weekday
		}
	}
	return r
}

// hours returns those that may begin at a recurrence: up to each of some others, or for as long as its value always stayed.
func (r recurrence) hours(closings []recurrence) (all []Hours) {
	add := func(length int32, sets ...Days) {
		for _, days := range sets {
			if length > 0 && days != 0 && (length < day || days != everyDay) {
				all = append(all, Hours{r.start, length, days})
			}
		}
	}
	for _, end := range closings {
		length := (end.start - r.start + day) % day
		overnight := numeric.Count(r.start+length >= day)
		add(length, everyDay, workingDays, r.days, r.days&end.days.later(-overnight))
	}
	add(int32(r.shortestStay), everyDay, r.days)
	return all
}

// toWholeHours returns those that begin at a recurrence and end on the hour. A set point may end with no switch to show for it.
func (r recurrence) toWholeHours() (all []Hours) {
	const hour = 3600
	for end := r.start/hour*hour + hour; end < r.start+day; end += hour {
		for _, days := range slices.Compact([]Days{everyDay, r.days}) {
			all = append(all, Hours{r.start, end - r.start, days})
		}
	}
	return all
}

// agreement returns the correlation of a schedule with a column's having a value, on a sample of the rows.
func (s *Series) agreement(h Hours, column int, v float64) float64 {
	const sampled = 1021 // a prime, which keeps step with no day
	within, has := make([]float64, 0, sampled), make([]float64, 0, sampled)
	for i := range min(s.Len(), sampled) {
		row := i * s.Len() / min(s.Len(), sampled)
		if s.Times[row].Dated() && known(s.Values[column][row]) {
			within = append(within, float64(numeric.Count(h.Holds(s.Times[row]))))
			has = append(has, float64(numeric.Count(s.Values[column][row] == v)))
		}
	}
	if r := stat.Correlation(within, has, nil); known(r) {
		return numeric.Round(r, 1e-9)
	}
	return 0
}
