package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/piaget/piaget"
)

var mermaidShapes = map[shape]string{
	inputShape:   "[%s]",
	outputShape:  "(%s)",
	elementShape: "([%s])",
	valueShape:   "((%s))",
	startShape:   "((%s))",
}

// Mermaid draws the same as [DOT], as a Mermaid flowchart.
func Mermaid(e piaget.Explanation) string {
	var b strings.Builder
	// Mermaid would otherwise fold each rule into a narrow column.
	b.WriteString("---\nconfig:\n  flowchart:\n    wrappingWidth: 800\n---\nflowchart LR\n")
	for i, p := range newDiagram(e) {
		fmt.Fprintf(&b, "  subgraph panel%d [%s]\n    direction LR\n", i, mermaidLabel(p.title))
		for _, n := range p.nodes {
			fmt.Fprintf(&b, "    %s"+mermaidShapes[n.shape]+"\n", n.id, mermaidLabel(n.lines...))
		}
		for _, a := range p.arrows {
			link := "-->"
			if a.dashed {
				link = "-.->"
			}
			if a.lines != nil {
				link += "|" + mermaidLabel(a.lines...) + "|"
			}
			fmt.Fprintf(&b, "    %s %s %s\n", a.from, link, a.to)
		}
		b.WriteString("  end\n")
	}
	return b.String()
}

func mermaidLabel(lines ...string) string {
	return `"` + cmp.Or(strings.Join(label(lines, mermaidEscape), "<br/>"), " ") + `"`
}

// mermaidEscape writes as an entity whatever Mermaid, Markdown or HTML might read as markup.
func mermaidEscape(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,=()", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	// Mermaid takes any line that holds "direction LR" for that statement.
	return strings.ReplaceAll(b.String(), "direction ", "direction#32;")
}
