package agent

import (
	"cmp"
	"context"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

const (
	// DefaultEpisodes is the length of a [Play] that sets no limit.
	DefaultEpisodes = 100
	// LongestPlay is the most actions in one of its episodes, so that a plan which goes in circles still ends.
	LongestPlay = 1000
)

// A Score sums up some episodes. All but their number are means.
type Score struct {
	Episodes int
	// Won is the share in which the goal was met.
	Won     float64
	Actions float64
	// Return is the sum of an episode's rewards. Discounted is that with the task's or the world's discount.
	Return, Discounted float64
}

func (s *Score) add(episode Score) {
	s.Episodes++
	n := float64(s.Episodes)
	s.Won += (episode.Won - s.Won) / n
	s.Actions += (episode.Actions - s.Actions) / n
	s.Return += (episode.Return - s.Return) / n
	s.Discounted += (episode.Discounted - s.Discounted) / n
}

// Play acts on a world as [Run] does, but learns nothing and scores the options' policy on a task.
// An episode in which the steps run out counts only if it is the first.
func Play(ctx context.Context, w world.World, task piaget.Task, options Options) (Tally, Score, error) {
	spec := w.Spec()
	if options.Steps == 0 && options.Episodes == 0 {
		options.Episodes = DefaultEpisodes
		if spec.SingleReset {
			options.Steps = LongestPlay + 1
			options.Episodes = 0
		}
	}
	options, err := options.complete(spec)
	if err != nil {
		return Tally{}, Score{}, err
	}
	r := &scorer{Policy: options.Policy, objective: objective{Task: complete(task, spec), spec: spec}}
	if r.Goal != "" {
		if r.goal, err = world.NewGoal(r.Goal, spec.Sensors); err != nil {
			return Tally{}, Score{}, err
		}
	}
	options.Policy = r
	tally, err := walk(ctx, w, options, func(piaget.Step) error { return nil })
	if r.score.Episodes == 0 && r.episode.Actions > 0 {
		r.score.add(r.episode)
	}
	return tally, r.score, err
}

// A scorer keeps a policy's score, and alone decides when to reset.
type scorer struct {
	Policy
	objective
	score, episode Score
	worth          float64 // of a reward at this step
}

func (r *scorer) See(step piaget.Step) bool {
	r.Policy.See(step)
	if isReset(step) {
		r.episode, r.worth = Score{}, 1
	} else {
		r.episode.Actions++
		if r.spec.Reward {
			reward := world.Number(step.Outputs[len(r.spec.Sensors)])
			r.episode.Return += reward
			r.episode.Discounted += r.worth * reward
			r.worth *= cmp.Or(r.Discount, 1)
		}
	}
	if r.met(step.Outputs) {
		r.episode.Won = 1
	}
	over := step.Last || !r.spec.SingleReset && (r.episode.Won == 1 || r.episode.Actions == LongestPlay)
	if over {
		r.score.add(r.episode)
	}
	return over
}
