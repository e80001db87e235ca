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
	// Worth is the discounted return to expect of an episode: what the rules say, unless trials do not bear that out.
	// A goal earns 1.
	Worth float64 `json:"worth"`
	// Trials, if not nil, were made of this very policy in the world.
	Trials *Trials `json:"trials,omitempty"`
	// Evidence is that of the log, for a policy that was made on one.
	Evidence *Evidence `json:"evidence,omitempty"`
	// Views is the number of the sensors' combinations in the table that the policy was made on, if it was.
	Views int `json:"views,omitempty"`
	// Myopic says that the policy looks no further than the next reward. What its rules expect is then that of a step.
	Myopic bool `json:"myopic,omitempty"`
	// Effectors name the values of each action.
	Effectors []string `json:"effectors"`
	// Rules are in order: the first that fits applies.
	Rules []Choice `json:"rules,omitempty"`
	// Graph outlines a policy over beliefs, and is itself worth GraphWorth. Node 0 has no action, and goes
	// by what is seen at the reset.
	Graph      []Node  `json:"graph,omitempty"`
	GraphWorth float64 `json:"graph_worth,omitempty"`
}

// Trials are some episodes, with their mean discounted return, its standard Error, and what the rules Expected.
type Trials struct {
	Episodes int     `json:"episodes"`
	Earned   float64 `json:"earned"`
	Error    float64 `json:"error"`
	Expected float64 `json:"expected"`
	// Truncated counts the episodes that the world cut short, as by a time limit. The rules foresee none.
	Truncated int `json:"truncated,omitempty"`
}

// Evidence counts the States that a policy may pass through, and those in which a log has Supported its action.
type Evidence struct {
	States    int `json:"states"`
	Supported int `json:"supported"`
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
	case p.Goal != "" && max(p.Worth, p.expected()) <= 0:
		return title + "\n  None: by the rules so far, nothing leads there. Run for longer.\n"
	case p.Graph == nil:
		return title + " (the first rule that fits)\n" + p.rulesText() + p.groundsText()
	case p.Goal == "":
		title += fmt.Sprintf(" (worth %.4g by the rules, at a discount of %v)", p.expected(), p.Discount)
	}
	return title + "\n" + p.graphText() + p.groundsText()
}

// expected returns the worth by the rules alone.
func (p Policy) expected() float64 {
	if p.Trials != nil {
		return p.Trials.Expected
	}
	return p.Worth
}

// groundsText says how far the policy can be relied on.
func (p Policy) groundsText() (text string) {
	if p.Myopic {
		text += "  It looks no further than the next reward.\n"
	}
	if p.Views > 0 {
		text += fmt.Sprintf("  It was made on a table of what followed each of %s of the sensors together.\n", phrase.Plural(p.Views, "view"))
	}
	if e := p.Evidence; e != nil && e.Supported == e.States {
		text += "  The steps hold evidence for its action in every state that it may pass through.\n"
	} else if e != nil {
		text += fmt.Sprintf("  The steps hold evidence for its action in %d of the %d states that it may pass through. Elsewhere it trusts the rules.\n", e.Supported, e.States)
	}
	if p.Trials != nil {
		text += p.trialsText()
	}
	return text
}

func (p Policy) trialsText() string {
	t := p.Trials
	text := fmt.Sprintf("  In %s it earned %.4g", phrase.Plural(t.Episodes, "trial"), t.Earned)
	if t.Episodes > 1 { // one has no spread
		text += fmt.Sprintf(" ± %.2g", t.Error)
	}
	text += fmt.Sprintf(", at a discount of %v.", p.Discount)
	switch {
	case p.Myopic:
	case t.Truncated > 0:
		text += fmt.Sprintf(" A time limit ended %d. Without one, the rules expect %.4g.", t.Truncated, t.Expected)
	default:
		text += fmt.Sprintf(" The rules expect %.4g.", t.Expected)
	}
	return text + "\n"
}

func (p Policy) rulesText() string {
	const mostShown, widest = 60, 80
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, choice := range p.Rules[:min(len(p.Rules), mostShown)] {
		when := "if " + phrase.Printable(choice.When)
		if choice.When == "" {
			when = [...]string{"always", "otherwise"}[min(i, 1)]
		}
		gap := "\t"
		if len(when) > widest { // in line, it would push every action off the screen
			gap = "  "
		}
		fmt.Fprintf(table, "  %s%s-> %s%s[states: %d]\n", when, gap, p.actionText(choice.Action), gap, choice.States)
	}
	table.Flush()
	if more := len(p.Rules) - mostShown; more > 0 {
		fmt.Fprintf(&text, "  and %d more rules: few states share a best action. --format json lists them all\n", more)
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
	if worth := p.expected(); p.GraphWorth < worth-0.01*math.Abs(worth) {
		fmt.Fprintf(&text, "  This outline is worth %.4g. The policy itself keeps the odds of each hidden value, and is worth %.4g.\n", p.GraphWorth, worth)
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
