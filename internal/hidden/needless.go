package hidden

// An agent meets rare results on purpose, and a slip shows in several outputs at once. An element can
// shorten the account of either, as a die that is thrown at every step, without remembering anything.
// To a plan it does harm, so for planning an element has to save bits in the joint as well.

import (
	"context"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/internal/schema"
)

// transparent reports whether the last step's outputs have always settled the next, with enough
// repeats to tell. Then nothing speaks for hidden state, or for a change.
func (d *draft) transparent() bool {
	const enough = 1.0 / 32
	if !d.Planning {
		return false
	}
	rows, most := d.actedRows(), 0.0
	for j := range d.outputs {
		task := d.task(j)
		task.Rows, task.Context = rows, d.sensors
		share, contradicted := repeats(task)
		if contradicted {
			return false
		}
		most = max(most, share)
	}
	return most >= enough
}

// exact returns a transparent draft with a rule for every result, however rare, since none is noise.
func (d *draft) exact() *draft {
	for j := range d.outputs {
		task := d.outputTask(j)
		task.Exact, task.Doubt = true, bits.Doubt{}
		d.outputs[j] = schema.Grow(task)
	}
	return d
}

// needed returns the draft without the elements that a joint can do without.
func (d *draft) needed(ctx context.Context) *draft {
	if !d.Planning || ctx.Err() != nil || len(d.since(0)) == 0 {
		return d
	}
	least := d.jointBits()
	for k := range d.elements {
		if d.elements[k] != nil && ctx.Err() == nil {
			without := d.revised([]int{k})
			if cost := without.jointBits(); cost <= least {
				d, least = without, cost
			}
		}
	}
	if live := d.since(0); len(live) > 1 && ctx.Err() == nil { // they may stand in for one another
		if bare := d.revised(live); bare.jointBits() <= least {
			return bare
		}
	}
	return d
}

func (d *draft) jointBits() (total float64) {
	for _, task := range d.jointTasks() {
		total += d.growJoint(task).Bits()
	}
	for k, e := range d.live {
		total += d.elementBits(k, e)
	}
	return total
}
