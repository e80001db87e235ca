package automaton

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync/atomic"
)

// Determine searches for the deterministic element that takes the fewest bits, and returns its
// value at each row, or nil if it explains nothing.
//
// The search is the paper's loop. It takes a state in which a cue has more than one result,
// supposes a further distinction that would explain it (abstract differentiation), works out what
// sets that distinction (abstract anticipation), and integrates the states that it does not need.
// It stops when every result is explained, or when so many tries in a row have failed.
func Determine(ctx context.Context, p *Problem, patience int, rng *rand.Rand) []Value {
	start := p.Start
	if start == nil {
		start = slices.Repeat([]Value{1}, len(p.Events))
	}
	t := newTrace(p)
	m := t.follow(t.spread(start)).settle(ctx)
	tries, seen := map[[2]int32]int{}, map[float64]bool{}
	for failed := 0; failed < patience && ctx.Err() == nil; {
		w, ok := m.worst(tries)
		if !ok {
			break
		}
		key := [2]int32{int32(w.state), w.odd}
		path := m.distinguish(w, failed, rng)
		kind := P.Plan[failed%len(P.Plan)]
		tries[key]++
		failed++
		if path == nil {
			continue
		}
		better := t.follow(path)
		raw := better.bits
		if seen[raw] || better.resultBits() > m.resultBits()-P.Min {
			continue
		}
		seen[raw] = true
		better = better.settle(ctx)
		Tried[kind].Add(1)
		if better.bits < m.bits-1 {
			Won[kind].Add(1)
		}
		if P.Debug > 1 {
			fmt.Fprintf(os.Stderr, "    try %c state %d excess %.0f: %d %.0f -> %.0f -> %d %.0f\n", kind, w.state, w.excess, m.states-1, m.bits, raw, better.states-1, better.bits)
		}
		if better.bits < m.bits-1e-6 && better.states-1 <= p.Most {
			if better.bits < m.bits-1 {
				failed = 0
				clear(tries)
			}
			m = better
		}
	}
	if m.states <= 2 {
		return nil
	}
	return t.gather(m.path())
}

// A wobble is a state in which a cue has two results: the paper's disequilibrium.
type wobble struct {
	state      int
	usual, odd int32   // effects
	excess     float64 // about the bits that explaining it would save
}

// worst returns the wobble most worth a try. It looks only at the focus, and at cues that the
// element already has a say in: what is left may well belong to an independent element.
func (m *machine) worst(tries map[[2]int32]int) (worst wobble, ok bool) {
	most := 0.0
	for _, w := range m.wobbles() {
		tried := float64(1 + tries[[2]int32{int32(w.state), w.odd}])
		if promise := math.Sqrt(w.excess) / (tried + 1); promise > most {
			worst, most = w, promise
		}
	}
	return worst, most > 0
}

func (m *machine) wobbles() []wobble {
	const sureSay = 12 // bits that the element must save after a cue, so that luck is ruled out
	var wobbles []wobble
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
				n, rare := float64(shown[usual]+shown[odd]), float64(shown[odd])
				byNoise := n * math.Exp2(-cue.code.Miss)
				excess := rare*math.Log2(n/rare) + (n-rare)*math.Log2(n/(n-rare))
				if rare*math.Log2(rare/byNoise/math.E) < 5 { // it may well be noise
					excess /= 1000
				}
				wobbles = append(wobbles, wobble{state, usual, odd, excess})
			}
		}
	}
	return wobbles
}

var Tried, Won [256]atomic.Int64

func (m *machine) resultBits() float64 {
	cost := 0.0
	for c := range m.cues {
		cue := &m.cues[c]
		for state := 1; state < m.states; state++ {
			n := 0
			for _, e := range cue.effects {
				k := int(m.shown[state*len(m.effects)+int(e)])
				cost += entropy(n, k)
				n += k
			}
		}
	}
	return cost
}
