package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// A pupil is either kind of learner, at work on one task.
type pupil interface {
	train(ctx context.Context, trials int) error
	// test scores the pupil on the design's test trials, and teaches it nothing.
	test(ctx context.Context) (float64, error)
	explain(ctx context.Context) piaget.Explanation
	// transfer moves the pupil to another task.
	transfer(ctx context.Context, task Task, w world.World, seed uint64) error
}

// A measure is one kind of score.
type measure struct {
	agent, label   string
	higherIsBetter bool
	// ofTrial scores one trial of a gist.
	ofTrial func(r gist.Result, limit int) float64
}

var measures = map[string]measure{
	"time": {"gist", "Steps to the goal", false, func(r gist.Result, limit int) float64 {
		if r.Won {
			return float64(r.Ticks)
		}
		return float64(limit)
	}},
	"won": {"gist", "Share of trials won", true, func(r gist.Result, _ int) float64 {
		if r.Won {
			return 1
		}
		return 0
	}},
	"reward": {"gist", "Reward in a trial", true, func(r gist.Result, _ int) float64 { return r.Reward }},
	"wrong":  {"random", "Share of predictions wrong", false, nil},
}

// newPupil returns a pupil that knows nothing yet.
func (d Design) newPupil(task Task, w world.World, seed uint64) (_ pupil, err error) {
	spec := w.Spec()
	switch {
	case spec.SingleReset:
		return nil, errors.New("an experiment needs many trials, and the world cannot be reset")
	case d.Agent == "random":
		p := &rulesPupil{design: d, world: w, seed: seed}
		p.learner, err = piaget.NewLearner(spec.Layout(), p.options())
		return p, err
	case d.Score == "reward" && !spec.Reward:
		return nil, errors.New("the score is the reward, and the world has none; give a goal, and score time or won")
	case d.Score != "reward" && cmp.Or(task.Goal, spec.Goal) == "":
		return nil, fmt.Errorf("the score %q needs a goal, and the world has none; give one, or score the reward", d.Score)
	}
	p := &gistPupil{design: d, world: w}
	p.learner, err = gist.NewLearner(spec, p.options(task, seed))
	return p, err
}

// A gistPupil learns a plan.
type gistPupil struct {
	design  Design
	world   world.World
	learner *gist.Learner
}

func (p *gistPupil) options(task Task, seed uint64) gist.Options {
	return gist.Options{Goal: task.Goal, Limit: p.design.Limit, Paper: p.design.Setting == "paper", Seed: seed}
}

func (p *gistPupil) train(ctx context.Context, trials int) error {
	return p.learner.Train(ctx, p.world, trials)
}

func (p *gistPupil) test(ctx context.Context) (float64, error) {
	follower, err := p.learner.Gist().Follow(p.world.Spec())
	if err != nil {
		return 0, err
	}
	d, total := p.design, 0.0
	for trial := range d.TestTrials {
		result, err := follower.Trial(ctx, p.world, seedFor(d.Seed, "test", trial))
		if err != nil {
			return 0, err
		}
		total += measures[d.Score].ofTrial(result, d.Limit)
	}
	return total / float64(d.TestTrials), nil
}

func (p *gistPupil) explain(context.Context) piaget.Explanation {
	return piaget.Explanation{Gist: new(p.learner.Gist().Describe())}
}

func (p *gistPupil) transfer(_ context.Context, task Task, w world.World, seed uint64) (err error) {
	p.world = w
	p.learner, err = p.learner.Gist().Transfer(w.Spec(), p.options(task, seed))
	return err
}

// A rulesPupil learns rules and hidden state from random walks.
type rulesPupil struct {
	design  Design
	world   world.World
	learner *piaget.Learner
	seed    uint64
	trained int // trials on this task
}

func (p *rulesPupil) options() piaget.Options {
	options := piaget.Options{Noise: p.design.Noise, Memory: p.design.Memory, Seed: p.seed}
	if most := p.design.MaxHidden; most != nil {
		options.MaxHidden = cmp.Or(*most, -1) // to the learner, 0 is the default
	}
	return options
}

func (p *rulesPupil) train(ctx context.Context, trials int) error {
	_, err := agent.Run(ctx, p.world, p.learner, agent.Options{Episodes: trials, Seed: seedFor(p.seed, "walk", p.trained)})
	p.trained += trials
	return err
}

func (p *rulesPupil) test(ctx context.Context) (float64, error) {
	steps, err := agent.Walk(ctx, p.world, agent.Options{Episodes: p.design.TestTrials, Seed: seedFor(p.design.Seed, "test")})
	if err != nil {
		return 0, err
	}
	return shareWrong(p.learner.Model(ctx), steps)
}

// shareWrong counts a model that has nothing to go by as guessing among the values in the steps.
// Were it counted wrong, any model at all would seem to transfer well at trial 0.
func shareWrong(model *piaget.Model, steps []piaget.Step) (float64, error) {
	values := make([]experience.Vocabulary, len(model.Layout().Outputs))
	for _, step := range steps {
		for i, seen := range step.Outputs {
			values[i].Add(seen)
		}
	}
	tracker := model.Tracker()
	var wrong, all float64
	for _, step := range steps {
		predictions, err := tracker.Predict(step.Episode, step.Inputs...)
		if err != nil {
			return 0, err
		}
		for i, seen := range step.Outputs {
			if seen == "" {
				continue
			}
			if all++; predictions[i].Value == "" {
				wrong += 1 - 1/float64(values[i].Len())
			} else if predictions[i].Value != seen {
				wrong++
			}
		}
		if err := tracker.Observe(step); err != nil {
			return 0, err
		}
	}
	return wrong / max(all, 1), nil
}

func (p *rulesPupil) explain(ctx context.Context) piaget.Explanation {
	return p.learner.Model(ctx).Explain()
}

func (p *rulesPupil) transfer(ctx context.Context, _ Task, w world.World, seed uint64) (err error) {
	p.world, p.seed, p.trained = w, seed, 0
	p.learner, err = p.learner.Model(ctx).Transfer(ctx, w.Spec().Layout(), p.options())
	return err
}
