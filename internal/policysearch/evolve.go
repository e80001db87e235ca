package policysearch

// Tuning all of a policy's numbers at once, by the cross-entropy method. Hill climbing changes one at a time and
// keeps whatever was lucky in its scenarios, so it stalls where rollouts are noisy and weights must move together.
// Here each generation meets new scenarios, and their luck averages out.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/numeric"
)

// A gene is a normal distribution for one number of a policy.
type gene struct {
	// The number is a weight of a sum, with a feature's centre to turn about, or else its threshold there.
	sum, part    int
	centre       float64
	mean, spread float64
}

// thresholdPart is the part of a gene for a threshold.
const thresholdPart = -1

// evolve returns a policy of the same shape, after work that grows with its numbers. Its sums first read all features,
// and then the few that came to matter most.
func (s *search) evolve(p *policy, effort int) *policy {
	const wide, narrow = 0.25, 0.15 // shares of a sum's spread
	const mostGenes = 50            // which get the whole effort
	p = editable(p)
	usual := s.usualValues(p)
	for _, t := range sums(p) {
		for f, values := range usual {
			if !t.symbol && values.spread > 0 && t.place(f) < 0 {
				t.sum = append(t.sum, part{feature: f})
			}
		}
	}
	genes := s.genes(p, usual, wide)
	work := int(float64(effort) * float64(min(len(genes), mostGenes)) / mostGenes * float64(min(s.rolloutWork(p), longestRollout)) / usualRollout)
	p = s.crossEntropy(p, genes, work*3/5)
	usual = s.usualValues(p)
	for _, t := range sums(p) {
		matters := func(p part) float64 { return math.Abs(p.weight) * usual[p.feature].spread }
		slices.SortStableFunc(t.sum, func(a, b part) int { return cmp.Compare(matters(b), matters(a)) })
		for i := len(t.sum) - 1; i >= mostParts; i-- {
			t.drop(i, usual[t.sum[i].feature].mean)
		}
	}
	return s.crossEntropy(p, s.genes(p, usual, narrow), work*2/5)
}

// usualValues returns each feature's mean and spread in the states that a policy passes through. A symbol has neither.
func (s *search) usualValues(p *policy) []scale {
	const scenarios, least = 8, 0.1 // share of the spread in all steps
	states := s.trajectory(p, s.scenarios(scenarios, s.rng))
	usual := make([]scale, s.width())
	for f, all := range s.features() {
		var values []float64
		for _, x := range states {
			if !math.IsNaN(x[f]) {
				values = append(values, x[f])
			}
		}
		if values != nil && !s.isSymbol(f) && numeric.Finite(all.spread) {
			usual[f].mean, usual[f].spread = stat.PopMeanStdDev(values, nil)
			usual[f].spread = max(usual[f].spread, least*all.spread)
			if all.levels != nil {
				usual[f].spread = all.width() / 2
			}
		}
	}
	return usual
}

// genes returns those of a policy, each of which moves its sum by some share of that sum's spread.
func (s *search) genes(p *policy, usual []scale, share float64) (genes []gene) {
	tests := len(p.Splits())
	for at, t := range sums(p) {
		spread, threshold := 0.0, t.threshold
		if at >= tests {
			spread = s.actions.numbers[(at-tests)%len(s.actions.numbers)].width() / 2
		}
		for _, part := range t.sum {
			spread = math.Hypot(spread, part.weight*usual[part.feature].spread)
		}
		if t.symbol || spread == 0 {
			continue
		}
		var weights []gene
		for i, part := range t.sum {
			if values := usual[part.feature]; values.spread > 0 {
				weights = append(weights, gene{at, i, values.mean, part.weight, share * spread / values.spread})
				threshold -= part.weight * values.mean
			}
		}
		genes = append(genes, gene{sum: at, part: thresholdPart, mean: threshold, spread: share * spread})
		genes = append(genes, weights...)
	}
	return genes
}

// express returns a copy of a policy with a value for each gene.
func express(p *policy, genes []gene, values []float64) *policy {
	p = editable(p)
	all := sums(p)
	for i, g := range genes {
		if t := all[g.sum]; g.part == thresholdPart {
			t.threshold = values[i]
		} else {
			t.sum[g.part].weight = values[i]
			t.threshold += values[i] * g.centre
		}
	}
	return p
}

// crossEntropy moves the genes' means toward the best of each generation, while their spreads shrink.
func (s *search) crossEntropy(p *policy, genes []gene, work int) *policy {
	const population, elite, scenarios = 32, 8, 4
	const shrunk = 0.2 // the share of a spread that is left at the end
	for from := s.work; s.work < from+work && genes != nil; s.work += population * changeWork {
		share := math.Pow(shrunk, float64(s.work-from)/float64(work))
		shared := s.scenarios(scenarios, s.rng)
		var generation []scored[[]float64]
		for range population {
			values := make([]float64, len(genes))
			for i, g := range genes {
				values[i] = g.mean + share*g.spread*s.rng.NormFloat64()
			}
			generation = append(generation, scored[[]float64]{values, s.score(express(p, genes, values), shared).mean()})
		}
		best := ranked(generation)[:elite]
		for i := range genes {
			genes[i].mean = 0
			for _, values := range best {
				genes[i].mean += values[i] / elite
			}
		}
	}
	means := make([]float64, len(genes))
	for i, g := range genes {
		means[i] = g.mean
	}
	return express(p, genes, means)
}
