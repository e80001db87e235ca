package fact

// Seeds: the readings that repeat themselves, as they would if a fact showed in them.

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
)

// clearly is in standard deviations.
const clearly = 4

// A seed is a reading, with how clearly each result is foretold by the last one of its run.
type seed struct {
	*reading
	score float64
}

// seeds returns those that are clear and do not overlap, the clearest first.
func (p *Problem) seeds(readings []*reading) (seeds []seed) {
	for _, r := range readings {
		if len(seeds) > 0 && seeds[len(seeds)-1].overlaps(r) { // a pool comes just before its parts
			continue
		}
		if score := p.persistence(r); score > clearly {
			seeds = append(seeds, seed{r, score})
		}
	}
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.score, a.score) })
	return seeds
}

// persistence returns a reading's score. A pool has none if its contexts seem to have a fact each: if a result
// says nothing of the next in another context, or less than an older one of that context does.
func (p *Problem) persistence(r *reading) float64 {
	var all, across, newer, older agreement
	shares := p.shares(r)
	runs, latest := p.Runs, map[int32]int{} // by context: a place among the rows
	for i, row := range r.rows {
		for int(row) >= runs[0].To {
			runs = runs[1:]
		}
		context := p.Contexts[row]
		compare := func(a *agreement, earlier int) {
			a.add(r.results[i] == r.results[earlier], shares[context][r.results[earlier]])
		}
		own, met := latest[context]
		latest[context] = i
		if i == 0 || int(r.rows[i-1]) < runs[0].From {
			continue
		}
		compare(&all, i-1)
		if met && own == i-1 {
			continue
		}
		compare(&across, i-1)
		if met && int(r.rows[own]) >= runs[0].From {
			compare(&newer, i-1)
			compare(&older, own)
		}
	}
	if len(latest) > 1 && (across.score() < clearly || older.score()-newer.score() > clearly) {
		return 0
	}
	return all.score()
}

// shares returns those of a reading's results, by context.
func (p *Problem) shares(r *reading) map[int32][]float64 {
	shares := map[int32][]float64{}
	for i, row := range r.rows {
		context := p.Contexts[row]
		shares[context] = lists.Reach(shares[context], len(r.counts)-1)
		shares[context][r.results[i]]++
	}
	for _, counts := range shares {
		normalise(counts)
	}
	return shares
}

// An agreement sums up how much more often than by chance results were the same as earlier ones.
type agreement struct{ excess, variance float64 }

func (a *agreement) add(same bool, chance float64) {
	a.excess += float64(numeric.Count(same)) - chance
	a.variance += chance * (1 - chance)
}

func (a agreement) score() float64 { return a.excess / math.Sqrt(a.variance+1) }
