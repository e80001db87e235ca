package automaton

import (
	"iter"
	"math"
)

// perBit is the number of units to a bit. The pass below is much quicker in whole numbers.
const perBit = 16

// detours returns, by cell and then state, the units that the results after the cell's visits would
// save if it led to that state. A detour that goes badly may rejoin the machine's own path for a fee.
func (m *machine) detours(habits *habits) []int64 {
	const rejoining, guessing = 14, 3 // fees after a transition that is known, and one never taken
	k := m.states
	type hop struct {
		after       int32
		fit, rejoin int32
	}
	hops := make([]hop, len(m.event)*k) // by symbol, then state
	own := make([]int32, len(hops))     // the fit on the machine's own path, leaving that tick out
	for symbol, event := range m.event {
		for state := range k {
			cell := state*m.events + int(event)
			w := hop{int32(m.next[cell]), m.fit(state, m.effect[symbol], 0), -rejoining * perBit}
			if m.visits[cell] > 0 && m.shown[state*len(m.effects)+int(m.effect[symbol])] > 0 {
				own[symbol*k+state] = m.fit(state, m.effect[symbol], 1)
			}
			if event != wait && m.visits[cell] <= 1 && state != origin {
				naming := int32(perBit * math.Log2(habits.probability(state, int(event), int(w.after))))
				if m.visits[cell] == 0 {
					w.fit, w.rejoin = w.fit+naming, -guessing*perBit
				} else {
					own[symbol*k+state] += naming
				}
			}
			hops[symbol*k+state] = w
		}
	}

	path := m.path()
	gains := make([]int64, len(m.next)*k)
	ahead, here := make([]int32, k), make([]int32, k)
	for from, to := range m.telling(path) {
		clear(ahead)
		for tick := to - 1; tick >= from; tick-- {
			symbol, state := int(m.ticks[tick]), int(path[tick])
			gain := gains[(state*m.events+int(m.event[symbol]))*k:][:k]
			base := own[symbol*k+state]
			ahead, here = ahead[:k], here[:k]
			for other, w := range hops[symbol*k:][:k] {
				gain[other] += int64(ahead[other])
				here[other] = w.fit - base + max(ahead[w.after], w.rejoin)
			}
			here[state] = 0
			ahead, here = here, ahead
		}
	}
	return gains
}

// fit is log2 of an effect's probability in a state, with so many of its sightings left out.
func (m *machine) fit(state int, e, leftOut int32) int32 {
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
	return int32(perBit * max(math.Log2(p), -cue.code.Miss))
}

// telling yields stretches of the trace that hold the first few visits of every state by every
// symbol. The rest would only say the same again.
func (m *machine) telling(path []Value) iter.Seq2[int, int] {
	const aftermath = 20 // ticks in which a detour is given to show its effects
	const enough = 4
	return func(yield func(from, to int) bool) {
		met := make([]int32, m.states*len(m.event))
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
