package hidden

// Delay lines, for a result that repeats what a column held some steps ago.

import (
	"cmp"
	"context"
	"iter"
	"slices"
)

// delayLine proposes a line of elements that hand a feature's value on from step to step.
func delayLine(_ context.Context, c *candidate, f focus) iter.Seq[proposal] {
	const mostFillings = 4
	if len(f.clues) == 0 {
		return offer()
	}
	past := f.clues[0]
	if past.ago < 2 || !past.decisive || len(c.hiddenFeatures())+past.ago > c.MaxElements || c.features[past.feature].Size >= smallValues {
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
	return offer(proposal{adds: lines[0], variants: lines[1:]})
}
