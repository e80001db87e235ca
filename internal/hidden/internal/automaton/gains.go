package automaton

// A Viterbi-like backward pass, which estimates the gain of redirecting every transition to every state.

import (
	"iter"
	"math"
)

// perBit is the number of units to a bit. The pass below is much quicker in whole numbers.
const perBit = 16

// A hop is what a symbol does in a state.
type hop struct {
	after  uint8 // the machine is small, and so no bounds need checking
	rejoin int16
	fit    int32
}

// redirectGains returns, by cell and then state, the units that the results after the cell's visits would
// save if it led to that state. A redirected path that goes badly may rejoin the machine's own for a fee.
func (m *machine) redirectGains(prior *transitionPrior) []int64 {
	const rejoining, guessing = 14, 3 // fees after a transition that is known, and one never taken
	k := m.states
	hops := make([]hop, len(m.event)*k) // by symbol, then state
	own := make([]int32, len(hops))     // the fit on the machine's own path, leaving that tick out
	for symbol, event := range m.event {
		for state := range k {
			cell := state*m.events + int(event)
			step := hop{uint8(m.next[cell]), -rejoining * perBit, m.logLikelihood(state, m.emission[symbol], 0)}
			if m.visits[cell] > 0 && m.emitted[state*len(m.emissions)+int(m.emission[symbol])] > 0 {
				own[symbol*k+state] = m.logLikelihood(state, m.emission[symbol], 1)
			}
			if event != wait && m.visits[cell] <= 1 && state != origin {
				naming := int32(perBit * math.Log2(prior.probability(state, int(event), int(step.after))))
				if m.visits[cell] == 0 {
					step.fit += naming
					step.rejoin = -guessing * perBit
				} else {
					own[symbol*k+state] += naming
				}
			}
			hops[symbol*k+state] = step
		}
	}

	path := m.path()
	gains := make([]int64, len(m.next)*k)
	ahead, here := new([256]int32), new([256]int32)
	for from, to := range m.informative(path) {
		clear(ahead[:k])
		for tick := to - 1; tick >= from; tick-- {
			symbol, state := int(m.ticks[tick]), int(path[tick])
			gain := gains[(state*m.events+int(m.event[symbol]))*k:][:k]
			stepBack(hops[symbol*k:][:k], own[symbol*k+state], ahead, here, gain)
			here[state] = 0
			ahead, here = here, ahead
		}
	}
	return gains
}

// stepBack adds what lies ahead of each state to the gains of a tick's cell, and works out what lies ahead of that tick.
//
//go:noinline
func stepBack(hops []hop, base int32, ahead, here *[256]int32, gain []int64) {
	gain = gain[:len(hops)]
	for other, step := range hops {
		gain[other] += int64(ahead[uint8(other)])
		here[uint8(other)] = step.fit - base + max(ahead[step.after], int32(step.rejoin))
	}
}

// logLikelihood is log2 of an emission's probability in a state, with so many of its occurrences left out.
func (m *machine) logLikelihood(state int, e, leftOut int32) int32 {
	if e == noEmission {
		return 0
	}
	given := &m.contexts[m.emissions[e].context]
	emitted, n := m.emitted[state*len(m.emissions):], -leftOut
	for _, other := range given.emissions {
		n += emitted[other]
	}
	const pseudoCount = 0.05
	p := (float64(emitted[e]-leftOut) + pseudoCount*m.baseRate(e)) / (float64(n) + pseudoCount)
	return int32(perBit * max(math.Log2(p), -given.code.Miss))
}

// informative yields stretches of the trace that hold the first few visits of every state by every
// symbol. The rest would only say the same again.
func (m *machine) informative(path []Value) iter.Seq2[int, int] {
	const aftermath = 20 // ticks in which a redirection is given to show its effects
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
				*n++
				if tick > to+aftermath {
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
