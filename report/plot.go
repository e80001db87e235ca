package report

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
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

// The size of a plot in a file.
const plotWidth, plotHeight = 6.5 * vg.Inch, 4.2 * vg.Inch

// pens stay apart on white and on black, in grey print and to colour-blind readers.
var pens = []struct {
	color  color.NRGBA
	dashes []vg.Length
}{
	{color.NRGBA{0x88, 0x88, 0x88, 0xff}, []vg.Length{2, 2}},
	{color.NRGBA{0xe0, 0x6c, 0x00, 0xff}, []vg.Length{6, 3}},
	{color.NRGBA{0x1e, 0x88, 0xd2, 0xff}, nil},
}

// ink is the colour of text and axes, which a page replaces with its own.
var ink = color.NRGBA{0x11, 0x11, 0x11, 0xff}

// SVG draws the plot on white.
func (p Plot) SVG() ([]byte, error) {
	return p.render(vgsvg.New(plotWidth, plotHeight), color.White)
}

// PNG draws the plot on white, at 300 dots an inch.
func (p Plot) PNG() ([]byte, error) {
	return p.render(vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(plotWidth, plotHeight), vgimg.UseDPI(300))}, color.White)
}

// inline returns an svg element in the colours of the page around it.
func (p Plot) inline(width vg.Length) ([]byte, error) {
	svg, err := p.render(vgsvg.New(width, plotHeight), color.Transparent)
	if err != nil {
		return nil, err
	}
	svg = svg[bytes.Index(svg, []byte("<svg")):]
	return bytes.ReplaceAll(svg, fmt.Appendf(nil, ":#%02X%02X%02X", ink.R, ink.G, ink.B), []byte(":currentColor")), nil
}

func (p Plot) render(canvas vg.CanvasWriterTo, background color.Color) ([]byte, error) {
	const margin = 8
	axes, legend := p.axes(), plot.NewLegend()
	legend.Left, legend.Padding = true, 4
	letter(&legend.TextStyle)
	for i, line := range p.Lines {
		if len(line.X) == 0 {
			continue
		}
		band, mean, err := line.shapes()
		if err != nil {
			return nil, fmt.Errorf("plotting %s: %w", line.Name, err)
		}
		pen := pens[i%len(pens)]
		mean.Color, mean.Dashes, mean.Width = pen.color, pen.dashes, 1.8
		pen.color.A = 0x38
		band.Color, band.Width = pen.color, 0
		axes.Add(band, mean)
		legend.Add(readable(line.Name), mean)
	}
	whole := draw.New(canvas)
	whole.SetColor(background)
	whole.Fill(whole.Rectangle.Path())
	// The legend has a strip of its own, where it hides no line.
	area := draw.Crop(whole, margin, -margin, margin, -margin)
	legend.Draw(area)
	axes.Draw(draw.Crop(area, 0, 0, legend.Rectangle(area).Size().Y+margin, 0))

	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}

func (p Plot) axes() *plot.Plot {
	axes := plot.New()
	axes.BackgroundColor = nil
	axes.X.Label.Text, axes.Y.Label.Text = readable(p.X), readable(p.Y)
	axes.Y.Min, axes.Y.Max = 0, 0 // areas are measured from 0, so it is always in view
	for _, axis := range []*plot.Axis{&axes.X, &axes.Y} {
		axis.Color, axis.Tick.Color, axis.Label.Padding = ink, ink, 4
		letter(&axis.Label.TextStyle)
		letter(&axis.Tick.Label)
	}
	return axes
}

func letter(style *draw.TextStyle) {
	style.Color, style.Font = ink, font.Font{Typeface: "Liberation", Variant: "Sans", Size: 11}
}

func (l Line) shapes() (band *plotter.Polygon, mean *plotter.Line, err error) {
	if len(l.Y) != len(l.X) || len(l.Error) != len(l.X) {
		return nil, nil, fmt.Errorf("%d places have %d values and %d errors", len(l.X), len(l.Y), len(l.Error))
	}
	offset := func(errors float64) plotter.XYs {
		points := make(plotter.XYs, len(l.X))
		for i, x := range l.X {
			points[i] = plotter.XY{X: x, Y: l.Y[i] + errors*l.Error[i]}
		}
		return points
	}
	lower := offset(-1)
	slices.Reverse(lower)
	if band, err = plotter.NewPolygon(append(offset(1), lower...)); err != nil {
		return nil, nil, err
	}
	mean, err = plotter.NewLine(offset(0))
	return band, mean, err
}
