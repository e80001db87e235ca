package agent

import (
	"cmp"
	"context"
	"errors"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// A player is a frozen agent other than Jean. Its score is that of its latest run.
type player struct {
	config Config
	world  world.World
	policy Policy // or nil, for random actions
	result Result
}

func newPlayer(w world.World, c Config) (Agent, error) {
	p := &player{config: c, world: withLimit(w, c.Limit), result: Result{Kind: c.Kind, Model: c.From}}
	switch spec := w.Spec(); {
	case !hasAim(spec, c.Task):
		return nil, ErrNoAim
	case c.Kind == SchemasAgent && c.From.Steps() == 0:
		return nil, ErrNoRules
	case c.Kind == SchemasAgent:
		plan, err := NewPlan(c.From, spec, c.Task)
		if err != nil {
			return nil, err
		}
		p.policy, p.result.Plan = plan, plan
	case c.Kind == ControlAgent:
		g, err := c.controlGist(spec)
		if err != nil {
			return nil, err
		}
		if p.policy, err = newGistPolicy(spec, g); err != nil {
			return nil, err
		}
		p.result.Model = c.From.WithGist(g)
		p.result.Plan = g
	}
	return p, nil
}

// controlGist returns the gist in From or, for another task, plans anew from its steps.
func (c Config) controlGist(spec world.Spec) (*gist.Gist, error) {
	if g := c.gist(); g != nil && g.Goal() == cmp.Or(c.Task.Goal, spec.Goal) && c.Task.Discount == c.From.Task().Discount {
		return g, nil
	}
	if c.From.Steps() == 0 {
		return nil, errors.New("it holds no steps to plan from; learn from some with `piaget run WORLD --agent control -o MODEL`")
	}
	searcher, err := c.newSearcher(spec)
	if err != nil {
		return nil, err
	}
	return searcher.Gist()
}

func (p *player) Run(ctx context.Context, options Options) (tally Tally, err error) {
	options.Policy = p.policy
	tally, p.result.Played, err = Play(ctx, p.world, p.config.Task, options)
	return tally, err
}

func (p *player) Result(context.Context) (Result, error) { return p.result, nil }

// A follower is Jean, frozen. Its score is that of its latest run.
type follower struct {
	world  world.World
	result Result
}

func newFollower(w world.World, c Config) (Agent, error) {
	g := c.gist()
	if g == nil {
		return nil, ErrNoPlan
	}
	if _, err := g.Follow(w.Spec()); err != nil {
		return nil, err
	}
	return &follower{withLimit(w, c.Limit), Result{Kind: GistAgent, Model: c.From, Plan: g}}, nil
}

func (f *follower) Run(ctx context.Context, options Options) (tally Tally, err error) {
	options.Policy = nil
	tally, f.result.Trials, err = Follow(ctx, f.world, f.result.Model.Gist(), options)
	return tally, err
}

func (f *follower) Result(context.Context) (Result, error) { return f.result, nil }
