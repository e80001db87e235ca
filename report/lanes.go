package report

// Drawing a timeline.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
)

// A strip is lanes over one axis of rows.
type strip struct {
	// Whole says that it is of the whole log, so that the reader can search its lanes.
	Whole  bool
	Stamps []stamp
	Alarms []alarm
	// Folded lanes are shown when the reader asks.
	Lanes, Folded []laneChart
	More, Caption string
}

// A stamp names a row on a strip's axis.
type stamp struct {
	At         share
	Time, Line string
}

// An alarm is the rows of an incident. One that the page lists has a Rank, and may have room for a Pin,
// which a phone lacks if it is Crowded.
type alarm struct {
	From, Width  share
	Rank         int
	Pin, Crowded bool
	Title        string
}

// Middle is where its pin goes.
func (s alarm) Middle() share { return s.From + s.Width/2 }

type laneChart struct {
	chart
	Name   string
	Hidden bool
	// Bars is the number of symbols drawn, or 0 for a line.
	Bars int
}

func (s strip) layout() (string, any, error) { return "strip", s, nil }

// charts draws every lane. Levels are marked on those that they are given for.
func (t *timeline) charts(levels map[string][]float64) (charts []laneChart) {
	for i := range t.lanes {
		charts = append(charts, t.chart(i, levels))
	}
	return charts
}

func (t *timeline) chart(i int, levels map[string][]float64) laneChart {
	l := &t.lanes[i]
	c := laneChart{chart: chart{x: span{0, float64(t.rows)}}, Name: readable(l.name), Hidden: l.hidden}
	if l.measured || l.spreads != nil && len(l.symbols) > mostBars {
		t.drawLine(&c.chart, l, levels[l.name])
	} else {
		c.Bars = t.drawBars(&c.chart, l)
	}
	return c
}

// rowsOf returns the rows in a bucket.
func (t *timeline) rowsOf(bucket int) span {
	return span{float64(bucket * t.width), float64(min((bucket+1)*t.width, t.rows))}
}

// drawLine draws the means, in a band from the lowest value to the highest so that no spike is lost.
func (t *timeline) drawLine(c *chart, l *lane, levels []float64) {
	var bands [][]point
	var highs, means, lows []point
	for bucket, s := range append(slices.Clip(l.spreads), spread{}) {
		x := t.rowsOf(bucket).low + t.rowsOf(bucket).half()
		if s.n > 0 {
			highs = append(highs, point{x, s.high})
			means = append(means, point{x, s.mean})
			lows = append(lows, point{x, s.low})
		} else if highs != nil {
			bands, means, highs, lows = append(bands, between(highs, lows)), append(means, point{x, math.NaN()}), nil, nil
		}
	}
	c.y = l.span().padded()
	if t.width > 1 {
		c.draw("range", 0, bands...)
	}
	c.draw("values", 0, means)
	const apart = 0.25 // of the height, for two labels
	for _, level := range levels {
		if at := c.y.share(level); c.y.holds(level) {
			c.draw("level", 0, []point{{c.x.low, level}, {c.x.high, level}})
			if !slices.ContainsFunc(c.YTicks, func(t tick) bool { return math.Abs(float64(t.At-at)) < apart }) {
				c.YTicks = append(c.YTicks, tick{at, spell(level)})
			}
		}
	}
	for most, levelled := 3, c.YTicks != nil; !levelled && len(c.YTicks) < 2 && most <= 6; most++ {
		c.YTicks = c.y.ticks(most)
	}
}

// drawBars gives each symbol a bar, which is as thick as the symbol is common in a bucket.
func (t *timeline) drawBars(c *chart, l *lane) int {
	const thinnest, thickest = 0.15, 0.7
	bars := l.bars()
	c.y = span{0, float64(len(bars))}
	var areas [][]point
	for i, b := range bars {
		middle := float64(len(bars)-i) - 0.5
		c.YTicks = append(c.YTicks, tick{c.y.share(middle), b.name})
		var outline []point
		for bucket, n := range append(slices.Clip(b.counts), 0) {
			rows, base := t.rowsOf(bucket), middle-thickest/2
			if n > 0 {
				top := base + max(thinnest, thickest*float64(n)/(rows.high-rows.low))
				outline = append(outline, point{rows.low, top}, point{rows.high, top})
			} else if outline != nil {
				areas, outline = append(areas, append(outline, point{outline[len(outline)-1].x, base}, point{outline[0].x, base})), nil
			}
		}
	}
	c.draw("bars", 0, areas...)
	return max(len(bars), 1)
}

type bar struct {
	name   string
	counts []int
	total  int
}

// bars returns the commonest symbols in a steady order, and then one bar for all others.
func (l *lane) bars() (bars []bar) {
	for v, symbol := range l.symbols {
		b := bar{name: readable(symbol), counts: l.counts[v]}
		for _, n := range b.counts {
			b.total += n
		}
		bars = append(bars, b)
	}
	var others []bar
	if len(bars) > mostBars {
		slices.SortStableFunc(bars, func(a, b bar) int { return b.total - a.total })
		rest := slices.Clone(l.counts[len(l.symbols):])
		for _, b := range bars[mostBars-1:] {
			rest = append(rest, b.counts)
		}
		bars, others = bars[:mostBars-1], []bar{{name: "(others)"}}
		for _, counts := range rest {
			for bucket, n := range counts {
				*reach(&others[0].counts, bucket) += n
			}
		}
	}
	slices.SortFunc(bars, func(a, b bar) int {
		return cmp.Or(cmp.Compare(numeric.Parse(b.name), numeric.Parse(a.name)), strings.Compare(a.name, b.name))
	})
	return append(bars, others...)
}
