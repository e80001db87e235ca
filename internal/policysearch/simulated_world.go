package policysearch

import (
	"math/rand/v2"

	"github.com/piaget/piaget/world"
)

// A simulatedWorld is a simulator as a world, in which a gist can be rehearsed.
type simulatedWorld struct {
	*simulator
	tick int
}

func (d *simulatedWorld) Spec() world.Spec { return d.spec }

func (d *simulatedWorld) Reset(seed uint64) (world.Outcome, error) {
	d.begin(d.scenarios(1, rand.New(rand.NewPCG(seed, 0)))[0])
	d.tick = 0
	return world.Outcome{Sensors: d.spell(d.seen)}, nil
}

func (d *simulatedWorld) Step(action []string) (world.Outcome, error) {
	ends := d.step(d.actions.read(action)) > uniform(d.draw())
	d.tick++
	return world.Outcome{Sensors: d.spell(d.seen), Terminated: ends, Truncated: d.tick == d.horizon}, nil
}
