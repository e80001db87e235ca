package agent

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
)

// mostStates is the number that a plan covers at once. It takes those nearest to where it starts.
const mostStates = 1 << 14

// caution is the cost of relying on a rule where it is untried. It only settles ties.
const caution = 1e-5

// A region is some of an MDP's states, in the order in which a search met them.
type region struct {
	states []int
	places map[int]int
}

// place returns where a state stands in the region, and adds it if it is new.
func (r *region) place(state int) int {
	at, ok := r.places[state]
	if !ok {
		if r.places == nil {
			r.places = map[int]int{}
		}
		at = len(r.states)
		r.places[state] = at
		r.states = append(r.states, state)
	}
	return at
}

// A solution is the solution of a decision problem over a region. The states on its edge have no action.
type solution struct {
	region
	plan.Problem
	plan.Solution
}

// covers returns the place of a state, and whether the solution has an action there.
func (c *solution) covers(state int) (at int, ok bool) {
	if c == nil {
		return 0, false
	}
	at, ok = c.places[state]
	return at, ok && c.Policy[at] != plan.None
}

func (c *solution) solve() (err error) {
	c.Outcomes = append(c.Outcomes, make([][][]plan.Outcome, len(c.states)-len(c.Outcomes))...)
	c.Solution, err = c.Solve()
	return err
}

// solveFrom returns the best solution for the objective from some states. Of two ways that are as good as
// each other, it takes the one that relies less on rules where they are untried.
func (c *coverage) solveFrom(from ...int) *solution {
	best := &solution{Problem: plan.Problem{Discount: c.Discount}}
	for _, state := range from {
		best.place(state)
	}
	nowhere := sync.OnceValue(c.nowhere)
	for at := 0; at < min(len(best.states), mostStates); at++ {
		actions := make([][]plan.Outcome, len(c.actions))
		for action := range actions {
			if !c.allows(best.states[at], action) {
				continue
			}
			penalty := caution * c.risk(best.states[at], action)
			for _, o := range c.outcomes(best.states[at], action) {
				outcome := plan.Outcome{Weight: o.Probability, Duration: 1, Next: plan.End}
				var end bool
				outcome.Reward, end = c.payoff(o)
				if !end {
					outcome.Next = best.place(o.Next)
				}
				outcome.Reward -= penalty
				actions[action] = append(actions[action], outcome)
			}
			if doubt := c.doubt(best.states[at], action); doubt > 0 && actions[action] != nil {
				failure := nowhere()
				failure.Weight = doubt
				actions[action] = append(actions[action], failure)
			}
		}
		best.Outcomes = append(best.Outcomes, actions)
	}
	c.err = cmp.Or(c.err, best.solve())
	return best
}

// doubt returns the odds that an action is taken to lead nowhere, whatever the rules say.
func (c *coverage) doubt(state, action int) float64 {
	const unsupported, ambiguous = 1, 0.125
	switch {
	case c.offline && !c.hasEvidence(state, action):
		return unsupported
	case c.aliased(state):
		return ambiguous
	}
	return 0
}

// solveWhole is solveFrom, unless the states are not to be listed: if the best next reward is the best plan
// among hidden elements, if their combinations are too many, as those of a long delay line are, or if the outcomes are.
func (c *coverage) solveWhole(from ...int) (s *solution, ok bool) {
	const few = 2
	if c.Form() == piaget.Factored && c.goal == nil && c.remembers() && c.Inert() {
		return nil, false
	}
	s = c.solveFrom(from...)
	return s, !errors.Is(c.err, piaget.ErrTooLarge) && (len(s.states) <= mostStates || c.Elements() <= few || c.Form() != piaget.Factored)
}

// reachable returns the places that a solution may pass through from some states, if it takes the given actions.
func (c *solution) reachable(from []int, actions func(at int) []int) []int {
	var met region
	for _, state := range from {
		if at, ok := c.covers(state); ok {
			met.place(at)
		}
	}
	for i := 0; i < len(met.states); i++ {
		for _, action := range actions(met.states[i]) {
			for _, o := range c.Outcomes[met.states[i]][action] {
				if o.Next != plan.End && c.Policy[o.Next] != plan.None {
					met.place(o.Next)
				}
			}
		}
	}
	return met.states
}

// best returns the actions that are as good as the solution's own.
func (c *solution) best(at int) (actions []int) {
	const rounding = 1e-9
	most := c.Worth(at, c.Policy[at], c.Values)
	for action := range c.Outcomes[at] {
		if c.Worth(at, action, c.Values) >= most-rounding*math.Abs(most) {
			actions = append(actions, action)
		}
	}
	return actions
}

// leadsSomewhere reports whether some states are worth more than others.
func (c *solution) leadsSomewhere() bool {
	return slices.Max(c.Values)-slices.Min(c.Values) > 100*caution
}

// idles reports whether a solution expects neither gain nor loss from a place.
func (c *solution) idles(at int) bool { return math.Abs(c.Values[at]) < 100*caution }

// hopeful returns the states that are not among the lowest by their worth.
func (c *solution) hopeful() map[int]bool {
	const lowest = 0.5 // of the range
	states, least, most := map[int]bool{}, slices.Min(c.Values), slices.Max(c.Values)
	for at, value := range c.Values {
		if value-least > max(lowest*(most-least), 100*caution) {
			states[c.states[at]] = true
		}
	}
	return states
}
