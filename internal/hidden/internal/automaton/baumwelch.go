package automaton

// Baum-Welch (Rabiner, 1989) for a dense input-output HMM (Bengio and Frasconi, 1995). The E-step is
// the a-posteriori deduction of section 6 of the CALM paper, done softly, and the M-step its abstract anticipation.

import (
	"math"
	"math/rand/v2"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
)

// An hmm is an element with so many values, whose transitions and emissions are stochastic.
type hmm struct {
	values int
	// Each tick has an observation, and then a key that picks the transition table.
	keys, observed []int32
	ends           []int // of the stretches, each of which starts from a uniform belief

	transitions  []cpt // by key
	emissions    []cpt // by context
	observations []observation
	beliefs      []float64 // by tick, then value: given the ticks so far, that one included
}

// An observation is a result in an emission context. The first stands for none.
type observation struct{ context, result int32 }

// A cpt is a conditional probability table: a distribution over some outcomes for each value of the element.
type cpt struct {
	width    int
	p, count []float64 // by value, then outcome
	prior    float64   // a pseudo-count for each outcome
	slip     float64   // the probability of each other outcome, where one is sure
	sure     []bool    // by value
	tied     bool      // all values share one distribution
	fixed    bool
}

func newCPT(values, width int) cpt {
	return cpt{
		width: width, p: make([]float64, values*width), count: make([]float64, values*width),
		sure: make([]bool, values), prior: mdl.HMMPseudoCount,
	}
}

// reestimate sets the probabilities from the counts.
func (table *cpt) reestimate() {
	if table.fixed {
		return
	}
	for value := range table.sure {
		row := table.p[value*table.width:][:table.width]
		for i := range row {
			row[i] = table.counted(value, i) + table.prior
		}
		if table.sure[value] {
			top := argmax(row)
			for i := range row {
				row[i] = table.slip
			}
			row[top] = 1
		}
		normalise(row)
	}
}

func (table *cpt) counted(value, outcome int) float64 {
	if !table.tied {
		return table.count[value*table.width+outcome]
	}
	sum := 0.0
	for value := range table.sure {
		sum += table.count[value*table.width+outcome]
	}
	return sum
}

// randomise draws the parameters at random. Sticky is the extra weight of the element keeping its value.
func (h *hmm) randomise(rng *rand.Rand, sticky float64) {
	for _, table := range h.transitions {
		if table.fixed {
			continue
		}
		for value := range h.values {
			row := table.p[value*table.width:][:table.width]
			for i := range row {
				row[i] = rng.ExpFloat64()
			}
			row[value] += sticky
			normalise(row)
		}
	}
	for _, s := range h.observed {
		if table := &h.emissions[h.observations[s].context]; !table.fixed {
			table.count[h.observations[s].result]++
		}
	}
	for _, table := range h.emissions {
		if table.fixed {
			continue
		}
		for value := range h.values {
			row := table.p[value*table.width:][:table.width]
			for i := range row {
				row[i] = (table.count[i] + 1) * (0.1 + rng.ExpFloat64())
			}
			normalise(row)
		}
		clear(table.count)
	}
}

// baumWelch runs up to so many rounds of EM, and returns the bits of the results.
func (h *hmm) baumWelch(rounds int) float64 {
	cost := math.Inf(1)
	for round := range rounds {
		before := cost
		cost = h.eStep()
		h.mStep()
		if round >= rounds/3 && before-cost < 0.01 {
			break
		}
	}
	return cost
}

func (h *hmm) mStep() {
	for _, all := range [...][]cpt{h.transitions, h.emissions} {
		for i := range all {
			all[i].reestimate()
		}
	}
}

// stretches yields the first tick of each stretch, and the one after its last.
func (h *hmm) stretches(yield func(from, to int) bool) { spans(h.ends, yield) }

