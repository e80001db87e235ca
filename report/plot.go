package report

import (
	"fmt"
	"image/color"
	"unicode/utf8"
)

// A Plot is some lines with error bands. X and Y label its axes.
type Plot struct {
	X, Y  string
	Lines []Line
}

// A Line has a band that reaches Error above and below each point. One with no points is not drawn.
type Line struct {
	Name        string
	X, Y, Error []float64
}

// pens stay apart on white and on black, in grey print and to colour-blind readers. web/page.css has
// them too, numbered from 1.
var pens = []struct {
	color     color.NRGBA
	dash, gap float64
}{
	{color.NRGBA{R: 0x88, G: 0x88, B: 0x88, A: 0xff}, 2, 3},
	{color.NRGBA{R: 0xe0, G: 0x6c, B: 0x00, A: 0xff}, 7, 4},
	{color.NRGBA{R: 0x1e, G: 0x88, B: 0xd2, A: 0xff}, 0, 0},
}

func (p Plot) layout() (string, any, error) {
	c, err := p.chart()
	return "chart", c, err
}

func (p Plot) chart() (chart, error) {
	c := chart{XTitle: readable(p.X), YTitle: readable(p.Y), x: nothing} // areas are measured from 0, so y holds that
	for i, l := range p.Lines {
		if len(l.Y) != len(l.X) || len(l.Error) != len(l.X) {
			return c, fmt.Errorf("plotting %s: %d places have %d values and %d errors", l.Name, len(l.X), len(l.Y), len(l.Error))
		}
		if pen := i%len(pens) + 1; len(l.X) > 0 {
			c.draw("band", pen, between(l.offset(1), l.offset(-1)))
			c.draw("line", pen, l.offset(0))
			c.Legend = append(c.Legend, key{"line", pen, readable(l.Name)})
		}
	}
	c.fit()
	return c, nil
}

func (l Line) offset(errors float64) []point {
	points := make([]point, len(l.X))
	for i, x := range l.X {
		points[i] = point{x, l.Y[i] + errors*l.Error[i]}
	}
	return points
}

// SVG draws the plot on white.
func (p Plot) SVG() ([]byte, error) { return p.render(&svgSheet{}) }

// PNG draws the plot on white, at 300 dots an inch.
func (p Plot) PNG() ([]byte, error) {
	sheet, err := newPNGSheet()
	if err != nil {
		return nil, err
	}
	return p.render(sheet)
}

// render lays the plot out on a sheet as a page would.
func (p Plot) render(s sheet) ([]byte, error) {
	c, err := p.chart()
	if err != nil {
		return nil, err
	}
	const margin, lineHeight = 12.0, 1.5 * textSize
	grid, left := color.NRGBA{R: 0xdd, G: 0xdd, B: 0xdd, A: 0xff}, 0.0
	for _, t := range c.YTicks {
		left = max(left, 0.6*textSize*float64(utf8.RuneCountInString(t.Text)))
	}
	x := span{left + 1.5*margin, sheetWidth - 2*margin}
	y := span{margin + 1.5*lineHeight, sheetHeight - margin - float64(2+len(c.Legend))*lineHeight}
	across := func(at share) float64 { return x.low + float64(at)*(x.high-x.low) }
	up := func(at share) float64 { return y.high - float64(at)*(y.high-y.low) }
	draw := func(kind string, pen int, points []point) {
		style := pens[pen-1]
		if kind == "band" {
			style.color.A = 0x38
			s.fill(points, style.color)
		} else {
			s.stroke(points, style.color, 1.8, style.dash, style.gap)
		}
	}

	s.fill(box(span{0, sheetWidth}, span{0, sheetHeight}), color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff})
	s.write(c.YTitle, point{margin, margin + textSize}, 0)
	s.write(c.XTitle, point{across(0.5), y.high + 2*lineHeight}, 0.5)
	s.stroke([]point{{x.low, y.high}, {x.high, y.high}}, ink, 0.6, 0, 0)
	for _, t := range c.YTicks {
		s.stroke([]point{{x.low, up(t.At)}, {x.high, up(t.At)}}, grid, 0.6, 0, 0)
		s.write(t.Text, point{x.low - margin/2, up(t.At) + textSize/3}, 1)
	}
	for _, t := range c.XTicks {
		s.stroke([]point{{across(t.At), y.high}, {across(t.At), y.high + 3}}, ink, 0.6, 0, 0)
		s.write(t.Text, point{across(t.At), y.high + lineHeight}, 0.5)
	}
	for _, m := range c.Marks {
		for _, run := range m.runs {
			placed := make([]point, len(run))
			for i, p := range run {
				placed[i] = point{across(c.x.share(p.x)), up(c.y.share(p.y))}
			}
			draw(m.Kind, m.Pen, placed)
		}
	}
	for i, k := range c.Legend {
		base := y.high + float64(3+i)*lineHeight
		draw(k.Kind, k.Pen, []point{{x.low, base - textSize/3}, {x.low + 2*margin, base - textSize/3}})
		s.write(k.Name, point{x.low + 2.5*margin, base}, 0)
	}
	return s.file()
}
