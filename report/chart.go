package report

import (
	"math"
	"strconv"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
)

// A chart is marks in a frame. A page stretches the frame to any width and sets the text around it, so
// that text keeps its size on a phone.
type chart struct {
	XTitle, YTitle string
	XTicks, YTicks []tick
	Labels         []tag
	Marks          []mark
	Legend         []key
	x, y           span
}

type point struct{ x, y float64 }

// A mark is lines or areas of one kind. web/page.css says how each kind looks.
type mark struct {
	Kind string
	Pen  int
	runs [][]point
}

// A key says what a kind of mark means.
type key struct {
	Kind string
	Pen  int
	Name string
}

// A tick is text at a share of the way along an axis.
type tick struct {
	At   share
	Text string
}

// A tag is text inside the frame.
type tag struct {
	X, Y share
	Text string
}

// A share is from 0 to 1.
type share float64

// Percent spells the share for CSS.
func (s share) Percent() string { return strconv.FormatFloat(100*float64(s), 'f', 2, 64) + "%" }

// A span is a range of numbers.
type span struct{ low, high float64 }

// nothing is the span that holds no number.
var nothing = span{math.Inf(1), math.Inf(-1)}

func (s span) with(x float64) span {
	if !numeric.Finite(x) {
		return s
	}
	return span{min(s.low, x), max(s.high, x)}
}

func (s span) union(other span) span { return span{min(s.low, other.low), max(s.high, other.high)} }

func (s span) rounded(step float64) span {
	if !(step > 0 && s.low <= s.high) {
		return s
	}
	return span{numeric.Round(s.low, step), numeric.Round(s.high, step)}
}

func (s span) holds(x float64) bool { return s.low <= x && x <= s.high }

// half is half the width, which cannot overflow.
func (s span) half() float64 { return s.high/2 - s.low/2 }

// share places a number in the span, or at its nearer end.
func (s span) share(x float64) share {
	if !(s.half() > 0) {
		return 0.5
	}
	return share(min(max((x/2-s.low/2)/s.half(), 0), 1))
}

// padded leaves room at both ends.
func (s span) padded() span { return s.with(s.low - s.half()/10).with(s.high + s.half()/10) }

// ticks returns at most so many round numbers, and one more.
func (s span) ticks(most int) (ticks []tick) {
	if s.low == s.high {
		return []tick{{0.5, spell(s.low)}}
	}
	rough := s.half() / float64(most) * 2
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 5, 10} {
		if step*times >= rough {
			step *= times
			break
		}
	}
	for i := range most + 1 {
		if x := (math.Ceil(s.low/step) + float64(i)) * step; s.holds(x) {
			ticks = append(ticks, tick{s.share(x), spell(x)})
		}
	}
	return ticks
}

// spell drops the digits that arithmetic leaves at the end of a round number.
func spell(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	if size := math.Abs(x); size >= 1e-4 && size < 1e7 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'g', -1, 64)
}

// draw adds a mark, broken wherever a point is missing.
func (c *chart) draw(kind string, pen int, runs ...[]point) {
	m := mark{Kind: kind, Pen: pen}
	for _, run := range runs {
		from := 0
		for i := 0; i <= len(run); i++ {
			if i == len(run) || math.IsNaN(run[i].x) || math.IsNaN(run[i].y) {
				if i > from {
					m.runs = append(m.runs, run[from:i])
				}
				from = i + 1
			}
		}
	}
	if m.runs != nil {
		c.Marks = append(c.Marks, m)
	}
}

// fit makes the frame hold the marks so far, and gives it ticks.
func (c *chart) fit() {
	for _, m := range c.Marks {
		for _, run := range m.runs {
			for _, p := range run {
				c.x, c.y = c.x.with(p.x), c.y.with(p.y)
			}
		}
	}
	if padded := c.y.padded(); c.y.low == 0 && c.y.high > 0 {
		c.y.high = padded.high
	} else {
		c.y = padded
	}
	c.XTicks, c.YTicks = c.x.ticks(7), c.y.ticks(6)
}

func box(x, y span) []point {
	return []point{{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}}
}

// between returns the outline of the area between two lines.
func between(upper, lower []point) []point {
	outline := append([]point{}, upper...)
	for i := range lower {
		outline = append(outline, lower[len(lower)-1-i])
	}
	return outline
}

// The frame's size in the units of [chart.Path]. web/chart.html has the same.
const frameWidth, frameHeight = 2400, 400

// Path returns a mark's SVG path. Whole, relative steps keep it short, and level ones are joined.
func (c chart) Path(m mark) string {
	var path strings.Builder
	for _, run := range m.runs {
		var at, level [2]int // where the pen is, and how far it has gone since without rising
		move := func(command string, to [2]int, from [2]int) {
			path.WriteString(command + strconv.Itoa(to[0]-from[0]) + " " + strconv.Itoa(to[1]-from[1]))
		}
		for i, p := range run {
			to := [2]int{int(c.x.share(p.x)*frameWidth + 0.5), int((1-c.y.share(p.y))*frameHeight + 0.5)}
			switch {
			case i == 0:
				move("M", to, [2]int{})
				path.WriteString("l0 0") // so that a lone point shows
				at = to
			case to[1] != at[1] || (to[0]-level[0])*(level[0]-at[0]) < 0:
				if level != at {
					move(" ", level, at)
				}
				move(" ", to, level)
				at = to
			}
			level = to
		}
		if level != at {
			move(" ", level, at)
		}
	}
	return strings.ReplaceAll(path.String(), " -", "-")
}

func (c chart) layout() (string, any, error) { return "chart", c, nil }
