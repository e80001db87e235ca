package rule

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/piaget/piaget/internal/phrase"
)

// A Policy says how to act for a task, by a model's rules. It is a decision list where the state shows,
// and a policy graph where it does not.
type Policy struct {
	// Goal is empty if the policy is for the reward.
	Goal     string  `json:"goal,omitempty"`
	Discount float64 `json:"discount"`
	// Worth is the discounted return that the rules expect of an episode. A goal earns 1.
	Worth float64 `json:"worth"`
	// Effectors name the values of each action.
	Effectors []string `json:"effectors"`
	// Rules are in order: the first that fits applies.
	Rules []Choice `json:"rules,omitempty"`
	// Graph outlines a policy over beliefs, and is itself worth GraphWorth. Node 0 has no action, and goes
	// by what is seen at the reset.
	Graph      []Node  `json:"graph,omitempty"`
	GraphWorth float64 `json:"graph_worth,omitempty"`
}

// A Choice is one rule of a policy, which applies in so many States.
type Choice struct {
	// When is a condition on what is seen now and on the hidden elements. It is empty if there is none.
	When   string   `json:"when,omitempty"`
	Action []string `json:"action"`
	States int      `json:"states"`
}

// A Node is an action, and the node to go to by some of the outputs that follow it.
type Node struct {
	Action    []string `json:"action,omitempty"`
	Outputs   []string `json:"outputs,omitempty"`
	Edges     []Edge   `json:"edges,omitempty"`
	Otherwise int      `json:"otherwise"`
}

// An Edge leads to another node if its node's outputs have some values.
type Edge struct {
	Values []string `json:"values"`
	Next   int      `json:"next"`
}

// String returns the policy as text for people to read.
func (p Policy) String() string {
	title := "Policy for the reward"
	if p.Goal != "" {
		title = "Policy for the goal " + phrase.Printable(p.Goal)
	}
	switch {
	case p.Goal != "" && p.Worth <= 0:
		return title + "\n  None: by the rules so far, nothing leads there. Run for longer.\n"
	case p.Graph == nil:
		return title + " (the first rule that fits)\n" + p.rulesText()
	case p.Goal == "":
		title += fmt.Sprintf(" (worth %.4g by the rules, at a discount of %v)", p.Worth, p.Discount)
	}
	return title + "\n" + p.graphText()
}

func (p Policy) rulesText() string {
	const mostShown = 60
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, choice := range p.Rules[:min(len(p.Rules), mostShown)] {
		when := "if " + phrase.Printable(choice.When)
		if choice.When == "" {
			when = [...]string{"always", "otherwise"}[min(i, 1)]
		}
		fmt.Fprintf(table, "  %s\t-> %s\t[states: %d]\n", when, p.actionText(choice.Action), choice.States)
	}
	table.Flush()
	if more := len(p.Rules) - mostShown; more > 0 {
		fmt.Fprintf(&text, "  and %d more rules\n", more)
	}
	return text.String()
}

func (p Policy) graphText() string {
	labels, width := []string{"start"}, 0
	for i := 1; i < len(p.Graph); i++ {
		labels = append(labels, fmt.Sprintf("%d. %s", i, p.actionText(p.Graph[i].Action)))
		width = max(width, len(labels[i]))
	}
	var text strings.Builder
	for i, node := range p.Graph {
		if i > 0 || len(node.Edges) > 0 {
			fmt.Fprintf(&text, "  %-*s  %s\n", width, labels[i], node.edgesText())
		}
	}
	if p.GraphWorth < p.Worth-0.01*math.Abs(p.Worth) {
		fmt.Fprintf(&text, "  This outline is worth %.4g. The policy itself keeps the odds of each hidden value, and is worth %.4g.\n", p.GraphWorth, p.Worth)
	}
	return text.String()
}

func (n Node) edgesText() string {
	if len(n.Edges) == 0 {
		return fmt.Sprint("go to ", n.Otherwise)
	}
	var text strings.Builder
	for _, edge := range n.Edges {
		fmt.Fprintf(&text, "if %s, go to %d; ", equations(n.Outputs, edge.Values, " and "), edge.Next)
	}
	return fmt.Sprint(text.String(), "else go to ", n.Otherwise)
}

// actionText names the effectors only if there are several.
func (p Policy) actionText(action []string) string {
	if len(action) == 1 {
		return spell(action[0])
	}
	return equations(p.Effectors, action, ", ")
}

func equations(names, values []string, separator string) string {
	parts := make([]string, min(len(names), len(values)))
	for i := range parts {
		parts[i] = spell(names[i]) + " = " + spell(values[i])
	}
	return strings.Join(parts, separator)
}

// spell writes a name or a value so that it cannot upset a terminal.
func spell(text string) string { return phrase.Printable(cmp.Or(text, "nothing")) }
