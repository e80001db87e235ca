package fact

// Forward-backward for a Markov chain of two states, whose odds differ from row to row.

import (
	"math"
	"math/rand/v2"

	"github.com/piaget/piaget/experience"
)

// Odds are those of one row, by the state before it.
type Odds struct {
	// Likelihood is that of the row's results.
	Likelihood [2]float64
	Flips      Flips
}

// Flips are the probabilities that each state turns into the other.
type Flips [2]float64

// A Path is the state before each row, drawn from the posterior.
type Path struct {
	States []Value
	// BitsBack is what bits-back coding refunds for the draw.
	BitsBack float64
}

// Draw returns a path, given each row's odds, and the probability that a run begins in the second state.
func Draw(runs []experience.Run, start float64, odds []Odds, rng *rand.Rand) Path {
	c := chain{runs, make([]link, len(odds))}
	for row := range odds {
		c.links[row].Odds = odds[row]
	}
	c.forward(start)
	return c.sample(rng)
}

type chain struct {
	runs  []experience.Run
	links []link // by row
}

type link struct {
	Odds
	// filtered is the belief before the row, given the results up to its own. Ahead is the relative likelihood
	// of the later ones, by the state after it.
	filtered, ahead [2]float64
}

// forward filters each run, which begins in the second state with a probability. It returns the bits of the results.
func (c *chain) forward(start float64) float64 {
	var likelihood product
	for _, run := range c.runs {
		p := start
		for row := run.From; row < run.To; row++ {
			l := &c.links[row]
			l.filtered = [2]float64{1 - p, p}
			if l.Likelihood != uninformative {
				first, second := (1-p)*l.Likelihood[0], p*l.Likelihood[1]
				likelihood.times(first + second)
				l.filtered = [2]float64{first / (first + second), second / (first + second)}
			}
			p = l.filtered[0]*l.Flips[0] + l.filtered[1]*(1-l.Flips[1])
		}
	}
	return -likelihood.log2()
}

// uninformative is the likelihood of a row at which the fact does not show.
var uninformative = [2]float64{1, 1}

// backward follows forward, and completes the links.
func (c *chain) backward() {
	for _, run := range c.runs {
		ahead := uninformative
		for row := run.To - 1; row >= run.From; row-- {
			l := &c.links[row]
			l.ahead = ahead
			first, second := l.onward(l.Flips)
			first, second = first*l.Likelihood[0], second*l.Likelihood[1]
			scale := 1 / (first + second)
			ahead = [2]float64{first * scale, second * scale}
		}
	}
}

// onward returns the relative likelihood of the later results in each state, if the row had some flips.
func (l *link) onward(f Flips) (first, second float64) {
	difference := l.ahead[1] - l.ahead[0]
	return l.ahead[0] + f[0]*difference, l.ahead[1] - f[1]*difference
}

// evidence returns the relative likelihood of all the results, if the row had some flips.
func (l *link) evidence(f Flips) float64 {
	first, second := l.onward(f)
	return l.filtered[0]*first + l.filtered[1]*second
}

// posterior returns the probability of each state, then of whether it flips.
func (l *link) posterior() (p [2][2]float64) {
	scale := 1 / l.evidence(l.Flips)
	first, second := l.filtered[0]*scale, l.filtered[1]*scale
	return [2][2]float64{
		{first * (1 - l.Flips[0]) * l.ahead[0], first * l.Flips[0] * l.ahead[1]},
		{second * (1 - l.Flips[1]) * l.ahead[1], second * l.Flips[1] * l.ahead[0]},
	}
}

// sample follows forward, and draws a path backwards.
func (c *chain) sample(rng *rand.Rand) Path {
	path := Path{States: make([]Value, len(c.links))}
	for _, run := range c.runs {
		ahead := uninformative
		for row := run.To - 1; row >= run.From; row-- {
			l := &c.links[row]
			l.ahead = ahead
			p, state := l.posterior(), 0
			if rng.Float64() < p[1][0]+p[1][1] {
				state = 1
			}
			path.States[row] = Value(state + 1)
			path.BitsBack -= math.Log2(p[state][0] + p[state][1])
			ahead = [2]float64{}
			ahead[state] = 1
		}
	}
	return path
}

// A product is of many factors, and seldom takes a logarithm. Its zero value is 1.
type product struct{ log, rest float64 }

func (p *product) times(x float64) {
	if p.rest < 1e-100 || p.rest > 1e100 {
		*p = product{p.log2(), 1}
	}
	p.rest *= x
}

func (p *product) log2() float64 {
	if p.rest == 0 {
		return p.log
	}
	return p.log + math.Log2(p.rest)
}
