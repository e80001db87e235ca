package hidden

import (
	"slices"

	"github.com/piaget/piaget/internal/schema"
)

// attempts lists the ways to look for an element that explains a focus. Elements that are there
// already come before new ones, and deterministic ones before those that need chance.
func (d *draft) attempts(f focus) []attempt {
	patience, brief := d.patience(), max(d.patience()/4, 3)
	var attempts []attempt
	row := d.exception(f)
	add := func(recipe Recipe, replaces []int, effort int) {
		recipe.Drivers = slices.DeleteFunc(slices.Clone(recipe.Drivers), func(feature int) bool {
			return slices.Contains(d.featuresOf(replaces), feature)
		})
		attempts = append(attempts, attempt{Recipe: recipe, target: d.Feature(Result, f.output), row: row, replaces: replaces, effort: effort})
	}
	used, actions := d.used(f.context), d.actions(f)
	part, sighted := d.part(used), d.sighted(d.outputs[f.output])
	if sighted && len(used) == 0 && len(d.hiddenFeatures()) > 0 && row != noRow { // the sensors may be standing in for them
		part = d.part(d.used(schema.Grow(d.blinded(d.outputTask(f.output))).Context(d.features, row)))
	}

	add(Recipe{Drivers: actions, Blind: true}, part, patience)
	// From the actions alone, a machine would have to copy all that several sensors show.
	attempts[0].modest = f.much && sighted && len(d.sensors) > 1
	// A little that is unexplained suggests a state that is seldom reached, and more steps will bring
	// it out. Much suggests chance, or that the actions are not all that drives the element.
	const mostPatches = 5 // elements acting together that still leave much open are on the wrong track
	if !d.Thorough && !(f.much && f.worst) || f.much && len(part) >= mostPatches {
		return attempts
	}
	const many = 16 // results: what decided among so many would have left a clue
	if f.much && len(f.clues)+len(used) == 0 && len(f.decider.Counts) > many {
		return attempts
	}
	if f.much {
		if len(used) == 1 && d.elements[used[0]].Chance {
			add(d.elements[used[0]].Recipe, used, 1)
		}
		add(Recipe{Drivers: actions, Chance: true, Blind: true}, nil, 1)
	}
	if f.much && d.sightedOnly {
		add(Recipe{Drivers: union(actions, d.sensors), Chance: true}, nil, 1)
	}
	if len(used) > 0 || sighted {
		add(Recipe{Drivers: actions}, nil, brief)
	}
	for _, k := range used {
		if recipe := d.elements[k].Recipe; !recipe.Chance && (len(part) > 1 || !recipe.Blind) {
			add(recipe, []int{k}, patience/2)
		}
	}
	if !f.much && f.worst {
		add(Recipe{Drivers: actions, Chance: true, Blind: true}, nil, 1)
	}

	var hinted []int
	for _, c := range f.clues {
		hinted = append(hinted, c.feature)
	}
	choices := [][]int{actions}
	for _, more := range [][]int{d.featuresOf(used), hinted, {d.Feature(Result, f.output)}, d.sensors} {
		const large = 256 // values: so large an update is not sought without a clue
		more = slices.DeleteFunc(slices.Clone(more), func(feature int) bool { return d.features[feature].Size > large && len(f.clues) == 0 })
		drivers := union(actions, more)
		if !slices.ContainsFunc(choices, func(other []int) bool { return slices.Equal(drivers, other) }) {
			choices = append(choices, drivers)
			add(Recipe{Drivers: drivers}, nil, brief)
		}
	}
	for i, drivers := range choices {
		if !f.much || !f.worst || slices.ContainsFunc(drivers, d.is(Result)) {
			continue
		}
		if i > 0 || sighted {
			add(Recipe{Drivers: drivers, Chance: true}, nil, 1)
		}
		if len(used) > 0 {
			add(Recipe{Drivers: drivers}, used, brief)
			add(Recipe{Drivers: drivers, Chance: true}, used, 0)
			add(Recipe{Drivers: drivers, Chance: true}, used, 1)
		}
	}
	return attempts
}

// patience is the number of failures in a row that a full deterministic search puts up with.
func (s *study) patience() int {
	if s.Thorough {
		return 24
	}
	return 10
}

// actions returns the inputs that may drive an element: all, unless their combinations are too many.
func (d *draft) actions(f focus) []int {
	all := d.inputs()
	if len(all) < 2 {
		return all
	}
	if _, ok := d.combine(all, d.mostEvents()/4); ok {
		return all
	}
	return slices.DeleteFunc(all, func(input int) bool {
		return !slices.ContainsFunc(f.clues, func(c clue) bool { return c.feature == input }) &&
			!f.context.Defines(input)
	})
}
