package automaton

// Passive learning of a Mealy machine from noisy data, by state splitting and local search under MDL.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// ManyRows is the number of rows from which [LearnDFA] merges prefixes only if it is asked to, or its machine is large.
const ManyRows = 1 << 13

// LearnDFA searches for the deterministic element that takes the fewest bits, and returns its
// value at each row, or nil if it explains nothing.
//
// The search is the CALM paper's loop. It takes a conflict, proposes a further distinction that would
// explain it (abstract differentiation), works out what sets that distinction (abstract anticipation), and
// merges the states that it does not need (integration). It stops when every result is explained, or when
// so many tries in a row have failed.
func LearnDFA(ctx context.Context, p *Problem, patience int, rng *rand.Rand) []Value {
	const (
		leastGain       = 4     // bits of results, below which a distinction is not worth a local search
		mergingPatience = 8     // the patience that it takes to try a prefix tree
		mostLagged      = 3     // tries
		headway         = 0.002 // the share of the bits that a try must save to renew the patience
	)
	start := p.Start
	if start == nil {
		start = slices.Repeat([]Value{1}, len(p.Events))
	}
	t := newTrace(p)
	if !t.affords(start) {
		return nil
	}
	m := t.fromPath(t.spread(start))
	if m.large() {
		m = m.repaired(ctx)
	}
	mayMerge := patience >= mergingPatience && len(t.rows) < ManyRows
	if m.large() || p.MergeFirst {
		if merged := t.mergePrefixes(ctx, m, max(patience/3, 1), rng); merged != nil && merged.bits < m.bits-1 {
			m = merged
		}
	}
	if m.large() {
		return t.gather(m.path())
	}
	m = m.localSearch(ctx)
	tries := map[conflict]int{}
	met := map[float64]bool{} // the proposals met, known by their bits
	for failed, lagged := 0, 0; failed < patience && lagged < mostLagged && ctx.Err() == nil; failed++ {
		cf, ok := m.worst(tries)
		if !ok {
			break
		}
		var proposal *machine
		if mayMerge && (failed > 0 || m.states > 6) && m.entropy() > m.bits/3 {
			mayMerge = false // latches are not getting far
			proposal = t.mergePrefixes(ctx, m, patience/3, rng)
			if proposal != nil && proposal.bits > 1.3*m.bits {
				continue
			}
		} else if m.states > p.Modest {
			break
		} else if failed >= patience-p.EMTries && (m.states > 2 || p.Start != nil) && m.states <= 7 && m.entropy() > m.bits/3 {
			proposal = m.hardenedHMM(rng)
		} else if path := m.distinguish(cf, failed, rng); path != nil && t.affords(path) {
			proposal = t.fromPath(path)
		}
		tries[cf]++
		if proposal == nil || met[proposal.bits] || proposal.entropy() > m.entropy()-leastGain {
			continue
		}
		met[proposal.bits] = true
		if !proposal.large() {
			proposal = proposal.localSearchBelow(ctx, m.ceiling(proposal))
		} else if proposal.entropy() > proposal.bits/2 { // a table of how episodes begin, which no search could go on from
			continue
		}
		if proposal.lags(m) {
			lagged++
		}
		if proposal.bits < m.bits-1 && proposal.states-1 <= p.Most {
			if proposal.bits < m.bits*(1-headway) {
				failed = -1
				clear(tries)
			}
			m = proposal
		}
	}
	if m.states <= 2 {
		return nil
	}
	return t.gather(m.path())
}

// ceiling returns the entropy that local search must keep a proposal below. A distinction doubles the states, of which
// few are needed. If it explains much, the first move would otherwise fold them all back at once, the few included.
func (m *machine) ceiling(proposal *machine) float64 {
	const much, kept = 30, 0.6 // bits, and a share of them
	if gain := m.entropy() - proposal.entropy(); gain > much {
		return m.entropy() - kept*gain
	}
	return math.Inf(1)
}

// lags reports whether a sizeable machine is far behind the bar, and hardly nearer than an earlier one. That is
// so where chance settles the state and the last results show it, and each try is then slow as well as vain.
func (m *machine) lags(earlier *machine) bool {
	const few, far, headway = 12, 2, 0.1
	bar := m.problem.Bar
	return bar > 0 && m.states > few && m.bits > far*bar && earlier.bits-m.bits < headway*(earlier.bits-bar)
}

// hardenedHMM returns a machine with about twice the states: it fits an HMM from a random start, and keeps
// each likeliest transition. That is slow, but can find two distinctions of which neither pays alone.
func (m *machine) hardenedHMM(rng *rand.Rand) *machine {
	const mostTicks, rounds = 1 << 11, 120
	ticks := m.eventful()
	ticks = ticks[:min(len(ticks), mostTicks)]
	h := m.hmm(min(2*max(m.states-1, 2)+rng.IntN(3), 8), ticks)
	h.randomise(rng, []float64{0, 2, 8}[rng.IntN(3)])
	h.baumWelch(rounds)
	hard := m.idle(h.values + 1)
	for event := wait + 1; event < m.events; event++ {
		for value := range h.values {
			hard.next[(value+1)*m.events+event] = Value(1 + argmax(h.transitions[event].p[value*h.values:][:h.values]))
		}
		hard.next[origin*m.events+event] = hard.next[m.events+event]
	}
	return hard.evaluate().trim()
}

// affords reports whether the steps could fill the tables of a machine that takes a path: that of its transitions, and
// if it is small enough for local search, a fair part of that of its results.
func (t *trace) affords(path []Value) bool {
	states := int(slices.Max(path))
	return states*t.firstStart <= len(t.rows)+256 && (states >= smallStates || states*len(t.emissions) <= 4*len(t.rows)+1<<17)
}

// A conflict is a state that emits two different results in one context: the paper's disequilibrium.
type conflict struct {
	state      int
	usual, odd int32 // emissions
}

// worst returns the conflict most worth a try. It looks only at the focus, and at contexts that the
// element already has a say in: what is left may well belong to an independent element.
func (m *machine) worst(tries map[conflict]int) (worst conflict, ok bool) {
	most := 0.0
	for c, given := range m.contexts {
		if without, with := m.emissionBits(c); c != int(m.focus) && with > without-mdl.OwnContext {
			continue
		}
		for state := 1; state < m.states; state++ {
			emitted := m.emitted[state*len(m.emissions):]
			usual := slices.MaxFunc(given.emissions, func(a, b int32) int { return int(emitted[a] - emitted[b]) })
			for _, odd := range given.emissions {
				if odd == usual || emitted[odd] == 0 {
					continue
				}
				cf, excess := conflict{state, usual, odd}, mdl.Entropy(int(emitted[usual]), int(emitted[odd]))
				rare, byNoise := float64(emitted[odd]), float64(emitted[usual]+emitted[odd])*math.Exp2(-given.code.Miss)
				if rare*math.Log2(rare/byNoise/math.E) < 5 { // it may well be noise
					excess /= 1000
				}
				if promise := math.Sqrt(excess) / float64(2+tries[cf]); promise > most {
					worst, most = cf, promise
				}
			}
		}
	}
	return worst, most > 0
}

// entropy is the conditional entropy of the results given state and context, in bits over the whole trace.
func (m *machine) entropy() float64 {
	total := 0.0
	for state := 1; state < m.states; state++ {
		for _, given := range m.contexts {
			others := 0
			for _, e := range given.emissions {
				n := int(m.emitted[state*len(m.emissions)+int(e)])
				total += mdl.Entropy(others, n)
				others += n
			}
		}
	}
	return total
}
