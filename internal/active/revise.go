package active

// Revising a hypothesis after a counterexample, by large neighbourhood search with simulated annealing: blank
// some of its cells, complete it again, and keep the shortest machine that gives every step.

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A revision is a search for the shortest machine that gives every step of a tree.
type revision struct {
	completer
	events  *events
	rng     *rand.Rand
	episode []event // the one that brought the surprise

	present, best machine // with no states until one is found
	bits, least   float64
}

// newRevision repairs a machine that gives all of a tree but the last step of one episode.
func newRevision(m machine, episode []event, t tree, events *events, rng *rand.Rand) *revision {
	const (
		mostCauses = 32
		evidence   = 0.5 // the share of a step's surprisal that speaks for the machine that gives it
	)
	r := &revision{completer: completer{tree: t}, events: events, rng: rng, episode: episode, bits: math.Inf(1), least: math.Inf(1)}
	for _, bits := range t.surprisals(events, m.actions) {
		r.worth = append(r.worth, evidence*bits)
	}
	path := m.path(episode, events)
	for n := 1; r.best.states() == 0 && n < 2*len(path)+2 && m.states()+min(n, len(path)) <= mostStates; n += 1 + n/4 {
		r.offer(m.unrolled(path, min(n, len(path)), episode[len(episode)-1]), r.bits)
	}
	causes := map[int]bool{}
	for _, cause := range slices.Backward(path[:len(path)-1]) {
		if !causes[cause] && len(causes) < mostCauses {
			causes[cause] = true
			r.reopen(m, r.bits, func(c int) bool { return c == cause })
		}
	}
	return r
}

// unrolled returns the machine with a chain of states that remembers the last n cells of a path, and
// gives another event at its end. That is seldom the truth, but a long enough chain always works.
func (m machine) unrolled(path []int, n int, last event) machine {
	u := m.clone()
	start := int16(m.states())
	from := unknown
	if n < len(path) {
		start, from = 0, path[len(path)-n-1]
	}
	for _, c := range path[len(path)-n:] {
		copied := u.grow(from)
		copy(u.row(copied), m.row(m.owner(c)))
		if from != unknown {
			u.cells[from].next = copied
		}
		from = u.at(copied, c%m.actions)
	}
	u.cells[from].event = last
	return u.from(start)
}

// offer goes on from a machine if it gives every step and has fewer bits than a limit.
func (r *revision) offer(m machine, limit float64) {
	m, ok := m.trimmed(r.tree)
	r.work += len(r.tree) / 2
	if !ok || slices.Equal(m.cells, r.present.cells) {
		return
	}
	r.work += 8 * len(m.cells)
	if _, bits := newPrior(m, r.events); bits < limit {
		r.present, r.bits = m, bits
		if bits < r.least {
			r.best, r.least = m, bits
		}
	}
}

func (r *revision) reopen(m machine, limit float64, open func(c int) bool) {
	if m, ok := r.complete(m.without(open), r.events, limit); ok {
		r.offer(m, limit)
	}
}

// shorten rebuilds a few states at a time, until so many tries or so much work has brought no gain.
func (r *revision) shorten(tries, work int) {
	const temperature = 12 // bits
	for tried, since := 0, r.work; tried < tries && r.work < since+work; tried++ {
		m := r.present
		toRebuild := r.toRebuild()
		least := r.least
		action := r.rng.IntN(2 * m.actions) // half the time, one action is rebuilt in every state as well
		r.reopen(m, r.bits+temperature*r.rng.ExpFloat64(), func(c int) bool { return toRebuild[m.owner(c)] || c%m.actions == action })
		if r.least < least {
			tried, since = 0, r.work
		}
	}
}

// toRebuild draws the states to rebuild: some that the surprise came by or any others, with their nearest states or neighbours.
func (r *revision) toRebuild() []bool {
	const more, kin, near = 0.5, 0.3, 0.35
	m := r.present
	draw := func() int16 { // later states are mostly rarer, and less certain
		return int16(max(r.rng.IntN(m.states()), r.rng.IntN(m.states())))
	}
	if r.rng.IntN(2) == 0 {
		path := m.path(r.episode, r.events)
		r.work += len(path) / 2
		draw = func() int16 { return m.owner(path[max(len(path)-1-int(3*r.rng.ExpFloat64()), 0)]) }
	}
	toRebuild, state := make([]bool, m.states()), draw()
	for toRebuild[state] = true; r.rng.Float64() < more; toRebuild[state] = true {
		next, how := int16(unknown), r.rng.Float64()
		if how < kin {
			for _, other := range r.rng.Perm(m.states()) {
				if !toRebuild[other] && (m.origins[other].nearest == state || int(m.origins[state].nearest) == other) {
					next = int16(other)
				}
			}
		} else if how < kin+near {
			next = m.row(state)[r.rng.IntN(m.actions)].next
		}
		if next == unknown || next == state {
			next = draw()
		}
		state = next
	}
	return toRebuild
}
