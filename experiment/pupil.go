package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// A pupil is an agent at work on one task.
type pupil struct {
	design  Design
	task    piaget.Task
	world   world.World
	agent   agent.Agent
	seed    uint64
	trained int // trials
	// learned is what it had learned at its latest test.
	learned agent.Result
}

// newPupil returns a pupil that knows nothing yet or, if it is not nil, transfers a model of another task.
func (d Design) newPupil(ctx context.Context, task Task, w world.World, from *piaget.Model, seed uint64) (*pupil, error) {
	switch spec := w.Spec(); {
	case spec.SingleReset:
		return nil, errors.New("an experiment needs many trials, and the world cannot be reset")
	case d.Score == "reward" && !spec.Reward:
		return nil, errors.New("the score is the reward, and the world has none; give a goal, and score time or won")
	case (d.Score == "time" || d.Score == "won") && cmp.Or(task.Goal, spec.Goal) == "":
		return nil, fmt.Errorf("the score %q needs a goal, and the world has none; give one, or score the reward", d.Score)
	}
	config := agent.Config{
		Kind: d.kind(), Task: piaget.Task{Goal: task.Goal}, Limit: d.Limit, From: from, Transfer: from != nil,
		Learning: piaget.Options{Noise: d.Noise, Memory: d.Memory, Seed: seed}, Paper: d.Setting == "paper",
	}
	if d.MaxHidden != nil {
		config.Learning.MaxHidden = cmp.Or(*d.MaxHidden, -1) // to the learner, 0 is the default
	}
	config, w, err := config.Resolve(w)
	if err != nil {
		return nil, err
	}
	a, err := agent.New(ctx, w, config)
	if err != nil {
		return nil, err
	}
	return &pupil{design: d, task: config.Task, world: w, agent: a, seed: seed}, nil
}

func (p *pupil) train(ctx context.Context, trials int) error {
	_, err := p.agent.Run(ctx, agent.Options{Episodes: trials, Seed: seedFor(p.seed, "walk", p.trained)})
	p.trained += trials
	return cmp.Or(err, ctx.Err())
}

// test scores the pupil on the design's test trials, and teaches it nothing.
func (p *pupil) test(ctx context.Context) (score float64, err error) {
	d := p.design
	ofTrial := scorers[d.Score].ofTrial
	p.learned, err = p.agent.Result(ctx)
	if ofTrial == nil { // which needs no plan
		steps, err := agent.Walk(ctx, p.world, agent.Options{Episodes: d.TestTrials, Seed: seedFor(d.Seed, "test")})
		if err != nil {
			return 0, err
		}
		return shareWrong(p.learned.Model, steps)
	}
	if err != nil {
		return 0, err
	}
	for trial := range d.TestTrials {
		result, err := p.try(ctx, seedFor(d.Seed, "test", trial))
		if err != nil {
			return 0, err
		}
		score += ofTrial(result, d.Limit)
	}
	return score / float64(d.TestTrials), nil
}

// try follows the latest plan through one trial.
func (p *pupil) try(ctx context.Context, seed uint64) (gist.Result, error) {
	if plan, ok := p.learned.Plan.(agent.Plan); ok {
		options := agent.Options{Episodes: 1, Steps: 1 + p.design.Limit, Seed: seed, Policy: plan}
		_, score, err := agent.Play(ctx, p.world, p.task, options)
		return gist.Result{Won: score.Won == 1, Ticks: int(score.Actions), Reward: score.Return}, err
	}
	follower, err := p.learned.Model.Gist().Follow(p.world.Spec())
	if err != nil {
		return gist.Result{}, err
	}
	return follower.Trial(ctx, p.world, seed)
}

// explain returns the pupil's gist if it has one, and otherwise its rules.
func (p *pupil) explain() piaget.Explanation {
	if g := p.learned.Model.Gist(); g != nil {
		return piaget.Explanation{Gist: new(g.Describe())}
	}
	return p.learned.Model.Explain()
}
