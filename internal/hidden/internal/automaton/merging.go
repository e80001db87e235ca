package automaton

// State merging from start to end: passes of the red-blue search in redblue.go, and the machine that each leaves.

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/piaget/piaget/internal/mdl"
)

// mergePrefixes returns a machine made by merging prefixes, or nil if equal prefixes often have different
// results, or the steps are too few for so many states.
//
// One wrong merge breeds many needless states, but leaves most of the machine right. So it goes in passes, each
// advised by the sound part of the best machine so far, until so many in a row have gained nothing. It stops
// sooner if a pass has had no need to guess.
func (t *trace) mergePrefixes(ctx context.Context, earlier *machine, patience int, rng *rand.Rand) (best *machine) {
	const effortPerNode, leastEffort, stepsPerCell = 16, 1 << 18, 4
	const rareNoise = 1e-3
	const mostEntries = 1 << 25 // in the table of states and symbols
	tree := t.prefixTree()
	if tree == nil || tree.noise() > 2*mdl.MostNoise {
		return nil
	}
	most := min(t.problem.Most, len(t.rows)/t.firstStart/stepsPerCell, mostEntries/len(t.event))
	liveness, effort := tree.markLive(), 3*patience*(effortPerNode*len(tree.nodes)+leastEffort)
	// The repeated prefixes may have missed rare noise, for which a strict pass makes up states.
	noises := [...]float64{tree.noise(), max(tree.noise(), rareNoise)}
	for pass, failed := 0, 0; failed < patience && effort > 0 && ctx.Err() == nil; pass, failed = pass+1, failed+1 {
		m := &merger{
			prefixTree: tree.clone(), liveness: liveness, advice: tree.advice(earlier), miss: 1 - math.Log2(noises[pass%2]),
			mostFresh: []float64{0.1, 0.3}[rng.IntN(2)], fresh: 0.5, loops: 0.1, verdicts: map[int32]verdict{}, effort: effort, rng: rng,
		}
		complete := m.run(ctx, most)
		effort, earlier = m.effort, m.machine()
		if !complete {
			continue
		}
		found := earlier
		if !found.large() {
			found = found.localSearch(ctx)
		}
		if best != nil && found.lags(best) {
			break
		}
		if best == nil || found.bits < best.bits-1 {
			best, failed = found, -1
			most = min(most, max(2*best.states, smallStates))
		}
		if m.guesses == 0 && (pass > 0 || noises[0] == noises[1]) {
			break
		}
		if best.states > 2 {
			earlier = best
		}
	}
	return best
}

// machine returns the red nodes as a machine.
func (m *merger) machine() *machine {
	found := m.idle(len(m.red) + 1)
	for i, red := range m.red {
		for edge := m.nodes[red].child; edge != 0; edge = m.nodes[edge].sibling {
			if n := m.nodes[edge]; n.event != m.ask && m.nodes[n.to].state > 0 {
				found.next[(i+1)*m.events+int(n.event)+1] = Value(m.nodes[n.to].state)
			}
		}
	}
	m.placeStarts(found)
	return found.evaluate().trim()
}

// placeStarts lets each run that joins an episode under way begin in the state that goes on to give its results for longest.
func (m *merger) placeStarts(found *machine) {
	const longest = 64 // rows
	for _, run := range m.problem.Runs {
		if run.Starts {
			continue
		}
		start, furthest := &found.next[origin*m.events+int(m.event[m.ticks[m.rows[run.From]-1]])], 0
		for state, red := range m.red {
			if row := m.follow(red, run.From, min(run.To, run.From+longest)); row > furthest {
				*start, furthest = Value(state+1), row
			}
		}
	}
}
