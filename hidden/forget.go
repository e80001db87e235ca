package hidden

import (
	"cmp"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/schema"
)

// WorthKeeping chooses the rows that a full memory should keep: the latest, up to half its capacity,
// and up to a quarter more of older ones that are among the last to show some situation. So a rule
// is not forgotten merely because it has not been needed for a while.
func (r *Reading) WorthKeeping(capacity int) []int32 {
	const (
		witnesses = 8       // of a situation, after which older ones may go
		slots     = 1 << 20 // for counting situations by their hash
	)
	type span struct{ from, to int }
	var spans []span
	longest := min(256, capacity/8)
	for _, run := range r.Table.Runs {
		for from := run.From; from < run.To; from += longest {
			spans = append(spans, span{from, min(from+longest, run.To)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(r.Table.Stamps[b.to-1].Number-r.Table.Stamps[a.to-1].Number, b.from-a.from)
	})
	trees := r.Theory.Trees()

	seen, keep, kept := make([]uint8, slots), make([]bool, r.Table.Len()), 0
	for _, s := range spans {
		if kept+s.to-s.from > capacity*3/4 {
			break
		}
		wanted := kept < capacity/2
		for row := s.from; row < s.to; row++ {
			if r.Table.Stamps[row].Standing == experience.Void {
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
			keep[row] = true
			kept++
		}
	}
	rows := make([]int32, 0, kept)
	for row, keep := range keep {
		if keep {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// situation hashes the values that a tree reads at a row.
func (r *Reading) situation(s *schema.Schema, row int, hash uint64) uint64 {
	for hash = mix(hash, 0); !s.IsDecider(); {
		v := r.Features[s.Feature].Rows[row]
		hash, s = mix(hash, uint64(v)), s.Likeliest(v)
	}
	return hash
}
