package agent

// A count-based exploration bonus, over projections of a factored state. A rule that has never failed may
// still hide an exception, such as a wall, and an exception that takes few sensors to describe is likelier
// than one that takes many. So an action is novel in a state for each small set of the state's parts with
// whose values it has never been tried. The weights below were set on small grids and delivery worlds.

import (
	"math"
	"slices"

	"github.com/piaget/piaget"
)

const (
	// fade is how much less a view counts for each part beyond two.
	fade = 4
	// byRules is the weight of the view that the rules themselves take.
	byRules = 0.1
	// weakSupport is how much more it counts to try a rule that rests on next to nothing.
	// It counts more again for each number that is at the end of its range, where exceptions tend to be.
	weakSupport, extreme = 4, 4
	// idleness is how much more it counts to try an action that has done nothing yet. It must be for something.
	idleness = 8
	// arrival weighs coming somewhere new, since rewards and ends mostly follow from where one lands.
	arrival = 2
	// frontier weighs a move beyond the numbers seen so far.
	frontier = 4
)

func viewWeight(width int) float64 { return math.Pow(fade, -float64(min(max(width, 2), 4))) }

// novelty returns how much there may be to learn from an action in a state.
func (c *coverage) novelty(state, action int) float64 {
	if !c.allows(state, action) {
		return 0
	}
	outcomes, basis := c.outcomes(state, action), c.basis(state, action)
	if c.tabular {
		if n := basis.taken[action]; n < c.triesNeeded(outcomes, basis.Support) {
			return c.promise(state, action) / ((n + 1) * (n + 1))
		}
		return 0
	}
	lacking := func(t *tries) float64 {
		if n := t.taken[action]; n == 0 || len(outcomes) > 1 && n < c.enough {
			return 1 / ((n + 1) * (n + 1))
		}
		return 0
	}
	sum := byRules * lacking(basis.tries)
	for i, t := range c.around(state) {
		sum += c.views[i].weight * lacking(t)
	}
	sum *= 1 + weakSupport*(1+extreme*float64(basis.Extremes))/float64(basis.Support+1)
	sum *= 1 + idleness/(1+c.all.effects[action]/idleness)
	if basis.Beyond {
		sum += frontier * lacking(basis.tries)
	}
	for _, o := range outcomes {
		for i, t := range c.around(o.Next) {
			if t.arrivals == 0 && len(c.views[i].parts) <= 2 {
				sum += arrival * o.Probability * c.views[i].weight
			}
		}
	}
	return sum
}

// triesNeeded returns how often to try an action in a state of a table, given its outcomes and their support.
func (c *coverage) triesNeeded(outcomes []piaget.Outcome, support int) float64 {
	const few = 4
	switch {
	case support == 0:
		return 1
	case slices.ContainsFunc(outcomes, func(o piaget.Outcome) bool { return (o.Reward > 0) != (outcomes[0].Reward > 0) }):
		return c.enough
	case len(outcomes) > 1, outcomes[0].End: // an end that earned nothing may have been a wrong guess, which no plan would repeat
		return few
	}
	return 0 // nor need it be tried under each value of the elements
}

// promise is how likely an action is to change a state, by the part that speaks most for it. A table has no rules
// to tell that, and an action such as opening a door does nothing in all but a few of its states.
func (c *coverage) promise(state, action int) (most float64) {
	const prior, unfamiliar = 0.1, 3 // tries at the action's usual rate; the weight of a value new to the action
	usual, weight := (c.all.effects[action]+1)/(c.all.taken[action]+2), 1.0
	for i, t := range c.around(state) {
		if len(c.views[i].parts) > 1 {
			continue
		}
		most = max(most, (t.effects[action]+prior*usual)/(t.taken[action]+prior))
		if t.taken[action] == 0 {
			weight = unfamiliar
		}
	}
	return weight * max(most, usual)
}

// risk is how likely the rules are to be wrong about an action, roughly, where it has never been tried.
func (c *coverage) risk(state, action int) float64 {
	if basis := c.basis(state, action); basis.taken[action] == 0 {
		return 1 / float64(basis.Support+1)
	}
	return 0
}
