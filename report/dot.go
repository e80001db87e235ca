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
	valueShape:   `shape=ellipse, style=filled, fillcolor="#fef3c7"`,
	startShape:   `shape=point, width=0.12`,
}

// Graphviz reads backslashes and HTML entities even in a quoted label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// DOT draws a model in Graphviz's language: which columns and hidden elements decide which, with
// each output's rules, and a state diagram for each element.
func DOT(e piaget.Explanation) string {
	var b strings.Builder
	b.WriteString("digraph model {\n  graph [rankdir=LR, fontname=Helvetica, labeljust=l, color=gray];\n" + dotFonts)
	for i, p := range slices.Backward(newDiagram(e)) { // Graphviz stacks them from the bottom
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%s;\n%s  }\n", i, dotLabel(p.title), p.dot())
	}
	return b.String() + "}\n"
}

const dotFonts = "  node [fontname=Helvetica, fontsize=12];\n  edge [fontname=Helvetica, fontsize=11];\n"

func (p panel) dot() string {
	var b strings.Builder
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
	return b.String()
}

// drawing returns the panel for a page, unless nobody could read it there.
func (p panel) drawing() Block {
	const mostArrows = 120
	if len(p.arrows) > mostArrows {
		return aside(fmt.Sprintf("A diagram of %s is left out. The dot format has it.", amount(len(p.arrows), "arrow")))
	}
	for i, n := range p.nodes {
		p.nodes[i].lines = wrap(n.lines)
	}
	for i, a := range p.arrows {
		p.arrows[i].lines = wrap(a.lines)
	}
	return drawing{p.title, "digraph {\n  graph [bgcolor=transparent];\n  edge [arrowsize=0.7];\n" + dotFonts + p.dot() + "}\n"}
}

// wrap breaks long lines before the words that join their clauses, so that a drawing suits a narrow page.
func wrap(lines []string) (wrapped []string) {
	const wide = 32
	clauses := strings.NewReplacer(" or more", " or more", " and ", "\n and ", " or ", "\n or ", " if ", "\n if ", " then ", "\n then ", " / ", "\n / ")
	for _, line := range lines {
		for i, clause := range strings.Split(clauses.Replace(line), "\n") {
			if last := len(wrapped) - 1; i == 0 {
				wrapped = append(wrapped, clause)
			} else if len(wrapped[last]+clause) <= wide {
				wrapped[last] += clause
			} else {
				wrapped = append(wrapped, "  "+clause)
			}
		}
	}
	return wrapped
}

// dotLabel centres a single line, and sets several flush left.
func dotLabel(lines ...string) string {
	lines = label(lines, dotEscaper.Replace)
	if len(lines) > 1 {
		lines = append(lines, "")
	}
	return `"` + strings.Join(lines, `\l`) + `"`
}
