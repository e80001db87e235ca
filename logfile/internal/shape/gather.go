package shape

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/table"
)

// mostSilent is the number of steps on end without a sample after which there are no more until the next.
const mostSilent = 2000

// A gatherer makes rows of samples that come in time order. A cell is empty where its step has no sample.
// A sample of the time column only marks a row's line.
type gatherer struct {
	Wish
	log      *table.Log
	header   table.Header
	next     func() (sample, error)
	cadences []cadence // by column
	beat
	samples int

	open     map[string]*step // by episode
	steps    []*step          // the same, in order
	ready    []table.Row
	err      error
	replaced int // values, by others in the same step
}

// A step is a row that may get more samples.
type step struct {
	table.Row
	episode string
	filled  bool     // it has a sample
	waiting []sample // changes that came after its time
	passed  []sample // whose cells later ones took
	before  []string // the cells of the last step
}

func (w Wish) newGatherer(log *table.Log, h table.Header, next func() (sample, error)) *gatherer {
	return &gatherer{Wish: w, log: log, header: h, next: next, cadences: make([]cadence, len(h.Names)), open: map[string]*step{}}
}

// study shows the gatherer a sample ahead of its turn, and reports whether it wants more of that column.
func (g *gatherer) study(s sample) bool {
	return s.column != g.header.Time && g.cadences[s.column].add(s)
}

func (g *gatherer) source() table.Source {
	g.beat = g.findBeat()
	if g.thinned {
		g.header.Shape.Lead = g.header.Names[g.lead]
		g.log.Notef(0, "steps are taken at the rate of %s, and faster columns are read at those moments, or where a value stands far out; to keep all their values, learn with it in --no-hold", table.Quote(g.header.Shape.Lead))
	}
	return table.New(g.header, g.row)
}

func (g *gatherer) row() (table.Row, error) {
	for len(g.ready) == 0 && g.err == nil {
		var s sample
		s, g.err = g.next()
		if g.err == nil {
			g.add(s)
		} else {
			g.end()
		}
	}
	if len(g.ready) == 0 {
		return table.Row{}, g.err
	}
	r := g.ready[0]
	g.ready = g.ready[1:]
	return r, nil
}

func (g *gatherer) add(s sample) {
	g.samples++
	if g.log.Live && g.study(s) && (g.samples < 256 || g.samples&(g.samples-1) == 0) {
		g.beat = g.findBeat()
	}
	st := g.open[s.episode]
	if st == nil {
		st = &step{episode: s.episode, Row: table.Row{Time: s.time, Cells: make([]string, len(g.header.Names))}}
		g.open[s.episode], g.steps = st, append(g.steps, st)
	}
	after, present := s.time.Since(st.Time), st.Cells[s.column]
	switch {
	case after == 0 && present == s.value && s.column != g.header.Time: // exported twice
		return
	case g.period == 0:
		if math.Abs(after) > g.slack || present != "" {
			g.close(st, s.time)
		}
	case after < -g.period && !g.changes[s.column], after < g.period/2 && present != "" && s.column == g.lead:
		g.close(st, s.time)
	case after >= g.period/2:
		g.advance(st, s)
	}
	if s.column == g.header.Time {
		st.Lines = append(st.Lines, s.line)
	}
	if g.period > 0 && g.changes[s.column] && s.time.Since(st.Time) > g.slack {
		st.waiting = append(st.waiting, s)
	} else {
		g.put(st, s)
	}
}

// advance closes steps until it comes to the one that is nearest to a sample.
func (g *gatherer) advance(st *step, s sample) {
	for silent := 0; s.time.Since(st.Time) >= g.period/2; silent++ {
		next := s.time
		if silent < mostSilent {
			next.Seconds = st.Time.Seconds + g.period
		}
		g.close(st, next)
	}
}

func (g *gatherer) put(st *step, s sample) {
	if was := st.Cells[s.column]; was != "" && was != s.value {
		st.passed = append(st.passed, sample{column: s.column, value: was})
		g.replaced++
	}
	st.Cells[s.column] = s.value
	if !st.filled || s.line < st.Line {
		st.Line = s.line
	}
	st.filled = true
	if s.column == g.lead && g.period > 0 {
		st.Time = s.time
	}
}

// close hands on a step, and begins the next. One without a sample keeps the line of the last.
func (g *gatherer) close(st *step, next experience.Time) {
	g.keepOutliers(st)
	st.Cells[g.header.Time] = st.Time.String()
	if g.header.Episode >= 0 {
		st.Cells[g.header.Episode] = st.episode
	}
	g.ready = append(g.ready, st.Row)
	waiting := st.waiting
	*st = step{episode: st.episode, before: st.Cells, Row: table.Row{Time: next, Line: st.Line, Cells: make([]string, len(st.Cells))}}
	for _, s := range waiting {
		g.put(st, s)
	}
}

func (g *gatherer) end() {
	slices.SortStableFunc(g.steps, func(a, b *step) int { return cmp.Compare(a.Time.Seconds, b.Time.Seconds) })
	for _, st := range g.steps {
		if g.thinned { // no step follows for those that wait
			st.passed, st.waiting = append(st.passed, st.waiting...), nil
		}
		for st.filled || len(st.waiting) > 0 {
			next := st.Time
			next.Seconds += g.period
			g.close(st, next)
		}
	}
	if g.replaced > 0 && !g.thinned && g.err == io.EOF {
		g.log.Notef(0, "where a column has several values within one step, the last is read (values passed over: %d)", g.replaced)
	}
}
