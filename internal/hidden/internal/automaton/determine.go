package automaton

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/bits"
)

// Determine searches for the deterministic element that takes the fewest bits, and returns its
// value at each row, or nil if it explains nothing.
//
// The search is the paper's loop. It takes a state in which a cue has more than one result,
// supposes a further distinction that would explain it (abstract differentiation), works out what
// sets that distinction (abstract anticipation), and integrates the states that it does not need.
// It stops when every result is explained, or when so many tries in a row have failed.
func Determine(ctx context.Context, p *Problem, patience int, rng *rand.Rand) []Value {
	const (
		leastGain = 4     // bits of results, below which a distinction is not worth settling
		unfolding = 8     // the patience that it takes to try a prefix tree
		headway   = 0.002 // the share of the bits that a try must save to renew the patience
	)
	start := p.Start
	if start == nil {
		start = slices.Repeat([]Value{1}, len(p.Events))
	}
	t := newTrace(p)
	if !t.affords(start) {
		return nil
	}
	m := t.follow(t.spread(start)).settle(ctx)
	mayUnfold := patience >= unfolding
	tries := map[wobble]int{}
	settled := map[float64]bool{} // the proposals met, known by their bits
	for failed := 0; failed < patience && ctx.Err() == nil; failed++ {
		w, ok := m.worst(tries)
		if !ok {
			break
		}
		var proposal *machine
		if mayUnfold && (failed > 0 || m.states > 6) && m.entropy() > m.bits/3 {
			// Latches are not getting far. Each state needs a few steps for each of its transitions.
			mayUnfold, proposal = false, t.unfold(min(p.Most, len(p.Events)/t.firstStart/4))
			if proposal != nil && proposal.bits > 1.3*m.bits {
				continue
			}
		} else if m.states > p.Modest {
			break
		} else if failed >= patience-p.Gropes && (m.states > 2 || p.Start != nil) && m.states <= 7 && m.entropy() > m.bits/3 {
			proposal = m.grope(rng)
		} else if path := m.distinguish(w, failed, rng); path != nil && t.affords(path) {
			proposal = t.follow(path)
		}
		tries[w]++
		if proposal == nil || settled[proposal.bits] || proposal.entropy() > m.entropy()-leastGain {
			continue
		}
		settled[proposal.bits] = true
		if proposal = proposal.settle(ctx); proposal.bits < m.bits-1 && proposal.states-1 <= p.Most {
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

// grope returns a machine with about twice the states, by fitting a chain from a random start and
// hardening it. That is slow, but can find two distinctions of which neither pays without the other.
func (m *machine) grope(rng *rand.Rand) *machine {
	const mostTicks, rounds = 1 << 11, 120
	ticks := m.eventful()
	ticks = ticks[:min(len(ticks), mostTicks)]
	c := m.chain(min(2*max(m.states-1, 2)+rng.IntN(3), 8), ticks)
	c.scatter(rng, []float64{0, 2, 8}[rng.IntN(3)])
	c.fit(rounds)
	hard := m.idle(c.values + 1)
	for event := wait + 1; event < m.events; event++ {
		for value := range c.values {
			hard.next[(value+1)*m.events+event] = Value(1 + argmax(c.moves[event].p[value*c.values:][:c.values]))
		}
		hard.next[origin*m.events+event] = hard.next[m.events+event]
	}
	return hard.assess().tidy()
}

// affords reports whether the steps could fill the table of a machine that takes a path.
func (t *trace) affords(path []Value) bool {
	return int(slices.Max(path))*t.firstStart <= len(t.rows)+256
}

// A wobble is a state in which a cue has two results: the paper's disequilibrium.
type wobble struct {
	state      int
	usual, odd int32 // effects
}

// worst returns the wobble most worth a try. It looks only at the focus, and at cues that the
// element already has a say in: what is left may well belong to an independent element.
func (m *machine) worst(tries map[wobble]int) (worst wobble, ok bool) {
	const sureSay = 12 // bits that the element must save after a cue, so that luck is ruled out
	most := 0.0
	for c, cue := range m.cues {
		if without, with := m.cueBits(c); c != int(m.focus) && with > without-sureSay {
			continue
		}
		for state := 1; state < m.states; state++ {
			shown := m.shown[state*len(m.effects):]
			usual := slices.MaxFunc(cue.effects, func(a, b int32) int { return int(shown[a] - shown[b]) })
			for _, odd := range cue.effects {
				if odd == usual || shown[odd] == 0 {
					continue
				}
				w, excess := wobble{state, usual, odd}, bits.Entropy(int(shown[usual]), int(shown[odd]))
				rare, byNoise := float64(shown[odd]), float64(shown[usual]+shown[odd])*math.Exp2(-cue.code.Miss)
				if rare*math.Log2(rare/byNoise/math.E) < 5 { // it may well be noise
					excess /= 1000
				}
				if promise := math.Sqrt(excess) / float64(2+tries[w]); promise > most {
					worst, most = w, promise
				}
			}
		}
	}
	return worst, most > 0
}

// entropy is the bits that the results leave open in each state, with nothing charged for the machine.
func (m *machine) entropy() float64 {
	total := 0.0
	for state := 1; state < m.states; state++ {
		for _, cue := range m.cues {
			others := 0
			for _, e := range cue.effects {
				n := int(m.shown[state*len(m.effects)+int(e)])
				total, others = total+bits.Entropy(others, n), others+n
			}
		}
	}
	return total
}
