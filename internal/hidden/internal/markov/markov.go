// Package markov infers the whole hidden state of a stochastic system.
//
// It fits a sparse hidden Markov model with actions by split-merge EM, as Petrov and others (2006) did for
// grammars. To get past local optima it splits states in two, runs Baum-Welch, merges the states and
// drops the arcs that do not pay, and keeps the result if that saves bits. We split a state where the way into it
// says something about the way out, and follow only the states within a beam, so that a round takes time in step
// with the steps and hardly with the states.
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
	// Actions and Results number, from 1, all that went into a step and all that came out. They are 0 at a row
	// that does not count.
	Actions, Results []int32
	// Observed holds the state before each step as far as it shows. Start holds a better guess, or is nil.
	Observed, Start []Value
	// Bar is the bits of the results under another model, or 0. No slow work is spent on one that is far behind it.
	Bar float64
	// Thorough asks for the slow work that gains the last few bits.
	Thorough bool
}

// Inconsistency returns the share of the steps that had another result than an earlier episode did, after the same
// actions and results. It is 1 if too few episodes began alike to tell.
func (p *Problem) Inconsistency() float64 {
	const enough = 50
	type step struct{ after, action int32 }
	type outcome struct{ result, node int32 }
	known := map[step]outcome{} // a prefix tree, to which each episode adds one node
	repeated, differed := 0, 0
	for _, run := range p.Runs {
		for row, node := run.From, int32(0); row < run.To && run.Starts; row++ {
			earlier, ok := known[step{node, p.Actions[row]}]
			if !ok {
				known[step{node, p.Actions[row]}] = outcome{p.Results[row], int32(len(known) + 1)}
				break
			}
			repeated++
			if earlier.result != p.Results[row] {
				differed++
				break
			}
			node = earlier.node
		}
	}
	if repeated < enough {
		return 1
	}
	return float64(differed) / float64(repeated)
}

// MostStates is the limit on the states, the observed ones included.
const MostStates = 1024

// mostCells limits the states times the symbols, which a model has an index of.
const mostCells = 1 << 22

// A Path is the state before each row, drawn from the posterior of a model, with that model's arcs.
type Path struct {
	States []Value
	Arcs   []Arc
	// BitsBack is what coding a drawn path costs more than coding the results needs. Bits-back coding refunds it.
	BitsBack float64
}

// An Arc is a transition with its expected count. It is told by rows, so that it outlasts a renumbering: Step has its
// action and result, and the path is in its states at From and To.
type Arc struct {
	Step, From, To int
	Count          float64
}

// NoRow is the To of an arc into a state that only ends episodes.
const NoRow = -1

// Fit returns a path through the best model that it finds. It has no states if that does no better than
// the observed ones, those are too many, or ctx is done first.
func Fit(ctx context.Context, p Problem, rng *rand.Rand) Path {
	all := newSample(p)
	if len(all.symbols)*int(slices.Max(p.Observed)) > mostCells {
		return Path{}
	}
	best := all.search(ctx, p, rng)
	if best == nil || ctx.Err() != nil {
		return Path{}
	}
	path := Path{States: make([]Value, len(p.Actions))}
	steps, visits := make([]int, len(all.symbols)), slices.Repeat([]int{NoRow}, best.states)
	for i, run := range p.Runs {
		path.BitsBack += best.drawPath(all.stretches[i], rng, func(tick int, state int32, _ int) {
			if tick > 0 {
				row := run.From + tick - 1
				path.States[row] = Value(state)
				steps[all.stretches[i][tick]] = row
				visits[state] = row
			}
		})
	}
	for _, a := range best.arcs {
		if visits[a.from] != NoRow && p.Actions[steps[a.symbol]] > 0 {
			path.Arcs = append(path.Arcs, Arc{steps[a.symbol], visits[a.from], visits[a.to], a.count})
		}
	}
	return path
}

// fromPath returns the model for a sample that a path through all the rows suggests.
func (s *sample) fromPath(all *sample, path []Value) *model {
	states, counts := int(slices.Max(path))+1, map[way]float64{}
	for _, stretch := range all.stretches {
		from, steps := int32(origin), len(stretch)-1
		for tick, to := range path[:steps] {
			counts[way{stretch[tick], from, int32(to)}]++
			from = int32(to)
		}
		path = path[steps:]
	}
	var arcs []arc
	for w, n := range counts {
		if w.symbol != joining {
			arcs = append(arcs, arc{way: w, count: n})
		}
	}
	return s.newModel(states, arcs)
}
