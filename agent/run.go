package agent

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// DefaultSteps is the length of a run that sets no limit, unless its policy is a [Finisher]. It is ample for the built-in worlds.
const DefaultSteps = 8000

// Separate streams keep the resets, the policy and the world's own draws apart under one seed.
const (
	resetStream  = 0x7265736574
	policyStream = 0x706f6c696379
)

// Options adjust a run. The zero value acts at random for [DefaultSteps].
type Options struct {
	// Steps and Episodes end the run when either is reached. Zero sets no limit. A reset counts as a step.
	Steps, Episodes int
	// Seed decides the world's chance, and the actions if Policy is nil.
	Seed uint64
	// Policy chooses the actions. If nil, it is [Random].
	Policy Policy
	// Record, if not nil, is given each step before the learner is. Its error ends the run.
	Record func(piaget.Step) error
}

// A Tally counts what a run did. Steps includes the resets, one for each episode.
type Tally struct {
	Steps, Episodes int
}

// Run acts on a world and gives each step to a learner, whose layout must have the world's inputs and outputs.
//
// If ctx is done it stops early, without an error. However it ends, the learner keeps the steps so far.
func Run(ctx context.Context, w world.World, learner *piaget.Learner, options Options) (Tally, error) {
	defer learner.EndEpisodes()
	return walk(ctx, w, options, func(step piaget.Step) error { return learner.Observe(ctx, step) })
}

// Walk acts on a world as [Run] does, but learns nothing and returns the steps.
func Walk(ctx context.Context, w world.World, options Options) (steps []piaget.Step, err error) {
	_, err = walk(ctx, w, options, func(step piaget.Step) error {
		steps = append(steps, step)
		return nil
	})
	return steps, err
}

func walk(ctx context.Context, w world.World, options Options, observe func(piaget.Step) error) (Tally, error) {
	spec := w.Spec()
	finisher := options.finisher()
	options, err := options.complete(spec)
	if err != nil {
		return Tally{}, err
	}
	seeds := resetSeeds(options.Seed)
	var tally Tally
	var sensors []string // the latest
	for reset := true; ctx.Err() == nil; {
		var action []string
		var outcome world.Outcome
		if reset {
			outcome, err = w.Reset(seeds.Uint64())
		} else {
			action = spec.Allowed(options.Policy.Act(), sensors)
			outcome, err = w.Step(action)
		}
		if err != nil && errors.Is(err, ctx.Err()) {
			break
		} else if err != nil {
			return tally, fmt.Errorf("step %d: %w", tally.Steps+1, err)
		}
		sensors = append(sensors[:0], outcome.Sensors...)
		tally.Steps++
		if reset {
			tally.Episodes++
		}

		step := newStep(spec, strconv.Itoa(tally.Episodes), action, outcome)
		wantsReset := options.Policy.See(step)
		spent := tally.Steps == options.Steps || finisher != nil && action != nil && finisher.Finished()
		step.Last = step.Last || spent || wantsReset && !spec.SingleReset
		step.Truncated = step.Last && !outcome.Terminated
		if err := options.Record(step); err != nil {
			return tally, err
		}
		if err := observe(step); err != nil {
			return tally, fmt.Errorf("step %d: %w", tally.Steps, err)
		}
		reset = step.Last
		if spent || reset && (spec.SingleReset || tally.Episodes == options.Episodes) {
			break
		}
	}
	return tally, nil
}

func resetSeeds(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, resetStream)) }

// finisher returns the policy if that is to end the run, or else nil.
func (o Options) finisher() Finisher {
	if f, ok := o.Policy.(Finisher); ok && o.Steps == 0 && o.Episodes == 0 {
		return f
	}
	return nil
}

// complete checks the options and fills in the defaults.
func (o Options) complete(spec world.Spec) (Options, error) {
	switch {
	case o.Steps < 0 || o.Episodes < 0:
		return o, errors.New("a run cannot have a negative number of steps or episodes")
	case spec.SingleReset && o.Episodes > 0:
		return o, errors.New("the world cannot be reset, so it has one episode; limit the steps instead")
	case o.finisher() != nil:
		o.Steps = MostSteps
	case o.Steps == 0 && o.Episodes == 0:
		o.Steps = DefaultSteps
	}
	if o.Policy == nil {
		o.Policy = Random(spec, o.Seed)
	}
	if o.Record == nil {
		o.Record = func(piaget.Step) error { return nil }
	}
	return o, nil
}
