package automaton

// Integration for machines: re-point transitions and merge states while that saves bits. One
// backward pass estimates the gain of every such move at once, so that few need to be tried.

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
)

// settle returns a machine that no single move improves.
func (m *machine) settle(ctx context.Context) *machine {
	for ctx.Err() == nil {
		better := m
		for _, move := range m.moves() {
			if tried := move.apply(better); tried != nil && tried.assess().bits < better.bits-1e-6 {
				better = tried
			}
		}
		if better == m {
			break
		}
		m = better.tidy()
	}
	return m
}

type moveKind int

const (
	repoint moveKind = iota // cell from is to lead to state to
	merge                   // state from is to become state to
	fold                    // the same, and so are the states that follow them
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
	if mv.kind != repoint {
		if !m.visited(mv.from) {
			return nil
		}
		f := m.folding().join(mv.from, mv.to, mv.kind == fold)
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

// moves lists the moves that look as if they might pay, the most promising first.
func (m *machine) moves() []move {
	if m.states <= 2 {
		return nil
	}
	habits, _ := m.habits()
	gains := m.detours(habits)
	var moves []move
	replacing := make([]float64, m.states*m.states) // by state, then the state that takes its visits
	ownBits := make([]float64, m.states)
	for cell, visits := range m.visits {
		state, event, after := cell/m.events, cell%m.events, int(m.next[cell])
		if visits == 0 || event == wait {
			continue
		}
		habits.count(state, event, after, -1)
		now := habits.probability(state, event, after)
		ownBits[state] -= math.Log2(now)
		best := move{kind: repoint, from: cell, gain: -P.Slack / 4}
		for other := 1; other < m.states; other++ {
			gain := float64(gains[cell*m.states+other])
			if after != state {
				replacing[after*m.states+other] += gain
			}
			if other != after && gain > -20 {
				if gain += math.Log2(habits.probability(state, event, other) / now); gain > best.gain {
					best.to, best.gain = other, gain
				}
			}
		}
		habits.count(state, event, after, 1)
		if best.to != origin {
			moves = append(moves, best)
		}
	}
	for state := 1; state < m.states; state++ {
		var merges []move
		for other := 1; other < m.states; other++ {
			if gain := replacing[state*m.states+other] + ownBits[state]; other != state && gain > -4*P.Slack {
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

// detours returns, by cell and then state, the bits that the results after the cell's visits would
// save if it led to that state. A detour that goes badly may rejoin the machine's own path for a fee.
func (m *machine) detours(habits *habits) []float32 {
	k := m.states
	type way struct {
		after       int32
		fit, rejoin float32
	}
	ways := make([]way, len(m.event)*k) // by symbol, then state
	own := make([]float32, len(ways))   // the fit on the machine's own path, leaving that tick out
	for symbol, event := range m.event {
		for state := range k {
			cell := state*m.events + int(event)
			w := way{int32(m.next[cell]), m.fit(state, m.effect[symbol], 0), -float32(P.Leak)}
			if m.counts[state*len(m.event)+symbol] > 0 {
				own[symbol*k+state] = m.fit(state, m.effect[symbol], 1)
			}
			if event != wait && m.visits[cell] <= 1 && state != origin {
				naming := float32(math.Log2(habits.probability(state, int(event), int(w.after))))
				if m.visits[cell] == 0 {
					w.fit, w.rejoin = w.fit+naming, -float32(P.Unseen)
				} else {
					own[symbol*k+state] += naming
				}
			}
			ways[symbol*k+state] = w
		}
	}

	path := m.path()
	gains := make([]float32, len(m.next)*k)
	ahead, here := make([]float32, k), make([]float32, k)
	for from, to := range m.telling(path) {
		clear(ahead)
		for tick := to - 1; tick >= from; tick-- {
			symbol, state := int(m.ticks[tick]), int(path[tick])
			gain := gains[(state*m.events+int(m.event[symbol]))*k:][:k]
			base := own[symbol*k+state]
			ahead, here = ahead[:k], here[:k]
			for other, w := range ways[symbol*k:][:k] {
				gain[other] += ahead[other]
				later := ahead[w.after]
				if later < w.rejoin {
					later = w.rejoin
				}
				here[other] = w.fit - base + later
			}
			here[state] = 0
			ahead, here = here, ahead
		}
	}
	return gains
}

// fit is log2 of an effect's probability in a state, with so many of its sightings left out.
func (m *machine) fit(state int, e, leftOut int32) float32 {
	if e == noEffect {
		return 0
	}
	cue := &m.cues[m.effects[e].cue]
	shown, n := m.shown[state*len(m.effects):], -leftOut
	for _, other := range cue.effects {
		n += shown[other]
	}
	const doubt = 0.05
	p := (float64(shown[e]-leftOut) + doubt*m.odds(e)) / (float64(n) + doubt)
	return float32(max(math.Log2(p), -cue.code.Miss))
}

// telling yields stretches of the trace that hold the first few visits of every state by every
// symbol. The rest would only say the same again.
func (m *machine) telling(path []Value) iter.Seq2[int, int] {
	const aftermath = 24 // ticks in which a detour is given to show its effects
	enough := int32(P.Z)
	return func(yield func(from, to int) bool) {
		met := make([]int32, len(m.counts))
		for head, end := range m.runs {
			from, to := head, head
			for tick := head; tick < end; tick++ {
				n := &met[int(path[tick])*len(m.event)+int(m.ticks[tick])]
				if *n >= enough {
					continue
				}
				if *n++; tick > to+aftermath {
					if !yield(from, to) {
						return
					}
					from = max(tick-aftermath, head)
				}
				to = min(tick+aftermath, end)
			}
			if !yield(from, to) {
				return
			}
		}
	}
}
