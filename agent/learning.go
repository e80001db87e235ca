package agent

import (
	"context"
	"errors"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A modelAgent learns a model from the steps of a policy: the schemas, control or random agent's,
// or a [Planner] that chooses between the first two.
type modelAgent struct {
	config   Config
	world    world.World
	learner  *piaget.Learner
	policy   Policy    // or nil, for random actions
	searcher *Searcher // or nil, if the control agent has no part
	race     *race     // of the latest run, or nil
	// inherited counts the steps that it goes on from. It shifts the seeds, or they would be taken again.
	inherited uint64
}

func newModelAgent(ctx context.Context, w world.World, c Config) (_ Agent, err error) {
	a := &modelAgent{config: c, world: withLimit(w, c.Limit)}
	if c.continues() {
		a.inherited = uint64(c.From.Steps())
	}
	spec, seed := w.Spec(), c.Learning.Seed+a.inherited
	if a.learner, err = c.newLearner(ctx, spec.Layout()); err != nil {
		return nil, err
	}
	if c.Kind == ControlAgent || c.Kind == "" {
		if a.searcher, err = c.newSearcher(spec); err != nil {
			return nil, err
		}
	}
	switch c.Kind {
	case SchemasAgent:
		a.policy, err = Schemas(ctx, spec, a.learner, c.Task, seed)
	case ControlAgent:
		a.learner.Aim(c.Task)
		a.policy = a.searcher
	case "":
		a.policy, err = NewPlanner(ctx, spec, a.learner, a.searcher, c.Task, seed)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

func (c Config) newLearner(ctx context.Context, layout piaget.Layout) (*piaget.Learner, error) {
	switch {
	case c.continues():
		return c.From.Learner(c.Learning)
	case c.From != nil && c.Kind != ControlAgent: // which transfers only its plan
		return c.From.Transfer(ctx, layout, c.Learning)
	}
	return piaget.NewLearner(layout, c.Learning)
}

func (a *modelAgent) Run(ctx context.Context, options Options) (Tally, error) {
	options.Policy = a.policy
	options.Seed += a.inherited
	if planner, ok := a.policy.(*Planner); ok {
		a.race = newRace(planner, options)
	}
	if a.race != nil {
		options.Policy = a.race
	}
	return Run(ctx, a.world, a.learner, options)
}

func (a *modelAgent) Result(ctx context.Context) (Result, error) {
	if winner := a.race.winner(); winner != nil { // another reflection would change the rules under it
		return Result{Kind: SchemasAgent, Model: winner.keptIn(a.learner.Sketch()), Plan: winner, Learner: a.learner}, nil
	}
	r := Result{Kind: a.config.Kind, Model: a.learner.Model(ctx), Learner: a.learner}
	if e, ok := a.policy.(*experimenter); ok {
		if err := a.judge(ctx, e, &r); err != nil {
			return r, err
		}
	}
	if a.config.continues() {
		r.Model = r.Model.WithGist(a.config.gist())
	}
	if r.Kind == "" {
		r.Kind = a.policy.(*Planner).Kind()
	}
	switch spec := a.world.Spec(); {
	case r.Kind == ControlAgent:
		g, err := a.searcher.Gist()
		if err != nil {
			return r, err
		}
		r.Model = r.Model.WithGist(g)
		r.Plan = g
		r.Trials = a.searcher.Score(g)
	case r.Kind == SchemasAgent && hasAim(spec, a.config.Task):
		plan, err := a.policy.(*Planner).objective.newPlan(ctx, r.Model)
		if err != nil && errors.Is(err, ctx.Err()) {
			return r, nil
		} else if err != nil {
			return r, err
		}
		r.Model = plan.keptIn(r.Model)
		r.Plan = plan
	}
	return r, nil
}

// judge adds the verdict of experiments to their result.
func (a *modelAgent) judge(ctx context.Context, e *experimenter, r *Result) (err error) {
	if e.leak != nil { // what one episode leaves to the next would pass for hidden state
		options := a.config.Learning
		options.MaxHidden = -1
		options.Journal = nil
		learner, err := relearn(ctx, r.Model, options)
		if err != nil {
			return err
		}
		r.Learner = learner
		r.Model = learner.Model(ctx)
	}
	r.Model = r.Model.WithTested(e.tested(r.Model))
	if e.trusts() {
		r.Scores, err = e.scores(r.Model)
	}
	return err
}

// relearn returns a new learner that has been given a model's remembered steps.
func relearn(ctx context.Context, model *piaget.Model, options piaget.Options) (*piaget.Learner, error) {
	learner, err := piaget.NewLearner(model.Layout(), options)
	if err != nil {
		return nil, err
	}
	for step := range model.Remembered() {
		if err := learner.Observe(ctx, step); err != nil {
			return nil, err
		}
	}
	return learner, nil
}
