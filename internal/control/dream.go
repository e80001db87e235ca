package control

import (
	"math/rand/v2"

	"github.com/piaget/piaget/world"
)

// A dream is an imagination as a world, in which a gist can be rehearsed.
type dream struct {
	*imagination
	memory *memory
	tick   int
}

func (d *dream) Spec() world.Spec { return d.memory.spec }

func (d *dream) Reset(seed uint64) (world.Outcome, error) {
	d.begin(d.scenes(1, rand.New(rand.NewPCG(seed, 0)))[0])
	d.tick = 0
	return world.Outcome{Sensors: d.memory.spell(d.seen)}, nil
}

func (d *dream) Step(action []string) (world.Outcome, error) {
	ends := d.step(d.memory.action(action)) > d.uniform()
	d.tick++
	return world.Outcome{Sensors: d.memory.spell(d.seen), Terminated: ends, Truncated: d.tick == d.horizon}, nil
}
