package gist

import (
	"context"
	"fmt"

	"github.com/piaget/piaget/world"
)

// An ending is how a trial or an arc ends other than in a state. States are numbered from 0.
type ending = int

const (
	reachedGoal ending = -1 - iota
	terminated         // the world ended the trial, and no goal was met
	timedOut
	interrupted // another controller took over within the state
	endings     = 4
)

// A trial is the remembered course of one episode. Once over, it never changes.
type trial struct {
	width int
	// features holds a row for each tick: what was seen before it, then the parameters of its action.
	// A last row holds what was seen at the end.
	features    []float64
	controllers []uint16
	rewards     []float64
	end         ending
}

func (t *trial) ticks() int { return len(t.controllers) }

func (t *trial) row(tick int) []float64 { return t.features[tick*t.width:][:t.width] }

// A Result is how a trial went.
type Result struct {
	// Won says that the goal was reached.
	Won   bool
	Ticks int
	// Reward is the sum of the world's own rewards.
	Reward float64
}

// A task is a world as an agent with a goal meets it.
type task struct {
	spec  world.Spec
	goal  *world.Goal // or nil
	limit int
}

func newTask(k *knowledge, spec world.Spec) (t task, err error) {
	t = task{spec: spec, limit: k.Limit}
	if k.Goal != "" {
		t.goal, err = world.NewGoal(k.Goal, spec.Sensors)
	}
	return t, err
}

// play runs one trial. It shows each outcome to see, the reset's first, and takes each action from act.
// A trial that is cut short by ctx or an error ends as if its time had run out.
func (t task) play(ctx context.Context, w world.World, seed uint64, see func(world.Outcome), act func() []string) (Result, ending, error) {
	var result Result
	for outcome, err := w.Reset(seed); ; outcome, err = w.Step(act()) {
		if err == nil {
			err = checkReading(outcome.Sensors, t.spec)
		}
		if err != nil {
			return result, timedOut, fmt.Errorf("tick %d: %w", result.Ticks, err)
		}
		result.Reward += outcome.Reward
		result.Won = t.goal != nil && t.goal.Met(outcome.Sensors)
		see(outcome)
		switch {
		case result.Won:
			return result, reachedGoal, nil
		case outcome.Terminated:
			return result, terminated, nil
		case outcome.Truncated || result.Ticks == t.limit:
			return result, timedOut, nil
		case ctx.Err() != nil:
			return result, timedOut, ctx.Err()
		}
		result.Ticks++
	}
}
