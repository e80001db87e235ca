package mealy

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// ParseDOT reads a machine in Graphviz's language, as AALpy writes it: edges are labelled
// "action/output", and an edge from __start0 marks the start. States are numbered in the order in
// which they appear. Errors begin with the file's name and, where it is known, the line.
func ParseDOT(name string, text []byte) (Machine, error) {
	text = concatenate(bytes.TrimPrefix(text, []byte("\uFEFF")))
	file, err := dot.ParseBytes(text)
	if err != nil {
		if position, problem, ok := strings.Cut(err.Error(), ": error: "); ok {
			return Machine{}, fmt.Errorf("%s:%s: not valid DOT: %s", name, position, problem)
		}
		return Machine{}, fmt.Errorf("%s: not valid DOT: %w", name, err)
	}
	if len(file.Graphs) != 1 || !file.Graphs[0].Directed {
		return Machine{}, fmt.Errorf("%s: a Mealy machine's file must hold exactly one digraph", name)
	}
	p := parser{name: name, text: text, numbers: map[string]int{}}
	if err := p.addStatements(file.Graphs[0].Stmts); err != nil {
		return Machine{}, err
	}
	if !p.started {
		return Machine{}, fmt.Errorf("%s: there is no start state; mark it with an edge such as %s -> s0", name, startNode)
	}
	return p.machine, nil
}

const quoted = `"(?:[^"\\]|\\[\s\S])*"`

var (
	oneString = regexp.MustCompile(quoted)
	// sums matches strings joined by plus signs, and the comments and tags whose quotes start no string.
	sums = regexp.MustCompile(quoted + `(?:\s*\+\s*` + quoted + `)*|//.*|(?m:^#.*)|(?s:/\*.*?\*/)|<[^<>]*>`)
)

// concatenate makes one string of "a" + "b", which the library does not read. No line moves.
func concatenate(text []byte) []byte {
	return sums.ReplaceAllFunc(text, func(sum []byte) []byte {
		if sum[0] != '"' {
			return sum
		}
		joined := []byte{'"'}
		for _, part := range oneString.FindAll(sum, -1) {
			joined = append(joined, part[1:len(part)-1]...)
		}
		lost := bytes.Count(sum, []byte("\n")) - bytes.Count(joined, []byte("\n"))
		return append(append(joined, '"'), bytes.Repeat([]byte("\n"), lost)...)
	})
}

type parser struct {
	name    string
	text    []byte
	machine Machine
	numbers map[string]int // of the states, by name
	started bool
}

func (p *parser) addStatements(statements []ast.Stmt) error {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			if name := unquote(s.Node.ID); name != startNode {
				p.state(name)
			}
		case *ast.EdgeStmt:
			if err := p.addEdge(s); err != nil {
				return fmt.Errorf("%s: %s: %w", p.locate(s), s, err)
			}
		case *ast.Subgraph:
			if err := p.addStatements(s.Stmts); err != nil {
				return err
			}
		}
	}
	return nil
}

// state returns the number of a state, adding it if it is new.
func (p *parser) state(name string) int {
	if _, ok := p.numbers[name]; !ok {
		p.numbers[name] = len(p.machine.States)
		p.machine.States = append(p.machine.States, State{})
	}
	return p.numbers[name]
}

func (p *parser) addEdge(edge *ast.EdgeStmt) error {
	tail, tailOK := edge.From.(*ast.Node)
	head, headOK := edge.To.Vertex.(*ast.Node)
	if !tailOK || !headOK || edge.To.To != nil || !edge.To.Directed || unquote(head.ID) == startNode {
		return errors.New("an edge must lead from one state to one state")
	}
	if unquote(tail.ID) == startNode {
		return p.setStart(p.state(unquote(head.ID)))
	}
	actions, output, ok := parseLabel(labelOf(edge))
	if !ok {
		return errors.New(`the edge needs a label of the form "action/output"`)
	}
	from, to := p.state(unquote(tail.ID)), p.state(unquote(head.ID))
	state, t := p.machine.States[from], Transition{output, to}
	for _, action := range actions {
		if action == "" {
			return errors.New("the label's action is empty")
		}
		if old, ok := state[action]; ok && old != t {
			return fmt.Errorf("state %s already has another edge for %q; the machine must be deterministic", tail.ID, action)
		}
		state[action] = t
	}
	return nil
}

func (p *parser) setStart(state int) error {
	if p.started && p.machine.Start != state {
		return errors.New("there is already another start state")
	}
	p.machine.Start, p.started = state, true
	return nil
}

// labelOf returns an edge's label as it stands in the file. As in Graphviz, the last one counts.
func labelOf(edge *ast.EdgeStmt) (label string) {
	for _, attr := range edge.Attrs {
		if unquote(attr.Key) == "label" {
			label = attr.Val
		}
	}
	return label
}

// locate returns the file's name and the edge's line. The syntax tree keeps no positions, so the
// line is known only when just one looks like the edge.
func (p *parser) locate(edge *ast.EdgeStmt) string {
	pattern, err := regexp.Compile(fmt.Sprintf(`(?m)^[ \t]*%s *-> *%s(?:[ \t\[;].*)?%s`,
		regexp.QuoteMeta(edge.From.String()), regexp.QuoteMeta(edge.To.Vertex.String()), regexp.QuoteMeta(labelOf(edge))))
	if err != nil {
		return p.name
	}
	matches := pattern.FindAllIndex(p.text, 2)
	if len(matches) != 1 {
		return p.name
	}
	return fmt.Sprintf("%s:%d", p.name, 1+bytes.Count(p.text[:matches[0][0]], []byte("\n")))
}
