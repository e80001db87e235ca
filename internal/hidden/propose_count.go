package hidden

// Tallies, for a result that goes by how often something has come up in its episode. A machine search would have to
// earn each of their values apart, and a result that compares one with the action shows nothing until it has them all.

import (
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// tallies proposes the counts that explain much of an output.
func tallies(ctx context.Context, c *candidate) iter.Seq[proposal] {
	return c.forLargeResiduals(ctx, "tallies", func(j int, replaces []int) iter.Seq[proposal] {
		counts := c.tellingCounts(j, replaces)
		if counts == nil || len(c.liveElements())-len(replaces)+len(counts) > c.MaxElements {
			return offer()
		}
		return offer(proposal{replaces: replaces, adds: counts})
	})
}

// tellingCounts returns the counts that an output's tree reads if it may read any in place of some elements, or nil
// unless they leave it far shorter.
func (c *candidate) tellingCounts(j int, replaced []int) (telling []newElement) {
	const sampled, share = 1 << 15, 0.8
	task := c.outputTask(j)
	task.Rows = c.decoding.Rows[max(len(c.decoding.Rows)-sampled, 0):]
	task.Weights = nil
	counts := c.counts(j)
	if counts == nil {
		return nil
	}
	before := schema.Grow(task).Bits()
	task.Context = slices.DeleteFunc(task.Context, among(c.featuresOf(replaced)))
	task.Features = slices.Clone(task.Features)
	for _, count := range counts {
		task.Context = append(task.Context, len(task.Features))
		task.Features = append(task.Features, schema.Variable{Rows: count.values, Size: int(slices.Max(count.values))})
	}
	task.Choices += len(counts)
	tree := schema.Grow(task)
	if tree.Bits() > share*before {
		return nil
	}
	// Counts rise together, so a greedy tree reads some that it could do without.
	task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return f >= len(c.features) && !slices.Contains(tree.Features(), f) })
	for _, f := range slices.Backward(slices.Clone(task.Context)) {
		if f < len(c.features) {
			break
		}
		fewer := task
		fewer.Context = slices.DeleteFunc(slices.Clone(task.Context), among([]int{f}))
		if grown := schema.Grow(fewer); grown.Bits() < tree.Bits() {
			task, tree = fewer, grown
		} else {
			telling = slices.Insert(telling, 0, counts[f-len(c.features)])
		}
	}
	return telling
}

// counts returns an element for each value of the columns that may bear on an output, as far as it comes up a
// few times in an episode and not hundreds.
func (c *candidate) counts(j int) (counts []newElement) {
	const mostCounts, fewest, most = 32, 3, 128
	columns := c.inputs()[:c.Logged()]
	for _, sensor := range c.relevant[j] {
		_, output := c.Split(sensor)
		columns = append(columns, c.Feature(Result, output))
	}
	slices.SortStableFunc(columns, func(a, b int) int { return c.features[a].Size - c.features[b].Size })
	tried := 0
	for _, f := range columns {
		tried += c.features[f].Size
		for v := 1; v <= c.features[f].Size && tried <= mostCounts; v++ {
			if values := c.count(f, Value(v), most); values != nil && slices.Max(values) > fewest {
				counts = append(counts, newElement{&element{Recipe: Recipe{Drivers: []int{f}}}, values})
			}
		}
	}
	return counts
}

// count returns, from 1, how often a feature had a value in each row's run before it, or nil if that is ever too often.
func (c *candidate) count(feature int, v Value, most int) []Value {
	values := make([]Value, len(c.ends))
	for _, run := range c.decoding.Table.Runs {
		n := 1
		for row := run.From; row < run.To; row++ {
			values[row] = Value(n)
			n += numeric.Count(c.features[feature].Rows[row] == v)
			if n > most {
				return nil
			}
		}
	}
	return values
}
