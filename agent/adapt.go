package agent

import (
	"errors"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// adapt returns the world as a model's layout has it, where they differ only in whether episodes can
// terminate. Otherwise it returns the world as it is. An adapter is taken to be able to terminate,
// and a log of the same system may say nothing of that.
func adapt(w world.World, layout piaget.Layout) world.World {
	spec := w.Spec()
	spec.Terminates = !spec.Terminates
	if fits(layout, spec) == nil {
		return adapted{w, spec}
	}
	return w
}

type adapted struct {
	world.World
	spec world.Spec
}

func (a adapted) Spec() world.Spec { return a.spec }

func (a adapted) Close() error { return world.Close(a.World) }

func (a adapted) Step(action []string) (world.Outcome, error) {
	outcome, err := a.World.Step(action)
	if err == nil && outcome.Terminated && !a.spec.Terminates {
		err = errors.New("the episode terminated, which the model has no column for; transfer the model to this world instead")
	}
	return outcome, err
}

// withLimit returns the world with its episodes truncated after so many actions. Zero sets no limit.
func withLimit(w world.World, limit int) world.World {
	if limit <= 0 || w.Spec().SingleReset {
		return w
	}
	return &truncating{World: w, limit: limit}
}

type truncating struct {
	world.World
	limit, actions int
}

func (t *truncating) Reset(seed uint64) (world.Outcome, error) {
	t.actions = 0
	return t.World.Reset(seed)
}

func (t *truncating) Step(action []string) (world.Outcome, error) {
	outcome, err := t.World.Step(action)
	t.actions++
	outcome.Truncated = outcome.Truncated || t.actions >= t.limit && !outcome.Terminated
	return outcome, err
}
