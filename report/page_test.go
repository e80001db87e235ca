package report_test

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/rule"
)

const markup = `"><script>&`

func markedUpPlot() report.Plot {
	line := report.Line{Name: markup, X: []float64{0, 1}, Y: []float64{5, 3}, Error: []float64{1, 0}}
	return report.Plot{X: markup, Y: markup, Lines: []report.Line{{Name: "never drawn"}, line}}
}

func TestTextStaysTextInAPage(t *testing.T) {
	plan := piaget.Explanation{Gist: &gist.Description{States: []gist.State{{Controller: markup}}}}
	rules := piaget.Explanation{Unpredictable: []rule.Expectation{{Column: markup}}}
	for _, block := range []report.Block{
		report.Heading(markup), report.Paragraph(markup), report.Code(markup), report.Table{{markup, markup}, {markup}}, markedUpPlot(),
		report.Model{Explanation: plan}, report.Model{Explanation: rules}, report.Fold{Blocks: []report.Block{report.Fold{Summary: markup}}},
	} {
		html, err := report.Page{Title: markup, Blocks: []report.Block{block}}.HTML()
		_, body, _ := strings.Cut(string(html), "</h1>")
		if err != nil || bytes.Contains(html, []byte("<script")) || !strings.Contains(body, "&lt;script&gt;&amp;") {
			t.Errorf("%T: %v\n%s", block, err, html)
		}
	}
}

func TestALineWithoutPointsIsLeftOut(t *testing.T) {
	html, err := report.Page{Blocks: []report.Block{markedUpPlot()}}.HTML()
	for part, want := range map[string]bool{`class="line pen2"`: true, `class="band pen2"`: true, "pen1\"": false, "never drawn": false} {
		if err != nil || bytes.Contains(html, []byte(part)) != want {
			t.Errorf("%q: want %v; error %v", part, want, err)
		}
	}
}

func TestPlotFilesCanBeRead(t *testing.T) {
	var drawing struct {
		Texts []string `xml:"g>text"`
	}
	if svg, err := markedUpPlot().SVG(); err != nil || xml.Unmarshal(svg, &drawing) != nil || !strings.Contains(strings.Join(drawing.Texts, ""), markup) {
		t.Errorf("%v\n%s", err, svg)
	}
	file, err := markedUpPlot().PNG()
	if size, bad := png.DecodeConfig(bytes.NewReader(file)); err != nil || bad != nil || size.Width != 1950 {
		t.Error(err, bad, size)
	}
	if _, err := (report.Plot{Lines: []report.Line{{X: []float64{1}}}}).SVG(); err == nil {
		t.Error("a line without values was drawn")
	}
}