// forward sets the filtered beliefs, and returns the bits of the results: their negative log-likelihood.
func (h *hmm) forward() float64 {
	k := h.values
	h.beliefs = lists.Reach(h.beliefs, len(h.keys)*k)
	cost, product := 0.0, 1.0
	prior := make([]float64, k)
	for from, to := range h.stretches {
		for i := range prior {
			prior[i] = 1 / float64(k)
		}
		for tick := from; tick < to; tick++ {
			belief := h.beliefs[tick*k:][:k]
			s := h.observations[h.observed[tick]]
			result, sum := &h.emissions[s.context], 0.0
			for i := range belief {
				belief[i] = prior[i] * result.p[i*result.width+int(s.result)]
				sum += belief[i]
			}
			product *= sum
			if product < 1e-200 {
				cost -= math.Log2(product)
				product = 1
			}
			clear(prior)
			move, scale := h.transitions[h.keys[tick]].p, 1/sum
			for i := range belief {
				belief[i] *= scale
				for j, p := range move[i*k:][:k] {
					prior[j] += belief[i] * p
				}
			}
		}
	}
	return cost - math.Log2(product)
}

// eStep sets the expected counts of transitions and emissions by forward-backward, and returns the bits
// of the results.
func (h *hmm) eStep() float64 {
	cost, k := h.forward(), h.values
	for _, all := range [...][]cpt{h.transitions, h.emissions} {
		for _, table := range all {
			clear(table.count)
		}
	}
	ahead, here := make([]float64, k), make([]float64, k) // how well each value explains the later ticks
	for from, to := range h.stretches {
		for i := range ahead {
			ahead[i] = 1
		}
		for tick := to - 1; tick >= from; tick-- {
			belief, move := h.beliefs[tick*k:][:k], &h.transitions[h.keys[tick]]
			total := 0.0
			for i := range here {
				sum := 0.0
				for j, p := range move.p[i*k:][:k] {
					sum += p * ahead[j]
				}
				here[i] = sum
				total += sum * belief[i]
			}
			s := h.observations[h.observed[tick]]
			result, scale := &h.emissions[s.context], 1/total
			for i := range here {
				weight, count := belief[i]*scale, move.count[i*k:][:k]
				for j, p := range move.p[i*k:][:k] {
					count[j] += weight * p * ahead[j]
				}
				at := i*result.width + int(s.result)
				result.count[at] += weight * here[i]
				here[i] *= result.p[at] * scale
			}
			ahead, here = here, ahead
		}
	}
	return cost
}

// samplePath draws a path from the posterior, by forward filtering and backward sampling. It also returns
// the path's surprisal, which bits-back coding refunds.
func (h *hmm) samplePath(rng *rand.Rand) (path []Value, bitsBack float64) {
	h.forward()
	k := h.values
	path, weights := make([]Value, len(h.keys)), make([]float64, k)
	for from, to := range h.stretches {
		for tick := to - 1; tick > from; tick-- {
			copy(weights, h.beliefs[tick*k:])
			if tick+1 < to {
				for i := range weights {
					weights[i] *= h.transitions[h.keys[tick]].p[i*k+int(path[tick+1])-1]
				}
				normalise(weights)
			}
			value, left := 0, rng.Float64()
			for ; value < k-1 && left >= weights[value]; value++ {
				left -= weights[value]
			}
			path[tick] = Value(value + 1)
			if weights[value] < 1-1e-6 {
				bitsBack -= math.Log2(weights[value])
			}
		}
	}
	return path, bitsBack
}

// newHMM returns an HMM with so many keys, of which the first changes nothing, and with the
// given number of results for each context, of which the first shows nothing.
func newHMM(values, keys int, widths []int) *hmm {
	h := &hmm{values: values}
	for range keys {
		h.transitions = append(h.transitions, newCPT(values, values))
	}
	for context, width := range widths {
		h.emissions = append(h.emissions, newCPT(values, width))
		for result := range width {
			h.observations = append(h.observations, observation{int32(context), int32(result)})
		}
	}
	h.transitions[0].fixed, h.emissions[0].fixed = true, true
	for value := range values {
		h.transitions[0].p[value*values+value] = 1
		h.emissions[0].p[value] = 1
	}
	return h
}

func normalise(row []float64) {
	sum := 0.0
	for _, p := range row {
		sum += p
	}
	for i := range row {
		row[i] /= sum
	}
}

func argmax(row []float64) int {
	top := 0
	for i, p := range row {
		if p > row[top] {
			top = i
		}
	}
	return top
}
