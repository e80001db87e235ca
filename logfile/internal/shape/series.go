package shape

// Samples in any order are kept as one series for each tag, and put in time order by a k-way merge.

import (
	"cmp"
	"container/heap"
	"io"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

// A series is the samples of one tag of one device, from one file.
type series struct {
	label
	packed
	last          sample
	count         int
	forward, back int  // steps of its clock
	clashes       int  // samples with the time of the last, and another value
	varies        bool // not all values are the same
	redated       int  // the line before which day and month were swapped

	// These are set once all series are known.
	column  int
	episode string
}

// add returns the number of bytes that the sample takes.
func (s *series) add(t experience.Time, line int, value string) int {
	if s.count > 0 {
		differs := value != s.last.value
		s.varies = s.varies || differs
		switch {
		case t.Seconds > s.last.time.Seconds:
			s.forward++
		case t.Seconds < s.last.time.Seconds:
			s.back++
		case differs:
			s.clashes++
		}
	}
	s.count++
	s.last = sample{time: t, line: line, value: value}
	return s.packed.add(t, line, value)
}

// sort puts the samples in time order.
func (s *series) sort() {
	if s.back == 0 && s.redated == 0 {
		return
	}
	rows := unpack(s.blocks, 1)
	for i, r := range rows {
		if r.Line < s.redated {
			rows[i].Time = clock.Swapped(r.Time)
		}
	}
	if s.back > s.forward {
		slices.Reverse(rows)
	}
	type ranked struct {
		rank
		row *table.Row
	}
	order, latest := make([]ranked, len(rows)), rank{}
	for i := range rows {
		latest = latest.next(rows[i].Time)
		order[i] = ranked{latest, &rows[i]}
	}
	slices.SortStableFunc(order, func(a, b ranked) int { return a.compare(b.rank) })
	s.packed = packed{}
	for _, r := range order {
		s.packed.add(r.row.Time, r.row.Line, r.row.Cells...)
	}
}

// A rank orders the times of a series. The hour that comes again at the end of summer time is put at its own end.
type rank struct {
	seconds float64
	again   float64 // the seconds, in an hour that has come again; otherwise +Inf
}

func (r rank) next(t experience.Time) rank {
	const hour = 60 * 60
	if t.Seconds < r.seconds && clock.MayComeAgain(t) {
		if end := (math.Floor(t.Seconds/hour) + 1) * hour; r.seconds < end || r.seconds == end && r.again < end {
			return rank{end, t.Seconds}
		}
	}
	return rank{t.Seconds, math.Inf(1)}
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(r.seconds, other.seconds), cmp.Compare(r.again, other.again))
}

// A cursor stands at a sample of a series.
type cursor struct {
	*series
	unpacker
	row table.Row
	at  rank
}

func (s *series) cursor() *cursor {
	return &cursor{series: s, unpacker: unpacker{blocks: s.blocks}, row: table.Row{Cells: make([]string, 1)}}
}

func (c *cursor) advance() bool {
	ok := c.next(&c.row)
	c.at = c.at.next(c.row.Time)
	return ok
}

func (c *cursor) sample() sample {
	return sample{time: c.row.Time, line: c.row.Line, column: c.column, episode: c.episode, value: c.row.Cells[0]}
}

// cursors is a heap with the earliest on top.
type cursors []*cursor

func (h cursors) Len() int      { return len(h) }
func (h cursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h cursors) Less(i, j int) bool {
	if a, b := h[i].at, h[j].at; a != b {
		return a.compare(b) < 0
	}
	return h[i].row.Line < h[j].row.Line
}
func (h *cursors) Push(c any) { *h = append(*h, c.(*cursor)) }
func (h *cursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// merge returns a function that yields the samples of some sorted series in time order, and then [io.EOF].
func merge(all []*series) func() (sample, error) {
	var h cursors
	for _, s := range all {
		if c := s.cursor(); c.advance() {
			heap.Push(&h, c)
		}
	}
	return func() (sample, error) {
		if len(h) == 0 {
			return sample{}, io.EOF
		}
		s := h[0].sample()
		if h[0].advance() {
			heap.Fix(&h, 0)
		} else {
			heap.Pop(&h)
		}
		return s, nil
	}
}
