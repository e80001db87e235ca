package automaton

// Hill climbing on machines, the paper's integration: redirect transitions and merge states while that
// saves bits. One backward pass estimates the gain of every such move at once, so that few need to be tried.

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// localSearch returns a machine that no single move improves.
func (m *machine) localSearch(ctx context.Context) *machine {
	return m.localSearchBelow(ctx, math.Inf(1))
}

// localSearchBelow is localSearch that merges no states at the price of so many bits of entropy.
func (m *machine) localSearchBelow(ctx context.Context, entropy float64) *machine {
	const triedAlone, mostRounds = 24, 6
	crowded := m.crowded()
	for round := 0; ctx.Err() == nil && (!crowded || round < mostRounds); round++ {
		better, moves := m, m.moves()
		// Each run's start is a matter of its own, and there may be thousands, so they move together.
		starts := m.changed()
		moves = slices.DeleteFunc(moves, func(mv move) bool {
			own := mv.kind == redirect && mv.from > m.firstStart && mv.from < m.events
			if own && mv.gain > 0 {
				starts.next[mv.from] = Value(mv.to)
			}
			return own
		})
		if !slices.Equal(starts.next, m.next) && starts.evaluate().bits < m.bits-1e-6 {
			better = starts
		}
		if crowded && len(moves) > triedAlone {
			better = better.redirected(moves[triedAlone:])
			moves = moves[:triedAlone]
		}
		for _, move := range moves {
			if tried := move.apply(better); tried != nil && tried.evaluate().bits < better.bits-1e-6 && tried.entropy() < entropy {
				better = tried
			}
		}
		if better == m {
			break
		}
		m = better.trim()
	}
	return m
}

// crowded reports whether there are too many moves to try one by one, each at the cost of a pass over the trace and
// the table. That is so with very many actions, or with many states that still leave most of the results unexplained.
// Transitions then move together, for a few rounds.
func (m *machine) crowded() bool {
	const manyActions, perEntry, muchWork = 128, 16, 1 << 22 // an entry of the table costs about so many ticks
	pass := len(m.ticks) + perEntry*m.states*len(m.event)
	return m.firstStart > manyActions || m.states*pass > muchWork && m.entropy() > m.bits/2
}

// redirected returns the machine after all the redirections that promise a gain, if together they bring one.
func (m *machine) redirected(moves []move) *machine {
	all := m.changed()
	for _, mv := range moves {
		if mv.kind == redirect && mv.gain > 0 {
			all.next[mv.from] = Value(mv.to)
		}
	}
	if all.evaluate().bits < m.bits-1e-6 {
		return all
	}
	return m
}

type moveKind int

const (
	redirect moveKind = iota // cell from is to lead to state to
	merge                    // state from is to become state to
	fold                     // the same, and so are the states that follow them
)

type move struct {
	kind     moveKind
	from, to int
	gain     float64 // an estimate
}

// apply returns the machine after the move, or nil if earlier moves have made it pointless.
func (mv move) apply(m *machine) *machine {
	if !m.visited(mv.to) {
		return nil
	}
	if mv.kind != redirect {
		if !m.visited(mv.from) {
			return nil
		}
		f := m.folding().join(mv.from, mv.to, mv.kind == fold, nil)
		if mv.kind == fold && f.joined == 1 { // the plain merge is on the list too
			return nil
		}
		return f.machine()
	}
	if m.visits[mv.from] == 0 || int(m.next[mv.from]) == mv.to {
		return nil
	}
	changed := m.changed()
	changed.next[mv.from] = Value(mv.to)
	return changed
}

// moves lists the moves that look as if they might pay, the most promising first. The estimates are
// rough, so some that fall a few bits short are listed too.
func (m *machine) moves() []move {
	if m.states <= 2 {
		return nil
	}
	prior, _ := m.prior()
	gains := m.redirectGains(prior)
	var moves []move
	replacing := make([]float64, m.states*m.states) // by state, then the state that takes its visits
	ownBits := make([]float64, m.states)
	for cell, visits := range m.visits {
		state := cell / m.events
		event := cell % m.events
		after := int(m.next[cell])
		if visits == 0 || event == wait {
			continue
		}
		kind := prior.count(cell, uncounted)
		now := prior.probability(state, event, after)
		ownBits[state] -= math.Log2(now)
		best := move{kind: redirect, from: cell, gain: -1}
		for other := 1; other < m.states; other++ {
			gain := float64(gains[cell*m.states+other]) / perBit
			if after != state {
				replacing[after*m.states+other] += gain
			}
			if other != after && gain > -20 {
				gain += math.Log2(prior.probability(state, event, other) / now)
				if gain > best.gain {
					best.to, best.gain = other, gain
				}
			}
		}
		prior.count(cell, kind)
		if best.to != origin {
			moves = append(moves, best)
		}
	}
	for state := 1; state < m.states; state++ {
		var merges []move
		for other := 1; other < m.states; other++ {
			if gain := replacing[state*m.states+other] + ownBits[state]; other != state && gain > -8 {
				merges = append(merges, move{merge, state, other, gain})
			}
		}
		slices.SortStableFunc(merges, byGain)
		for _, mv := range merges[:min(len(merges), 2)] {
			moves = append(moves, move{fold, mv.from, mv.to, mv.gain}, mv)
		}
	}
	slices.SortStableFunc(moves, byGain)
	return moves
}

func byGain(a, b move) int { return cmp.Compare(b.gain, a.gain) }
