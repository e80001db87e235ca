package agent

// Exploration in a POMDP, by a random mix of options (Sutton, Precup and Singh 1999): follow the plan
// epsilon-greedily, head for a seldom visited state, or take a persistent random walk.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
)

// A beliefExplorer pursues an objective while it learns, where the state does not show. Counts by state
// are no guide there: the states that it knows may be the wrong ones, and an observation may matter only
// far from where it is made. Its options in time visit every state after every other, as well as all that
// the plan relies on.
type beliefExplorer struct {
	ctx       context.Context
	objective *objective
	learner   *piaget.Learner
	rng       *rand.Rand

	plan       *beliefPlan            // or nil, while there is none
	routes     map[int]*plan.Solution // by the place that they lead to
	visits     map[int]int            // by place
	steps, due int                    // so far, and when to plan anew
	episode    []piaget.Step          // its latest steps
	left       int                    // actions until the next reset
	option     option
}

// An option is so many actions that wander, or follow a route, or else the plan.
type option struct {
	left        int
	route       *plan.Solution
	wanders     bool
	action      int     // the last one, while it wanders
	persistence float64 // the probability of repeating that
}

func newBeliefExplorer(ctx context.Context, m *objective, learner *piaget.Learner, rng *rand.Rand) *beliefExplorer {
	const first = 300 // steps before the first plan, unless a model is inherited
	q := &beliefExplorer{ctx: ctx, objective: m, learner: learner, rng: rng, steps: learner.Sketch().Steps()}
	q.due = max(q.steps, first)
	return q
}

// horizon is about how many steps ahead matter.
func (q *beliefExplorer) horizon() int { return min(max(int(1/(1-q.objective.Discount)), 10), 50) }

func (q *beliefExplorer) See(step piaget.Step) (reset bool) {
	const longestRecalled = 256
	if isReset(step) {
		longest := min(4*q.horizon(), max(80, q.steps/200)) // short at first, or few starts would be seen
		q.episode = nil
		q.left = shortestEpisode + q.rng.IntN(longest)
		q.option = option{}
	}
	step.Inputs = slices.Clone(step.Inputs)
	step.Outputs = slices.Clone(step.Outputs)
	q.steps++
	q.episode = append(q.episode[max(len(q.episode)-longestRecalled, 0):], step)
	if q.plan != nil {
		q.plan.See(step)
	}
	return q.left <= 0 || q.objective.met(step.Outputs) || q.stuck() && q.rng.IntN(4) == 0
}

// stuck reports whether it has come to a state that no action leads out of.
func (q *beliefExplorer) stuck() bool {
	if q.plan == nil || len(q.plan.solution.states) == 1 {
		return false
	}
	for action := range q.objective.actions {
		if slices.ContainsFunc(q.plan.outcomes(q.plan.state, action), func(o piaget.Outcome) bool { return o.Next != q.plan.state }) {
			return false
		}
	}
	return true
}

func (q *beliefExplorer) Act() []string {
	const epsilon = 0.15 // the share of random actions in the other options
	if q.steps >= q.due {
		q.replan()
	}
	q.left--
	if q.plan == nil {
		return q.objective.actions[q.randomAction()]
	}
	at, covered := q.plan.solution.covers(q.plan.state)
	q.visits[at]++
	if q.option.left <= 0 {
		q.option = q.nextOption()
	}
	if route := q.option.route; route != nil && !(covered && route.Values[at] > 0 && route.Values[at] < 1) {
		q.option = q.wander() // it has arrived, or cannot
	}
	switch q.option.left--; {
	case q.option.wanders:
		if q.rng.Float64() > q.option.persistence {
			q.option.action = q.randomAction()
		}
		return q.objective.actions[q.option.action]
	case q.rng.Float64() < epsilon:
		return q.objective.actions[q.randomAction()]
	case q.option.route != nil:
		return q.objective.actions[q.option.route.Policy[at]]
	}
	return q.plan.Act()
}

func (q *beliefExplorer) randomAction() int { return q.rng.IntN(len(q.objective.actions)) }

// replan fits the model anew and solves it. If no plan comes of it, the actions are random until the next time.
func (q *beliefExplorer) replan() {
	const effort = 1e8
	c := newCoverage(newMDP(q.objective, q.learner.Model(q.ctx)))
	q.due = q.steps * 5 / 2
	q.routes = map[int]*plan.Solution{}
	q.visits = map[int]int{}
	q.option = option{}
	q.plan = nil
	if solution, ok := c.solveWhole(c.origins()...); ok {
		q.plan, _ = newBeliefPlan(q.ctx, c.mdp, solution, effort)
	}
	if q.plan != nil {
		for _, step := range q.episode {
			q.plan.See(step)
		}
	}
}

func (q *beliefExplorer) nextOption() option {
	switch q.rng.IntN(3) {
	case 0:
		return q.wander()
	case 1:
		return option{left: 1 + q.rng.IntN(2*q.horizon())}
	}
	return option{left: q.horizon(), route: q.route()}
}

// wander returns an option of random actions. Repeating them gets further down a corridor.
func (q *beliefExplorer) wander() option {
	const longest = 8
	return option{left: 1 + q.rng.IntN(longest), wanders: true, action: q.randomAction(), persistence: q.rng.Float64()}
}

// route returns the quickest way to the less visited of two states picked at random. It is worth 1 there.
func (q *beliefExplorer) route() *plan.Solution {
	const mostRoutes, discount = 32, 0.9
	solution, places := q.plan.solution, len(q.plan.problem.Results)
	pick := func() int { return (q.rng.IntN(min(places, mostRoutes))*stride + q.due) % places }
	target, other := pick(), pick()
	if q.visits[other] < q.visits[target] {
		target = other
	}
	if q.routes[target] == nil {
		p := plan.Problem{Discount: discount, Outcomes: make([][][]plan.Outcome, len(solution.Outcomes))}
		for at, actions := range solution.Outcomes {
			for _, outcomes := range actions {
				outcomes = slices.Clone(outcomes)
				for i := range outcomes {
					outcomes[i].Reward = 0
				}
				p.Outcomes[at] = append(p.Outcomes[at], outcomes)
			}
		}
		p.Outcomes[target] = [][]plan.Outcome{{{Weight: 1, Reward: 1, Duration: 1, Next: plan.End}}}
		solution, _ := p.Solve() // it is as valid as the solution
		q.routes[target] = &solution
	}
	return q.routes[target]
}

// stride is a large prime, whose multiples are spread evenly over any number of places.
const stride = 1000003
