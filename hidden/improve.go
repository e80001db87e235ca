package hidden

import (
	"context"
	"slices"

	"github.com/piaget/piaget/schema"
)

// improve revises a draft for as long as that saves bits.
func (d *draft) improve(ctx context.Context) *draft {
	for {
		var better *draft
		for _, revise := range [...]func(context.Context) *draft{d.polish, d.accommodate, d.economise} {
			if better == nil && ctx.Err() == nil && d.changed == 0 {
				better = revise(ctx)
			}
		}
		if better == nil {
			return d
		}
		d = better
	}
}

// accommodate returns a draft that explains some unstable decider better, or nil.
func (d *draft) accommodate(ctx context.Context) *draft {
	const (
		mostPerOutput = 3   // foci that fail, before the output is left unpredictable
		mostClueless  = 3   // of all outputs, with nothing to suggest a hidden element
		much          = 0.1 // unexplained bits a step
	)
	foci := d.foci()
	unexplained := make([]float64, d.Outputs)
	for _, f := range foci {
		unexplained[f.output] += f.bits
	}
	failed, clueless := make([]int, d.Outputs), 0
	for _, f := range foci {
		if failed[f.output]++; failed[f.output] > mostPerOutput || ctx.Err() != nil {
			continue
		}
		read := d.reads(d.outputs[f.output])
		if !d.untried(f.output, f.context, f.decider.Support, d.versionsOf(read)) {
			clueless++
			continue
		}
		f.worst, f.much = failed[f.output] == 1, unexplained[f.output] > much*float64(len(d.reading.Rows))
		if f.much || len(read) == 0 || d.Inputs > 1 {
			f.clues = d.clues(f)
		}
		promising := len(read) > 0 || len(f.clues) > 0 || clueless < mostClueless
		if better := d.explain(ctx, f, promising); better != nil || d.changed > 0 {
			return better
		}
		clueless++
	}
	return nil
}

// explain tries the ways to explain a focus, the plainest first, and returns the first draft that
// saves bits, or nil.
func (d *draft) explain(ctx context.Context, f focus, promising bool) *draft {
	if better := d.delayed(f.clues); better != nil {
		return better
	}
	attempts := d.attempts(f)
	for i, a := range attempts {
		if promising {
			if better := d.try(ctx, a); better != nil {
				return better
			}
		}
		if i == 0 && d.turned(f) {
			return nil // no element should be made up to explain that
		}
	}
	return nil
}

// attempts lists the ways to look for an element that explains a focus. Elements that are there
// already come before new ones, and deterministic ones before those that need chance.
func (d *draft) attempts(f focus) []attempt {
	patience := 10
	if d.Thorough {
		patience = 24
	}
	var attempts []attempt
	row := d.exception(f)
	add := func(recipe Recipe, replaces []int, effort int) {
		recipe.Drivers = slices.DeleteFunc(slices.Clone(recipe.Drivers), func(feature int) bool {
			return slices.Contains(d.featuresOf(replaces), feature)
		})
		attempts = append(attempts, attempt{recipe, d.Feature(Result, f.output), row, replaces, effort, false})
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
	if !d.Thorough && !(f.much && f.worst) {
		return attempts
	}
	if f.much {
		add(Recipe{Drivers: actions, Chance: true, Blind: true}, nil, 1)
	}
	if f.much && d.sightedOnly {
		add(Recipe{Drivers: union(actions, d.sensors), Chance: true}, nil, 1)
	}
	if len(used) > 0 || sighted {
		add(Recipe{Drivers: actions}, nil, patience/4)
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
	var listed [][]int
	for _, more := range [][]int{nil, d.featuresOf(used), hinted, {d.Feature(Result, f.output)}, d.sensors} {
		drivers := union(actions, more)
		if slices.ContainsFunc(listed, func(other []int) bool { return slices.Equal(drivers, other) }) {
			continue
		}
		if listed = append(listed, drivers); len(more) > 0 {
			add(Recipe{Drivers: drivers}, nil, patience/4)
		}
		if !f.much || !f.worst || slices.ContainsFunc(drivers, d.is(Result)) {
			continue
		}
		if len(more) > 0 || sighted {
			add(Recipe{Drivers: drivers, Chance: true}, nil, 1)
		}
		if len(used) > 0 {
			add(Recipe{Drivers: drivers}, used, patience/4)
			add(Recipe{Drivers: drivers, Chance: true}, used, 0)
			add(Recipe{Drivers: drivers, Chance: true}, used, 1)
		}
	}
	return attempts
}

// actions returns the inputs that may drive an element: all, unless their combinations are too many.
func (d *draft) actions(f focus) []int {
	all := d.Frame.features(Input, d.Inputs)
	if len(all) < 2 {
		return all
	}
	if _, ok := d.combine(all, d.mostEvents()/4); ok {
		return all
	}
	return slices.DeleteFunc(all, func(input int) bool {
		return !slices.ContainsFunc(f.clues, func(c clue) bool { return c.feature == input }) &&
			!slices.ContainsFunc(f.context, func(c schema.Condition) bool { return c.Feature == input })
	})
}

// chances is the number of attempts with chance that a search may make, unless it goes on gaining.
// They are by far the slowest.
const chances = 18

// try returns the draft that an attempt leads to, or nil if it saves no bits.
func (d *draft) try(ctx context.Context, a attempt) *draft {
	hopeless := blindSpot{a.target, a.Chance}
	switch {
	case ctx.Err() != nil,
		a.Chance && d.chances <= 0,
		a.Blind && (d.sightedOnly || d.blindSpots[hopeless]),
		len(a.replaces) == 0 && len(d.hiddenFeatures()) >= d.MaxElements,
		len(a.replaces) > 0 && !d.untried(a.Recipe, d.versionsOf(a.replaces), a.effort, a.modest):
		return nil
	}
	if a.Chance {
		d.chances--
	}
	s, ok := d.deduce(ctx, a)
	if !ok {
		return nil
	}
	r := d.revised(a.replaces, s)
	if d.Thorough || len(a.replaces) > 1 {
		r = r.factored(ctx, s.version)
	}
	if r.bits() > d.bits()-1 {
		if a.Blind && r.bits() > 1.2*d.bits() && len(d.sensors) > 1 && slices.ContainsFunc(d.outputs, d.sighted) {
			d.blindSpots[hopeless] = true
		}
		return nil
	}
	if r.bits() < d.bits()-32 {
		d.chances = max(d.chances, chances/3)
	}
	if !a.Chance && !a.modest && len(a.replaces) > 0 { // the search has done all that it can for these
		d.untried(a.Recipe, r.versionsOf(r.since(s.version)), a.effort, a.modest)
	}
	return r
}

// A blindSpot is a kind of attempt that came out far worse than a tree that reads the sensors.
type blindSpot struct {
	target int
	chance bool
}
