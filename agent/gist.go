package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// DefaultTrials is the length of a run toward a goal that sets no limit.
const DefaultTrials = 300

// jean is the gist agent. It keeps its own loop, because it chooses how each trial starts and when it ends.
type jean struct {
	config  Config
	world   world.World
	learner *gist.Learner
	trials  gist.Score // of the latest run
}

func newJean(w world.World, c Config) (_ Agent, err error) {
	j := &jean{config: c, world: w}
	options := gist.Options{Goal: c.Task.Goal, Limit: c.Limit, Steps: c.Use, Paper: c.Paper, Seed: c.Learning.Seed}
	switch g := c.gist(); {
	case c.Transfer && g == nil:
		err = ErrNoPlan
	case c.Transfer:
		j.learner, err = g.Transfer(w.Spec(), options)
	case g != nil:
		j.learner, err = g.Learner(w.Spec(), options.Seed)
	default:
		j.learner, err = gist.NewLearner(w.Spec(), options)
	}
	if err != nil {
		return nil, err
	}
	j.learner.Consult(c.solver())
	return j, nil
}

func (j *jean) Run(ctx context.Context, options Options) (tally Tally, err error) {
	options.Policy = nil
	tally, j.trials, err = Train(ctx, j.world, j.learner, options)
	return tally, err
}

func (j *jean) Result(context.Context) (r Result, err error) {
	g := j.learner.Gist()
	r = Result{Kind: GistAgent, Plan: g, Trials: j.trials}
	if j.config.continues() {
		r.Model = j.config.From.WithGist(g)
	} else {
		r.Model, err = piaget.NewGistModel(j.world.Spec().Layout(), g)
	}
	return r, err
}

// Train lets Jean act on a world and learn a gist, one trial an episode. Without a limit it stops
// after [DefaultTrials], or sooner once the learner has settled. The learner has its own seed.
//
// If ctx is done it stops early, without an error. However it ends, the learner keeps the finished trials.
func Train(ctx context.Context, w world.World, learner *gist.Learner, options Options) (Tally, gist.Score, error) {
	done := func() bool { return false }
	if options.Steps == 0 && options.Episodes == 0 {
		done = learner.Settled
	}
	return runTrials(ctx, w, options, done, func(w world.World) (gist.Result, error) { return learner.Trial(ctx, w) })
}

// Follow acts on a gist and learns nothing. It is otherwise like [Train].
func Follow(ctx context.Context, w world.World, g *gist.Gist, options Options) (Tally, gist.Score, error) {
	follower, err := g.Follow(w.Spec())
	if err != nil {
		return Tally{}, gist.Score{}, err
	}
	seeds := resetSeeds(options.Seed)
	return runTrials(ctx, w, options, func() bool { return false },
		func(w world.World) (gist.Result, error) { return follower.Trial(ctx, w, seeds.Uint64()) })
}

func runTrials(ctx context.Context, w world.World, options Options, done func() bool, trial func(world.World) (gist.Result, error)) (Tally, gist.Score, error) {
	var score gist.Score
	if options.Policy != nil {
		return Tally{}, score, errors.New("a gist chooses its own actions, and takes no policy")
	}
	if options.Steps == 0 && options.Episodes == 0 {
		options.Episodes = DefaultTrials
	}
	options, err := options.complete(w.Spec())
	if err != nil {
		return Tally{}, score, err
	}
	m := &metered{World: w, options: options}
	for ctx.Err() == nil && !m.spent() && !done() && (options.Episodes == 0 || m.Episodes < options.Episodes) {
		result, err := trial(m)
		if errors.Is(err, errSpent) || err != nil && errors.Is(err, ctx.Err()) {
			break
		} else if err != nil {
			return m.Tally, score, fmt.Errorf("episode %d: %w", score.Trials+1, err)
		}
		score.Add(result)
	}
	return m.Tally, score, nil
}

// errSpent abandons the trial in which the steps run out, which would otherwise count as a failure.
var errSpent = errors.New("the steps are spent")

// A metered world counts and records its steps, and refuses those beyond the limit.
type metered struct {
	world.World
	Tally
	options Options
}

func (m *metered) spent() bool { return m.options.Steps > 0 && m.Steps == m.options.Steps }

func (m *metered) Reset(seed uint64) (world.Outcome, error) {
	outcome, err := m.World.Reset(seed)
	if err != nil {
		return outcome, err
	}
	m.Episodes++
	return outcome, m.record(nil, outcome)
}

func (m *metered) Step(action []string) (world.Outcome, error) {
	if m.spent() {
		return world.Outcome{}, errSpent
	}
	outcome, err := m.World.Step(action)
	if err != nil {
		return outcome, err
	}
	return outcome, m.record(action, outcome)
}

func (m *metered) record(action []string, outcome world.Outcome) error {
	m.Steps++
	outcome.Sensors = slices.Clone(outcome.Sensors) // the step respells them
	step := newStep(m.Spec(), strconv.Itoa(m.Episodes), action, outcome)
	step.Last = step.Last || m.spent()
	return m.options.Record(step)
}
