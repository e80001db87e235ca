package measure

// A setting that is changed in the midst of a log, found by circular binary segmentation (Olshen et al., 2004)
// of the readings at which a status switched.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/mdl"
)

// An Era is a time during which a switch had other causes than it has now.
type Era struct {
	Causes []Cause `json:"causes"`
	// End is the first row that its causes no longer fitted.
	End Place `json:"end"`
}

// A Place is where a row stood in its log. Either number is 0 if it is not known.
type Place struct {
	Step int             `json:"step,omitempty"`
	Line int             `json:"line,omitempty"`
	Time experience.Time `json:"time,omitzero"`
}

func (st *study) place(row int) Place {
	return Place{st.Stamps[row].Number, int(st.Stamps[row].Line), st.Time(row)}
}

// retune gives a switch the causes of its latest era, if a few eras that each have their own take fewer
// bits than the causes that it has. The candidates are the best tests for all its rows.
func (q *causeSearch) retune(sw *Switch, candidates []candidate) {
	const (
		mostEras = 5
		naming   = 4 // bits for a change, whose new setting names no new feature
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
func (q *causeSearch) eras(whole Switch, starts []int) (eras []Switch, cost float64) {
	switches := filter(q.rows, q.happens)
	bounds := slices.Concat([]int{0}, starts, []int{q.Len()})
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

// during returns the search into some of its rows.
func (q *causeSearch) during(from, to int) *causeSearch {
	within := *q
	within.rows = filter(q.rows, func(row int) bool { return row >= from && row < to })
	return &within
}

// departure returns the first row at which an earlier era's causes are wrong. It reports whether they read
// the same as the later one's, and are wrong at many more of its switches.
func (q *causeSearch) departure(earlier, later *Switch) (row int, ok bool) {
	for _, test := range later.Tests() {
		if test.Compares() && !slices.ContainsFunc(earlier.Tests(), func(t feature.Test) bool { return t.Column == test.Column }) {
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

// changePoints returns the rows from which the switch happened at other readings of a test's feature.
func (q *causeSearch) changePoints(test feature.Test) (starts []int) {
	if !test.Compares() {
		return nil
	}
	switches := filter(q.rows, func(row int) bool { return q.happens(row) && known(q.At(test.Feature, row)) })
	readings := q.Read(test.Feature, switches, nil)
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

// segment returns the places, from an offset, at which the mean of some values changes. It sets apart the
// stretch that differs most from the rest, so that a change which is later undone is found too.
func segment(values []float64, offset int) []int {
	const shortest, convincing, mostTried = 4, 16, 512 // values, bits, places
	n := len(values)
	if n < 2*shortest {
		return nil
	}
	centred := slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), centred)
	sums := append([]float64{0}, floats.CumSum(make([]float64, n), centred)...)
	from, to, most := 0, n, 0.0
	try := func(i, j int) {
		fits := j-i >= shortest && j-i < n && (i == 0 || i >= shortest) && (j == n || n-j >= shortest)
		if sum := sums[j] - sums[i]; fits && sum*sum*float64(n)/float64((j-i)*(n-j+i)) > most {
			from, to = i, j
			most = sum * sum * float64(n) / float64((j-i)*(n-j+i))
		}
	}
	for i := 0; i < n; i += 1 + n/mostTried {
		for j := i + 1; j <= n; j++ {
			try(i, j)
		}
	}
	for i := range to {
		try(i, to)
	}
	squares := floats.Dot(centred, centred)
	if saved := float64(n) / 2 * math.Log2(squares/max(squares-most, 0)); !(saved > 2*mdl.Choice(n)+convincing) || most < 1e-18*floats.Dot(values, values) {
		return nil
	}
	var places []int
	for _, part := range [][2]int{{0, from}, {from, to}, {to, n}} {
		if part[0] > 0 && part[0] < part[1] {
			places = append(places, offset+part[0])
		}
		places = append(places, segment(values[part[0]:part[1]], offset+part[0])...)
	}
	return places
}
