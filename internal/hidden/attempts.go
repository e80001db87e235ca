package hidden

// The proposals that the search makes for an unexplained result, in order.

import (
	"slices"

	"github.com/piaget/piaget/internal/schema"
)

// attempts lists the ways to look for an element that explains a focus. Elements that are there
// already come before new ones, and deterministic ones before those that need chance.
func (c *candidate) attempts(f focus) []attempt {
	patience, brief := c.patience(), max(c.patience()/4, 3)
	var attempts []attempt
	row := c.exception(f)
	add := func(recipe Recipe, replaces []int, effort int) {
		recipe.Drivers = slices.DeleteFunc(slices.Clone(recipe.Drivers), func(feature int) bool {
			return slices.Contains(c.featuresOf(replaces), feature)
		})
		attempts = append(attempts, attempt{Recipe: recipe, target: c.Feature(Result, f.output), row: row, replaces: replaces, effort: effort})
	}
	used, actions := c.used(f.context), c.actions(f)
	component, autoregressive := c.component(used), c.autoregressive(c.outputs[f.output])
	if autoregressive && len(used) == 0 && len(c.hiddenFeatures()) > 0 && row != noRow { // the sensors may be standing in for them
		component = c.component(c.used(schema.Grow(c.withoutSensors(c.outputTask(f.output))).Context(c.features, row)))
	}

	add(Recipe{Drivers: actions, InputOnly: true}, component, patience)
	// From the actions alone, a machine would have to copy all that several sensors show.
	attempts[0].limitGrowth = f.largeResidual && autoregressive && len(c.sensors) > 1
	// A little that is unexplained suggests a state that is seldom reached, and more steps will bring
	// it out. Much suggests chance, or that the actions are not all that drives the element.
	const mostApproximate = 5 // elements acting together that still leave much open are on the wrong track
	if !c.Thorough && !(f.largeResidual && f.worst) || f.largeResidual && len(component) >= mostApproximate {
		return attempts
	}
	const many = 16 // results: what decided among so many would have left a clue
	if f.largeResidual && len(f.clues)+len(used) == 0 && len(f.decider.Counts) > many {
		return attempts
	}
	if f.largeResidual {
		if len(used) == 1 && c.elements[used[0]].Chance {
			add(c.elements[used[0]].Recipe, used, 1)
		}
		add(Recipe{Drivers: actions, Chance: true, InputOnly: true}, nil, 1)
	}
	if f.largeResidual && c.autoregressiveOnly {
		add(Recipe{Drivers: union(actions, c.sensors), Chance: true}, nil, 1)
	}
	if len(used) > 0 || autoregressive {
		add(Recipe{Drivers: actions}, nil, brief)
	}
	for _, k := range used {
		if recipe := c.elements[k].Recipe; !recipe.Chance && (len(component) > 1 || !recipe.InputOnly) {
			add(recipe, []int{k}, patience/2)
		}
	}
	if !f.largeResidual && f.worst {
		add(Recipe{Drivers: actions, Chance: true, InputOnly: true}, nil, 1)
	}

	var hinted []int
	for _, past := range f.clues {
		hinted = append(hinted, past.feature)
	}
	choices := [][]int{actions}
	for _, more := range [][]int{c.featuresOf(used), hinted, {c.Feature(Result, f.output)}, c.sensors} {
		const large = 256 // values: so large an update is not sought without a clue
		more = slices.DeleteFunc(slices.Clone(more), func(feature int) bool { return c.features[feature].Size > large && len(f.clues) == 0 })
		drivers := union(actions, more)
		if !slices.ContainsFunc(choices, func(other []int) bool { return slices.Equal(drivers, other) }) {
			choices = append(choices, drivers)
			add(Recipe{Drivers: drivers}, nil, brief)
		}
	}
	for i, drivers := range choices {
		if !f.largeResidual || !f.worst || slices.ContainsFunc(drivers, c.is(Result)) {
			continue
		}
		if i > 0 || autoregressive {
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
func (s *search) patience() int {
	if s.Thorough {
		return 24
	}
	return 10
}

// actions returns the inputs that may drive an element: all, unless their combinations are too many.
func (c *candidate) actions(f focus) []int {
	all := c.inputs()
	if len(all) < 2 {
		return all
	}
	if _, ok := c.combine(all, c.mostEvents()/4); ok {
		return all
	}
	return slices.DeleteFunc(all, func(input int) bool {
		return !slices.ContainsFunc(f.clues, func(past clue) bool { return past.feature == input }) &&
			!f.context.Defines(input)
	})
}
