package automaton

// Evidence-driven state merging in the red-blue framework (Lang, Pearlmutter and Price, 1998), with
// contradictions priced and not forbidden. It reaches machines whose states have no simple meaning, if
// many stretches start alike. A wrong merge is never undone here, so the outcome goes on to local search.

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A prefix is a node of the prefix tree, and also the edge that leads to it.
type prefix struct {
	event          int32
	tick           int32 // the last one of a row that took the edge
	steps          int32 // that took it
	to             int32 // the node that it now leads to: itself, until that is merged
	child, sibling int32 // edges, or 0
}

type prefixTree struct {
	*trace
	nodes     []prefix
	surprisal []float64 // by emission: the bits by which it is unexpected
}

// leastRoots is the number of stretches from one state that a prefix tree needs.
const leastRoots = 32

// mergePrefixes returns a machine made by merging prefixes, or nil if that needs more than so many states.
func (t *trace) mergePrefixes(most int) *machine {
	const mostTicks, tolerance = 1 << 15, 4
	tree := &prefixTree{trace: t, nodes: make([]prefix, 1, min(len(t.rows), mostTicks)+1), surprisal: make([]float64, len(t.emissions))}
	for e, emission := range t.emissions[1:] {
		tree.surprisal[e+1] = math.Log2(float64(t.contexts[emission.context].n) / float64(emission.n))
	}
	var roots [][2]int
	for from, to := range t.runs {
		if int(t.event[t.ticks[from]]) == t.firstStart {
			roots = append(roots, [2]int{from + 1, to})
		}
	}
	if len(roots) < leastRoots {
		roots = t.synchronised()
	}
	if len(roots) < leastRoots {
		return nil
	}
	for _, root := range roots {
		if len(tree.nodes) < mostTicks {
			tree.add(root[0], root[1])
		}
	}

	red := []int32{0}
	state := map[int32]Value{0: 1}
	for {
		blue := int32(0)
		for _, node := range red {
			for edge := tree.nodes[node].child; edge != 0; edge = tree.nodes[edge].sibling {
				if e := tree.nodes[edge]; e.to == edge && state[edge] == 0 && e.steps > tree.nodes[blue].steps {
					blue = edge
				}
			}
		}
		if blue == 0 {
			break
		}
		best, evidence := int32(-1), float64(-tolerance)
		for _, node := range red {
			if e := tree.mergeEvidence(node, blue, 0); e > evidence {
				best, evidence = node, e
			}
		}
		if best >= 0 {
			tree.nodes[blue].to = best
			tree.fold(best, blue)
			continue
		}
		red = append(red, blue)
		if len(red) > most {
			return nil
		}
		state[blue] = Value(len(red))
	}

	m := t.idle(len(red) + 1)
	for _, node := range red {
		for edge := tree.nodes[node].child; edge != 0; edge = tree.nodes[edge].sibling {
			m.next[int(state[node])*t.events+int(tree.nodes[edge].event)] = state[tree.nodes[edge].to]
		}
	}
	return m.evaluate().trim()
}

// synchronised stands in for resets. It looks for a synchronising sequence: a frequent series of symbols
// after which the next steps always go the same way. It returns the stretches that follow it. The search
// is a beam search that lengthens series backwards, one symbol at a time.
func (t *trace) synchronised() [][2]int {
	const longestSeries, longestStretch, breadth = 12, 40, 8
	if t.channels > 1 {
		return nil
	}
	all := make([]int, 0, len(t.ticks))
	for from, to := range t.runs {
		for tick := from + longestSeries + 1; tick+2 < to; tick++ {
			all = append(all, tick)
		}
	}
	type series struct {
		after        []int // ticks
		disagreement float64
	}
	beam := []series{{after: all}}
	for back := 1; back <= longestSeries && len(beam) > 0; back++ {
		var longer []series
		for _, s := range beam {
			bySymbol := make([][]int, len(t.event))
			for _, tick := range s.after {
				bySymbol[t.ticks[tick-back]] = append(bySymbol[t.ticks[tick-back]], tick)
			}
			for _, after := range bySymbol {
				if len(after) >= leastRoots {
					longer = append(longer, series{after, t.disagreement(after)})
				}
			}
		}
		slices.SortStableFunc(longer, func(a, b series) int {
			return cmp.Or(cmp.Compare(a.disagreement, b.disagreement), len(b.after)-len(a.after))
		})
		beam = longer[:min(len(longer), breadth)]
		if len(beam) > 0 && beam[0].disagreement == 0 {
			var stretches [][2]int
			for i, from := range beam[0].after {
				to := min(from+longestStretch, t.ends[sort.SearchInts(t.ends, from+1)])
				if i+1 < len(beam[0].after) {
					to = min(to, beam[0].after[i+1])
				}
				stretches = append(stretches, [2]int{from, to})
			}
			return stretches
		}
	}
	return nil
}

