package fact

// Readings: the sets of results that a fact may show in.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
)

// A reading is an output's results in one context, or under one action, where they vary.
type reading struct {
	rows []int32
	// results are by place among the rows, and are numbered from 0. Counts are by result.
	results, counts []int
	// pool is the reading of a context's whole action, or nil.
	pool *reading
	// plainBits is what the results take without a fact, and price what it takes to say how they go with one.
	plainBits, price float64
}

func newReading(rows []int32, output []Value) *reading {
	r := &reading{rows: rows}
	var met []Value
	for _, row := range rows {
		met = lists.Including(met, output[row])
		result := slices.Index(met, output[row])
		r.results = append(r.results, result)
		r.counts = lists.Reach(r.counts, result)
		r.counts[result]++
	}
	r.plainBits = mdl.Multinomial(r.counts)
	r.price = mdl.Split + float64(len(r.counts)-1)*mdl.Choice(len(rows))
	return r
}

func (r *reading) overlaps(other *reading) bool {
	return r == other || r.pool == other || r == other.pool
}

// PlainBits returns what the results take without facts.
func (p *Problem) PlainBits() float64 {
	_, bits := p.readings()
	return bits
}

// readings returns all that there are, and the bits of the results without facts.
func (p *Problem) readings() (readings []*reading, plainBits float64) {
	for _, output := range p.Results {
		shown := lists.Keep(p.Rows, func(row int32) bool { return output[row] != experience.Missing })
		for _, ofAction := range divide(shown, p.Actions) {
			var parts []*reading
			var pooled []int32
			bits := 0.0
			for _, rows := range divide(ofAction, p.Contexts) {
				if r := newReading(rows, output); len(r.counts) > 1 {
					parts = append(parts, r)
					pooled = append(pooled, rows...)
					bits += r.plainBits
				}
			}
			if len(parts) > 1 {
				slices.Sort(pooled)
				pool := newReading(pooled, output)
				bits = min(bits, pool.plainBits)
				pool.plainBits = bits
				for _, r := range parts {
					r.pool = pool
				}
				readings = append(readings, pool)
			}
			readings = append(readings, parts...)
			plainBits += bits
		}
	}
	return readings, plainBits
}

// divide returns the rows of each group that has any.
func divide(rows []int32, groups Grouping) (divided [][]int32) {
	places := map[int32]int{}
	for _, row := range rows {
		place, met := places[groups[row]]
		if !met {
			place = len(divided)
			places[groups[row]] = place
			divided = append(divided, nil)
		}
		divided[place] = append(divided[place], row)
	}
	return divided
}

// An emission is how a fact shows in a reading.
type emission struct {
	*reading
	odds [2][]float64 // by state, then result
}

// emission returns the one that fits best, given the probability of the second state at each place among the rows.
func (r *reading) emission(second func(i int) float64) emission {
	e := emission{r, [2][]float64{make([]float64, len(r.counts)), make([]float64, len(r.counts))}}
	for i, result := range r.results {
		p := second(i)
		e.odds[0][result] += 1 - p
		e.odds[1][result] += p
	}
	normalise(e.odds[0])
	normalise(e.odds[1])
	return e
}

// normalise turns counts into probabilities, of which none is 0.
func normalise(counts []float64) {
	sum := 0.0
	for _, n := range counts {
		sum += n + mdl.HMMPseudoCount
	}
	for i, n := range counts {
		counts[i] = (n + mdl.HMMPseudoCount) / sum
	}
}

// regress fits the results as a mixture, whose weights are a fact's marginals. It estimates the bits that this saves.
func (r *reading) regress(marginals []float32) (e emission, gain float64) {
	const rounds = 3
	prior := func(i int) float64 { return float64(marginals[r.rows[i]]) }
	joint := func(i int) (first, second float64) {
		return (1 - prior(i)) * e.odds[0][r.results[i]], prior(i) * e.odds[1][r.results[i]]
	}
	e = r.emission(prior)
	for range rounds {
		e = r.emission(func(i int) float64 {
			first, second := joint(i)
			return second / (first + second)
		})
	}
	var likelihood product
	for i := range r.rows {
		first, second := joint(i)
		likelihood.times(first + second)
	}
	return e, r.plainBits + likelihood.log2() - r.price
}
