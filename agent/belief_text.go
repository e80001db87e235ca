package agent

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/plan"
)

// String returns the policy as numbered nodes: what to do, and where to go by what is seen.
func (p *beliefPlan) String() string {
	const mostNodes = 24
	graph, worth := p.problem.PolicyGraph(p.values, mostNodes)
	var text strings.Builder
	value := p.problem.Value(p.values)
	if p.goal == nil {
		fmt.Fprintf(&text, "Policy for the reward (worth %.4g by the rules, at a discount of %v)\n", value, p.Discount)
	} else {
		fmt.Fprintf(&text, "Policy for the goal %s\n", p.Goal)
	}
	if p.goal != nil && value == 0 {
		return text.String() + noWay
	}
	labels, width := []string{"start"}, 0
	for i, node := range graph[1:] {
		labels = append(labels, fmt.Sprintf("%d. %s", i+1, p.spellAction(node.Action)))
		width = max(width, len(labels[i+1]))
	}
	for i, node := range graph {
		if ways := p.ways(node); i > 0 || len(ways) > 1 {
			fmt.Fprintf(&text, "  %-*s  %s\n", width, labels[i], strings.Join(ways, "; "))
		}
	}
	if worth < value-0.01*math.Abs(value) {
		fmt.Fprintf(&text, "  This outline is worth %.4g. The policy itself keeps the odds of each hidden value, and is worth %.4g.\n", worth, value)
	}
	return text.String()
}

// ways says where a node leads, naming only the outputs that it takes to tell.
func (p *beliefPlan) ways(node plan.Node) []string {
	observations, names := slices.Sorted(maps.Keys(node.Next)), p.spec.Layout().Outputs
	condition := func(observation int, named []bool) string {
		var parts []string
		for j, symbol := range p.Outputs(observation) {
			if named[j] {
				parts = append(parts, spell(names[j])+" = "+cmp.Or(spell(symbol), "nothing"))
			}
		}
		return strings.Join(parts, " and ")
	}
	named := slices.Repeat([]bool{true}, len(names))
	for j := range slices.Backward(named) {
		named[j] = false
		leads := map[string]int{}
		for _, observation := range observations {
			c := condition(observation, named)
			if next, met := leads[c]; met && next != node.Next[observation] {
				named[j] = true
				break
			}
			leads[c] = node.Next[observation]
		}
	}
	var ways []string
	for _, observation := range observations {
		if way := fmt.Sprintf("if %s, go to %d", condition(observation, named), node.Next[observation]); node.Next[observation] != node.Otherwise && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	if len(ways) == 0 {
		return []string{fmt.Sprint("go to ", node.Otherwise)}
	}
	return append(ways, fmt.Sprint("else go to ", node.Otherwise))
}
