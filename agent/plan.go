package agent

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A Plan is a policy that acts on a model, learns nothing, and can say what it does.
type Plan interface {
	Policy
	fmt.Stringer
}

// NewPlan returns the best plan for a task, by a model's rules. The model need not have been learned for that task.
// Where the rules leave hidden state in doubt, the plan is over beliefs. It leaves out measurements that do not matter.
func NewPlan(model *piaget.Model, spec world.Spec, task piaget.Task) (Plan, error) {
	if err := fits(model.Layout(), spec); err != nil {
		return nil, err
	}
	if err := model.CheckSteps(); err != nil {
		return nil, err
	}
	m, err := newObjective(spec, task)
	if err != nil {
		return nil, err
	}
	s := m.survey(model)
	if name := s.held(model, spec); s.needed && name != "" {
		return nil, fmt.Errorf("the task needs measurements, such as %q, and rules cannot be planned on for those; use the control agent", name)
	} else if !s.narrows(model) {
		return m.plan(model)
	}
	n, err := m.narrow(context.Background(), model, s.measured)
	if err != nil {
		return nil, err
	}
	p, err := n.objective.plan(n.learner.Model(context.Background()))
	if err != nil {
		return nil, err
	}
	return narrowPlan{p, n.kept}, nil
}

func (m *objective) plan(model *piaget.Model) (Plan, error) {
	p := &statePlan{coverage: newCoverage(newMDP(m, model)), chosen: map[int]int{}}
	p.solution = p.solveFrom(p.origins()...)
	if p.partiallyObservable(p.solution) {
		const effort = 1e9
		return newBeliefPlan(context.Background(), p.mdp, p.solution, effort)
	}
	p.summarize()
	return p, p.err
}

// A statePlan takes the best action in the state that it is likeliest to be in.
type statePlan struct {
	*coverage
	solution *solution
	choices  []piaget.Choice
	chosen   map[int]int // the action by state, as the choices have it
	worth    float64
}

// summarize puts the solution into rules, for the states that it may pass through.
func (p *statePlan) summarize() {
	const mostSummarized = 4096
	for _, o := range p.starts() {
		if at, ok := p.solution.covers(o.Next); ok {
			p.worth += o.Probability * p.solution.Values[at]
		}
	}
	places := p.solution.reachable(p.origins(), p.solution.best)
	var states []int
	var best [][]int
	for _, at := range places[:min(len(places), mostSummarized)] {
		states = append(states, p.solution.states[at])
		best = append(best, p.solution.best(at))
	}
	p.choices = p.Summarize(states, best)
	for _, choice := range p.choices {
		for _, state := range choice.States {
			p.chosen[state] = choice.Action
		}
	}
}

func (p *statePlan) See(step piaget.Step) bool {
	p.follow(step)
	return p.met(step.Outputs)
}

func (p *statePlan) Act() []string {
	if action, ok := p.chosen[p.state]; ok {
		return p.actions[action]
	}
	if _, ok := p.solution.covers(p.state); !ok {
		p.solution = p.solveFrom(p.state)
	}
	at, _ := p.solution.covers(p.state)
	return p.actions[max(p.solution.Policy[at], 0)]
}

const noWay = "  None: by the rules so far, nothing leads there. Run for longer.\n"

func (p *statePlan) String() string {
	const mostShown = 60
	var text strings.Builder
	if p.goal == nil {
		text.WriteString("Policy for the reward")
	} else {
		fmt.Fprintf(&text, "Policy for the goal %s", p.Goal)
	}
	if p.goal != nil && p.worth <= 0 {
		return text.String() + "\n" + noWay
	}
	text.WriteString(" (the first rule that fits)\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, choice := range p.choices[:min(len(p.choices), mostShown)] {
		when := "if " + choice.When
		if choice.When == "" {
			when = [...]string{"always", "otherwise"}[min(i, 1)]
		}
		fmt.Fprintf(table, "  %s\t-> %s\t[states: %d]\n", when, p.spellAction(choice.Action), len(choice.States))
	}
	table.Flush()
	if more := len(p.choices) - mostShown; more > 0 {
		fmt.Fprintf(&text, "  and %d more rules\n", more)
	}
	return text.String()
}

// spellAction writes an action, with the effectors' names if there are several.
func (m *objective) spellAction(action int) string {
	var parts []string
	for i, value := range m.actions[action] {
		if len(m.spec.Effectors) == 1 {
			return spell(value)
		}
		parts = append(parts, spell(m.spec.Effectors[i].Name)+" = "+spell(value))
	}
	return strings.Join(parts, ", ")
}

// spell writes a name or a value so that it cannot upset a terminal.
func spell(text string) string {
	if quoted := fmt.Sprintf("%q", text); len(quoted) > len(text)+2 {
		return quoted
	}
	return text
}
