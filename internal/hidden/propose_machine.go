package hidden

// Deterministic machines for an unexplained result. They differ in what drives them, and in what they start from.

import (
	"context"
	"iter"
	"slices"
)

// inputMachine extends the elements that bear on a focus, or begins one, as a machine that the actions alone drive.
func inputMachine(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if !f.promising {
		return offer()
	}
	return c.explaining(ctx, f, attempt{
		Recipe: Recipe{Drivers: f.actions, InputOnly: true}, replaces: f.component, patience: c.patience(), merge: f.largeResidual,
		// From the actions alone, it would have to copy all that several sensors show.
		limitGrowth: f.largeResidual && f.autoregressive && len(c.sensors) > 1,
	})
}

// furtherMachine proposes a machine beside the elements and sensors that a focus reads, then each of those
// elements extended by itself.
func furtherMachine(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if !f.stubborn {
		return offer()
	}
	var attempts []attempt
	if len(f.used) > 0 || f.autoregressive {
		attempts = append(attempts, attempt{Recipe: Recipe{Drivers: f.actions}, patience: c.briefPatience()})
	}
	for _, k := range f.used {
		if recipe := c.elements[k].Recipe; !recipe.Chance && (len(f.component) > 1 || !recipe.InputOnly) {
			attempts = append(attempts, attempt{Recipe: recipe, replaces: []int{k}, patience: c.patience() / 2})
		}
	}
	return c.explaining(ctx, f, attempts...)
}

// drivenMachine proposes machines that more than the actions drive.
func drivenMachine(ctx context.Context, c *candidate, f focus) iter.Seq[proposal] {
	if !f.stubborn {
		return offer()
	}
	var attempts []attempt
	for _, drivers := range c.driverChoices(f)[1:] {
		attempts = append(attempts, attempt{Recipe: Recipe{Drivers: drivers}, patience: c.briefPatience()})
	}
	return c.explaining(ctx, f, attempts...)
}

// driverChoices lists what may drive an element for a focus: the actions, and then those with the elements
// that it reads, with its clues, with its own results and with the sensors.
func (c *candidate) driverChoices(f focus) [][]int {
	const large = 256 // values: so large an update is not sought without a clue
	var hinted []int
	for _, past := range f.clues {
		hinted = append(hinted, past.feature)
	}
	choices := [][]int{f.actions}
	for _, more := range [][]int{c.featuresOf(f.used), hinted, {c.Feature(Result, f.output)}, c.sensors} {
		more = slices.DeleteFunc(slices.Clone(more), func(feature int) bool { return c.features[feature].Size > large && len(f.clues) == 0 })
		drivers := union(f.actions, more)
		if !slices.ContainsFunc(choices, func(other []int) bool { return slices.Equal(drivers, other) }) {
			choices = append(choices, drivers)
		}
	}
	return choices
}
