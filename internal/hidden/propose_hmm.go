package hidden

// Small HMMs for an unexplained result: elements whose updates are left to chance.

import (
	"context"
	"iter"
	"slices"
)

// smallHMM is for a focus that leaves much open. It proposes a further value for the chance element that
// the focus reads, then a new element of two values.
func smallHMM(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if !f.stubborn || !f.largeResidual {
		return offer()
	}
	var attempts []attempt
	if len(f.used) == 1 && c.elements[f.used[0]].Chance {
		attempts = append(attempts, attempt{Recipe: c.elements[f.used[0]].Recipe, replaces: f.used, moreValues: 1})
	}
	attempts = append(attempts, attempt{Recipe: Recipe{Drivers: f.actions, Chance: true, InputOnly: true}, moreValues: 1})
	if c.autoregressiveOnly {
		attempts = append(attempts, attempt{Recipe: Recipe{Drivers: union(f.actions, c.sensors), Chance: true}, moreValues: 1})
	}
	return c.explaining(ctx, f, attempts...)
}

// rareHMM proposes a new element of two values where little is left open. Chance is the less likely cause
// there, so it comes after the machines.
func rareHMM(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if !f.stubborn || f.largeResidual || !f.worst {
		return offer()
	}
	return c.explaining(ctx, f, attempt{Recipe: Recipe{Drivers: f.actions, Chance: true, InputOnly: true}, moreValues: 1})
}

// drivenHMM is the last resort for an output's worst focus. For each choice of drivers it proposes a new HMM,
// then one machine or HMM in place of the elements that the focus reads.
func drivenHMM(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if !f.stubborn || !f.largeResidual || !f.worst {
		return offer()
	}
	var attempts []attempt
	for i, drivers := range c.driverChoices(f) {
		if slices.ContainsFunc(drivers, c.is(Result)) {
			continue
		}
		hmm := Recipe{Drivers: drivers, Chance: true}
		if i > 0 || f.autoregressive {
			attempts = append(attempts, attempt{Recipe: hmm, moreValues: 1})
		}
		if len(f.used) > 0 {
			attempts = append(attempts,
				attempt{Recipe: Recipe{Drivers: drivers}, replaces: f.used, patience: c.briefPatience()},
				attempt{Recipe: hmm, replaces: f.used},
				attempt{Recipe: hmm, replaces: f.used, moreValues: 1})
		}
	}
	return c.explaining(ctx, f, attempts...)
}
