package schema

// Feature racing by successive halving: many features are rated on few rows, and the best on more.

import (
	"slices"

	"github.com/piaget/piaget/experience"
)

// shortlisted is the number of features that are always rated on all the rows.
const shortlisted = 16

// shortlist thins out many features in rounds, each on four times the rows and a quarter of the
// features of the one before. The first few features always pass, as do those with many values, whose
// worth a small sample cannot show.
func (g *grower) shortlist(rows []int32, features []int) []int {
	const seeded, manyValues = 8, 8
	var through, rivals []int
	for i, f := range features {
		if i < seeded || g.Features[f].Size > manyValues {
			through = append(through, f)
		} else {
			rivals = append(rivals, f)
		}
	}
	for size := 128; len(rivals) > shortlisted-seeded && 2*size < len(rows); size *= 4 {
		ranked := g.rank(g.contrasting(rows, size), rivals)
		if len(ranked) == 0 {
			continue
		}
		rivals = rivals[:0]
		for _, r := range ranked[:min(len(ranked), max(len(ranked)/4, shortlisted-seeded))] {
			rivals = append(rivals, r.feature)
		}
	}
	return slices.DeleteFunc(slices.Clone(features), func(f int) bool {
		return !slices.Contains(through, f) && !slices.Contains(rivals, f)
	})
}

// contrasting samples rows, as many with the commonest result as without, so that rare ones count.
func (g *grower) contrasting(rows []int32, size int) []int32 {
	g.counter.load(spaced(rows, size))
	t := g.counter.total()
	expected := t.expected()
	var usual, odd []int32
	for _, row := range rows {
		if v := g.Target.Rows[row]; v == expected || expected == experience.Missing && v == g.Earlier[row] {
			usual = append(usual, row)
		} else {
			odd = append(odd, row)
		}
	}
	odd = spaced(odd, size/2)
	return slices.Concat(odd, spaced(usual, size-len(odd)))
}

// spaced returns at most so many rows, evenly spaced.
func spaced(rows []int32, size int) []int32 {
	if len(rows) <= size {
		return rows
	}
	sample := make([]int32, size)
	for i := range sample {
		sample[i] = rows[i*len(rows)/size]
	}
	return sample
}
