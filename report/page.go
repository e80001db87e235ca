package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"
	"sync"
)

// A Page is a document of blocks. Every string in it is shown as text, never read as markup.
type Page struct {
	Title  string
	Blocks []Block

	// interactive gives it a script, for a search box, diagrams and timelines.
	interactive bool
}

// FailurePage returns a page to stand in for one that some work failed to make.
func FailurePage(work, reason string) Page {
	return Page{Title: work + " failed", Blocks: []Block{Paragraph("There is no result, because of this error:"), Code(reason)}}
}

// A Block is one part of a page: a [Heading], [Paragraph], [Code], [Table], [Plot], [Model] or [Fold].
type Block interface {
	// layout names the block's template in web/, and gives that its data.
	layout() (name string, data any, err error)
}

type (
	// A Heading starts a section.
	Heading string
	// A Paragraph is running text.
	Paragraph string
	// Code is text that keeps its lines and spaces.
	Code string
	// A Table is rows of cells, of which the first is the header. A short row ends in empty cells.
	Table [][]string
	// A Fold holds blocks that the reader can show and hide.
	Fold struct {
		Summary string
		Open    bool
		Blocks  []Block
	}

	// An aside is a quieter paragraph.
	aside string
	// A card sets some blocks about one thing apart.
	card struct {
		Name, Meaning string
		Blocks        []Block
	}
	// A grid sets blocks side by side where there is room.
	grid []Block
	// A drawing is a diagram in Graphviz's language, which the browser lays out.
	drawing struct{ Title, DOT string }
)

func (h Heading) layout() (string, any, error)   { return "heading", h, nil }
func (p Paragraph) layout() (string, any, error) { return "paragraph", p, nil }
func (c Code) layout() (string, any, error)      { return "code", c, nil }
func (f Fold) layout() (string, any, error)      { return "fold", f, nil }
func (a aside) layout() (string, any, error)     { return "aside", a, nil }
func (c card) layout() (string, any, error)      { return "card", c, nil }
func (g grid) layout() (string, any, error)      { return "grid", g, nil }
func (d drawing) layout() (string, any, error)   { return "drawing", d, nil }

func (t Table) layout() (string, any, error) {
	rows := make([][]string, len(t))
	for i, row := range t {
		rows[i] = slices.Concat(row, make([]string, max(len(t[0])-len(row), 0)))
	}
	return "table", rows, nil
}

// String returns the table with its columns lined up, for a terminal.
func (t Table) String() string { return table(t) }

var (
	//go:embed web/*.html web/*.css
	templateFiles embed.FS
	//go:embed web/page.js
	pageScript string
	//go:embed web/lane.js
	laneScript string
	//go:embed web/viewer.js
	viewerScript string
	//go:embed web/incidents.js
	incidentsScript string
	//go:embed uplot/uPlot.iife.min.js
	uPlotScript string
	//go:embed uplot/uPlot.min.css
	uPlotStyle string
	//go:embed uplot/NOTICE
	uPlotNotice string
	//go:embed viz/viz-global.js.gz
	graphviz []byte
	//go:embed viz/NOTICE
	graphvizNotice string
)

// A section is a heading, and the blocks up to the next.
type section struct {
	Heading Heading
	Blocks  []Block
}

// HTML returns the page as one file that needs no other, and may fetch none.
func (p Page) HTML() ([]byte, error) {
	sections := []section{{}}
	for _, b := range p.Blocks {
		if heading, ok := b.(Heading); ok {
			sections = append(sections, section{Heading: heading})
		} else {
			last := &sections[len(sections)-1]
			last.Blocks = append(last.Blocks, b)
		}
	}
	data := map[string]any{"Title": p.Title, "Opening": sections[0].Blocks, "Sections": sections[1:]}
	script := pageScript
	if holds[viewer](p.Blocks) {
		script += uPlotScript + laneScript + viewerScript + incidentsScript
		data["UPlotStyle"], data["UPlotNotice"] = template.CSS(uPlotStyle), uPlotNotice
	}
	if p.interactive {
		hash := sha256.Sum256([]byte(script))
		data["Script"], data["Hash"] = template.JS(script), base64.StdEncoding.EncodeToString(hash[:])
	}
	if holds[drawing](p.Blocks) {
		// Base64 holds no markup, and escaping its plus signs would only lengthen it.
		data["Graphviz"], data["Notice"] = template.HTML(base64.StdEncoding.EncodeToString(graphviz)), graphvizNotice
	}
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, "page.html", data)
	return bytes.ToValidUTF8(page.Bytes(), []byte("\uFFFD")), err
}

// holds reports whether there is a block of some type, at any depth.
func holds[T Block](blocks []Block) bool {
	return slices.ContainsFunc(blocks, func(b Block) bool {
		switch b := b.(type) {
		case card:
			return holds[T](b.Blocks)
		case grid:
			return holds[T](b)
		case Fold:
			return holds[T](b.Blocks)
		}
		_, is := b.(T)
		return is
	})
}

// templates are parsed on first use, to keep other commands' start quick.
var templates = sync.OnceValue(func() *template.Template {
	all := template.New("")
	show := func(b Block) (template.HTML, error) {
		name, data, err := b.layout()
		if err != nil {
			return "", err
		}
		var html strings.Builder
		err = all.ExecuteTemplate(&html, name, data)
		return template.HTML(html.String()), err
	}
	return template.Must(all.Funcs(template.FuncMap{"show": show}).ParseFS(templateFiles, "web/*"))
})
