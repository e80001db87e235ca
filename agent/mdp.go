package agent

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/world"
)

// DefaultDiscount is what plans go by if neither the task nor the world states one.
const DefaultDiscount = 0.99

// An objective is a task in a world whose actions can be listed.
type objective struct {
	piaget.Task
	spec    world.Spec
	goal    *world.Goal // or nil, for the reward
	actions [][]string
	masks   []int // of the sensors

	form    piaget.Form // of the rules to plan on
	offline bool        // the steps are those of a log: see offline.go
}

// in returns the objective, to be planned for on rules of some form.
func (m objective) in(form piaget.Form) *objective {
	m.form = form
	return &m
}

// complete fills in what a task leaves to the world.
func complete(task piaget.Task, spec world.Spec) piaget.Task {
	return piaget.Task{Goal: cmp.Or(task.Goal, spec.Goal), Discount: cmp.Or(task.Discount, spec.Discount)}
}

func newObjective(spec world.Spec, task piaget.Task) (m objective, err error) {
	m = objective{Task: complete(task, spec), spec: spec, masks: spec.Masks()}
	m.Discount = cmp.Or(m.Discount, DefaultDiscount)
	if !(m.Discount > 0 && m.Discount <= 1) {
		return m, errors.New("the discount must be above 0 and at most 1")
	}
	m.Discount = min(m.Discount, 0.999) // without any, a plan might put off its end for ever
	if m.actions, err = spec.Actions(); err != nil {
		return m, fmt.Errorf("%w; use the gist agent", err)
	}
	if m.Goal != "" {
		m.goal, err = world.NewGoal(m.Goal, spec.Sensors)
	} else if !spec.Reward {
		err = errors.New("the world has neither a goal nor a reward to plan for; give it a goal")
	}
	return m, err
}

// met reports whether some outputs meet the goal, if there is one.
func (m *objective) met(outputs []string) bool { return m.goal != nil && m.goal.Met(outputs) }

// earns returns what the outputs of an action come to: their reward, or 1 if they meet the goal.
func (m *objective) earns(outputs []string) float64 {
	if m.goal != nil {
		return float64(numeric.Count(m.met(outputs)))
	}
	return world.Number(outputs[len(m.spec.Sensors)])
}

// An mdp is a model unfolded into a Markov decision process for an objective, with the state that the agent is in.
type mdp struct {
	*objective
	*piaget.Unfolding
	episodic
	tracker  *piaget.Tracker
	frozen   bool // it is not unfolded anew when it turns out wrong
	tabular  bool
	state    int
	begins   []piaget.Outcome
	wins     map[int]bool  // by observation
	standIns map[int][]int // by state, then action
	err      error         // the first, after which some actions seem to have no outcome
}

func newMDP(m *objective, model *piaget.Model) *mdp {
	options := piaget.UnfoldOptions{Form: m.form, Masks: m.masks}
	if m.goal != nil {
		options.Needed = m.goal.Reads()
	}
	c := &mdp{objective: m, Unfolding: model.UnfoldWith(m.actions, options), tracker: model.Tracker(), wins: map[int]bool{}, standIns: map[int][]int{}}
	c.tabular = c.Form() == piaget.Tabular
	return c
}

// remembers reports whether states hold hidden elements.
func (c *mdp) remembers() bool { return c.Elements() > 0 }

// follow moves the agent's place on by a step.
func (c *mdp) follow(step piaget.Step) {
	from := c.state
	c.err = cmp.Or(c.err, track(c.tracker, step))
	c.state = c.State(c.tracker, "")
	if c.persistent() || c.frozen {
		c.remember(from, step)
	}
}

// track shows a tracker a step of its one episode, which a reset starts again.
func track(t *piaget.Tracker, step piaget.Step) (err error) {
	if isReset(step) {
		err = t.Observe(piaget.Step{Inputs: step.Inputs, Outputs: step.Outputs, Last: true})
	}
	return cmp.Or(err, t.Observe(piaget.Step{Inputs: step.Inputs, Outputs: step.Outputs}))
}

func isReset(step piaget.Step) bool { return step.Inputs[0] == "" }

func (c *mdp) outcomes(state, action int) []piaget.Outcome {
	if outcomes, ok := c.overrides[[2]int{state, action}]; ok {
		return outcomes
	}
	outcomes, err := c.Outcomes(state, c.standIn(state, action))
	c.err = cmp.Or(c.err, err)
	return outcomes
}

func (c *mdp) starts() []piaget.Outcome {
	if c.begins == nil && c.err == nil {
		c.begins, c.err = c.Starts()
	}
	return c.begins
}

// payoff returns what an outcome earns, and whether it ends the episode.
func (c *mdp) payoff(o piaget.Outcome) (reward float64, end bool) {
	if c.goal == nil {
		return o.Reward, o.End
	}
	won, ok := c.wins[o.Observation]
	if !ok {
		won = c.met(c.Outputs(o.Observation))
		c.wins[o.Observation] = won
	}
	if won {
		return 1, o.End || !c.spec.SingleReset
	}
	return 0, o.End
}

// origins returns the states in which episodes are known to start.
func (c *mdp) origins() (states []int) {
	for _, o := range c.starts() {
		states = append(states, o.Next)
	}
	return states
}
