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
	ctx     context.Context
	mission mission
	learner *piaget.Learner
	pilot   *Searcher // or nil, for the schemas agent alone
	seed    uint64

	steps, due int
	policy     Policy
	role       role // of the policy
	next       role
	settled    bool
}

// A role is an agent, with what it leaves out.
type role struct {
	steers, narrows bool
	measured        []int
}

func (r role) equals(other role) bool {
	return r.steers == other.steers && r.narrows == other.narrows && slices.Equal(r.measured, other.measured)
}

// NewPlanner returns a planner for a goal or a reward, over the learner that [Run] is given and a result of [Control].
func NewPlanner(ctx context.Context, spec world.Spec, learner *piaget.Learner, pilot *Searcher, task piaget.Task, seed uint64) (*Planner, error) {
	m, err := newMission(spec, task)
	if err != nil {
		return nil, err
	}
	learner.Aim(task)
	return &Planner{ctx: ctx, mission: m, learner: learner, pilot: pilot, seed: seed, due: firstReview}, nil
}

// Kind returns the agent whose plan to take, by all the steps so far.
func (p *Planner) Kind() Kind {
	if p.settled || p.review().steers {
		return ControlAgent
	}
	return SchemasAgent
}

// review returns the role that suits the learner's steps, and any that it has yet to be given.
func (p *Planner) review(latest ...piaget.Step) role {
	if !slices.ContainsFunc(p.mission.spec.Sensors, mayMeasure) {
		return role{}
	}
	model := p.learner.Sketch()
	switch s := p.mission.survey(model, latest...); {
	case p.pilot != nil && s.kind() == ControlAgent:
		return role{steers: true}
	case s.narrows(model):
		return role{narrows: true, measured: s.measured}
	}
	return role{}
}

// See asks for a reset before it hands over, so that the next agent starts an episode.
func (p *Planner) See(step piaget.Step) (reset bool) {
	if p.steps++; p.policy == nil {
		p.next = p.review(step)
	}
	if p.policy == nil || !p.next.equals(p.role) {
		p.role, p.policy = p.next, p.cast(p.next)
	}
	if p.pilot != nil && !p.role.steers {
		p.pilot.Remember(step)
	}
	reset = p.policy.See(step)
	if p.steps == p.due && !p.settled {
		p.next, p.due = p.review(step), 2*p.due
		p.settled = p.next.steers && p.steps >= fairTry
	}
	return reset || !p.next.equals(p.role)
}

// Act returns the next action.
func (p *Planner) Act() []string { return p.policy.Act() }

func (p *Planner) cast(r role) Policy {
	if r.steers {
		return p.pilot
	}
	if r.narrows {
		if n, err := p.mission.narrow(p.ctx, p.learner.Sketch(), r.measured); err == nil { // or else NewPlan will report it
			return narrowPolicy{&relay{ctx: p.ctx, explorer: newExplorer(n.mission, n.learner, p.seed)}, n, p.ctx}
		}
	}
	return &relay{ctx: p.ctx, explorer: newExplorer(p.mission, p.learner, p.seed)}
}
