package active

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A graph is a machine with its next states all guessed, and its shortest paths and separating sequences.
type graph struct {
	machine
	events *events
	resets bool
	// These go by two states: the steps from the second to the first, those that it takes to tell them
	// apart, and how alike they are.
	distances, tests []uint16
	similarities     []float64
}

const never = math.MaxUint16 - 1

func newGraph(m machine, h *prior, resets bool) *graph {
	n := m.states()
	g := &graph{m.clone(), h.events, resets, slices.Repeat([]uint16{never}, n*n), slices.Repeat([]uint16{never}, n*n), make([]float64, n*n)}
	for c := range m.cells {
		g.cells[c].next = h.guess(m, c)
	}
	for a := range int16(n) {
		g.distances[g.both(a, a)] = 0
		for b := range int16(n) {
			g.similarities[g.both(a, b)] = m.similarity(a, b)
		}
	}
	for g.relax() {
	}
	return g
}

// relax shortens the ways and tests by looking one action ahead, and reports whether any got shorter.
func (g *graph) relax() (changed bool) {
	lower := func(steps *uint16, after uint16) {
		if after+1 < *steps {
			*steps = after + 1
			changed = true
		}
	}
	for a := int16(g.states() - 1); a >= 0; a-- {
		for b := range int16(g.states()) {
			for action := range g.actions {
				lower(&g.distances[g.both(b, a)], g.toGo(a, action, b))
				if b < a {
					lower(&g.tests[g.both(a, b)], g.toSeparate(a, b, action))
				}
			}
			if b < a {
				g.tests[g.both(b, a)] = g.tests[g.both(a, b)]
			}
			if g.resets {
				lower(&g.distances[g.both(b, a)], g.distance(0, b))
			}
		}
	}
	return changed
}

func (g *graph) both(a, b int16) int { return int(a)*g.states() + int(b) }

func (g *graph) distance(from, to int16) uint16 { return g.distances[g.both(to, from)] }

func (g *graph) testLength(a, b int16) uint16 { return g.tests[g.both(a, b)] }

func (g *graph) similarity(a, b int16) float64 { return g.similarities[g.both(a, b)] }

// ends reports whether a cell is known to end the episode.
func (g *graph) ends(c int) bool {
	return g.cells[c].event != unknown && g.events.ends[g.cells[c].event]
}

// isSink reports whether no action leads out of a state.
func (g *graph) isSink(state int16) bool {
	return !slices.ContainsFunc(g.row(state), func(c cell) bool { return c.next != state })
}

// toGo returns the steps to a target that are left after an action.
func (g *graph) toGo(state int16, action int, target int16) uint16 {
	return g.distance(g.row(state)[action].next, target)
}

// toSeparate returns the steps that it still takes to tell two states apart after an action.
func (g *graph) toSeparate(a, b int16, action int) uint16 {
	switch x, y := g.cells[g.at(a, action)], g.cells[g.at(b, action)]; {
	case x.event == unknown || y.event == unknown:
		return never
	case x.event != y.event:
		return 0
	default:
		return g.testLength(x.next, y.next)
	}
}

// toward returns an action that brings a target nearer, or a reset if none does.
func (g *graph) toward(state, target int16, rng *rand.Rand) int {
	return g.pick(rng, func(action int) bool { return g.toGo(state, action, target) < g.distance(state, target) })
}

// separating returns an action that begins a shortest test to tell two states apart, which there must be.
func (g *graph) separating(a, b int16, rng *rand.Rand) int {
	return g.pick(rng, func(action int) bool { return g.toSeparate(a, b, action) < g.testLength(a, b) })
}

// pick draws one of the actions that will do, or else a reset.
func (g *graph) pick(rng *rand.Rand, does func(action int) bool) int {
	picked, n := Reset, 0
	for action := range g.actions {
		if does(action) {
			n++
			if n == 1 || rng.IntN(n) == 0 {
				picked = action
			}
		}
	}
	return picked
}
