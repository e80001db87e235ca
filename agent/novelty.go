package agent

// A count-based exploration bonus, over projections of a factored state. A rule that has never failed may
// still hide an exception, such as a wall, and an exception that takes few sensors to describe is likelier
// than one that takes many. So an action is novel in a state for each small set of the state's parts with
// whose values it has never been tried. The weights below were set on small grids and delivery worlds.

import "math"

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

func (w view) weight() float64 { return math.Pow(fade, -float64(min(max(w.width(), 2), 4))) }

// novelty returns how much there may be to learn from an action in a state.
func (c *coverage) novelty(state, action int) float64 {
	if !c.allows(state, action) {
		return 0
	}
	outcomes, basis := c.outcomes(state, action), c.basis(state, action)
	lacking := func(t tries) float64 {
		if n := t[action]; n == 0 || len(outcomes) > 1 && n < c.enough {
			return 1 / ((n + 1) * (n + 1))
		}
		return 0
	}
	sum := byRules * lacking(basis.tries)
	for i, t := range c.around(state) {
		sum += c.weights[i] * lacking(t)
	}
	sum *= 1 + weakSupport*(1+extreme*float64(basis.Extremes))/float64(basis.Support+1)
	sum *= 1 + idleness/(1+c.effects[action]/idleness)
	if basis.Beyond {
		sum += frontier * lacking(basis.tries)
	}
	for _, o := range outcomes {
		for i, t := range c.around(o.Next) {
			if t.arrivals() == 0 && c.views[i].width() <= 2 {
				sum += arrival * o.Probability * c.weights[i]
			}
		}
	}
	return sum
}

// risk is how likely the rules are to be wrong about an action, roughly, where it has never been tried.
func (c *coverage) risk(state, action int) float64 {
	if basis := c.basis(state, action); basis.tries[action] == 0 {
		return 1 / float64(basis.Support+1)
	}
	return 0
}
