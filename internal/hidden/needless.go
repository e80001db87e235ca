package hidden

// Pruning for planning. An agent meets rare results on purpose, and a slip shows in several outputs at once.
// An element can shorten the code of either as a memoryless common cause. That harms a plan, so for
// planning an element has to save bits in the joint distribution as well.

import (
	"context"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// fullyObserved reports whether the last step's outputs have always settled the next, with enough
// repeats to tell. Then nothing speaks for hidden state, or for a change.
func (c *candidate) fullyObserved() bool {
	const enough = 1.0 / 32
	if !c.Planning {
		return false
	}
	rows, most := c.actedRows(), 0.0
	for j := range c.outputs {
		task := c.task(j)
		task.Rows, task.Context = rows, c.sensors
		share, contradicted := repeats(task)
		if contradicted {
			return false
		}
		most = max(most, share)
	}
	return most >= enough
}

// withExactTrees returns a transparent candidate with a rule for every result, however rare, since none is noise.
func (c *candidate) withExactTrees() *candidate {
	for j := range c.outputs {
		task := c.outputTask(j)
		task.Exact, task.NoiseModel = true, mdl.NoiseModel{}
		c.outputs[j] = schema.Grow(task)
	}
	return c
}

// withoutNeedless returns the candidate without the elements that a joint can do without.
func (c *candidate) withoutNeedless(ctx context.Context) *candidate {
	if !c.Planning || ctx.Err() != nil || len(c.liveElements()) == 0 {
		return c
	}
	least := c.jointBits()
	for k := range c.elements {
		if c.elements[k] != nil && ctx.Err() == nil {
			without := c.revised([]int{k})
			if cost := without.jointBits(); cost <= least {
				c, least = without, cost
			}
		}
	}
	if live := c.liveElements(); len(live) > 1 && ctx.Err() == nil { // they may stand in for one another
		if bare := c.revised(live); bare.jointBits() <= least {
			return bare
		}
	}
	return c
}

func (c *candidate) jointBits() (total float64) {
	for _, task := range c.jointTasks() {
		total += c.growJoint(task).Bits()
	}
	for k, e := range c.live {
		total += c.elementBits(k, e)
	}
	return total
}
