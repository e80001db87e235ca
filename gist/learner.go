package gist

import (
	"context"

	"github.com/piaget/piaget/world"
)

// DefaultLimit is the most ticks in a trial, unless [Options] say otherwise.
const DefaultLimit = 1000

// Options set a learner's task. The zero value pursues the world's own goal or, if it has none, its reward.
type Options struct {
	// Goal is a condition on the sensors (see [world.NewGoal]), to be met in as few ticks as possible.
	Goal string
	// Reward pursues the reward even if the world has a goal.
	Reward bool
	// Limit ends a trial after so many ticks, if the world has not. Zero means [DefaultLimit].
	Limit int
	// Steps are finished gists to use as controllers, beside the world's own actions.
	Steps []Step
	// Paper selects ESS as published: its split score and thresholds, random exploration, and forgetting
	// after every split. There are no conjectures, experiments or merges.
	Paper bool
	// Seed decides the training trials and the exploration.
	Seed uint64
}

// A Learner runs Experimental State Splitting on one task. It is not safe for concurrent use.
type Learner struct{ inner *learner }

// NewLearner returns a learner whose gist has one state, and the goal.
func NewLearner(spec world.Spec, options Options) (*Learner, error) {
	k, err := blank(spec, options)
	if err != nil {
		return nil, err
	}
	return newLearner(k, spec, options.Seed)
}

// Consult lets the learner split states on a solver's hidden elements, unless it follows the paper. It asks for them
// only while its sensors leave much unexplained of how trials end.
func (l *Learner) Consult(solver Solver) { l.inner.solver = solver }

// Trial runs one training trial and learns from it. If ctx is done or the world fails, it returns
// the error, and the learner is as it was before the trial.
func (l *Learner) Trial(ctx context.Context, w world.World) (Result, error) {
	return l.inner.trial(ctx, w)
}

// Train runs so many training trials.
func (l *Learner) Train(ctx context.Context, w world.World, trials int) error {
	for range trials {
		if _, err := l.Trial(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// Gist returns what has been learned so far, without any change that is still on trial. Asking does
// not change what is learned next.
func (l *Learner) Gist() *Gist { return l.inner.gist() }

// Settled reports whether the policy is epsilon-optimal: experiments have long found no better boundary, and real
// trials show that other controllers in its states would gain at most 5%. Where there is no goal, only the first
// is asked. A settled learner follows its gist, and starts to experiment again if that fails.
func (l *Learner) Settled() bool { return l.inner.settled() }
