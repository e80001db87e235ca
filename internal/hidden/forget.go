package hidden

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// WorthKeeping returns the steps to remember: so many of the latest, and up to the most in all with
// older ones that are among the last to show some situation. So a rule is not forgotten merely
// because it has not been needed for a while. The rows around some that are needed come first.
func (r *Decoding) WorthKeeping(latest, most int, needed ...int) *experience.Table {
	const (
		witnesses = 16      // of a situation, after which older ones may go
		slots     = 1 << 20 // for counting situations by their hash
	)
	type span struct{ from, to int }
	var spans []span
	longest := min(256, latest/4)
	for _, run := range r.Table.Runs {
		for from := run.From; from < run.To; from += longest {
			spans = append(spans, span{from, min(from+longest, run.To)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(r.Table.Stamps[b.to-1].Number-r.Table.Stamps[a.to-1].Number, b.from-a.from)
	})
	trees := r.Theory.Trees()

	seen, keep := make([]uint8, slots), make([]bool, r.Table.Len())
	kept := keepAround(keep, needed, most-latest, longest)
	recent := 0
	for _, s := range spans {
		if kept+s.to-s.from > most {
			break
		}
		wanted := recent < latest
		recent += s.to - s.from
		for row := s.from; row < s.to; row++ {
			if r.Table.Stamps[row].Standing == experience.SetAside {
				continue
			}
			for i, tree := range trees {
				if n := &seen[r.situation(tree, row, uint64(i))%slots]; *n < witnesses {
					*n++
					wanted = true
				}
			}
		}
		for row := s.from; wanted && row < s.to; row++ {
			kept += numeric.Count(!keep[row])
			keep[row] = true
		}
	}
	return only(r.Table, func(row int) bool { return keep[row] })
}

// keepAround marks the rows that lead up to each of some rows, and a few after it, until so many are marked.
// The more rows there are to serve, the shorter the lead of each.
func keepAround(keep []bool, rows []int, most, longestLead int) (kept int) {
	const shortestLead, after = 8, 4
	lead := max(min(most/max(len(rows), 1), longestLead), shortestLead)
	for _, row := range rows {
		for near := max(row-lead, 0); near < min(row+after, len(keep)) && kept < most; near++ {
			kept += numeric.Count(!keep[near])
			keep[near] = true
		}
	}
	return kept
}

func only(table *experience.Table, keep func(row int) bool) *experience.Table {
	var rows []int32
	for row := range table.Len() {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return table.Only(rows)
}

// situation hashes the values that a tree reads at a row.
func (r *Decoding) situation(s *schema.Schema, row int, hash uint64) uint64 {
	for hash = mix(hash, 0); !s.IsDecider(); {
		v := r.Features[s.Feature].Rows[row]
		hash = mix(hash, uint64(v))
		s = s.Likeliest(v)
	}
	return hash
}
