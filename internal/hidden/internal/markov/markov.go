// Package markov finds the whole hidden state of a small system that is ruled by chance.
//
// It fits a hidden Markov model that takes actions. To get past the local optima of such fits, it
// splits every state in two, fits again, merges the states and drops the arcs that do not pay, and
// keeps the result if that saves bits. Like package automaton, it finds only values, step by step.
package markov

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Value is a state. They count from 1.
type Value = experience.Value

// A Problem asks for the states behind some steps. Its slices have an entry for each row.
type Problem struct {
	Runs []experience.Run
	// Actions and Results number, from 0, all that went into a step and all that came out.
	Actions, Results []int32
	// Plain holds the state before each step as far as it shows. Start holds a better guess, or is nil.
	Plain, Start []Value
}

// MostStates is the limit on the states, the plain ones included.
const MostStates = 64

const (
	// mostWork ends the search, after about two seconds. It counts the arcs and states visited.
	mostWork = 1e9
	// The weight of the faint arcs that let a fit go somewhere new, and that only cover further steps.
	loose, snug = 0.01, 1e-5
)

// Find returns a state that the system may well have been in before each row, or nil if it does no
// better than the plain ones or ctx is done first. Where the results do not settle a state, it is drawn.
// Coding the drawn states then costs more than coding the results needs, by the bits returned as luck.
func Find(ctx context.Context, p Problem, rng *rand.Rand) (path []Value, luck float64) {
	const longest, mostTicks = 256, 1 << 17 // in a stretch and in all, while searching
	all := newSample(p)
	some := all.cut(longest).thinned(mostTicks)
	plain := some.following(all, p.Plain).loosened(snug).tidied(ctx)
	best := plain
	if p.Start != nil {
		if m := some.following(all, p.Start).loosened(loose).hurry(ctx, batches/2).tidied(ctx); m.bits() < best.bits() {
			best = m
		}
	}
	if best = best.grown(ctx, rng); best == plain {
		return nil, 0
	}
	best = best.shrunk(ctx).polished(ctx)
	if best.sample = all.cut(longest); best.ticks > some.ticks {
		best = best.loosened(snug).fit(ctx, 2, 0).fit(ctx, passes, thrift)
	}
	if ctx.Err() != nil {
		return nil, 0
	}
	path = make([]Value, len(p.Actions))
	for i, run := range p.Runs {
		luck += best.draw(all.stretches[i], path[run.From:run.To], rng)
	}
	return path, luck
}

// grown splits states for as long as that saves bits.
func (m *model) grown(ctx context.Context, rng *rand.Rand) *model {
	const few = 9 // states, which are quick to fit
	loyalties := [...]float64{0.9, 0.5, 0.99}
	for round, failed := 0, 0; failed < len(loyalties) && m.work < mostWork && ctx.Err() == nil; round++ {
		loyalty := loyalties[round%len(loyalties)]
		r := m.loosened(loose).split(loyalty, rng)
		for range failed { // some states pay only together
			if r.states <= few {
				r = r.split(loyalty, rng)
			}
		}
		r = r.hurry(ctx, batches*(1+failed)).tidied(ctx)
		if failed++; r.bits() < m.bits()-stateBits {
			failed = 0
		}
		if r.bits() < m.bits()-1 {
			m = r
		}
	}
	return m
}

// following returns the model for a sample that a path through all the rows suggests.
func (s *sample) following(all *sample, path []Value) *model {
	states := int(slices.Max(path)) + 1
	counts := make([]map[[2]int32]float64, len(s.symbols))
	for symbol := range counts {
		counts[symbol] = map[[2]int32]float64{}
	}
	for _, stretch := range all.stretches {
		from, steps := int32(origin), len(stretch)-1
		for tick, to := range path[:steps] {
			counts[stretch[tick]][[2]int32{from, int32(to)}]++
			from = int32(to)
		}
		path = path[steps:]
	}
	return (&model{sample: s}).rebuilt(states, func(symbol int, add adder) {
		for way, n := range counts[symbol] {
			add(way[0], way[1], n*float64(s.ticks)/float64(all.ticks))
		}
	})
}
