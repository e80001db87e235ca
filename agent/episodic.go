package agent

// What one episode has shown. In a table, views that look alike make a hidden layout pass for chance, and a plan
// would turn back and forth to throw the dice again. So where outcomes have been seen to persist, an action is
// expected to turn out as it last did in the same episode.

import (
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
)

// An episodic memory holds the outcomes that override a table's until the next reset.
type episodic struct {
	overrides map[[2]int][]piaget.Outcome // by state and action
	visited   map[int]bool
	circled   bool      // the episode has come back to a state
	adapted   *solution // with the overrides, or nil if it is out of date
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
	c.changed = false
	if action < 0 || c.visited == nil {
		c.episodic = episodic{overrides: map[[2]int][]piaget.Outcome{}, visited: map[int]bool{c.state: true}, changed: len(c.overrides) > 0}
		return
	}
	c.circled = c.circled || c.visited[c.state]
	c.visited[c.state] = true
	outcomes := c.outcomes(from, action)
	if !slices.ContainsFunc(outcomes, func(o piaget.Outcome) bool { return o.Next != c.state }) {
		return
	}
	o := outcomes[max(slices.IndexFunc(outcomes, func(o piaget.Outcome) bool { return o.Next == c.state }), 0)]
	if o.Next != c.state {
		o.Reward = min(o.Reward, 0)
	}
	c.overrides[[2]int{from, action}] = []piaget.Outcome{{Probability: 1, Reward: o.Reward, Observation: c.Observation(step.Outputs), Next: c.state}}
	c.adapted, c.changed = nil, true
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
