package agent

// What one episode has shown. In a table, views that look alike make a hidden layout pass for chance, and a plan
// would turn back and forth to throw the dice again. So where outcomes have been seen to persist, an action is
// expected to turn out as it last did in the same episode. A frozen plan does the same where a sure rule has failed.

import (
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
)

// An episodic memory holds the outcomes that override a model's until the next reset.
type episodic struct {
	overrides map[[2]int][]piaget.Outcome // by state and action
	// marked are the states that call for a new solution if the episode comes back to one, which is to have circled.
	marked  map[int]bool
	circled bool
	adapted *solution // with the overrides, or nil if it is out of date
	// changed says that the latest step has changed the overrides.
	changed bool
}

func (c *mdp) persistent() bool { return c.tabular && c.Joint().Table.Persistent }

// aliased reports whether a state of a persistent table stands for several, since some action there has led to other
// views and no element notes which. What any action did there may then hold only for another of them.
func (c *mdp) aliased(state int) bool {
	if !c.persistent() {
		return false
	}
	elements := func(state int) []experience.Value { return c.Parts(state)[len(c.spec.Sensors):] } // rewards are no part of it
	for action := range c.actions {
		outcomes, _ := c.Outcomes(state, action)
		if slices.ContainsFunc(outcomes, func(o piaget.Outcome) bool {
			return o.Next != outcomes[0].Next && slices.Equal(elements(o.Next), elements(outcomes[0].Next))
		}) {
			return true
		}
	}
	return false
}

// remember notes a step from a state to the one that the agent is now in.
func (c *mdp) remember(from int, step piaget.Step) {
	action := c.number(step.Inputs)
	if action < 0 || c.marked == nil {
		c.episodic = episodic{overrides: map[[2]int][]piaget.Outcome{}, marked: map[int]bool{}, changed: len(c.overrides) > 0}
		return
	}
	outcomes := c.outcomes(from, action)
	c.changed = slices.ContainsFunc(outcomes, func(o piaget.Outcome) bool { return o.Next != c.state }) && (c.persistent() || len(outcomes) == 1)
	if c.changed {
		c.overrides[[2]int{from, action}] = []piaget.Outcome{{Probability: 1, Reward: c.earns(step.Outputs), Observation: c.Observation(step.Outputs), Next: c.state}}
	}
	if c.changed || c.persistent() {
		c.marked[from] = true
	}
	// Rules may unfold into many states, so those are solved again only where the same step would fail again.
	returned := c.marked[c.state]
	c.circled = c.circled || returned
	if c.persistent() && c.changed || !c.persistent() && returned {
		c.adapted = nil
	}
	if !c.persistent() {
		delete(c.marked, c.state)
	}
}

// adapt returns a solution from the agent's state with the episode's overrides, or nil while it has no need of one.
func (c *coverage) adapt() *solution {
	if !c.circled || len(c.overrides) == 0 {
		return nil
	}
	if _, ok := c.adapted.covers(c.state); !ok {
		c.adapted = c.solveFrom(c.state)
	}
	return c.adapted
}
