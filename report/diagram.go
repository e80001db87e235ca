package report

import (
	"fmt"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/rule"
)

// A diagram is a model as panels of nodes and arrows, in no drawing language yet.
type diagram []panel

type panel struct {
	title  string
	nodes  []node
	arrows []arrow
}

type node struct {
	id    string
	shape shape
	lines []string
}

type shape int

const (
	inputShape shape = iota
	outputShape
	elementShape
	valueShape
	startShape
)

type arrow struct {
	from, to string
	dashed   bool
	lines    []string
}

// newDiagram draws any plan, what decides what, a state diagram for each hidden element, then any whole machine.
func newDiagram(e piaget.Explanation) diagram {
	var d diagram
	if e.Gist != nil {
		d = plans("g", "Plan", *e.Gist)
		if e.Steps == 0 {
			return d
		}
	}
	d = append(d, overview(e))
	for k, element := range e.Hidden {
		if element.Kind != rule.Mode && element.Kind != rule.Table {
			d = append(d, states(fmt.Sprint("h", k), element))
		}
	}
	if e.Machine != nil {
		d = append(d, whole(*e.Machine))
	}
	return d
}

// whole draws a machine's states, and on each arrow the actions and what they give.
func whole(m rule.Machine) panel {
	p := panel{title: readable(m.Title()), nodes: []node{{id: "qstart", shape: startShape}}}
	p.connect("qstart", "q0", false, "")
	for i, state := range m.States {
		id := fmt.Sprint("q", i)
		p.nodes = append(p.nodes, node{id, valueShape, []string{id, readable(state.Name)}})
		for _, arc := range state.Arcs {
			p.connect(id, fmt.Sprint("q", arc.Next), false, arc.String())
		}
	}
	return p
}

// connect adds an arrow, or adds to the label of one that is there.
func (p *panel) connect(from, to string, dashed bool, label string) {
	at := slices.IndexFunc(p.arrows, func(a arrow) bool { return a.from == from && a.to == to && a.dashed == dashed })
	if at < 0 {
		at, p.arrows = len(p.arrows), append(p.arrows, arrow{from: from, to: to, dashed: dashed})
	}
	if a := &p.arrows[at]; label != "" && !slices.Contains(a.lines, label) {
		a.lines = append(a.lines, label)
	}
}

// causes returns a rule's conditions, and the terms of its relations as if they were conditions too.
func causes(r piaget.Rule) []rule.Condition {
	causes := slices.Concat(r.Action, r.Context)
	for _, expectation := range r.Expect {
		if expectation.Relation != nil {
			for _, term := range expectation.Relation.Terms {
				causes = append(causes, rule.Condition{Column: term.Column, Source: term.Source})
				if term.Other != "" {
					causes = append(causes, rule.Condition{Column: term.Other, Source: term.Source})
				}
			}
		}
	}
	return causes
}

// idleNode stands for the outputs that have no rule and are in none.
const idleNode = "idle"

// overview has a node for each column and element. An output's node lists its rules.
func overview(e piaget.Explanation) panel {
	p, ids := panel{title: "What decides what"}, map[string]string{}
	add := func(name string, shape shape, lines ...string) {
		ids[name] = fmt.Sprint("n", len(p.nodes))
		p.nodes = append(p.nodes, node{ids[name], shape, append([]string{readable(name)}, lines...)})
	}
	for _, name := range e.Inputs {
		add(name, inputShape)
	}
	rules := slices.Clone(e.Rules)
	for _, element := range e.Hidden {
		rules = append(rules, element.Updates...)
	}
	for _, m := range e.Measurements {
		rules = append(rules, m.Rules...)
	}
	wordings, read := map[string][]string{}, map[string]bool{}
	for _, r := range rules {
		for _, expectation := range r.Expect {
			wordings[expectation.Column] = append(wordings[expectation.Column], r.When()+" -> "+expectation.String())
		}
	}
	for _, control := range e.Controls {
		for _, sw := range control.Switches {
			rules, wordings[control.Column] = append(rules, sw.Rule), append(wordings[control.Column], sw.Text)
		}
	}
	for _, r := range rules {
		for _, condition := range causes(r) {
			read[condition.Column] = true
		}
	}
	for _, element := range e.Hidden {
		if element.Kind == rule.Mode {
			add(element.Name, elementShape, wordings[element.Name]...)
		} else if element.Label != "" {
			add(element.Name, elementShape, readable(element.Label))
		} else {
			add(element.Name, elementShape)
		}
	}
	var idle []string // one node for them all, as a log may have hundreds
	for _, name := range e.Outputs {
		if wordings[name] != nil || read[name] {
			add(name, outputShape, wordings[name]...)
		} else {
			idle = append(idle, name)
		}
	}
	if idle != nil {
		p.nodes = append(p.nodes, node{idleNode, outputShape, []string{"No rule found", list(idle)}})
	}

	for _, r := range rules {
		for _, condition := range causes(r) {
			for _, expectation := range r.Expect {
				switch from, to := ids[condition.Column], ids[expectation.Column]; {
				case from == "":
				case condition.Source == rule.Previous:
					p.connect(from, to, true, "previous")
				case condition.Source != rule.Hidden:
					p.connect(from, to, false, "")
				}
			}
		}
	}
	// A rule that several outputs share may name an element that only one of them depends on.
	for _, element := range e.Hidden {
		for _, influence := range element.Decides {
			p.connect(ids[element.Name], ids[influence.Column], false, "")
		}
	}
	return p
}

// states draws an element's values and the updates that change them. Dashed arrows are left to chance.
func states(id string, element piaget.Element) panel {
	p, ids := panel{title: readable(element.Title())}, map[string]string{}
	for v, value := range element.Values {
		ids[value] = fmt.Sprint(id, "v", v)
		p.nodes = append(p.nodes, node{ids[value], valueShape, slices.Compact([]string{readable(value), readable(element.Called(v))})})
	}
	lead := func(from, when string, expectation rule.Expectation) {
		if to, ok := ids[expectation.Value]; ok && to != from {
			p.connect(from, to, false, when)
		}
		for _, odds := range expectation.Chance {
			if to := ids[odds.Value]; to != from {
				p.connect(from, to, true, fmt.Sprintf("%s (%.3g%%)", when, 100*odds.Share))
			}
		}
	}
	if element.Episodes > 0 {
		p.nodes = append(p.nodes, node{id: id + "start", shape: startShape})
		lead(id+"start", "start", element.Start)
	}
	for _, r := range element.Updates {
		sources := element.Values
		if at := slices.IndexFunc(r.Context, func(c rule.Condition) bool { return c.Column == element.Name }); at >= 0 {
			sources, r.Context = r.Context[at].Values, slices.Delete(slices.Clone(r.Context), at, at+1)
		}
		for _, source := range sources {
			lead(ids[source], r.When(), r.Expect[0])
		}
	}
	return p
}

// label keeps lines few and short enough to draw, and escapes each.
func label(lines []string, escape func(string) string) []string {
	const mostLines, widest = 13, 120
	var shown []string
	for _, line := range abridge(lines, mostLines) {
		if runes := []rune(line); len(runes) > widest {
			line = string(runes[:widest]) + "..."
		}
		shown = append(shown, escape(line))
	}
	return shown
}
