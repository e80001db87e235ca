package agent

// A tour solves the exploration MDP, whose rewards are the bonuses for novelty. Besides the world's actions
// a state has two more: to reset, and to stop there and collect its largest bonus.

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
)

const (
	// restart is the place in a tour at which an episode has ended.
	restart = 0
	// horizon is about how many states a tour looks at beyond the nearest novelty.
	horizon = 128
	// reliance is how much more an action's novelty counts if the best solution takes it.
	reliance = 16
	// stranded is how much more it counts in a state of a table from which no way to a reward is known.
	stranded = 16
	// bonusScale keeps novelty that lies far off from being rounded away.
	bonusScale = 1e30
)

// bonus is what trying an action in a state is worth to a tour.
func (e *explorer) bonus(state, action int) float64 {
	bonus := bonusScale * e.novelty(state, action)
	if intended, ok := e.intended[state]; ok && intended == action {
		bonus *= reliance
	}
	if e.tabular && e.hopeful[state] {
		bonus /= stranded
	}
	return bonus
}

// resetBonus is that of a reset, which may show a start never seen. Rules carry over to one, and a table does not.
func (e *explorer) resetBonus() float64 {
	const weight, alike, plenty = 0.05, 3, 100
	switch {
	case e.resets >= min(alike*len(e.starts()), plenty):
		return 0
	case e.tabular:
		return bonusScale * float64(len(e.starts())) / float64(max(e.resets, 1)) / alike
	}
	return bonusScale * weight / float64(max(e.resets, 1))
}

// explorationDiscount is a tour's discount. Where moves may fail, ways are longer and a short cut may be a loss.
func (c *coverage) explorationDiscount() float64 {
	if slices.ContainsFunc(c.moves, func(m piaget.Move) bool { return m.Action >= 0 && len(c.outcomes(m.From, m.Action)) > 1 }) {
		return 0.95
	}
	return 0.8
}

// explore returns the way to the action with the largest bonus, given how far off each is.
func (e *explorer) explore() *solution {
	tour := &solution{Problem: plan.Problem{Discount: e.tourDiscount, Outcomes: make([][][]plan.Outcome, 1)}}
	stop := func(bonus float64) []plan.Outcome {
		return []plan.Outcome{{Weight: 1, Reward: bonus, Duration: 1, Next: plan.End}}
	}
	onward := func(outcomes []piaget.Outcome) []plan.Outcome {
		ways := make([]plan.Outcome, len(outcomes))
		for i, o := range outcomes {
			ways[i] = plan.Outcome{Weight: o.Probability, Duration: 1, Next: restart}
			if !o.End {
				ways[i].Next = tour.place(o.Next)
			}
		}
		return ways
	}
	tour.place(-1)
	tour.place(e.state)
	var reset []plan.Outcome
	starts := e.starts()
	if !e.spec.SingleReset && len(starts) > 0 {
		reset = []plan.Outcome{{Weight: 1, Duration: 1, Next: restart}}
	}
	for at, limit := 1, mostStates; at < min(len(tour.states), limit); at++ {
		state, most := tour.states[at], 0.0
		ways := make([][]plan.Outcome, len(e.actions), len(e.actions)+2)
		for action := range e.actions {
			most = max(most, e.bonus(state, action))
			if e.allows(state, action) && !e.refuted[[2]int{state, action}] {
				ways[action] = onward(e.outcomes(state, action))
			}
		}
		tour.Outcomes = append(tour.Outcomes, append(ways, reset, stop(most)))
		if most > 0 {
			limit = min(limit, 2*at+horizon)
		}
		// The starts join the search late and few, so as not to crowd out the way on foot.
		if reset != nil && tour.Outcomes[restart] == nil && (at == horizon/4 || at == len(tour.states)-1) {
			const few = 8
			some := slices.Concat(starts[e.resets%len(starts):], starts)[:min(few, len(starts))]
			tour.Outcomes[restart] = [][]plan.Outcome{onward(some), stop(e.resetBonus())}
		}
	}
	e.err = cmp.Or(e.err, tour.solve())
	return tour
}

// misled reports whether the tour has come to a place for a bonus that steps on the way have taken from it.
func (e *explorer) misled(at int) bool {
	stop, most := len(e.actions)+1, 0.0
	if e.tour.Policy[at] != stop {
		return false
	}
	for action := range e.actions {
		most = max(most, e.bonus(e.state, action))
	}
	return most < e.tour.Outcomes[at][stop][0].Reward
}

// followTour returns the next action of a tour, or false if no novelty is in reach.
func (e *explorer) followTour(mayReset bool) (best int, ok bool) {
	if at, ok := e.tour.covers(e.state); !ok || e.misled(at) {
		e.tour = e.explore()
	}
	at, ok := e.tour.covers(e.state)
	if !ok || e.tour.Values[at] <= 0 {
		return 0, false
	}
	most, novel := 0.0, false
	for action := range e.actions {
		bonus := e.bonus(e.state, action)
		if worth := bonus + max(e.tour.Worth(at, action, e.tour.Values), 0); worth > most {
			best = action
			most = worth
			novel = bonus > 0
		}
	}
	if mayReset && e.tour.Worth(at, len(e.actions), e.tour.Values) > most {
		return resetting, true
	}
	if novel {
		e.tour = nil
	}
	return best, most > 0
}
