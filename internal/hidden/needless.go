package hidden

// Pruning by the joint distribution. A rare result or a slip shows in several outputs at once, and an element
// can shorten their code as a memoryless common cause. That predicts nothing and harms a plan, so an element
// has to save bits in the joint distribution as well.

import (
	"context"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// fullyObserved reports whether the last step's outputs have always settled the next, with enough
// repeats to tell. Then nothing speaks for hidden state, or for a change. An agent seeks out what is new, so
// its steps need fewer. A lone sensor that shows a machine's state is left to the machine, which reads better.
func (c *candidate) fullyObserved() bool {
	const enoughForPlan, enough = 1.0 / 32, 1.0 / 2
	if !c.Planning && len(c.sensors) < 2 {
		return false
	}
	rows, most := c.actedRows(), 0.0
	for j := range c.outputs {
		if c.Planning && c.fades(j) {
			continue
		}
		task := c.task(j)
		task.Rows, task.Context = rows, c.sensors
		share, contradicted := repeats(task)
		if contradicted || !c.Planning && share < enough {
			return false
		}
		most = max(most, share)
	}
	return most >= enoughForPlan
}

// withExactTrees returns a transparent candidate with a rule for every result, however rare, since none is noise.
func (c *candidate) withExactTrees() *candidate {
	for j := range c.outputs {
		task := c.outputTask(j)
		task.Exact = !(c.Planning && c.fades(j))
		task.NoiseModel = mdl.NoiseModel{}
		c.outputs[j] = schema.Grow(task)
	}
	return c
}

// withoutNeedless returns the candidate without the elements that a joint can do without. That is slow,
// so unless a plan needs it now it waits for a thorough search, and for an element that may be such a cause.
func (c *candidate) withoutNeedless(ctx context.Context) *candidate {
	uncertain := slices.ContainsFunc(c.liveElements(), func(k int) bool { return c.elements[k].uncertain() })
	due := c.Planning || c.Thorough && uncertain && len(c.sensors) > 1 && len(c.sensors) <= wide
	if !due || ctx.Err() != nil || len(c.liveElements()) == 0 {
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
