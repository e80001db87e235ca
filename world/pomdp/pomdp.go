// Package pomdp runs partially observable decision problems in Anthony Cassandra's file format, the
// one that pomdp-solve reads, as worlds.
package pomdp

import (
	"iter"
	"math/rand/v2"
)

// A Process is a partially observable Markov decision process. [Parse] makes one.
type Process struct {
	States, Actions, Observations []string
	Discount                      float64

	start odds
	// Both are by action, then state: the one left for moves, and the one reached for sights.
	moves, sights [][]odds
	rewards       map[cell]payment
}

// odds list the possible choices, in ascending order.
type odds []chance

type chance struct {
	of int
	p  float64
}

// A cell is an action, a state, the next state and an observation, any of which may be every.
type cell [4]int

// every is the file's *.
const every = -1

// A payment is a reward, with its rank among those of the file: a later one overrules.
type payment struct {
	reward float64
	rank   int
}

// A Result is one way in which an action can turn out.
type Result struct {
	State, Observation int
	Reward             float64
}

// Start returns each state's probability at the start of an episode.
func (p *Process) Start() []float64 {
	start := make([]float64, len(p.States))
	for _, c := range p.start {
		start[c.of] = c.p
	}
	return start
}

// Results yields all that can follow an action in a state, with its probability.
func (p *Process) Results(state, action int) iter.Seq2[Result, float64] {
	return func(yield func(Result, float64) bool) {
		for _, move := range p.moves[action][state] {
			for _, sight := range p.sights[action][move.of] {
				if !yield(Result{move.of, sight.of, p.reward(cell{action, state, move.of, sight.of})}, move.p*sight.p) {
					return
				}
			}
		}
	}
}

func (p *Process) draw(state, action int, rng *rand.Rand) Result {
	next := p.moves[action][state].draw(rng)
	seen := p.sights[action][next].draw(rng)
	return Result{next, seen, p.reward(cell{action, state, next, seen})}
}

func (o odds) draw(rng *rand.Rand) int {
	left := rng.Float64()
	for _, c := range o {
		left -= c.p
		if left < 0 {
			return c.of
		}
	}
	return o[len(o)-1].of
}

// reward returns the file's last word on a cell. Its entries are kept as written, since a table
// with a place for each cell would be far too large.
func (p *Process) reward(at cell) float64 {
	var last payment
	for stars := range 1 << len(at) {
		pattern := at
		for i := range pattern {
			if stars>>i&1 == 1 {
				pattern[i] = every
			}
		}
		if found := p.rewards[pattern]; found.rank > last.rank {
			last = found
		}
	}
	return last.reward
}
