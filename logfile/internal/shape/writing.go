package shape

// How a column is written tells what its empty cells mean. One that is written on change hardly ever
// repeats a value, other than at a regular heartbeat. One that is sampled more slowly keeps a period.

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
)

const (
	fewLevels = 8  // so few numbers are those of a status or a setting
	fewStates = 32 // and so few words
	// patience is how many of its long intervals a column may be silent before its value is missing.
	patience = 4
)

// untilChanged is the hold of a value that never runs out.
var untilChanged = math.Inf(1)

// A write is a value of a column, as it compares with the one before in its episode.
type write struct {
	seconds, interval float64
	skipped           bool // rows without a value lie between them
	repeats           bool
	change            float64 // its size, or NaN between words
}

// A writing sums up how one column has been written so far.
type writing struct {
	writes          []write
	counts          map[string]int // of values, up to one more than fewStates
	values, rows    int            // since its first value
	opens           bool           // the first row of an episode has a value
	words, fraction bool
}

// A trace is the latest value of a column in an episode.
type trace struct {
	value   string
	seconds float64
	skipped bool
}

// add takes a row's cell.
func (w *writing) add(latest *trace, text string, seconds float64, first bool) {
	if text != "" || w.values > 0 {
		w.rows++
	}
	if text == "" || text == lost {
		latest.skipped = true
		if text == lost {
			latest.value = ""
		}
		return
	}
	w.values++
	w.opens = w.opens || first
	x := number(text)
	w.words, w.fraction = w.words || math.IsNaN(x), w.fraction || hasFraction(text)
	if w.counts == nil {
		w.counts = map[string]int{}
	}
	if len(w.counts) <= fewStates {
		w.counts[text]++
	}
	if latest.value != "" {
		w.writes = append(w.writes, write{seconds, seconds - latest.seconds, latest.skipped, text == latest.value, math.Abs(x - number(latest.value))})
	}
	*latest = trace{value: text, seconds: seconds}
}

func number(text string) float64 {
	if spelt, ok := cell.Number(text, ';'); ok && !strings.ContainsAny(spelt, "nN") {
		x, _ := strconv.ParseFloat(spelt, 64)
		return x
	}
	return math.NaN()
}

func hasFraction(text string) bool { return math.Abs(math.Remainder(number(text), 1)) > 0 }

// isSparse reports whether many rows lack the column.
func (w *writing) isSparse() bool { return 3*w.values <= 2*w.rows }

// inEveryRow reports whether the column is written even where it has not changed since the last row.
func (w *writing) inEveryRow() bool {
	return shareOf(w.writes, func(x write) bool { return x.repeats && !x.skipped }) > 0.25
}

// hold returns for how many seconds a value stands. Tagged says that the log was made of samples, so that an
// empty cell was never written as such, and onChange that its clock says how they are written.
func (w *writing) hold(tagged, onChange bool) float64 {
	skipping := shareOf(w.writes, func(x write) bool { return x.skipped })
	status := len(w.counts) <= fewLevels || w.words && len(w.counts) <= fewStates
	repeating := shareOf(w.writes, func(x write) bool { return x.repeats }) > 0.1
	intervals := w.intervals(func(write) bool { return true })
	if period, _ := experience.UsualPeriod(intervals); period > 0 && skipping > 0.8 && (repeating || !status) {
		return slices.Max(w.intervals(func(x write) bool { return x.interval < 1.25*period }))
	}
	if len(w.counts) <= fewStates && w.isSparse() && (skipping > 0.5 || !w.fraction || tagged && w.values == 1) {
		marker := len(w.counts) == 1 && w.values > 2
		switch heartbeat := w.heartbeat(); {
		case heartbeat > 0:
			return patience * heartbeat
		case status && (onChange || tagged && !marker || w.avoidsRepeats()):
			return untilChanged
		case w.avoidsRepeats():
			return patience * nextToLongest(intervals)
		}
	}
	switch {
	case len(intervals) == 0, status && !onChange && !w.fraction:
	case onChange && skipping > 0, w.hasDeadband():
		return patience * nextToLongest(intervals)
	case tagged && skipping > 0.4:
		return patience * quantile(intervals, 0.95)
	}
	return 0
}

func (w *writing) intervals(counts func(write) bool) (intervals []float64) {
	for _, x := range w.writes {
		if counts(x) {
			intervals = append(intervals, x.interval)
		}
	}
	return intervals
}

// nextToLongest passes over the longest interval, which may be an outage.
func nextToLongest(intervals []float64) float64 {
	return slices.Sorted(slices.Values(intervals))[max(len(intervals)-2, 0)]
}

// avoidsRepeats reports whether values repeat far less often than they would by chance, as those of events do.
func (w *writing) avoidsRepeats() bool {
	chance := 0.0
	for _, n := range w.counts {
		chance += float64(n * n)
	}
	chance /= float64(w.values * w.values)
	repeats := shareOf(w.writes, func(x write) bool { return x.repeats })
	if chance*float64(len(w.writes)) >= 4 {
		return repeats < chance/3
	}
	recurs := len(w.counts) < w.values && len(w.counts) <= 3
	return repeats == 0 && (recurs || w.opens && len(w.counts) <= fewLevels && (w.values > 1 || !w.fraction))
}

// heartbeat returns the period at which an unchanged value is written again, or 0. It counts from the last
// write, or is kept by the clock whatever was written between.
func (w *writing) heartbeat() float64 {
	repeats := slices.DeleteFunc(slices.Clone(w.writes), func(x write) bool { return !x.repeats })
	if len(repeats) <= experience.FewestIntervals/2 {
		return 0
	}
	near := func(a, b, period float64) bool { return math.Abs(a-b) < period/100 }
	silence := quantile(w.intervals(func(x write) bool { return x.repeats }), 0.75)
	followsWrite := func(x write) bool {
		i := sort.Search(len(w.writes), func(i int) bool { return w.writes[i].seconds > x.seconds-1.01*silence })
		return near(x.interval, silence, silence) || i < len(w.writes) && near(x.seconds-w.writes[i].seconds, silence, silence) && 8*w.values < w.rows
	}
	if shareOf(repeats, followsWrite) < 0.6 {
		return 0
	}
	return silence
}

// hasDeadband reports whether a measurement is written only when it moves: it never stands still, though
// after a silence it has often moved by its least step.
func (w *writing) hasDeadband() bool {
	least := math.Inf(1)
	for _, x := range w.writes {
		if x.change > 0 {
			least = min(least, x.change)
		}
	}
	var silences, slight, repeats int
	for _, x := range w.writes {
		switch {
		case x.repeats:
			repeats++
		case x.skipped && x.change < 1.5*least:
			slight++
		case x.skipped:
			silences++
		}
	}
	return slight >= experience.FewestIntervals && 2*slight >= silences && 10*repeats <= slight
}
