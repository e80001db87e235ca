package agent

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/rule"
)

func (p *beliefPlan) String() string { return p.policy().String() }

func (p *beliefPlan) keptIn(model *piaget.Model) *piaget.Model { return model.WithPolicy(p.policy()) }

func (p *beliefPlan) duration() float64 { return math.Inf(1) }

// policy outlines the plan as a graph.
func (p *beliefPlan) policy() *piaget.Policy {
	const mostNodes = 24
	if p.outline == nil {
		graph, worth := p.problem.PolicyGraph(p.values, mostNodes)
		p.outline = p.newPolicy(p.problem.Value(p.values))
		p.outline.GraphWorth = worth
		for _, node := range graph {
			p.outline.Graph = append(p.outline.Graph, p.name(node))
		}
	}
	return p.outline
}

// name puts a node in the world's words.
func (p *beliefPlan) name(node plan.Node) rule.Node {
	named := rule.Node{Otherwise: node.Otherwise}
	if node.Action != plan.None {
		named.Action = p.actions[node.Action]
	}
	deciding := p.decidingOutputs(node)
	named.Outputs = pick(p.spec.Layout().Outputs, deciding)
	for _, observation := range slices.Sorted(maps.Keys(node.Next)) {
		edge := rule.Edge{Values: pick(p.Outputs(observation), deciding), Next: node.Next[observation]}
		if edge.Next != node.Otherwise && edgeFor(named, edge.Values) < 0 {
			named.Edges = append(named.Edges, edge)
		}
	}
	return named
}

// decidingOutputs returns as few as it takes to tell where a node leads. It drops the later ones first.
func (p *beliefPlan) decidingOutputs(node plan.Node) (outputs []int) {
	suffice := func(outputs []int) bool {
		leads := map[string]int{}
		for observation, next := range node.Next {
			seen := strings.Join(pick(p.Outputs(observation), outputs), "\x00")
			if other, met := leads[seen]; met && other != next {
				return false
			}
			leads[seen] = next
		}
		return true
	}
	for j := range p.spec.Layout().Outputs {
		outputs = append(outputs, j)
	}
	for j := len(outputs) - 1; j >= 0; j-- {
		if fewer := slices.Delete(slices.Clone(outputs), j, j+1); suffice(fewer) {
			outputs = fewer
		}
	}
	return outputs
}

func pick(values []string, places []int) (picked []string) {
	for _, i := range places {
		picked = append(picked, values[i])
	}
	return picked
}

// edgeFor returns the index of a node's edge for some values of its outputs, or -1.
func edgeFor(node rule.Node, values []string) int {
	return slices.IndexFunc(node.Edges, func(e rule.Edge) bool { return slices.Equal(e.Values, values) })
}
