package measure

// A setting that is changed in the midst of a log, found by binary segmentation (Scott and Knott, 1974)
// of the readings at which a status switched.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/bits"
)

// An Era is a time during which a switch had other causes than it has now.
type Era struct {
	Causes []Cause `json:"causes"`
	// End is the first row that its causes no longer fitted.
	End Place `json:"end"`
}

// A Place is where a row stood in its log. Either number is 0 if it is not known.
type Place struct {
	Step int `json:"step,omitempty"`
	Line int `json:"line,omitempty"`
}

func (s *Series) place(row int) Place { return Place{s.stamps[row].Number, int(s.stamps[row].Line)} }

// retune gives a switch the causes of its latest era, if a few eras that each have their own take fewer
// bits than the causes that it has. The candidates are the best tests for all its rows.
func (q *inquiry) retune(sw *Switch, candidates []candidate) {
	const (
		mostEras = 5
		naming   = 4 // bits for a change, whose new setting names no new gauge
	)
	whole, least := *sw, q.bits(sw.causes())
	if sw.Causes == nil {
		least = eventBits(sw.Count, sw.Chances)
	}
	for _, c := range candidates[:min(len(candidates), 3)] {
		starts := q.changePoints(c.Test)
		if len(starts) == 0 || len(starts) >= mostEras {
			continue
		}
		eras, cost := q.eras(whole, starts)
		cost += float64(len(starts)) * naming
		if eras != nil && cost < least {
			*sw, least = eras[len(eras)-1], cost
		}
	}
}

// eras returns a switch as it was from its first row and from each of some later ones, with the bits of
// them all, or nil unless each has the same kind of causes as the one before and clearly other settings.
func (q *inquiry) eras(whole Switch, starts []int) (eras []Switch, cost float64) {
	switches := filter(q.rows, q.happens)
	bounds := slices.Concat([]int{0}, starts, []int{q.len()})
	for i := range len(starts) + 1 {
		// The rows between one era's last switch and the next one's first may belong to either.
		first, _ := slices.BinarySearch(switches, int32(bounds[i]))
		era := Switch{From: whole.From, To: whole.To, since: min(i, 1) * int(switches[first])}
		within := q.during(era.since, bounds[i+1])
		era.Count, era.Chances = within.happens.count(within.rows), len(within.rows)
		within.findCauses(&era)
		if era.Causes == nil {
			return nil, 0
		}
		cost += within.bits(era.causes())
		if i > 0 {
			earlier := &eras[i-1]
			end, ok := q.during(bounds[i], bounds[i+1]).departure(earlier, &era)
			if !ok {
				return nil, 0
			}
			era.Eras = append(slices.Clip(earlier.Eras), Era{earlier.Causes, q.place(end)})
			cost -= float64(len(era.Tests())-1) * testBits // only one setting has to be new
		}
		eras = append(eras, era)
	}
	return eras, cost
}

// during returns the inquiry into some of its rows.
func (q *inquiry) during(from, to int) *inquiry {
	within := *q
	within.rows = filter(q.rows, func(row int) bool { return row >= from && row < to })
	return &within
}

// departure returns the first row at which an earlier era's causes are wrong. It reports whether they read
// the same as the later one's, and are wrong at many more of its switches.
func (q *inquiry) departure(earlier, later *Switch) (row int, ok bool) {
	for _, test := range later.Tests() {
		if test.Compares() && !slices.ContainsFunc(earlier.Tests(), func(t Test) bool { return t.Column == test.Column }) {
			return 0, false
		}
	}
	old := earlier.causes()
	wrong, _ := q.judge(old)
	own, _ := q.judge(later.causes())
	if wrong-own < max(later.Count/5, 3) && !(earlier.Between && later.Between && !slices.Equal(earlier.Tests(), later.Tests())) {
		return 0, false
	}
	at := slices.IndexFunc(q.rows, func(row int32) bool { return q.caused(int(row), old) != q.happens(int(row)) })
	return int(q.rows[max(at, 0)]), true
}

// changePoints returns the rows from which the switch happened at other readings of a test's gauge.
func (q *inquiry) changePoints(test Test) (starts []int) {
	if !test.Compares() {
		return nil
	}
	switches := filter(q.rows, func(row int) bool { return q.happens(row) && known(q.at(test.Gauge, row)) })
	readings := q.read(test.Gauge, switches, nil)
	steady := slices.Clone(readings) // a median of three is blind to one late switch
	for i := range readings {
		if first := min(max(i-1, 0), len(readings)-3); first >= 0 {
			steady[i] = median(readings[first : first+3])
		}
	}
	for _, i := range segment(steady, 0) {
		starts = append(starts, int(switches[i-1])+1)
	}
	return starts
}

// segment returns the places, from an offset, at which the mean of some values changes.
func segment(values []float64, offset int) []int {
	const shortest, convincing = 4, 16 // values, bits
	if len(values) < 2*shortest {
		return nil
	}
	var all, lower moments
	for _, x := range values {
		all.add(0, x-values[0])
	}
	at, least := 0, math.Inf(1)
	for i, x := range values[:len(values)-shortest] {
		lower.add(0, x-values[0])
		upper := all.less(lower)
		if left := lower.n*lower.spread()*lower.spread() + upper.n*upper.spread()*upper.spread(); i+1 >= shortest && left < least {
			at, least = i+1, left
		}
	}
	saved := all.n / 2 * math.Log2(all.n*all.spread()*all.spread()/least)
	if !(saved > bits.Choice(len(values))+convincing) {
		return nil
	}
	return slices.Concat(segment(values[:at], offset), []int{offset + at}, segment(values[at:], offset+at))
}
