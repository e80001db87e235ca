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
	"github.com/piaget/piaget/internal/schema"
)

// The values of the era.
const (
	oldEra Value = iota + 1
	newEra
)

// Of returns the same theory's reading of other steps.
func (r *Reading) Of(table *experience.Table) *Reading { return Read(r.Theory, table, r.sizes, nil) }

// suspecting returns the reading with the steps before one suspect, like all that are not sound.
func (r *Reading) suspecting(step int) *Reading {
	theory := *r.Theory
	theory.suspected = cmp.Or(step, theory.suspected)
	table := r.Table.Judged(func(row int) experience.Standing {
		if stamp := r.Table.Stamps[row]; stamp.Number < step || stamp.Standing != experience.Sound {
			return experience.Suspect
		}
		return experience.Sound
	})
	return Read(&theory, table, r.sizes, nil)
}

// trusting returns the reading of the sound steps alone.
func (r *Reading) trusting() *Reading {
	return r.Of(only(r.Table, func(row int) bool { return r.Table.Stamps[row].Standing == experience.Sound }))
}

// review returns the reading with those suspect steps set aside that the sound ones speak against.
// It starts afresh each time, so a verdict reached on few steps does not stick.
func (s *study) review(ctx context.Context) *Reading {
	stamps := s.reading.Table.Stamps
	eras := make([]Value, len(stamps))
	for row, stamp := range stamps {
		if eras[row] = newEra; stamp.Standing != experience.Sound {
			eras[row] = oldEra
		}
	}
	d := s.inherit()
	inherited := d.since(0)
	s.era = d.Feature(Hidden, len(d.elements))
	d.set(len(d.elements), &element{update: &schema.Schema{}}, eras)
	d.features[s.era].Size = int(newEra)

	// A change to one transition may touch several elements of a part, so each part is taken whole.
	var wholes []supposition
	for left := slices.Clone(inherited); len(left) > 0; {
		part, recipe := d.part(left[:1:1]), Recipe{Drivers: []int{s.era}, Blind: true}
		left = slices.DeleteFunc(left, func(k int) bool { return slices.Contains(part, k) })
		for _, k := range part {
			e := d.elements[k]
			recipe.Drivers = union(recipe.Drivers, slices.DeleteFunc(slices.Clone(e.Drivers), d.is(Hidden)))
			recipe.Chance, recipe.Blind = recipe.Chance || e.Chance, recipe.Blind && e.Blind
		}
		if !recipe.Chance {
			if whole, ok := d.deduce(ctx, attempt{Recipe: recipe, row: noRow, replaces: part}); ok {
				wholes = append(wholes, whole)
				continue
			}
		}
		inherited = slices.DeleteFunc(inherited, func(k int) bool { return slices.Contains(part, k) }) // they stay
	}
	for _, k := range inherited {
		d.elements[k] = nil
	}
	first := d.versions + 1
	for _, whole := range wholes {
		d.set(len(d.elements), whole.element, whole.values)
	}
	against := make([]bool, len(stamps))
	for _, k := range d.since(first) {
		d.anticipate(k)
		d.markAstray(k, against)
	}
	for j := range d.outputs {
		if ctx.Err() != nil { // half a review would set the wrong steps aside
			return s.reading
		}
		task := d.outputTask(j)
		if !d.sighted(d.outputs[j]) { // new results may betray their era, and should not get to stand in for it
			task = d.blinded(task)
		}
		d.outputs[j] = d.grow(task)
		d.markOverruled(j, against)
	}
	overruled, old := 0, 0
	for row, era := range eras {
		if era == oldEra {
			if old++; against[row] {
				overruled++
			}
		}
	}
	if 2*overruled > old && d.unrelated(d.since(first)) {
		return s.reading.trusting()
	}
	d.markOdds(eras, against)
	return s.reading.Of(s.reading.Table.Judged(func(row int) experience.Standing {
		if against[row] && eras[row] == oldEra {
			return experience.SetAside
		}
		return stamps[row].Standing
	}))
}

// nowadays returns the features as they would be had every step been taken in the new era.
func (d *draft) nowadays() []schema.Variable {
	features := slices.Clone(d.features)
	features[d.era].Rows = slices.Repeat([]Value{newEra}, len(d.ends))
	return features
}

// markAstray marks the rows at which an element would nowadays have another value.
func (d *draft) markAstray(k int, marks []bool) {
	if slices.Contains(d.elements[k].update.Features(), d.era) {
		for row, v := range d.played(k, d.nowadays()) {
			marks[row] = marks[row] || v != d.path(k).Rows[row]
		}
	}
}

// markOverruled marks the rows whose result would nowadays come under another rule.
func (d *draft) markOverruled(output int, marks []bool) {
	features, tree := d.nowadays(), d.outputs[output]
	for row := range marks {
		then, now := tree.DecideRow(d.features, row), tree.DecideRow(features, row)
		marks[row] = marks[row] || then != now && !then.Agrees(&now.Expectation)
	}
}

// markOdds marks the rows that speak only for the odds of chance results, once new steps have shown
// what those results may be.
func (d *draft) markOdds(eras []Value, marks []bool) {
	const leastSteps = 8
	fresh := map[*schema.Schema]int{}
	for row, era := range eras {
		for _, tree := range d.outputs {
			if era == newEra {
				fresh[tree.DecideRow(d.features, row)]++
			}
		}
	}
	for row := range marks {
		marks[row] = marks[row] || !slices.ContainsFunc(d.outputs, func(tree *schema.Schema) bool {
			decider := tree.DecideRow(d.features, row)
			return !decider.Chance || fresh[decider] < leastSteps
		})
	}
}

// unrelated reports whether the old steps and their elements do next to nothing to shorten the
// account of the new ones, once there are enough of those to tell.
func (d *draft) unrelated(wholes []int) bool {
	const leastBits, share = 64, 0.8
	within := func(task schema.Task, era Value) float64 {
		task.Rows = slices.DeleteFunc(slices.Clone(task.Rows), func(row int32) bool { return d.features[d.era].Rows[row] != era })
		return schema.Grow(task).Bits()
	}
	added, alone := 0.0, 0.0
	for j, tree := range d.outputs {
		task := d.outputTask(j)
		added += tree.Bits() - within(task, oldEra)
		task.Context = d.sensors
		alone += within(task, newEra)
	}
	for _, k := range wholes {
		added += d.elements[k].update.Bits() - within(d.updateTask(k), oldEra)
	}
	return alone > leastBits && added > share*alone
}

// rid returns a draft made from the sound steps alone, if those are plenty and the suspect ones seem
// to have muddled this one. Otherwise it returns the draft itself.
func (d *draft) rid(ctx context.Context) *draft {
	sound := 0
	for _, stamp := range d.reading.Table.Stamps {
		if stamp.Standing == experience.Sound {
			sound++
		}
	}
	if all := d.reading.Table.Len(); sound == all || 4*sound < all || d.plain() || ctx.Err() != nil {
		return d
	}
	rival := newStudy(d.reading.trusting(), d.Settings, d.rng).resume(ctx)
	if rival != nil {
		rival = rival.search(ctx)
	}
	if ctx.Err() != nil {
		return d
	}
	if rival.plain() || len(rival.since(0)) < len(d.since(0)) && rival.unexplained() <= d.unexplained() {
		return rival
	}
	return d
}

// unexplained returns the bits that the results leave open at an average step.
func (d *draft) unexplained() float64 {
	total := 0.0
	for _, f := range d.foci() {
		total += f.bits
	}
	return total / float64(len(d.reading.Rows))
}
