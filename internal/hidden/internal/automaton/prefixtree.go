package automaton

// The prefix tree of some stretches, and the folding of one of its subtrees into another, which can be undone.

import (
	"math"
	"slices"
)

// A prefix is a node of the prefix tree, and also the edge that leads to it.
type prefix struct {
	event          int32
	child, sibling int32 // edges, or 0
	to             int32 // the node that the edge now leads to: itself, until that is merged
	steps          int32 // that took the edge
	live           int32 // those of them that went on to the result that liveness goes by
	state          int32 // from 1, once the node is red
}

// A vote is the result that most steps had, by Boyer-Moore majority vote.
type vote struct{ label, lead int32 }

// A label is a result in a context. Only labels of one context can be compared.
type label struct {
	context   int32
	surprisal float64
}

type prefixTree struct {
	*trace
	stretches [][2]int // of rows
	steps     int      // in them all
	nodes     []prefix
	votes     []vote // by node, then channel
	labels    []label
	labelOf   []int32 // by emission
	// ask is a further event. In a Moore machine it leads to a leaf, which holds the results of the state that it leaves.
	ask   int32
	moore bool
	// edges holds those of the red nodes by state, then event, which is quicker than their lists.
	edges []int32
	// results counts them all, repeats those whose prefix had been met before, and contradictions those that differed then.
	results, repeats, contradictions int

	undo []assignment
}

// An assignment is a field with the value that it had before.
type assignment struct {
	field *int32
	was   int32
}

// prefixTree returns the tree of the stretches that begin in one state, or nil if they are too few. Where most rows show nothing, a result is taken to belong
// to the state that its step leads to, as a DFA's labels do: all ways into a state then pool what little they show.
func (t *trace) prefixTree() *prefixTree {
	roots := t.roots()
	if roots == nil {
		return nil
	}
	p := &prefixTree{trace: t, stretches: roots, ask: int32(t.firstStart - 1)}
	for _, root := range roots {
		p.steps += root[1] - root[0]
	}
	shown := 0
	for _, given := range t.contexts {
		shown += given.n
	}
	p.moore = 2*shown < len(t.rows)
	p.nodes, p.votes = make([]prefix, 1, p.steps+1), make([]vote, t.channels, (p.steps+1)*t.channels)
	p.labelOf = p.numberLabels()
	for _, root := range roots {
		node := int32(0)
		for row := root[0]; row < root[1]; row++ {
			node = p.extend(node, t.problem.Events[row])
			for channel := range t.channels {
				l := p.labelAt(row, channel)
				if l == 0 {
					continue
				}
				holder := node
				if p.moore {
					holder = p.extend(node, p.ask)
				}
				p.cast(&p.votes[int(holder)*t.channels+channel], l)
			}
		}
	}
	return p
}

// labelAt returns a row's label in a channel, or 0 if it shows nothing there.
func (p *prefixTree) labelAt(row, channel int) int32 {
	return p.labelOf[p.emission[p.ticks[int(p.rows[row])+channel]]]
}

// noise estimates the share of results that differ from others of the same prefix. If none do, one in all still may.
func (p *prefixTree) noise() float64 {
	if p.contradictions == 0 {
		return 0.5 / float64(p.results+1)
	}
	return float64(p.contradictions) / float64(p.repeats)
}

// clone returns a copy to be folded.
func (p *prefixTree) clone() *prefixTree {
	c := *p
	c.nodes, c.votes = slices.Clone(p.nodes), slices.Clone(p.votes)
	return &c
}

// numberLabels fills in the labels, and returns that of each emission.
func (p *prefixTree) numberLabels() []int32 {
	labelOf := make([]int32, len(p.emissions))
	var numbers Pairs
	counts, totals := make([]int, len(p.emissions)), make([]int, len(p.contexts)+p.channels)
	p.labels = make([]label, len(p.emissions))
	for i, e := range p.emissions[1:] {
		context := e.context
		if p.moore {
			context = p.contexts[context].channel
		}
		l := 1 + numbers.Number(context, int32(e.result))
		labelOf[i+1], p.labels[l].context = l, context
		counts[l] += e.n
		totals[context] += e.n
	}
	for l := 1; l <= numbers.Len(); l++ {
		p.labels[l].surprisal = math.Log2(float64(totals[p.labels[l].context]) / float64(counts[l]))
	}
	return labelOf
}

