package automaton

// Parameter tying and hardening for a fitted HMM, by MDL.

import (
	"context"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// simplify makes a table's rows deterministic, or ties them, wherever that saves bits. Without it, the
// estimation errors would show in the sampled path, and pass for rules.
func (h *hmm) simplify(ctx context.Context, chance float64) {
	const rounds, mostTests = 5, 32
	cost, tests := h.eStep(), 0
	try := func(table *cpt, flag *bool) {
		if *flag || table.fixed || ctx.Err() != nil {
			return
		}
		naming, dataBits := table.bits(chance)
		before := slices.Clone(table.p)
		*flag = true
		table.reestimate()
		simpler, worse := table.bits(chance)
		saved, lost := naming-simpler, worse-dataBits // the loss is at most this: EM will adapt
		if lost <= saved {
			cost += max(lost, 0)
			return
		}
		if table.loses(before) < 30*saved && tests < mostTests {
			tests++
			kept := h.clone()
			if after := h.baumWelch(rounds); after-cost < saved {
				cost = after
				return
			}
			h.restore(kept)
		}
		*flag = false
		copy(table.p, before)
	}
	for range 2 {
		for _, all := range [...][]cpt{h.emissions, h.transitions} {
			for i := range all {
				table := &all[i]
				if !slices.Contains(table.sure, true) {
					try(table, &table.tied)
				}
				for value := range table.sure {
					if !table.tied {
						try(table, &table.sure[value])
					}
				}
			}
		}
		cost = h.baumWelch(2 * rounds)
	}
	for i := range h.transitions {
		h.transitions[i].prior = 1e-9
	}
}

// bits prices the table, and the counts under it.
func (table *cpt) bits(chance float64) (naming, dataBits float64) {
	for value, sure := range table.sure {
		n, outcomes := 0.0, 0
		for i := range table.width {
			dataBits -= table.count[value*table.width+i] * math.Log2(table.p[value*table.width+i])
			count := table.counted(value, i)
			n += count
			if count > 0.5 {
				outcomes++
			}
		}
		if value > 0 && table.tied {
			continue
		}
		naming += 1 + mdl.Choice(table.width)
		if !sure {
			naming += chance + float64(max(outcomes-1, 1))*math.Log2(n+2)/2
		}
	}
	if !table.tied {
		naming += mdl.Split
	}
	return naming, dataBits
}

// loses estimates how far the table has moved: the expected counts that now go to another outcome.
func (table *cpt) loses(before []float64) float64 {
	moved := 0.0
	for i, p := range table.p {
		if p < before[i] {
			moved += table.count[i] * (1 - p/before[i])
		}
	}
	return moved
}

func (h *hmm) clone() [][]float64 {
	var kept [][]float64
	for _, table := range slices.Concat(h.transitions, h.emissions) {
		kept = append(kept, slices.Concat(table.p, table.count))
	}
	return kept
}

func (h *hmm) restore(kept [][]float64) {
	for i, table := range slices.Concat(h.transitions, h.emissions) {
		copy(table.p, kept[i])
		copy(table.count, kept[i][len(table.p):])
	}
}
