package automaton

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/bits"
)

// simplify makes odds sure, or the same for all values, wherever that saves bits. Without it, the
// errors in the fitted odds would show in the drawn values, and pass for rules.
func (c *chain) simplify(ctx context.Context, chance float64) {
	const rounds, mostTests = 5, 32
	cost, tests := c.deduce(), 0
	try := func(o *odds, flag *bool) {
		if *flag || o.fixed || ctx.Err() != nil {
			return
		}
		naming, misfit := o.bits(chance)
		before := slices.Clone(o.p)
		*flag = true
		o.refit()
		simpler, worse := o.bits(chance)
		saved, lost := naming-simpler, worse-misfit // the loss is at most this: deduction will adapt
		if lost <= saved {
			cost += max(lost, 0)
			return
		}
		if o.loses(before) < 30*saved && tests < mostTests {
			tests++
			kept := c.clone()
			if after := c.fit(rounds); after-cost < saved {
				cost = after
				return
			}
			c.restore(kept)
		}
		*flag = false
		copy(o.p, before)
	}
	for range 2 {
		for _, all := range [...][]odds{c.results, c.moves} {
			for i := range all {
				o := &all[i]
				if !slices.Contains(o.sure, true) {
					try(o, &o.tied)
				}
				for value := range o.sure {
					if !o.tied {
						try(o, &o.sure[value])
					}
				}
			}
		}
		cost = c.fit(2 * rounds)
	}
	for i := range c.moves {
		c.moves[i].prior = 1e-9
	}
}

// bits prices the odds, and the counts under them.
func (o *odds) bits(chance float64) (naming, misfit float64) {
	for value, sure := range o.sure {
		n, outcomes := 0.0, 0
		for i := range o.width {
			misfit -= o.count[value*o.width+i] * math.Log2(o.p[value*o.width+i])
			count := o.counted(value, i)
			if n += count; count > 0.5 {
				outcomes++
			}
		}
		if value > 0 && o.tied {
			continue
		}
		if naming += 1 + bits.Choice(o.width); !sure {
			naming += chance + float64(max(outcomes-1, 1))*math.Log2(n+2)/2
		}
	}
	if !o.tied {
		naming += splitBits
	}
	return naming, misfit
}

// loses is a mild measure of how far the odds have moved: the counts that have changed sides.
func (o *odds) loses(before []float64) float64 {
	moved := 0.0
	for i, p := range o.p {
		if p < before[i] {
			moved += o.count[i] * (1 - p/before[i])
		}
	}
	return moved
}

func (c *chain) clone() [][]float64 {
	var kept [][]float64
	for _, o := range slices.Concat(c.moves, c.results) {
		kept = append(kept, slices.Concat(o.p, o.count))
	}
	return kept
}

func (c *chain) restore(kept [][]float64) {
	for i, o := range slices.Concat(c.moves, c.results) {
		copy(o.count, kept[i][copy(o.p, kept[i]):])
	}
}
