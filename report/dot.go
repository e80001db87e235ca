package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget"
)

var dotShapes = map[shape]string{
	inputShape:   `shape=box, style=filled, fillcolor="#dbeafe"`,
	outputShape:  `shape=box, style="rounded,filled", fillcolor="#f3f4f6"`,
	elementShape: `shape=ellipse, style=filled, fillcolor="#fef3c7"`,
	valueShape:   `shape=circle, style=filled, fillcolor="#fef3c7"`,
	startShape:   `shape=point, width=0.12`,
}

// Graphviz reads backslashes and HTML entities even in a quoted label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// DOT draws a model in Graphviz's language: which columns and hidden elements decide which, with
// each output's rules, and a state diagram for each element.
func DOT(e piaget.Explanation) string {
	var b strings.Builder
	b.WriteString(`digraph model {
  graph [rankdir=LR, fontname=Helvetica, labeljust=l, color=gray];
  node [fontname=Helvetica, fontsize=12];
  edge [fontname=Helvetica, fontsize=11];
`)
	for i, p := range slices.Backward(newDiagram(e)) { // Graphviz stacks them from the bottom
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%s;\n", i, dotLabel(p.title))
		for _, n := range p.nodes {
			fmt.Fprintf(&b, "    %s [label=%s, %s];\n", n.id, dotLabel(n.lines...), dotShapes[n.shape])
		}
		for _, a := range p.arrows {
			style := ""
			if a.dashed {
				style = ", style=dashed"
			}
			fmt.Fprintf(&b, "    %s -> %s [label=%s%s];\n", a.from, a.to, dotLabel(a.lines...), style)
		}
		b.WriteString("  }\n")
	}
	return b.String() + "}\n"
}

// dotLabel centres a single line, and sets several flush left.
func dotLabel(lines ...string) string {
	if lines = label(lines, dotEscaper.Replace); len(lines) > 1 {
		lines = append(lines, "")
	}
	return `"` + strings.Join(lines, `\l`) + `"`
}
