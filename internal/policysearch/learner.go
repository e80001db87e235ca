// Package policysearch is model-based policy search, for worlds whose sensors are measurements.
// It is the control agent.
//
// A [Learner] fits each sensor's change, the reward and the end of an episode by sparse regression. By
// rollouts in these dynamics it searches for a small oblique decision tree, tries that in the real world,
// and fits again. What it hands out is a [gist.Gist]. The dynamics know no task, so a new goal needs no new steps.
//
// docs/control.md gives the method.
package policysearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/world"
)

// Options set a learner's task. The zero value pursues the world's own goal or, if it has none, its reward.
type Options struct {
	// Goal is a condition on the sensors (see [world.NewGoal]), to be met in as few ticks as possible.
	Goal string
	// Discount is what a reward keeps of its worth for each tick that it lies ahead. Zero means the
	// world's own or, if it states none, 1.
	Discount float64
	// Limit ends a trial after so many ticks, if the world has not. Zero means [gist.DefaultLimit].
	Limit int
	// From, if not nil, is an earlier result of a learner, which the search starts from. It may be for
	// another goal or world.
	From *gist.Gist
	// Solver, if not nil, finds hidden elements for what the dynamics cannot explain.
	Solver feature.Solver
	// Seed decides the exploration and the search.
	Seed uint64
}

// A Learner chooses actions, and learns a gist from what follows. It is an agent's Policy, and is not
// safe for concurrent use.
type Learner struct {
	options      Options
	goal         *goal // or nil
	memory       memory
	plannerState plannerState
	effort       int

	// open is the episode that the next step belongs to, or nil.
	open  *episode
	now   state // its latest, as the trial's policy reads it
	trial trial
	// acted counts the actions that it has chosen, and explored those of them in exploring trials.
	acted, explored int
}

// New returns a learner that knows nothing yet.
func New(spec world.Spec, options Options) (*Learner, error) {
	options.Goal = cmp.Or(options.Goal, spec.Goal)
	options.Limit = cmp.Or(options.Limit, gist.DefaultLimit)
	options.Discount = cmp.Or(options.Discount, spec.Discount, 1)
	if !(options.Discount > 0 && options.Discount <= 1) {
		return nil, errors.New("the discount must be above 0 and at most 1")
	}
	m, err := newMemory(spec)
	if err != nil {
		return nil, fmt.Errorf("cannot plan over learned dynamics: %w; use the gist agent", err)
	}
	m.solver = options.Solver
	l := &Learner{options: options, effort: usualEffort, memory: m}
	l.plannerState.space = stateSpace{memory: &l.memory}
	if _, err := l.compose(l.plannerState.space.export(m.actions.rest(0))); err != nil { // before any step is spent
		return nil, err
	}
	if options.Goal != "" {
		l.goal = &goal{memory: &l.memory}
		if l.goal.condition, err = world.NewGoal(options.Goal, spec.Sensors); err != nil {
			return nil, err
		}
	}
	if options.From != nil && options.From.Policy() != nil {
		p, space := l.memory.adopt(options.From.Policy())
		l.plannerState = plannerState{space: space, plans: []plan{{policy: p}}}
	}
	return l, nil
}

func (l *Learner) compose(p *gist.Policy) (*gist.Gist, error) {
	return gist.Compose(l.memory.specSeen(), gist.Options{Goal: l.options.Goal, Limit: l.options.Limit}, p)
}

// Remember gives the learner a step that it did not choose, such as one of an earlier run. Steps have
// the world's layout, and an episode's come together.
func (l *Learner) Remember(step experience.Step) {
	l.open = l.memory.add(l.open, step)
	if step.Last {
		l.open = nil
	}
}

// See is told each step, resets included, and reports whether to reset rather than act again.
// Now and then it replans, for a second or so.
func (l *Learner) See(step experience.Step) (reset bool) {
	l.open = l.memory.add(l.open, step)
	if l.open.ticks() == 0 {
		l.beginTrial()
	}
	now := l.open.states[l.open.ticks()]
	l.now = l.plannerState.space.next(l.now, l.open, l.open.ticks())
	if l.trial.testsHold && l.plannerState.space.contact.madeIn(now) {
		l.trial.until = min(l.trial.until, l.open.ticks()+holdTicks)
	}
	over := l.open.ticks() >= l.trial.until || !l.trial.explores && l.goal.metBy(now)
	switch {
	case step.Last, over && !l.memory.spec.SingleReset:
		l.open = nil
		return true
	case over: // the next trial starts from here
		l.open = l.memory.begin(now, true)
		l.beginTrial()
		l.now = l.plannerState.space.next(nil, l.open, 0)
	default:
		l.redirect()
	}
	return false
}

// Act returns the next action.
func (l *Learner) Act() []string {
	const epsilon = 0.1 // without which an action's effect could not be told from the state's
	t := l.trial
	l.acted++
	if t.explores {
		l.explored++
	}
	actions := &l.memory.actions
	if t.policy == nil || t.explores && t.rng.Float64() < epsilon {
		return actions.spell(actions.draw(t.rng))
	}
	return actions.spell(actions.act(t.policy, l.now, make(action, actions.width())))
}

// Gist replans if there are new steps, and returns the plan that it trusts most, with the dynamics that it
// was judged in. If the learner has only remembered steps, the plan stays where they give evidence, and says how
// far that goes. Asking does not change what is learned next.
func (l *Learner) Gist() (*gist.Gist, error) {
	const rehearsals = 100
	m := l.plannerState
	if l.memory.steps > m.steps {
		m = l.replan(l.acted == 0)
	}
	best := l.memory.actions.rest(0)
	if m.dynamics != nil && len(m.plans) > 0 {
		best = l.rankPlans(m, -1)[0].policy
	} else if len(m.plans) > 0 {
		best = m.plans[0].policy
	}
	hold, _ := m.space.bestHold(-1)
	g, err := l.compose(m.space.export(m.space.holding(hold, best)))
	if err != nil || m.dynamics == nil {
		return g, err
	}
	g = g.WithPlannedOn(m.dynamics.system()).WithContact(m.space.afterContact(hold))
	s := l.newSearch(m.dynamics, l.stream(judgeStream))
	if s.evidence != nil {
		g = g.WithEvidence(s.evidenceFor(best, s.scenarios(judgingScenarios, s.rng)))
	}
	return g.Rehearse(context.Background(), &simulatedWorld{simulator: s.simulator}, rehearsals, l.memory.trials)
}

// Score sums up the latest real trials that followed one of the learner's gists. They had a part in
// choosing it, so fresh ones may do a little worse.
func (l *Learner) Score(g *gist.Gist) (score gist.Score) {
	if g.Policy() == nil {
		return score
	}
	for _, e := range l.trialsOf(l.memory.adopt(g.Policy())) {
		score.Add(gist.Result{Won: l.goal.metBy(e.states[e.ticks()]), Ticks: e.ticks(), Reward: e.discountedReturn(1)})
	}
	return score
}
