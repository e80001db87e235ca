package measure

// Tails by the method of block maxima, from extreme value theory.

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// A Tail says how rarely a quantity is very high: it reaches Edge once in so many Rows, and each
// further Decay is e times rarer. An exponential tail errs on the wide side for most quantities.
type Tail struct {
	Edge  float64 `json:"edge"`
	Decay float64 `json:"decay"`
	Rows  int     `json:"rows"`
}

// tailOf fits a tail to values in the order of time, times a sign. It goes by the maxima of long blocks,
// since neighbouring values rise and fall together and would make the tail look thinner than it is.
func tailOf(values []float64, sign, leastDecay float64) Tail {
	if len(values) == 0 {
		return Tail{}
	}
	return fitTail(blockMaxima(values, sign), leastDecay, len(values))
}

// normalSpan returns the span that holds some values, in the order of time, but for a few faults far beyond
// all else. A limit that took those in would hide their like ever after. An end without faults is infinite.
func normalSpan(values []float64, leastDecay float64) Span {
	return Span{-normalBound(values, -1, leastDecay), normalBound(values, 1, leastDecay)}
}

func normalBound(values []float64, sign, leastDecay float64) float64 {
	const (
		mostFaults = 4
		gap        = 12 // decays, which a normal maximum leaps once in 160,000 logs
	)
	maxima, middle := blockMaxima(values, sign), sign*median(sample(values, 256))
	for faults := min(mostFaults, len(maxima)/8); faults > 0; faults-- {
		rest := maxima[:len(maxima)-faults]
		tail := fitTail(rest, leastDecay, len(values))
		leap := maxima[len(rest)] - tail.Edge
		if leap > gap*tail.Decay && leap > 0.6*(tail.Edge-middle) && !heavyTailed(rest, middle, tail.Edge+leap) && rareBeyond(values, sign, tail.Edge+leap/2) {
			return tail.Edge + 3*tail.Decay // the blocks with faults had their normal maxima too
		}
	}
	return math.Inf(1)
}

// heavyTailed reports whether some maxima differ so much in their distance from the middle that a power law
// could well reach x. It goes by Hill's estimator.
func heavyTailed(maxima []float64, middle, x float64) bool {
	const rare = 5 // nats
	var logs []float64
	for _, most := range maxima {
		logs = append(logs, math.Log(max(most-middle, 0)))
	}
	if math.IsInf(logs[(len(logs)-1)/2], -1) {
		return false
	}
	tail := fitTail(logs, 0, 0)
	return math.Log(x-middle) < tail.Edge+rare*tail.Decay
}

// normal returns those of some values that are no faults.
func normal(values []float64, leastDecay float64) []float64 {
	span := normalSpan(values, leastDecay)
	if span == everything {
		return values
	}
	return lists.Keep(values, func(x float64) bool { return x >= span.Low && x <= span.High })
}

// blockMaxima returns the maximum of each block of some values times a sign, in ascending order.
func blockMaxima(values []float64, sign float64) (maxima []float64) {
	const blocks = 32
	for block := range slices.Chunk(values, max((len(values)+blocks-1)/blocks, 1)) {
		most := math.Inf(-1)
		for _, x := range block {
			if sign*x > most { // which is twice as quick as max
				most = sign * x
			}
		}
		maxima = append(maxima, most)
	}
	slices.Sort(maxima)
	return maxima
}

func fitTail(maxima []float64, leastDecay float64, rows int) Tail {
	upper := maxima[(len(maxima)-1)/2:]
	excess := 0.0
	for _, x := range upper {
		excess += x - upper[0]
	}
	return Tail{upper[len(upper)-1], max(excess/float64(max(len(upper)-1, 1)), leastDecay), rows}
}

// rareBeyond reports whether values times a sign pass a bound so seldom and so briefly that it is no
// part of the normal running.
func rareBeyond(values []float64, sign, bound float64) bool {
	const mostOccasions, mostShare, rowsForOccasion, apart = 4, 0.03, 150, 16
	rows, occasions := 0, 0
	latest := math.MinInt32
	for i, x := range values {
		if sign*x <= bound {
			continue
		}
		if i-latest > apart {
			occasions++
		}
		rows++
		latest = i
	}
	return occasions <= min(mostOccasions, len(values)/rowsForOccasion) && float64(rows) <= mostShare*float64(len(values))
}

// surprise is minus the natural logarithm of the share of rows that reach x.
func (t *Tail) surprise(x float64) float64 {
	if t.Rows == 0 {
		return 0
	}
	return math.Log(float64(t.Rows)) + (x-t.Edge)/t.Decay
}

// reach is the inverse of surprise, but never short of the edge.
func (t *Tail) reach(surprise float64) float64 {
	return t.Edge + t.Decay*max(surprise-math.Log(float64(t.Rows)), 0)
}

// quantile returns the value that a new one stays below with a probability, given sorted earlier ones.
func quantile(sorted []float64, p float64) float64 {
	place := min(max(p*float64(len(sorted)+1)-1, 0), float64(len(sorted)-1))
	i, share := math.Modf(place)
	if share == 0 {
		return sorted[int(i)]
	}
	return sorted[int(i)] + share*(sorted[int(i)+1]-sorted[int(i)])
}

// median returns the middle of the known values, or NaN.
func median(values []float64) float64 {
	values = sortedKnown(values)
	if len(values) == 0 {
		return missing
	}
	return quantile(values, 0.5)
}

func sortedKnown(values []float64) []float64 {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(values)
	return values
}
