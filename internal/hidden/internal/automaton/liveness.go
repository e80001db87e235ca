package automaton

// Where only a string's end has a result, labels alone are thin evidence. But a result can often be reached
// by only a few of a state's events, as acceptance can in a protocol. Which events are live in that way is a
// property of the state, and every string that ends so shows it at each step (Heule and Verwer, 2013).

import "math"

// A liveness weighs which events have led on to one result. A nil one says nothing.
type liveness struct {
	share  float64 // of a state's events that are live
	degree float64 // their number
	events int
}

// markLive counts on each edge the stretches that end in the result which fewest events lead to. It returns nil
// if any event may lead to any result.
func (p *prefixTree) markLive() *liveness {
	const mostResults, mostShare = 8, 0.99
	if !p.moore {
		return nil
	}
	results, events := p.problem.Channels[0].Results, p.problem.Events
	mark := func(result Value) {
		for node := range p.nodes {
			p.nodes[node].live = 0
		}
		for _, root := range p.stretches {
			node := int32(0)
			for row := root[0]; row < root[1] && results[root[1]-1] == result; row++ {
				node = p.edge(node, events[row])
				p.nodes[node].live++
			}
		}
	}
	met := map[int32]bool{}
	for _, event := range events {
		met[event] = true
	}
	best, least := Value(0), mostShare*float64(len(met))
	for result := Value(1); result <= mostResults; result++ {
		mark(result)
		if degree := p.liveDegree(); degree < least {
			best, least = result, degree
		}
	}
	if best == 0 {
		for node := range p.nodes {
			p.nodes[node].live = 0
		}
		return nil
	}
	mark(best)
	return &liveness{least / float64(len(met)), least, len(met)}
}

// liveDegree returns the mean number of live events at the nodes that have had the chance to show theirs.
func (p *prefixTree) liveDegree() float64 {
	const enough = 24 // steps
	nodes, degrees := 0, 0
	for node := range p.nodes {
		if steps, degree := p.liveEdges(int32(node)); steps >= enough {
			nodes++
			degrees += degree
		}
	}
	if nodes == 0 {
		return math.Inf(1)
	}
	return float64(degrees) / float64(nodes)
}

// liveEdges returns the live steps that leave a node, and the number of events that they take.
func (p *prefixTree) liveEdges(node int32) (steps int32, degree int) {
	for edge := p.nodes[node].child; edge != 0; edge = p.nodes[edge].sibling {
		if live := p.nodes[edge].live; live > 0 {
			steps += live
			degree++
		}
	}
	return steps, degree
}

// unseen is the probability that none of so many live steps takes a given live event. Its tail is long, since
// events are not taken equally often.
func (l *liveness) unseen(steps int32, degree int) float64 {
	const evenness = 6
	x := 1 + float64(steps)/(evenness*max(l.degree, float64(degree)))
	return math.Pow(x, -evenness)
}

// bits is the log likelihood ratio of two nodes having the same live events, against each having its own.
func (l *liveness) bits(p *prefixTree, a, b int32) float64 {
	if l == nil {
		return 0
	}
	theirSteps, theirs := p.liveEdges(b)
	if theirs == 0 {
		return 0
	}
	ourSteps, ours := p.liveEdges(a)
	both := 0
	for edge := p.nodes[b].child; edge != 0; edge = p.nodes[edge].sibling {
		if p.nodes[edge].live > 0 && p.nodes[p.edge(a, p.nodes[edge].event)].live > 0 {
			both++
		}
	}
	x, y := l.unseen(ourSteps, ours), l.unseen(theirSteps, theirs)
	absent := func(unseen float64) float64 { return 1 - l.share + l.share*unseen }
	return -float64(both)*math.Log2(l.share) +
		float64(theirs-both)*math.Log2(x/absent(x)) +
		float64(ours-both)*math.Log2(y/absent(y)) +
		float64(l.events-ours-theirs+both)*math.Log2(absent(x*y)/absent(x)/absent(y))
}
