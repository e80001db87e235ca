package agent

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/rule"
)

// A statePlan takes the best action in the state that it is likeliest to be in.
type statePlan struct {
	*coverage
	solution  *solution
	elsewhere *solution   // from a state that it does not cover, or nil
	chosen    map[int]int // the action by state, as the policy has it
	outline   *piaget.Policy
	rng       *rand.Rand
	expected  float64 // actions in an episode
	// followsSaved says that the policy is the model's own, whose table stands in for chosen.
	followsSaved bool
}

// entrances returns the states to plan from. A myopic plan sees no way on from the starts, so it has all that were met.
func (p *statePlan) entrances() []int {
	if p.Form() == piaget.Myopic {
		return slices.Sorted(maps.Keys(p.byState))
	}
	return p.origins()
}

// worth returns what some values, by place, come to for an episode or, in a myopic plan, for a step.
func (p *statePlan) worth(values []float64) (sum float64) {
	add := func(state int, share float64) {
		if at, ok := p.solution.covers(state); ok {
			sum += share * values[at]
		}
	}
	if p.Form() == piaget.Myopic {
		for _, move := range p.moves {
			add(move.To, 1/float64(len(p.moves)))
		}
		return sum
	}
	for _, o := range p.starts() {
		add(o.Next, o.Probability)
	}
	return sum
}

// duration goes by what the plan would be worth if each action earned 1.
func (p *statePlan) duration() float64 {
	if p.expected > 0 {
		return p.expected
	}
	p.expected = math.Inf(1)
	if p.Form() == piaget.Myopic {
		return p.expected
	}
	counting := plan.Problem{Discount: p.Discount, Outcomes: make([][][]plan.Outcome, len(p.solution.states))}
	for at, action := range p.solution.Policy {
		if action != plan.None {
			outcomes := slices.Clone(p.solution.Outcomes[at][action])
			for i := range outcomes {
				outcomes[i].Reward = 1
			}
			counting.Outcomes[at] = [][]plan.Outcome{outcomes}
		}
	}
	counts, _ := counting.Solve() // it is as valid as the solution
	if left := 1 - p.worth(counts.Values)*(1-p.Discount); left > 0 {
		p.expected = math.Log(left) / math.Log(p.Discount)
	}
	return p.expected
}

// summarize puts the solution into a table, and into rules for the states that it may pass through.
func (p *statePlan) summarize() {
	const mostSummarized = 4096
	p.outline = p.newPolicy(p.worth(p.solution.Values))
	places := p.solution.reachable(p.entrances(), p.solution.best)
	var states []int
	var best [][]int
	for _, at := range places[:min(len(places), mostSummarized)] {
		states = append(states, p.solution.states[at])
		best = append(best, p.solution.best(at))
	}
	for at, action := range p.solution.Policy {
		if action != plan.None {
			p.chosen[p.solution.states[at]] = action
		}
	}
	for _, choice := range p.Summarize(states, best) {
		p.outline.Rules = append(p.outline.Rules, rule.Choice{When: choice.When, Action: p.actions[choice.Action], States: len(choice.States)})
		for _, state := range choice.States {
			p.chosen[state] = choice.Action
		}
	}
	p.outline.Table = p.Tabulate(p.actions, p.chosen)
	if p.offline && !p.outline.Myopic {
		p.outline.Evidence = p.evidence()
	}
}

func (p *statePlan) See(step piaget.Step) bool {
	p.follow(step)
	return p.met(step.Outputs)
}

func (p *statePlan) Act() []string {
	solution := p.covering()
	at, _ := solution.covers(p.state)
	action, ok := p.chosen[p.state]
	if !ok || solution != p.solution {
		action = max(solution.Policy[at], 0)
	}
	// Where a table has no action, or no way to the rewards that there are, any but a random one might be repeated for ever.
	if p.tabular && (p.basis(p.state, action).Support == 0 || p.outline.Worth > 0 && solution.idles(at)) {
		return p.actions[p.rng.IntN(len(p.actions))]
	}
	if p.followsSaved && solution != p.adapted {
		if saved := p.tracker.Action(""); saved != nil {
			return saved
		}
	}
	return p.actions[action]
}

// covering returns the solution to act on in the agent's state.
func (p *statePlan) covering() *solution {
	if adapted := p.adapt(); adapted != nil {
		return adapted
	}
	if _, ok := p.solution.covers(p.state); ok {
		return p.solution
	}
	if _, ok := p.elsewhere.covers(p.state); !ok || p.tabular { // a table's may hold another episode's overrides
		p.elsewhere = p.solveFrom(p.state)
	}
	return p.elsewhere
}

func (p *statePlan) policy() *piaget.Policy { return p.outline }

func (p *statePlan) keptIn(model *piaget.Model) *piaget.Model { return model.WithPolicy(p.outline) }

func (p *statePlan) String() string { return p.outline.String() }
