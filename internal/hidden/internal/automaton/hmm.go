package automaton

// Fitting a small HMM: Baum-Welch from several starts, then simpler parameters, then one sampled path.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/par"
)

// FitHMM fits an element of so many values whose updates may be left to chance, starting from the
// problem's values if it has any. It returns a path drawn from the posterior, or nil if the element
// explains nothing.
//
// Coding a drawn path costs more than coding the results needs. The second result is that excess, which
// bits-back coding refunds (Hinton and van Camp, 1993).
func FitHMM(ctx context.Context, p *Problem, values int, rng *rand.Rand) ([]Value, float64) {
	const (
		mostValues = 8
		mostTicks  = 1 << 12 // to fit on, from the end
		rounds     = 60
	)
	if values > mostValues || ctx.Err() != nil {
		return nil, 0
	}
	t := newTrace(p)
	all := t.eventful()
	recent := all[max(0, len(all)-mostTicks):]
	var fits []*hmm
	for _, sticky := range []float64{4, 0, 1} {
		h := t.hmm(values, recent)
		if p.Start == nil {
			h.randomise(rng, sticky)
		} else {
			h.initFrom(lists.Pick(t.spread(p.Start), recent), rng)
		}
		fits = append(fits, h)
		if p.Start != nil && values == int(slices.Max(p.Start)) { // every start would be the same
			break
		}
	}
	costs := par.Map(len(fits), func(i int) float64 { return fits[i].baumWelch(rounds) })
	best, least := fits[0], costs[0]
	for i, cost := range costs {
		if cost < least {
			best, least = fits[i], cost
		}
	}
	none := t.hmm(1, recent)
	none.randomise(rng, 0)
	if least+best.parameterBits()/3 > none.baumWelch(2)+none.parameterBits()/3 {
		return nil, 0 // not even if simplified to a third of the price
	}
	best.simplify(ctx, p.Chance)
	if len(recent) < len(all) {
		whole := t.hmm(values, all)
		best.keys = whole.keys
		best.observed = whole.observed
		best.ends = whole.ends
		best.baumWelch(3)
	}
	drawn, bitsBack := best.samplePath(rng)
	path := make([]Value, len(t.ticks))
	from := 0
	for i, tick := range all { // the ticks left out change nothing
		for ; from <= int(tick); from++ {
			path[from] = drawn[i]
		}
	}
	return t.gather(path), bitsBack
}

// eventful returns the ticks that have an event, a result that varies, or the end of a run.
func (t *trace) eventful() []int32 {
	var ticks []int32
	for from, to := range t.runs {
		for tick := from; tick < to; tick++ {
			symbol := t.ticks[tick]
			if e := t.emission[symbol]; t.event[symbol] != wait || tick == to-1 || e != noEmission && len(t.contexts[t.emissions[e].context].emissions) > 1 {
				ticks = append(ticks, int32(tick))
			}
		}
	}
	return ticks
}

// hmm returns an HMM over some of the trace's ticks, with their events as keys.
func (t *trace) hmm(values int, ticks []int32) *hmm {
	widths, observed := []int{1}, make([]int32, len(t.emissions))
	observations := int32(1)
	for _, given := range t.contexts {
		if len(given.emissions) > 1 {
			widths = append(widths, len(given.emissions))
			for _, e := range given.emissions {
				observed[e] = observations
				observations++
			}
		}
	}
	h := newHMM(values, t.events, widths)
	for key := range h.transitions {
		h.transitions[key].slip = 1e-9
		h.transitions[key].tied = key >= t.firstStart
	}
	for _, given := range t.contexts {
		h.emissions[h.observations[observed[given.emissions[0]]].context].slip = max(math.Exp2(-given.code.Miss), 1e-9)
	}
	for i, symbol := range lists.Pick(t.ticks, ticks) {
		if i > 0 && int(t.event[symbol]) >= t.firstStart {
			h.ends = append(h.ends, i)
		}
		h.keys = append(h.keys, t.event[symbol])
		h.observed = append(h.observed, observed[t.emission[symbol]])
	}
	h.ends = append(h.ends, len(ticks))
	return h
}

// parameterBits is the price of all the tables.
func (h *hmm) parameterBits() float64 {
	total := 0.0
	for _, table := range slices.Concat(h.transitions, h.emissions) {
		naming, _ := table.bits(0)
		total += naming
	}
	return total
}

// initFrom sets the parameters from a path. Values that the path lacks start as variants of one that it has.
func (h *hmm) initFrom(path []Value, rng *rand.Rand) {
	k, known := h.values, int(slices.Max(path))
	twin := Value(1 + rng.IntN(known))
	varied := func(v Value) int {
		if v == twin && known < k && rng.IntN(2) == 0 {
			return known + rng.IntN(k-known)
		}
		return max(int(v)-1, 0)
	}
	for from, to := range h.stretches {
		value := varied(path[from])
		for tick := from; tick < to; tick++ {
			s := h.observations[h.observed[tick]]
			h.emissions[s.context].count[value*h.emissions[s.context].width+int(s.result)]++
			if tick+1 < to {
				after := varied(path[tick+1])
				h.transitions[h.keys[tick]].count[value*k+after]++
				value = after
			}
		}
	}
	for _, table := range slices.Concat(h.transitions, h.emissions) {
		for row := range slices.Chunk(table.count, table.width) {
			blur := 0.02 * (slices.Max(row) + 1)
			for i := range row {
				row[i] += blur
				if known < k {
					row[i] *= 0.2 + rng.ExpFloat64()
				}
			}
		}
	}
	h.mStep()
}
