package agent

import (
	"context"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

const (
	// firstReview is the step at which a planner first looks again. It does so whenever its steps double.
	firstReview = 8
	// fairTry is the number of steps from which the control agent, once chosen, stays.
	fairTry = 256
)

// A Planner is the policy of the schemas agent or of the control agent, whichever suits the steps so far.
// The one that takes over has all the steps of the other.
type Planner struct {
	ctx       context.Context
	objective objective
	learner   *piaget.Learner
	searcher  *Searcher // or nil, for the schemas agent alone
	seed      uint64

	steps, due int
	policy     Policy
	role       role // of the policy
	next       role
	settled    bool
}

// A role is an agent, with what it leaves out.
type role struct {
	controls, narrows bool
	measured          []int
}

func (r role) equals(other role) bool {
	return r.controls == other.controls && r.narrows == other.narrows && slices.Equal(r.measured, other.measured)
}

// NewPlanner returns a planner for a goal or a reward, over the learner that [Run] is given and a result of [Control].
func NewPlanner(ctx context.Context, spec world.Spec, learner *piaget.Learner, searcher *Searcher, task piaget.Task, seed uint64) (*Planner, error) {
	m, err := newObjective(spec, task)
	if err != nil {
		return nil, err
	}
	learner.Aim(task)
	return &Planner{ctx: ctx, objective: m, learner: learner, searcher: searcher, seed: seed, due: firstReview}, nil
}

// Kind returns the agent whose plan to take, by all the steps so far.
func (p *Planner) Kind() Kind {
	if p.settled || p.review().controls {
		return ControlAgent
	}
	return SchemasAgent
}

// review returns the role that suits the learner's steps, and any that it has yet to be given.
func (p *Planner) review(latest ...piaget.Step) role {
	if !slices.ContainsFunc(p.objective.spec.Sensors, mayMeasure) {
		return role{}
	}
	model := p.learner.Sketch()
	switch s := p.objective.survey(model, latest...); {
	case p.searcher != nil && s.kind() == ControlAgent:
		return role{controls: true}
	case s.narrows(model):
		return role{narrows: true, measured: s.measured}
	}
	return role{}
}

// See asks for a reset before it hands over, so that the next agent starts an episode.
func (p *Planner) See(step piaget.Step) (reset bool) {
	p.steps++
	if p.policy == nil {
		p.next = p.review(step)
	}
	if p.policy == nil || !p.next.equals(p.role) {
		p.role = p.next
		p.policy = p.newPolicy(p.next)
	}
	if p.searcher != nil && !p.role.controls {
		p.searcher.Remember(step)
	}
	reset = p.policy.See(step)
	if p.steps == p.due && !p.settled {
		p.next = p.review(step)
		p.due = 2 * p.due
		p.settled = p.next.controls && p.steps >= fairTry
	}
	return reset || !p.next.equals(p.role)
}

// Act returns the next action.
func (p *Planner) Act() []string { return p.policy.Act() }

func (p *Planner) newPolicy(r role) Policy {
	if r.controls {
		return p.searcher
	}
	if r.narrows {
		if n, err := p.objective.narrow(p.ctx, p.learner.Sketch(), r.measured); err == nil { // or else NewPlan will report it
			return narrowPolicy{&switcher{ctx: p.ctx, explorer: newExplorer(n.objective, n.learner, p.seed)}, n, p.ctx}
		}
	}
	return &switcher{ctx: p.ctx, explorer: newExplorer(p.objective, p.learner, p.seed)}
}