// disagreement is the share of some ticks from which the same two events led to other results than at first,
// or 0 if noise could account for that.
func (t *trace) disagreement(ticks []int) float64 {
	first, differing := map[[2]int32][2]int32{}, 0
	for _, tick := range ticks {
		symbols := [2]int32(t.ticks[tick:])
		events := [2]int32{t.event[symbols[0]], t.event[symbols[1]]}
		if seen, ok := first[events]; !ok {
			first[events] = symbols
		} else if seen != symbols {
			differing++
		}
	}
	if share := float64(differing) / float64(len(ticks)-len(first)+1); share > 4*t.contexts[0].code.Noise {
		return share
	}
	return 0
}

func (p *prefixTree) edge(node, event int32) int32 {
	edge := p.nodes[node].child
	for edge != 0 && p.nodes[edge].event != event {
		edge = p.nodes[edge].sibling
	}
	return edge
}

func (p *prefixTree) add(from, to int) {
	node := int32(0)
	for tick := from; tick < to; tick++ {
		event := p.event[p.ticks[tick]]
		if event == wait {
			continue
		}
		edge := p.edge(node, event)
		if edge == 0 {
			edge = int32(len(p.nodes))
			p.nodes = append(p.nodes, prefix{event: event, tick: int32(tick), to: edge, sibling: p.nodes[node].child})
			p.nodes[node].child = edge
		}
		p.nodes[edge].steps++
		node = edge
	}
}

// mergeEvidence adds to so many bits of evidence those for the subtree of b being a copy of what follows a.
func (p *prefixTree) mergeEvidence(a, b int32, evidence float64) float64 {
	const contradiction, hopeless = 12, -30
	for theirs := p.nodes[b].child; theirs != 0 && evidence > hopeless; theirs = p.nodes[theirs].sibling {
		ours := p.edge(a, p.nodes[theirs].event)
		if ours == 0 {
			continue
		}
		before := evidence
		for back := range int32(p.channels) {
			x, y := p.emission[p.ticks[p.nodes[ours].tick-back]], p.emission[p.ticks[p.nodes[theirs].tick-back]]
			if x == y {
				evidence += p.surprisal[x]
			} else if p.emissions[x].context == p.emissions[y].context {
				evidence -= contradiction
			}
		}
		if evidence >= before || evidence > 0 {
			evidence = p.mergeEvidence(p.nodes[ours].to, theirs, evidence)
		}
	}
	return evidence
}

// fold moves the subtree of b into what follows a.
func (p *prefixTree) fold(a, b int32) {
	var edges []int32
	for edge := p.nodes[b].child; edge != 0; edge = p.nodes[edge].sibling {
		edges = append(edges, edge)
	}
	for _, theirs := range slices.Backward(edges) {
		ours := p.edge(a, p.nodes[theirs].event)
		if ours == 0 {
			p.nodes[theirs].sibling, p.nodes[a].child = p.nodes[a].child, theirs
			continue
		}
		p.nodes[ours].steps += p.nodes[theirs].steps
		p.fold(p.nodes[ours].to, theirs)
	}
}