// extend counts a step from a node, and returns its edge, which may be new.
func (p *prefixTree) extend(node, event int32) int32 {
	edge := p.edge(node, event)
	if edge == 0 {
		edge = int32(len(p.nodes))
		p.nodes = append(p.nodes, prefix{event: event, to: edge, sibling: p.nodes[node].child})
		p.votes = append(p.votes, make([]vote, p.channels)...)
		p.nodes[node].child = edge
	}
	p.nodes[edge].steps++
	return edge
}

func (p *prefixTree) cast(v *vote, l int32) {
	p.results++
	if v.label != 0 && p.labels[v.label].context == p.labels[l].context {
		p.repeats++
		if v.label != l {
			p.contradictions++
		}
	}
	*v = p.pooled(*v, vote{l, 1})
}

// pooled returns two votes as one.
func (p *prefixTree) pooled(a, b vote) vote {
	if a.label == b.label {
		return vote{a.label, a.lead + b.lead}
	}
	if a.lead < b.lead {
		a, b = b, a
	}
	if p.labels[a.label].context == p.labels[b.label].context {
		a.lead -= b.lead
	}
	return a
}

// edge returns that of a node for an event, or 0.
func (p *prefixTree) edge(node, event int32) int32 {
	if state := p.nodes[node].state; state > 0 {
		return p.edges[state*(p.ask+1)+event]
	}
	edge := p.nodes[node].child
	for edge != 0 && p.nodes[edge].event != event {
		edge = p.nodes[edge].sibling
	}
	return edge
}

// redden makes a node the given state.
func (p *prefixTree) redden(node, state int32) {
	width := p.ask + 1
	p.edges = append(p.edges, make([]int32, int((state+1)*width)-len(p.edges))...)
	for edge := p.nodes[node].child; edge != 0; edge = p.nodes[edge].sibling {
		p.edges[state*width+p.nodes[edge].event] = edge
	}
	p.nodes[node].state = state
}

// set assigns to a field, so that it can be undone.
func (p *prefixTree) set(field *int32, value int32) {
	p.undo = append(p.undo, assignment{field, *field})
	*field = value
}

// rollBack undoes all that has been set since the last commit.
func (p *prefixTree) rollBack() {
	for _, a := range slices.Backward(p.undo) {
		*a.field = a.was
	}
	p.commit()
}

func (p *prefixTree) commit() { p.undo = p.undo[:0] }

// attach moves an edge to a node that has none for its event.
func (p *prefixTree) attach(edge, node int32) {
	p.set(&p.nodes[edge].sibling, p.nodes[node].child)
	p.set(&p.nodes[node].child, edge)
	if state := p.nodes[node].state; state > 0 {
		p.set(&p.edges[state*(p.ask+1)+p.nodes[edge].event], edge)
	}
}

// absorb adds to an edge the counts and results of another.
func (p *prefixTree) absorb(ours, theirs int32) {
	p.set(&p.nodes[ours].steps, p.nodes[ours].steps+p.nodes[theirs].steps)
	if live := p.nodes[theirs].live; live > 0 {
		p.set(&p.nodes[ours].live, p.nodes[ours].live+live)
	}
	for channel := range p.channels {
		a, b := &p.votes[int(ours)*p.channels+channel], p.votes[int(theirs)*p.channels+channel]
		if b.lead > 0 {
			both := p.pooled(*a, b)
			p.set(&a.label, both.label)
			p.set(&a.lead, both.lead)
		}
	}
}

// follow returns the first of some rows whose results are not those that the tree has from a node on.
func (p *prefixTree) follow(node int32, from, to int) int {
	for row := from; row < to; row++ {
		edge := p.edge(node, p.problem.Events[row])
		if edge == 0 {
			return row
		}
		node = p.nodes[edge].to
		holder := edge
		if p.moore {
			holder = p.edge(node, p.ask)
		}
		for channel := range p.channels {
			known, seen := p.votes[int(holder)*p.channels+channel].label, p.labelAt(row, channel)
			if known != seen && known != 0 && seen != 0 {
				return row
			}
		}
	}
	return to
}
