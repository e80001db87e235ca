package report

import (
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget"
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

// A timeline sums up any number of rows in a fixed space. It has a bucket for each row until they run
// out. Then neighbours are merged, and each bucket takes twice as many rows.
type timeline struct {
	lanes       []lane
	rows, width int
}

const (
	mostBuckets = 1440 // so that a day of minutes is drawn as it is
	// mostCounted is the number of a column's symbols that are counted apart. The rest count as one more.
	mostCounted = 24
	// mostBars is the number of bars in a lane. A column with more numbers than that is drawn as a line.
	mostBars = 7
)

// A lane holds one column by bucket.
type lane struct {
	column
	spreads []spread
	symbols []string
	counts  [][]int // by symbol
}

// A spread sums up some numbers.
type spread struct {
	span
	mean float64
	n    int
}

func (s spread) merge(other spread) spread {
	if s.n == 0 {
		return other
	} else if other.n == 0 {
		return s
	}
	weight := float64(other.n) / float64(s.n+other.n)
	return spread{span{min(s.low, other.low), max(s.high, other.high)}, s.mean*(1-weight) + other.mean*weight, s.n + other.n}
}

func newTimeline(columns []column) *timeline {
	t := &timeline{width: 1}
	for _, c := range columns {
		t.lanes = append(t.lanes, lane{column: c})
	}
	return t
}

// add takes the next row, with a cell for each column.
func (t *timeline) add(cells []string) {
	if t.rows == mostBuckets*t.width {
		t.width *= 2
		for i := range t.lanes {
			l := &t.lanes[i]
			l.spreads = halve(l.spreads, spread.merge)
			for v := range l.counts {
				l.counts[v] = halve(l.counts[v], func(a, b int) int { return a + b })
			}
		}
	}
	for i, cell := range cells {
		if cell != "" {
			t.lanes[i].add(t.rows/t.width, cell)
		}
	}
	t.rows++
}

// halve merges each pair of buckets.
func halve[T any](buckets []T, merge func(a, b T) T) []T {
	for i := 0; i < len(buckets); i += 2 {
		buckets[i/2] = buckets[i]
		if i+1 < len(buckets) {
			buckets[i/2] = merge(buckets[i], buckets[i+1])
		}
	}
	return buckets[:(len(buckets)+1)/2]
}

// reach returns a bucket, after adding any empty ones that it takes.
func reach[T any](buckets *[]T, at int) *T {
	*buckets = lists.Reach(*buckets, at)
	return &(*buckets)[at]
}

func (l *lane) add(bucket int, cell string) {
	if l.numbers {
		if x := numeric.Parse(cell); !math.IsNaN(x) {
			s := reach(&l.spreads, bucket)
			*s = s.merge(spread{span{x, x}, x, 1})
		}
	}
	if l.measured {
		return
	}
	v := slices.Index(l.symbols, cell)
	if v < 0 {
		v = len(l.symbols)
		if v < mostCounted {
			l.symbols = append(l.symbols, strings.Clone(cell))
		}
	}
	*reach(reach(&l.counts, v), bucket)++
}

// varies reports whether the column has had more than one value.
func (l *lane) varies() bool { return len(l.counts) > 1 || l.span().half() > 0 }

func (l *lane) span() span {
	all := nothing
	for _, s := range l.spreads {
		if s.n > 0 {
			all = all.with(s.low).with(s.high)
		}
	}
	return all
}
