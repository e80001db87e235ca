package hidden

// When a system has changed, the steps from before are suspect. Most still hold, and they are the
// only evidence for the rules that are seldom used, so they count unless newer steps speak against
// them. To find out which, the era is supposed as one more element, whose values are given. The
// usual search then reads it just where that saves bits.

import (
	"cmp"
	"context"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// The values of the era.
const (
	oldEra Value = iota + 1
	newEra
)

// Of returns the same theory's decoding of other steps.
func (r *Decoding) Of(table *experience.Table) *Decoding {
	return Decode(r.Theory, table, r.sizes, nil)
}

// suspecting returns the decoding with the steps before one suspect, like all that are not sound.
func (r *Decoding) suspecting(step int) *Decoding {
	theory := *r.Theory
	theory.suspected = cmp.Or(step, theory.suspected)
	table := r.Table.Judged(func(row int) experience.Standing {
		if stamp := r.Table.Stamps[row]; stamp.Number < step || stamp.Standing != experience.Sound {
			return experience.Suspect
		}
		return experience.Sound
	})
	return Decode(&theory, table, r.sizes, nil)
}

// trusting returns the decoding of the sound steps alone.
func (r *Decoding) trusting() *Decoding {
	return r.Of(only(r.Table, func(row int) bool { return r.Table.Stamps[row].Standing == experience.Sound }))
}

// review returns the decoding with those suspect steps set aside that the sound ones speak against.
// It starts afresh each time, so a verdict reached on few steps does not stick.
func (s *search) review(ctx context.Context) *Decoding {
	stamps := s.decoding.Table.Stamps
	eras := make([]Value, len(stamps))
	for row, stamp := range stamps {
		eras[row] = newEra
		if stamp.Standing != experience.Sound {
			eras[row] = oldEra
		}
	}
	c := s.inherit()
	inherited := c.liveElements()
	s.era = c.Feature(Hidden, len(c.elements))
	c.set(len(c.elements), &element{update: &schema.Schema{}}, eras)
	c.features[s.era].Size = int(newEra)

	// A change to one transition may touch several elements of a part, so each part is taken whole.
	var wholes []newElement
	for left := slices.Clone(inherited); len(left) > 0; {
		component, recipe := c.component(left[:1:1]), Recipe{Drivers: []int{s.era}, InputOnly: true}
		left = slices.DeleteFunc(left, func(k int) bool { return slices.Contains(component, k) })
		for _, k := range component {
			e := c.elements[k]
			recipe.Drivers = union(recipe.Drivers, slices.DeleteFunc(slices.Clone(e.Drivers), c.is(Hidden)))
			recipe.Chance = recipe.Chance || e.Chance
			recipe.InputOnly = recipe.InputOnly && e.InputOnly
		}
		if !recipe.Chance {
			if whole, ok := c.solve(ctx, attempt{Recipe: recipe, row: noRow, replaces: component}); ok {
				wholes = append(wholes, whole)
				continue
			}
		}
		inherited = slices.DeleteFunc(inherited, func(k int) bool { return slices.Contains(component, k) }) // they stay
	}
	for _, k := range inherited {
		c.elements[k] = nil
	}
	first := c.versions + 1
	for _, whole := range wholes {
		c.set(len(c.elements), whole.element, whole.values)
	}
	against := make([]bool, len(stamps))
	for _, k := range c.since(first) {
		c.anticipate(k)
		c.markDiverging(k, against)
	}
	for j := range c.outputs {
		if ctx.Err() != nil { // half a review would set the wrong steps aside
			return s.decoding
		}
		task := c.outputTask(j)
		if !c.autoregressive(c.outputs[j]) { // new results may reveal their era, and should not get to stand in for it
			task = c.withoutSensors(task)
		}
		c.outputs[j] = c.grow(task)
		c.markOverruled(j, against)
	}
	overruled, old := 0, 0
	for row, era := range eras {
		if era == oldEra {
			old++
			if against[row] {
				overruled++
			}
		}
	}
	if 2*overruled > old && c.unrelated(c.since(first)) {
		return s.decoding.trusting()
	}
	c.markOdds(eras, against)
	return s.decoding.Of(s.decoding.Table.Judged(func(row int) experience.Standing {
		if against[row] && eras[row] == oldEra {
			return experience.SetAside
		}
		return stamps[row].Standing
	}))
}

// inNewEra returns the features as they would be had every step been taken in the new era.
func (c *candidate) inNewEra() []schema.Variable {
	features := slices.Clone(c.features)
	features[c.era].Rows = slices.Repeat([]Value{newEra}, len(c.ends))
	return features
}

// markDiverging marks the rows at which an element would nowadays have another value.
func (c *candidate) markDiverging(k int, marks []bool) {
	if slices.Contains(c.elements[k].update.Features(), c.era) {
		for row, v := range c.simulated(k, c.inNewEra()) {
			marks[row] = marks[row] || v != c.path(k).Rows[row]
		}
	}
}

// markOverruled marks the rows whose result would nowadays come under another rule.
func (c *candidate) markOverruled(output int, marks []bool) {
	features, tree := c.inNewEra(), c.outputs[output]
	for row := range marks {
		then, now := tree.DecideRow(c.features, row), tree.DecideRow(features, row)
		marks[row] = marks[row] || then != now && !then.Agrees(&now.Expectation)
	}
}

// markOdds marks the rows that speak only for the odds of chance results, once new steps have shown
// what those results may be.
func (c *candidate) markOdds(eras []Value, marks []bool) {
	const leastSteps = 8
	fresh := map[*schema.Schema]int{}
	for row, era := range eras {
		for _, tree := range c.outputs {
			if era == newEra {
				fresh[tree.DecideRow(c.features, row)]++
			}
		}
	}
	for row := range marks {
		marks[row] = marks[row] || !slices.ContainsFunc(c.outputs, func(tree *schema.Schema) bool {
			decider := tree.DecideRow(c.features, row)
			return !decider.Chance || fresh[decider] < leastSteps
		})
	}
}

// unrelated reports whether the old steps and their elements do next to nothing to shorten the
// account of the new ones, once there are enough of those to tell.
func (c *candidate) unrelated(wholes []int) bool {
	within := func(task schema.Task, era Value) float64 {
		task.Rows = slices.DeleteFunc(slices.Clone(task.Rows), func(row int32) bool { return c.features[c.era].Rows[row] != era })
		return schema.Grow(task).Bits()
	}
	added, alone := 0.0, 0.0
	for j, tree := range c.outputs {
		task := c.outputTask(j)
		added += tree.Bits() - within(task, oldEra)
		task.Context = c.sensors
		alone += within(task, newEra)
	}
	for _, k := range wholes {
		added += c.elements[k].update.Bits() - within(c.updateTask(k), oldEra)
	}
	return alone > mdl.UnrelatedBits && added > mdl.UnrelatedShare*alone
}

// withoutSuspects returns a candidate made from the sound steps alone, if those are plenty and the suspect ones seem
// to have misled this one. Otherwise it returns the candidate itself.
func (c *candidate) withoutSuspects(ctx context.Context) *candidate {
	sound := 0
	for _, stamp := range c.decoding.Table.Stamps {
		if stamp.Standing == experience.Sound {
			sound++
		}
	}
	if all := c.decoding.Table.Len(); sound == all || 4*sound < all || c.deterministic() || ctx.Err() != nil {
		return c
	}
	rival := newSearch(c.decoding.trusting(), c.Settings, c.rng).resume(ctx)
	if rival != nil {
		rival = rival.optimise(ctx)
	}
	if ctx.Err() != nil {
		return c
	}
	if rival.deterministic() || len(rival.liveElements()) < len(c.liveElements()) && rival.unexplained() <= c.unexplained() {
		return rival
	}
	return c
}

// unexplained returns the bits that the results leave open at an average step.
func (c *candidate) unexplained() float64 {
	total := 0.0
	for _, f := range c.foci() {
		total += f.bits
	}
	return total / float64(len(c.decoding.Rows))
}
