package plan

// A policy graph, or finite-state controller (Kaelbling, Littman and Cassandra 1998), drawn from a value
// function along rollouts, made small by state merging, and evaluated exactly.

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// A PolicyGraph is a policy in a form that a person can follow. Its first node has no action, and goes
// by what is seen at the start.
type PolicyGraph []Node

// A Node is an action, and the node to go to after each observation.
type Node struct {
	Action int
	Next   map[int]int
	// Otherwise is the commonest next node, which also serves for observations that are not listed.
	Otherwise int
}

// PolicyGraph returns a graph of at most so many nodes that acts much as a value function does, with the
// return that it can expect. It is the smallest found that loses next to nothing, or else the best.
func (m POMDP) PolicyGraph(s ValueFunction, nodes int) (best PolicyGraph, most float64) {
	const nothing = 0.002
	aim := m.Value(s)
	for _, slack := range []float64{0.1, 0.03, 0.01, 0.003, 0.0003} {
		o := m.trace(s, nodes, slack*math.Abs(aim)).minimized()
		if value := m.worth(o); best == nil || value > most {
			best, most = o, value
		}
		if most >= aim-nothing*math.Abs(aim) {
			break
		}
	}
	return best, most
}

// trace builds a policy graph along simulated episodes. A belief gets a node of its own only if all
// those so far fall short of the value function by more than the slack.
func (m POMDP) trace(s ValueFunction, nodes int, slack float64) PolicyGraph {
	const episodes, steps = 200, 50
	o, vectors := PolicyGraph{{Action: None, Next: map[int]int{}}}, []*alphaVector{nil}
	nodeFor := func(b Belief) int {
		ideal, value := s.best(b)
		best, most := 0, math.Inf(-1)
		for i, c := range vectors {
			if i > 0 && (c.action == ideal.action || len(o) > nodes) && b.mean(c.values) > most {
				best = i
				most = b.mean(c.values)
			}
		}
		if most >= value-slack || len(o) > nodes {
			return best
		}
		o = append(o, Node{Action: ideal.action, Next: map[int]int{}})
		vectors = append(vectors, ideal)
		return len(o) - 1
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for range episodes {
		e, at := m.begin(rng), 0
		for step := 0; step < steps && e.belief != nil; step++ {
			if _, known := o[at].Next[e.observation]; !known {
				next := nodeFor(e.belief)
				o[at].Next[e.observation] = next
			}
			at = o[at].Next[e.observation]
			e = m.advance(e, o[at].Action, rng)
		}
	}
	return o
}

// minimized returns the graph with the nodes joined that no listed observations tell apart, and the
// rest numbered in the order in which they are reached.
func (o PolicyGraph) minimized() PolicyGraph {
	for j := range o {
		for i := 1; i < j; i++ {
			if merged := o.merged(i, j); merged != nil {
				o = merged
				break
			}
		}
	}
	var minimized PolicyGraph
	for order := []int{0}; len(minimized) < len(order); {
		node, votes := o[order[len(minimized)]], map[int]int{}
		for _, observation := range slices.Sorted(maps.Keys(node.Next)) {
			order = lists.Including(order, node.Next[observation])
			next := slices.Index(order, node.Next[observation])
			node.Next[observation] = next
			votes[next]++
			if votes[next] > votes[node.Otherwise] {
				node.Otherwise = next
			}
		}
		if len(node.Next) == 0 {
			node.Otherwise = len(minimized)
		}
		minimized = append(minimized, node)
	}
	return minimized
}

// merged returns the graph with two nodes made one, and so those that follow them, or nil if
// their actions differ. Nodes that have become part of others stay in place, and nothing leads to them.
func (o PolicyGraph) merged(i, j int) PolicyGraph {
	o = slices.Clone(o)
	into := make([]int, len(o))
	for at := range o {
		into[at] = at
		o[at].Next = maps.Clone(o[at].Next)
	}
	find := func(at int) int {
		for into[at] != at {
			at = into[at]
		}
		return at
	}
	for pending := [][2]int{{i, j}}; len(pending) > 0; pending = pending[1:] {
		i, j := find(pending[0][0]), find(pending[0][1])
		if i == j {
			continue
		}
		if j < i {
			i, j = j, i
		}
		if o[i].Action != o[j].Action || o[i].Action == None {
			return nil
		}
		for _, observation := range slices.Sorted(maps.Keys(o[j].Next)) {
			if next, both := o[i].Next[observation]; both {
				pending = append(pending, [2]int{next, o[j].Next[observation]})
			} else {
				o[i].Next[observation] = o[j].Next[observation]
			}
		}
		into[j], o[j] = i, Node{Action: None}
	}
	for _, node := range o {
		for observation, next := range node.Next {
			node.Next[observation] = find(next)
		}
	}
	return o
}

// worth returns what a policy graph can expect from the start. A node and a state together show all.
func (m POMDP) worth(o PolicyGraph) float64 {
	numbers, places := map[[2]int]int{}, [][2]int(nil)
	follow := func(node Node, results []Result) [][]Outcome {
		var outcomes []Outcome
		for _, r := range results {
			next, listed := node.Next[r.Observation]
			if !listed {
				next = node.Otherwise
			}
			place := [2]int{next, r.Next}
			if r.Next == End {
				numbers[place] = End
			} else if _, known := numbers[place]; !known {
				numbers[place] = len(places) + 1
				places = append(places, place)
			}
			outcomes = append(outcomes, Outcome{Weight: r.Probability, Reward: r.Reward, Duration: 1, Next: numbers[place]})
		}
		return [][]Outcome{outcomes}
	}
	p := Problem{Discount: m.Discount, Outcomes: [][][]Outcome{follow(o[0], m.Starts)}}
	for i := 0; i < len(places); i++ {
		node := o[places[i][0]]
		p.Outcomes = append(p.Outcomes, follow(node, m.Results[places[i][1]][node.Action]))
	}
	solution, _ := p.Solve() // it is as valid as the POMDP
	return solution.Values[0] / m.Discount
}
