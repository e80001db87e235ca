package measure

// Telling a stationary series from one that wanders, as a random walk, a trend or a season does.

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// wander returns how far below and above their range some values may normally go, by the course of their block
// means. That is nothing if those keep crossing their middle, and a few times their span if they hardly do.
// A floor or a ceiling that they come back to throughout, as a daily cycle does, gives far less.
func wander(values []float64) (below, above float64) {
	// A random walk seldom gets three spans further in as many rows again.
	const spans = 3.5
	furthest := 0.0
	for _, blocks := range [...]int{128, 32} {
		means := blockMeans(values, blocks)
		furthest = max(furthest, spans*wandering(means)*(slices.Max(means)-slices.Min(means)))
	}
	if furthest == 0 {
		return 0, 0
	}
	means := blockMeans(values, 128)
	return furthest * unsettled(means, slices.Min), furthest * unsettled(means, slices.Max)
}

// unsettled is 1 for some means whose extreme is far from the same in each part of them, and small where it recurs.
func unsettled(means []float64, extreme func([]float64) float64) float64 {
	const parts, fewest, least, apart = 5, 100, 0.1, 0.25
	if len(means) < fewest {
		return 1
	}
	extremes := byBlock(means, parts, extreme)
	share := (slices.Max(extremes) - slices.Min(extremes)) / (slices.Max(means) - slices.Min(means))
	return min(max(share*share/(apart*apart), least), 1)
}

// stationary reports whether values keep coming back to their middle.
func stationary(values []float64) bool { return wandering(blockMeans(values, 128)) == 0 }

// wandering is 1 for means that cross their middle as seldom as a random walk's do, and falls to 0 well
// before they do so as often as independent ones, at 3 in 10.
func wandering(means []float64) float64 {
	const walk, independent = 0.07, 0.19
	sorted := slices.Sorted(slices.Values(means))
	low, high := quantile(sorted, 0.3), quantile(sorted, 0.7)
	if low == high {
		return 0
	}
	crossings, side := 0.0, 0
	for _, x := range means {
		switch {
		case x <= low && side >= 0:
			side = -1
		case x >= high && side <= 0:
			side = 1
		default:
			continue
		}
		crossings++
	}
	// Among few means, even a walk's handful of crossings is a large share.
	share := (crossings - 2) / float64(len(means))
	return min(max((independent-share)/(independent-walk), 0), 1)
}

func blockMeans(values []float64, blocks int) []float64 {
	return byBlock(values, blocks, func(block []float64) float64 { return floats.Sum(block) / float64(len(block)) })
}

// byBlock sums up each of at most so many equal blocks of some values.
func byBlock(values []float64, blocks int, summary func([]float64) float64) []float64 {
	summaries := make([]float64, min(blocks, len(values)))
	for i := range summaries {
		summaries[i] = summary(values[i*len(values)/len(summaries) : (i+1)*len(values)/len(summaries)])
	}
	return summaries
}
