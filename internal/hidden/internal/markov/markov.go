// Package markov infers the whole hidden state of a small stochastic system.
//
// It fits a sparse hidden Markov model with actions by split-merge EM, as Petrov and others (2006) did for
// grammars. To get past local optima it splits every state in two, runs Baum-Welch, merges the states and
// drops the arcs that do not pay, and keeps the result if that saves bits. Like package automaton, it
// returns only a value for each row.
package markov

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
)

// A Value is a state. They count from 1.
type Value = experience.Value

// A Problem asks for the states behind some steps. Its slices have an entry for each row.
type Problem struct {
	Runs []experience.Run
	// Actions and Results number, from 0, all that went into a step and all that came out.
	Actions, Results []int32
	// Observed holds the state before each step as far as it shows. Start holds a better guess, or is nil.
	Observed, Start []Value
}

// MostStates is the limit on the states, the observed ones included.
const MostStates = 64

const (
	// mostWork ends the search, after about two seconds. It counts the arcs and states visited.
	mostWork = 1e9
	// Weights for smoothing: enough for EM to move to new arcs, or just enough that no step is impossible.
	exploring, covering = 0.01, 1e-5
)

// Fit returns the state before each row, drawn from the posterior, or nil if the model does no better than
// the observed states or ctx is done first. Coding a drawn path costs more than coding the results needs.
// The second result is that excess, which bits-back coding refunds.
func Fit(ctx context.Context, p Problem, rng *rand.Rand) (path []Value, bitsBack float64) {
	const longest, mostTicks = 256, 1 << 17 // in a stretch and in all, while searching
	all := newSample(p)
	some := all.cut(longest).thinned(mostTicks)
	observed := some.fromPath(all, p.Observed).smoothed(covering).pruned(ctx)
	best := observed
	if p.Start != nil {
		if m := some.fromPath(all, p.Start).smoothed(exploring).stepwiseEM(ctx, batches/2).pruned(ctx); m.bits() < best.bits() {
			best = m
		}
	}
	best = best.grown(ctx, rng)
	if best == observed {
		return nil, 0
	}
	best = best.shrunk(ctx).overRelaxed(ctx)
	best.sample = all.cut(longest)
	if best.ticks > some.ticks {
		best = best.smoothed(covering).baumWelch(ctx, 2, 0).baumWelch(ctx, passes, mdl.ArcPruning)
	}
	if ctx.Err() != nil {
		return nil, 0
	}
	path = make([]Value, len(p.Actions))
	for i, run := range p.Runs {
		bitsBack += best.samplePath(all.stretches[i], path[run.From:run.To], rng)
	}
	return path, bitsBack
}

// grown splits states for as long as that saves bits.
func (m *model) grown(ctx context.Context, rng *rand.Rand) *model {
	const few = 9 // states, which are quick to fit
	stickinesses := [...]float64{0.9, 0.5, 0.99}
	for round, failed := 0, 0; failed < len(stickinesses) && m.work < mostWork && ctx.Err() == nil; round++ {
		stickiness := stickinesses[round%len(stickinesses)]
		r := m.smoothed(exploring).split(stickiness, rng)
		for range failed { // some states pay only together
			if r.states <= few {
				r = r.split(stickiness, rng)
			}
		}
		r = r.stepwiseEM(ctx, batches*(1+failed)).pruned(ctx)
		failed++
		if r.bits() < m.bits()-mdl.HMMState {
			failed = 0
		}
		if r.bits() < m.bits()-1 {
			m = r
		}
	}
	return m
}

// fromPath returns the model for a sample that a path through all the rows suggests.
func (s *sample) fromPath(all *sample, path []Value) *model {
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
