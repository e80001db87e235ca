package report

import (
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// A column is one of a log's, or a hidden element.
type column struct {
	name                      string
	numbers, measured, hidden bool
}

// columnsOf returns a model's inputs and outputs, and then some hidden elements.
func columnsOf(model *piaget.Model, hidden []piaget.Element) (columns []column) {
	layout, measurements := model.Layout(), model.Measurements()
	for _, name := range layout.Columns() {
		columns = append(columns, column{name: name, numbers: slices.Contains(layout.Numbers, name), measured: slices.Contains(measurements, name)})
	}
	for _, element := range hidden {
		columns = append(columns, column{name: element.Name, hidden: true})
	}
	return columns
}

// A place says where a row stands.
type place struct {
	// number counts the rows of all logs from 0, and ordinal those of its episode.
	number, ordinal int
	log, line       int
	time            experience.Time
	// lost is the number of rows that are missing before it.
	lost int
}

// A timeline sums up any number of rows in a fixed space. It has a bucket for each row until they run
// out. Then neighbours are merged, and each bucket takes twice as many rows.
type timeline struct {
	lanes []lane
	// places are those of each bucket's first row, with all the rows lost since the bucket before began.
	places            []place
	lost              int // since the latest of those
	rows, width, most int
}

const (
	// A timeline has as many buckets as make mostCells, within these bounds. The fewest hold a day of minutes.
	mostCells, fewestBuckets, mostBuckets = 250_000, 1440, 20_160
	// mostSymbols is the number of a column's symbols that are told apart. The rest count as one more.
	mostSymbols = 24
)

// A lane holds one column by bucket.
type lane struct {
	column
	buckets []bucket
	symbols []string
	counts  []int // by symbol
}

// A bucket sums up one column's cells in some rows.
type bucket struct {
	// values are the numbers, and allowed what the envelopes allowed. A departure is a value's distance from the
	// middle of that, in units that put the limits at -1 and 1.
	values, allowed, departures span
	symbols                     uint32 // a bit for each
	faulty                      bool
}

var emptyBucket = bucket{values: nothing, allowed: nothing, departures: nothing}

func (b bucket) merge(other bucket) bucket {
	return bucket{b.values.union(other.values), b.allowed.union(other.allowed), b.departures.union(other.departures), b.symbols | other.symbols, b.faulty || other.faulty}
}

func newTimeline(columns []column) *timeline {
	t := &timeline{width: 1, most: min(max(mostCells/max(len(columns), 1), fewestBuckets), mostBuckets) &^ 1}
	for _, c := range columns {
		t.lanes = append(t.lanes, lane{column: c})
	}
	return t
}

// add takes the next row, with a cell for each column, and what was allowed for the first so many.
func (t *timeline) add(at place, cells []string, allowed []span) {
	if t.rows == t.most*t.width {
		t.widen()
	}
	t.lost += at.lost
	if t.rows%t.width == 0 {
		at.lost, t.lost = t.lost, 0
		t.places = append(t.places, at)
		for i := range t.lanes {
			t.lanes[i].buckets = append(t.lanes[i].buckets, emptyBucket)
		}
	}
	for i, cell := range cells {
		limits := nothing
		if i < len(allowed) {
			limits = allowed[i]
		}
		t.lanes[i].add(cell, limits)
	}
	t.rows++
}

func (t *timeline) widen() {
	t.width *= 2
	for i := range t.lanes {
		t.lanes[i].buckets = halve(t.lanes[i].buckets, bucket.merge)
	}
	carried := 0 // the rows lost within a pair come before the next pair
	t.places = halve(t.places, func(first, second place) place {
		first.lost, carried = first.lost+carried, second.lost
		return first
	})
	t.lost += carried
}

// halve merges each pair of an even number of buckets.
func halve[T any](buckets []T, merge func(a, b T) T) []T {
	for i := 0; i < len(buckets); i += 2 {
		buckets[i/2] = merge(buckets[i], buckets[i+1])
	}
	return buckets[:len(buckets)/2]
}

// blame marks a column's cell in one of the timeline's rows, counted from 0.
func (t *timeline) blame(column, row int) { t.lanes[column].buckets[row/t.width].faulty = true }

// add takes a cell into the latest bucket.
func (l *lane) add(cell string, allowed span) {
	b := &l.buckets[len(l.buckets)-1]
	b.allowed = b.allowed.with(allowed.low).with(allowed.high)
	if cell == "" {
		return
	}
	if l.numbers {
		x := numeric.Parse(cell)
		b.values = b.values.with(x)
		b.departures = b.departures.with((x - allowed.low - allowed.half()) / allowed.half())
	}
	if l.measured {
		return
	}
	v := slices.Index(l.symbols, cell)
	if v < 0 {
		v = len(l.symbols)
		if v < mostSymbols {
			l.symbols = append(l.symbols, strings.Clone(cell))
		}
	}
	l.counts = lists.Reach(l.counts, v)
	l.counts[v]++
	b.symbols |= 1 << v
}

// whole sums up all the buckets.
func (l *lane) whole() bucket {
	all := emptyBucket
	for _, b := range l.buckets {
		all = all.merge(b)
	}
	return all
}

// varies reports whether the column has had more than one value, or a wrong one.
func (l *lane) varies() bool {
	all := l.whole()
	return len(l.counts) > 1 || all.values.half() > 0 || all.faulty
}
