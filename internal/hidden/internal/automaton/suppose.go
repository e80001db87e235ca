package automaton

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// Suppose fits an element of so many values whose updates may be left to chance, starting from the
// problem's values if it has any. It returns values that the element may well have taken, or nil if
// it explains nothing.
//
// Where the results do not settle a value, it is drawn. Coding the drawn values then costs more
// than coding the results needs, by the bits returned as luck.
func Suppose(ctx context.Context, p *Problem, values int, rng *rand.Rand) ([]Value, float64) {
	const (
		mostValues = 8
		mostTicks  = 1 << 12 // to fit on, from the end
		starts     = 3
		rounds     = 60
	)
	if values > mostValues {
		return nil, 0
	}
	t := newTrace(p)
	all := t.eventful()
	recent := all[max(0, len(all)-mostTicks):]
	var best *chain
	least := math.Inf(1)
	for start := 0; start < starts && ctx.Err() == nil; start++ {
		c := t.chain(values, recent)
		if p.Start == nil {
			c.scatter(rng, []float64{4, 0, 1}[start])
		} else {
			c.imitate(lists.Pick(t.spread(p.Start), recent), rng)
		}
		if cost := c.fit(rounds); cost < least {
			best, least = c, cost
		}
		if p.Start != nil && values == int(slices.Max(p.Start)) {
			break
		}
	}
	none := t.chain(1, recent)
	none.scatter(rng, 0)
	if best == nil || least+best.naming()/3 > none.fit(2)+none.naming()/3 {
		return nil, 0 // not even if simplified to a third of the price
	}
	best.simplify(ctx, p.Chance)
	if len(recent) < len(all) {
		whole := t.chain(values, all)
		best.keys, best.shows, best.ends = whole.keys, whole.shows, whole.ends
		best.fit(3)
	}
	drawn, luck := best.draw(rng)
	path := make([]Value, len(t.ticks))
	from := 0
	for i, tick := range all { // the ticks left out change nothing
		for ; from <= int(tick); from++ {
			path[from] = drawn[i]
		}
	}
	return t.gather(path), luck
}

// eventful returns the ticks that have an event, a result that varies, or the end of a run.
func (t *trace) eventful() []int32 {
	var ticks []int32
	for from, to := range t.runs {
		for tick := from; tick < to; tick++ {
			symbol := t.ticks[tick]
			if e := t.effect[symbol]; t.event[symbol] != wait || tick == to-1 || e != noEffect && len(t.cues[t.effects[e].cue].effects) > 1 {
				ticks = append(ticks, int32(tick))
			}
		}
	}
	return ticks
}

// chain returns a chain over some of the trace's ticks, with their events as keys.
func (t *trace) chain(values int, ticks []int32) *chain {
	widths, shows := []int{1}, make([]int32, len(t.effects))
	sights := int32(1)
	for _, cue := range t.cues {
		if len(cue.effects) > 1 {
			widths = append(widths, len(cue.effects))
			for _, e := range cue.effects {
				shows[e] = sights
				sights++
			}
		}
	}
	c := newChain(values, t.events, widths)
	for key := range c.moves {
		c.moves[key].slip = 1e-9
		c.moves[key].tied = key >= t.firstStart
	}
	for _, cue := range t.cues {
		c.results[c.sights[shows[cue.effects[0]]].cue].slip = max(math.Exp2(-cue.code.Miss), 1e-9)
	}
	for i, symbol := range lists.Pick(t.ticks, ticks) {
		if i > 0 && int(t.event[symbol]) >= t.firstStart {
			c.ends = append(c.ends, i)
		}
		c.keys, c.shows = append(c.keys, t.event[symbol]), append(c.shows, shows[t.effect[symbol]])
	}
	c.ends = append(c.ends, len(ticks))
	return c
}

// naming is the price of all the odds.
func (c *chain) naming() float64 {
	total := 0.0
	for _, o := range slices.Concat(c.moves, c.results) {
		naming, _ := o.bits(0)
		total += naming
	}
	return total
}

// imitate sets the odds from a path. Values that the path lacks start as variants of one that it has.
func (c *chain) imitate(path []Value, rng *rand.Rand) {
	k, known := c.values, int(slices.Max(path))
	twin := Value(1 + rng.IntN(known))
	varied := func(v Value) int {
		if v == twin && known < k && rng.IntN(2) == 0 {
			return known + rng.IntN(k-known)
		}
		return max(int(v)-1, 0)
	}
	for from, to := range c.stretches {
		value := varied(path[from])
		for tick := from; tick < to; tick++ {
			s := c.sights[c.shows[tick]]
			c.results[s.cue].count[value*c.results[s.cue].width+int(s.result)]++
			if tick+1 < to {
				after := varied(path[tick+1])
				c.moves[c.keys[tick]].count[value*k+after]++
				value = after
			}
		}
	}
	for _, o := range slices.Concat(c.moves, c.results) {
		for row := range slices.Chunk(o.count, o.width) {
			blur := 0.02 * (slices.Max(row) + 1)
			for i := range row {
				if row[i] += blur; known < k {
					row[i] *= 0.2 + rng.ExpFloat64()
				}
			}
		}
	}
	c.refit()
}
