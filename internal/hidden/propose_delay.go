package hidden

// Delay lines, for a result that repeats what a column held some steps ago.

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
)

// delayLine proposes a line of elements for a focus that one earlier value explains.
func delayLine(_ context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if len(f.clues) == 0 || !f.clues[0].decisive {
		return offer()
	}
	return c.lineTo(f.clues[0], nil)
}

// longDelay proposes a line for an output that the action and one earlier value explain together. Neither need
// say anything alone, as when the one has to name the other, so a tree may not find them.
func longDelay(ctx context.Context, c *candidate) iter.Seq[proposal] {
	return c.forLargeResiduals(ctx, "delay", func(j int, replaces []int) iter.Seq[proposal] {
		const share = 0.5
		past, bits := c.tellingLag(j)
		if bits*float64(len(c.decoding.Rows)) > share*c.outputs[j].Bits() {
			return offer()
		}
		return c.lineTo(past, replaces)
	})
}

// tellingLag returns the earlier value that, with the action, leaves least of an output open, and the bits a row that it leaves.
func (c *candidate) tellingLag(j int) (best clue, least float64) {
	const sampled, farthest, mostColumns, mostCells = 1 << 12, 128, 8, 1 << 12
	rows := c.decoding.Rows[max(len(c.decoding.Rows)-sampled, 0):]
	actions, results := c.numberRows(c.inputs()[:c.Logged()]), c.features[c.Feature(Result, j)]
	columns := slices.Concat(c.inputs()[:c.Logged()], c.relevant[j])
	ages, groups := make([]int, len(actions)), make([]int32, len(actions))
	for _, row := range rows {
		ages[row] = int(row) - c.decoding.Table.Runs[c.decoding.Table.RunOf(int(row))].From
	}
	least = math.Inf(1)
	for _, f := range columns[:min(len(columns), mostColumns)] {
		column := c.features[f]
		cells := int(slices.Max(actions)+1) * (column.Size + 1) * (results.Size + 1)
		for ago := 2; ago <= farthest && cells <= mostCells; ago++ {
			for _, row := range rows {
				groups[row] = actions[row] * int32(column.Size+1)
				if ago <= ages[row] {
					groups[row] += int32(column.Rows[int(row)-ago])
				}
			}
			table := countBy(groups, rows, results.Size+1, func(row int32) int { return int(results.Rows[row]) })
			if bits := table.bits() / float64(len(rows)); bits < least {
				best, least = clue{feature: f, ago: ago}, bits
			}
		}
	}
	return best, least
}

// lineTo proposes elements that hand a feature's value on from step to step, in place of some others.
func (c *candidate) lineTo(past clue, replaces []int) iter.Seq[proposal] {
	const mostFillings = 4
	if past.ago < 2 || len(c.hiddenFeatures())-len(replaces)+past.ago > c.MaxElements || c.features[past.feature].Size >= smallValues {
		return offer()
	}
	var lines [][]newElement
	for filling := range min(c.features[past.feature].Size, mostFillings) + 1 { // what the line holds at first
		var line []newElement
		for v := c.features[past.feature]; len(line) < past.ago; {
			v = lag(v, c.decoding.Table.Runs)
			filled := slices.Clone(v.Rows)
			for row, value := range filled {
				filled[row] = cmp.Or(value, Value(filling))
			}
			line = append(line, newElement{&element{Recipe: Recipe{Drivers: []int{past.feature}}}, renumber(filled)})
		}
		lines = append(lines, line)
	}
	return offer(proposal{replaces: replaces, adds: lines[0], variants: lines[1:]})
}
