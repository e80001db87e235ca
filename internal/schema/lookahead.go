package schema

// Lookahead, for parity-like targets on which no single split gains anything.

import (
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// lookAhead finds features that tell nothing alone and much together, as the two sides of an
// exclusive or do. It tries pairs, then triples, on a sample of the rows, and returns one feature
// of the best set if that set saves bits.
func (g *grower) lookAhead(rows []int32, ranked []rating) []int {
	const sampled = 256
	mostTries := 560 // of each size: every triple of sixteen features
	if len(g.Context) > shortlisted {
		mostTries = 66 // every pair of twelve
	}
	rows = spaced(rows, sampled)
	g.counter.load(rows)
	total := g.counter.total()
	least, _ := total.cost(g.code)

	var features, best []int
	for _, f := range slices.Concat(g.Actions, g.Context) {
		if slices.ContainsFunc(ranked, func(r rating) bool { return r.feature == f }) {
			features = append(features, f)
		}
	}
	for size := 2; size <= 3 && best == nil && (size == 2 || len(g.Context) <= shortlisted && len(rows) >= 48); size++ {
		tries := 0
		subsets(features, size, nil, func(set []int) bool {
			if cost, ok := g.rateTogether(rows, set); ok && cost < least {
				least, best = cost, []int{slices.Min(set)}
			}
			tries++
			return tries < mostTries
		})
	}
	return best
}

// rateTogether estimates the bits of the loaded rows, divided by every feature of a set. It declines
// a set with too many combinations for the rows.
func (g *grower) rateTogether(rows []int32, set []int) (float64, bool) {
	width, combinations := 2*len(g.counter.results), 1
	for _, f := range set {
		combinations *= g.Features[f].Size + 1
	}
	if combinations*width > 16*len(rows)+256 {
		return 0, false
	}
	leaves := g.counter.together(g.Features, rows, set, combinations)
	if changes := g.counter.changes; changes != nil {
		for i, leaf := range changes.together(g.Features, rows, set, combinations) {
			leaves[i] = min(leaves[i], leaf+mdl.ChangePrice)
		}
	}
	cost := float64(len(set))*g.naming + mdl.Choice(combinations)
	for _, leaf := range leaves {
		cost += leaf
	}
	return cost, true
}

// together returns the bits of a decider for the loaded rows of each combination of some features' values.
func (c *counter) together(features []Variable, rows []int32, set []int, combinations int) []float64 {
	width := 2 * len(c.results)
	table := append(c.table[:0], make([]int32, combinations*width)...)
	c.table, c.leaves = table, c.leaves[:0]
	for i, row := range rows {
		at := 0
		for _, f := range set {
			at = at*(features[f].Size+1) + int(features[f].Rows[row])
		}
		table[at*width+int(c.local[i])] += c.weights[i]
	}
	for counts := range slices.Chunk(table, width) {
		n := 0
		kinds := 0
		commonest := 0
		unchanged := 0
		spread := 0.0
		leaf := 0.0
		for i := 0; i < width; i += 2 {
			count := int(counts[i] + counts[i+1])
			n += count
			commonest = max(commonest, count)
			unchanged += int(counts[i+1])
			kinds += min(count, 1)
			spread += c.code.Spread(count)
		}
		if n > 0 {
			leaf, _ = c.code.Leaf(n, kinds, commonest, unchanged, spread)
		}
		c.leaves = append(c.leaves, leaf)
	}
	return c.leaves
}

// subsets visits the sets of so many features, those made of the earliest features first.
func subsets(features []int, size int, chosen []int, visit func([]int) bool) bool {
	if size == 0 {
		return visit(chosen)
	}
	for last := size - 1; last < len(features); last++ {
		if !subsets(features[:last], size-1, append(chosen, features[last]), visit) {
			return false
		}
	}
	return true
}
