package automaton

// A-posteriori deduction and abstract anticipation (section 6 of the paper), done softly. The
// forward and backward passes deduce what a supposed element's value must have been at each tick,
// and the odds of its updates and results are then fitted to those deductions.

import (
	"math"
	"math/rand/v2"

	"github.com/piaget/piaget/internal/lists"
)

// A chain is an element with so many values, whose updates and results are matters of odds.
type chain struct {
	values int
	// Each tick shows something, then moves the element by a key.
	keys, shows []int32
	ends        []int // of the stretches, each of which starts from ignorance

	moves   []odds // by key
	results []odds // by cue
	sights  []sight
	beliefs []float64 // by tick, then value: given the ticks so far, that one included
}

// A sight is what a tick shows: a result after a cue. The first stands for nothing.
type sight struct{ cue, result int32 }

// odds hold a distribution over some outcomes for each value of the element.
type odds struct {
	width    int
	p, count []float64 // by value, then outcome
	prior    float64   // a pseudo-count for each outcome
	slip     float64   // the probability of each other outcome, where one is sure
	sure     []bool    // by value
	tied     bool      // all values share one distribution
	fixed    bool
}

func newOdds(values, width int) odds {
	return odds{
		width: width, p: make([]float64, values*width), count: make([]float64, values*width),
		sure: make([]bool, values), prior: 0.01,
	}
}

// refit sets the probabilities from the counts.
func (o *odds) refit() {
	if o.fixed {
		return
	}
	for value := range o.sure {
		row := o.p[value*o.width:][:o.width]
		for i := range row {
			row[i] = o.counted(value, i) + o.prior
		}
		if o.sure[value] {
			top := argmax(row)
			for i := range row {
				row[i] = o.slip
			}
			row[top] = 1
		}
		normalise(row)
	}
}

func (o *odds) counted(value, outcome int) float64 {
	if !o.tied {
		return o.count[value*o.width+outcome]
	}
	sum := 0.0
	for value := range o.sure {
		sum += o.count[value*o.width+outcome]
	}
	return sum
}

// scatter draws the odds at random: sticky is the weight of the element keeping its value.
func (c *chain) scatter(rng *rand.Rand, sticky float64) {
	for _, o := range c.moves {
		if o.fixed {
			continue
		}
		for value := range c.values {
			row := o.p[value*o.width:][:o.width]
			for i := range row {
				row[i] = rng.ExpFloat64()
			}
			row[value] += sticky
			normalise(row)
		}
	}
	for _, s := range c.shows {
		if o := &c.results[c.sights[s].cue]; !o.fixed {
			o.count[c.sights[s].result]++
		}
	}
	for _, o := range c.results {
		if o.fixed {
			continue
		}
		for value := range c.values {
			row := o.p[value*o.width:][:o.width]
			for i := range row {
				row[i] = (o.count[i] + 1) * (0.1 + rng.ExpFloat64())
			}
			normalise(row)
		}
		clear(o.count)
	}
}

// fit runs up to so many rounds of expectation and maximisation, and returns the bits of the results.
func (c *chain) fit(rounds int) float64 {
	cost := math.Inf(1)
	for round := range rounds {
		before := cost
		cost = c.deduce()
		c.refit()
		if round >= rounds/3 && before-cost < 0.01 {
			break
		}
	}
	return cost
}

func (c *chain) refit() {
	for _, all := range [...][]odds{c.moves, c.results} {
		for i := range all {
			all[i].refit()
		}
	}
}

// stretches yields the first tick of each stretch, and the one after its last.
func (c *chain) stretches(yield func(from, to int) bool) { spans(c.ends, yield) }

// forward sets the beliefs, and returns the bits of the results.
func (c *chain) forward() float64 {
	k := c.values
	c.beliefs = lists.Reach(c.beliefs, len(c.keys)*k)
	cost, product := 0.0, 1.0
	prior := make([]float64, k)
	for from, to := range c.stretches {
		for i := range prior {
			prior[i] = 1 / float64(k)
		}
		for tick := from; tick < to; tick++ {
			belief := c.beliefs[tick*k:][:k]
			s := c.sights[c.shows[tick]]
			result, sum := &c.results[s.cue], 0.0
			for i := range belief {
				belief[i] = prior[i] * result.p[i*result.width+int(s.result)]
				sum += belief[i]
			}
			if product *= sum; product < 1e-200 {
				cost, product = cost-math.Log2(product), 1
			}
			clear(prior)
			move, scale := c.moves[c.keys[tick]].p, 1/sum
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

// deduce counts the updates and results by what the element probably was, given the whole of each
// stretch, and returns the bits of the results.
func (c *chain) deduce() float64 {
	cost, k := c.forward(), c.values
	for _, all := range [...][]odds{c.moves, c.results} {
		for _, o := range all {
			clear(o.count)
		}
	}
	ahead, here := make([]float64, k), make([]float64, k) // how well each value explains the later ticks
	for from, to := range c.stretches {
		for i := range ahead {
			ahead[i] = 1
		}
		for tick := to - 1; tick >= from; tick-- {
			belief, move := c.beliefs[tick*k:][:k], &c.moves[c.keys[tick]]
			total := 0.0
			for i := range here {
				sum := 0.0
				for j, p := range move.p[i*k:][:k] {
					sum += p * ahead[j]
				}
				here[i] = sum
				total += sum * belief[i]
			}
			s := c.sights[c.shows[tick]]
			result, scale := &c.results[s.cue], 1/total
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

// draw returns one path that the element may have taken, with the bits that chance put into it.
func (c *chain) draw(rng *rand.Rand) (path []Value, luck float64) {
	c.forward()
	k := c.values
	path, weights := make([]Value, len(c.keys)), make([]float64, k)
	for from, to := range c.stretches {
		for tick := to - 1; tick > from; tick-- {
			copy(weights, c.beliefs[tick*k:])
			if tick+1 < to {
				for i := range weights {
					weights[i] *= c.moves[c.keys[tick]].p[i*k+int(path[tick+1])-1]
				}
				normalise(weights)
			}
			value, left := 0, rng.Float64()
			for ; value < k-1 && left >= weights[value]; value++ {
				left -= weights[value]
			}
			path[tick] = Value(value + 1)
			if weights[value] < 1-1e-6 {
				luck -= math.Log2(weights[value])
			}
		}
	}
	return path, luck
}

// newChain returns a chain with so many keys, of which the first changes nothing, and with the
// given number of results for each cue, of which the first shows nothing.
func newChain(values, keys int, widths []int) *chain {
	c := &chain{values: values}
	for range keys {
		c.moves = append(c.moves, newOdds(values, values))
	}
	for cue, width := range widths {
		c.results = append(c.results, newOdds(values, width))
		for result := range width {
			c.sights = append(c.sights, sight{int32(cue), int32(result)})
		}
	}
	c.moves[0].fixed, c.results[0].fixed = true, true
	for value := range values {
		c.moves[0].p[value*values+value] = 1
		c.results[0].p[value] = 1
	}
	return c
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
