package report

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// A sheet is a picture file being drawn. Its units are points, from the top left.
type sheet interface {
	fill(outline []point, c color.NRGBA)
	// stroke draws a solid line if dash is 0.
	stroke(line []point, c color.NRGBA, width, dash, gap float64)
	// write puts the start (0), middle (0.5) or end (1) of a text's baseline at a point.
	write(text string, at point, anchor share)
	file() ([]byte, error)
}

const sheetWidth, sheetHeight, textSize = 468.0, 306.0, 11.0

var ink = color.NRGBA{R: 0x11, G: 0x11, B: 0x11, A: 0xff}

type svgSheet struct{ strings.Builder }

func svgPoints(points []point) string {
	var text strings.Builder
	for _, p := range points {
		fmt.Fprintf(&text, " %.2f,%.2f", p.x, p.y)
	}
	return text.String()[1:]
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (s *svgSheet) fill(outline []point, c color.NRGBA) {
	fmt.Fprintf(s, "<polygon points=%q fill=%q fill-opacity=\"%.2f\"/>\n", svgPoints(outline), hex(c), float64(c.A)/0xff)
}

func (s *svgSheet) stroke(line []point, c color.NRGBA, width, dash, gap float64) {
	fmt.Fprintf(s, "<polyline points=%q fill=\"none\" stroke=%q stroke-width=\"%g\" stroke-dasharray=\"%g %g\"/>\n", svgPoints(line), hex(c), width, dash, gap)
}

func (s *svgSheet) write(text string, at point, anchor share) {
	fmt.Fprintf(s, "<text x=\"%.2f\" y=\"%.2f\" text-anchor=%q>%s</text>\n", at.x, at.y, []string{"start", "middle", "end"}[int(2*anchor)], html.EscapeString(text))
}

func (s *svgSheet) file() ([]byte, error) {
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%gpt" height="%gpt" viewBox="0 0 %[1]g %[2]g">
<g font-family="Helvetica, Arial, sans-serif" font-size="%g" fill="%s" stroke-linejoin="round">
%s</g>
</svg>
`
	return bytes.ToValidUTF8(fmt.Appendf(nil, frame, sheetWidth, sheetHeight, textSize, hex(ink), s.String()), []byte("\uFFFD")), nil
}

type pngSheet struct {
	*image.RGBA
	face font.Face
}

const dotsAPoint = 300.0 / 72

func newPNGSheet() (*pngSheet, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: textSize, DPI: 72 * dotsAPoint})
	return &pngSheet{image.NewRGBA(image.Rect(0, 0, sheetWidth*dotsAPoint, sheetHeight*dotsAPoint)), face}, err
}

func (s *pngSheet) fill(outline []point, c color.NRGBA) { s.paint(c, outline) }

// stroke paints each piece of the line as a rectangle, a little too long so that corners close.
func (s *pngSheet) stroke(line []point, c color.NRGBA, width, dash, gap float64) {
	var pieces [][]point
	start := 0.0 // of the next dash, from the present point
	for i, from := range line[:len(line)-1] {
		dx, dy := line[i+1].x-from.x, line[i+1].y-from.y
		length := math.Hypot(dx, dy)
		if length == 0 {
			continue
		}
		piece := func(along span) {
			corners := box(span{max(along.low, -width/4), min(along.high, length+width/4)}, span{-width / 2, width / 2})
			for i, p := range corners {
				corners[i] = point{from.x + (p.x*dx-p.y*dy)/length, from.y + (p.x*dy+p.y*dx)/length}
			}
			pieces = append(pieces, corners)
		}
		if dash == 0 {
			piece(span{-width, length + width})
			continue
		}
		for ; start < length; start += dash + gap {
			piece(span{start, start + dash})
			if start+dash > length {
				break
			}
		}
		start -= length
	}
	s.paint(c, pieces...)
}

func (s *pngSheet) paint(c color.NRGBA, outlines ...[]point) {
	var bounds image.Rectangle
	for _, outline := range outlines {
		for _, p := range outline {
			x, y := int(p.x*dotsAPoint), int(p.y*dotsAPoint)
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	bounds = bounds.Intersect(s.Rect)
	shape := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for _, outline := range outlines {
		to := shape.MoveTo
		for _, p := range outline {
			to(float32(p.x*dotsAPoint)-float32(bounds.Min.X), float32(p.y*dotsAPoint)-float32(bounds.Min.Y))
			to = shape.LineTo
		}
		shape.ClosePath()
	}
	shape.Draw(s.RGBA, bounds, image.NewUniform(c), image.Point{})
}

func (s *pngSheet) write(text string, at point, anchor share) {
	pen := font.Drawer{Dst: s.RGBA, Src: image.NewUniform(ink), Face: s.face, Dot: fixed.P(int(at.x*dotsAPoint), int(at.y*dotsAPoint))}
	pen.Dot.X -= fixed.Int26_6(share(pen.MeasureString(text)) * anchor)
	pen.DrawString(text)
}

func (s *pngSheet) file() ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, s.RGBA)
	return file.Bytes(), err
}
