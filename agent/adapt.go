package agent

import (
	"errors"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// adapt returns the world as a model's layout has it, where they differ only in whether episodes can terminate, or in
// masks that the model lacks. Otherwise it returns the world as it is. An adapter is taken to be able to terminate,
// and a log of the same system may show neither.
func adapt(w world.World, layout piaget.Layout) world.World {
	own := w.Spec()
	a := adapted{World: w, spec: own}
	for i, sensor := range own.Sensors {
		if sensor.Mask != nil && !slices.Contains(layout.Outputs, sensor.Name) {
			a.dropped = append(a.dropped, i)
		}
	}
	a.spec.Sensors = without(own.Sensors, a.dropped)
	if fits(layout, a.spec) != nil {
		a.spec.Terminates = !own.Terminates
	}
	if fits(layout, own) == nil || fits(layout, a.spec) != nil {
		return w
	}
	return a
}

type adapted struct {
	world.World
	spec    world.Spec
	dropped []int // of the world's sensors
}

func (a adapted) Spec() world.Spec { return a.spec }

func (a adapted) Close() error { return world.Close(a.World) }

func (a adapted) Reset(seed uint64) (world.Outcome, error) { return a.shown(a.World.Reset(seed)) }

func (a adapted) Step(action []string) (world.Outcome, error) { return a.shown(a.World.Step(action)) }

func (a adapted) shown(outcome world.Outcome, err error) (world.Outcome, error) {
	switch {
	case err != nil:
	case outcome.Terminated && !a.spec.Terminates:
		err = errors.New("the episode terminated, which the model has no column for; transfer the model to this world instead")
	default:
		outcome.Sensors = without(outcome.Sensors, a.dropped)
	}
	return outcome, err
}

// without returns some things apart from those at some ascending places.
func without[T any](things []T, places []int) []T {
	for _, place := range slices.Backward(places) {
		things = slices.Concat(things[:place], things[place+1:])
	}
	return things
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
