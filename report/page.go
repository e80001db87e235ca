package report

import (
	"bytes"
	"embed"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/plot/vg"

	"github.com/piaget/piaget"
)

// A Page is a document of blocks. Every string in it is shown as text, never read as markup.
type Page struct {
	Title  string
	Blocks []Block
}

// A Block is one part of a page: a [Heading], [Paragraph], [Code], [Table], [Plot], [Model] or [Fold].
type Block interface {
	// layout names the block's template in page.html, and gives that its data.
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
	// A Model shows a plan, or else rules and hidden elements.
	Model struct {
		Title       string
		Explanation piaget.Explanation
	}
	// A Fold holds blocks that the reader can show and hide.
	Fold struct {
		Summary string
		Open    bool
		Blocks  []Block
	}
)

//go:embed page.html page.css
var pageFiles embed.FS

// HTML returns the page as one file that needs no other, and runs no script.
func (p Page) HTML() ([]byte, error) {
	var page bytes.Buffer
	err := pageTemplates().ExecuteTemplate(&page, "page.html", p)
	return page.Bytes(), err
}

// pageTemplates are parsed on first use, to keep other commands' start quick.
var pageTemplates = sync.OnceValue(func() *template.Template {
	templates := template.New("")
	show := func(b Block) (template.HTML, error) {
		name, data, err := b.layout()
		if err != nil {
			return "", err
		}
		var html strings.Builder
		err = templates.ExecuteTemplate(&html, name, data)
		return template.HTML(html.String()), err
	}
	return template.Must(templates.Funcs(template.FuncMap{"show": show}).ParseFS(pageFiles, "*"))
})

func (h Heading) layout() (string, any, error)   { return "heading", h, nil }
func (p Paragraph) layout() (string, any, error) { return "paragraph", p, nil }
func (c Code) layout() (string, any, error)      { return "code", c, nil }
func (f Fold) layout() (string, any, error)      { return "fold", f, nil }

func (t Table) layout() (string, any, error) {
	rows := make([][]string, len(t))
	for i, row := range t {
		rows[i] = slices.Concat(row, make([]string, max(len(t[0])-len(row), 0)))
	}
	return "table", rows, nil
}

// String returns the table with its columns lined up, for a terminal.
func (t Table) String() string { return table(t) }

// A plot is drawn twice, since shrinking it to a phone's width would make its text too small.
func (p Plot) layout() (string, any, error) {
	wide, err := p.inline(plotWidth)
	if err != nil {
		return "", nil, err
	}
	narrow, err := p.inline(3.8 * vg.Inch)
	return "plot", map[string]any{"Label": p.Y + " against " + p.X, "Wide": template.HTML(wide), "Narrow": template.HTML(narrow)}, err
}

func (m Model) layout() (string, any, error) {
	var body Block = Code(m.Explanation.String())
	if plan := m.Explanation.Gist; plan != nil {
		states := Table{{"state", "where", "do", "leads to"}}
		for i, s := range plan.States {
			var leads []string
			for _, a := range s.Arcs {
				leads = append(leads, a.Target()+" ("+a.String()+")")
			}
			states = append(states, []string{strconv.Itoa(i + 1), s.When(), s.Controller, strings.Join(leads, ", or ")})
		}
		body = states
	}
	return "model", map[string]any{"Title": m.Title, "Body": body}, nil
}
