package hidden

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/piaget/piaget/hidden/internal/automaton"
	"github.com/piaget/piaget/schema"
)

// improve revises a draft for as long as that saves bits.
func (d *draft) improve(ctx context.Context) *draft {
	for ctx.Err() == nil {
		better := d.polish(ctx)
		if better == nil {
			better = d.accommodate(ctx)
		}
		if better == nil {
			better = d.economise(ctx)
		}
		if better == nil {
			break
		}
		d = better
	}
	return d
}

// untried reports whether something is new to this reflection, and notes it.
func (s *study) untried(what ...any) bool {
	key := fmt.Sprint(what...)
	defer func() { s.tried[key] = true }()
	return !s.tried[key]
}

func (d *draft) versionsOf(elements []int) []int {
	var versions []int
	for _, k := range elements {
		versions = append(versions, d.elements[k].version)
	}
	return versions
}

// accommodate returns a draft that explains some unstable decider better, or nil.
func (d *draft) accommodate(ctx context.Context) *draft {
	const (
		mostPerOutput = 3 // foci that fail, before the output is left unpredictable
		mostClueless  = 3 // of all outputs, with nothing to suggest a hidden element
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
		clues := d.clues(f)
		if len(read) == 0 && clueless >= mostClueless && len(clues) == 0 {
			continue
		}
		if len(clues) == 1 {
			if better := d.delayed(clues[0]); better != nil {
				return better
			}
		}
		// Much that is unexplained suggests chance; a little suggests a state that is seldom reached.
		gate := 0.1
		if d.Thorough {
			gate = automaton.P.Gate
		}
		chance := unexplained[f.output] > gate*float64(d.reading.Table.Len())
		for _, a := range d.attempts(f, features(clues), failed[f.output] == 1, chance) {
			if better := d.try(ctx, a); better != nil {
				return better
			}
		}
		clueless++
	}
	return nil
}

// attempts lists the ways to explain a focus, the plainest first. Elements that are there already
// come before new ones, and deterministic ones before those that need chance.
func (d *draft) attempts(f focus, clues []int, worst, chance bool) []attempt {
	patience := automaton.P.Patience
	if !d.Thorough {
		patience = automaton.P.Y
	}
	var attempts []attempt
	row := d.exception(f)
	add := func(recipe Recipe, replaces []int, effort int) {
		if recipe.Blind && (d.sightedOnly || d.tried[fmt.Sprint("blind", recipe.Chance, f.output)]) {
			return
		}
		recipe.Drivers = slices.DeleteFunc(slices.Clone(recipe.Drivers), func(feature int) bool {
			kind, k := d.Split(feature)
			return kind == Hidden && slices.Contains(replaces, k)
		})
		if len(replaces) > 0 || len(d.hiddenFeatures()) < d.MaxElements {
			attempts = append(attempts, attempt{recipe, f.output, row, replaces, effort})
		}
	}
	used, actions := d.used(f.context), d.actions(f, clues)
	part := d.part(used)
	sighted := d.sighted(d.outputs[f.output])

	add(Recipe{Drivers: actions, Blind: true}, part, patience)
	if !d.Thorough && (!chance || !worst) {
		return attempts
	}
	if chance {
		add(Recipe{Drivers: actions, Chance: true, Blind: true}, nil, 1)
	}
	if d.sightedOnly && chance {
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
	if !chance && worst && d.Thorough {
		add(Recipe{Drivers: actions, Chance: true, Blind: true}, nil, 1)
	}
	var inContext []int
	for _, k := range used {
		inContext = append(inContext, d.Feature(Hidden, k))
	}
	var lists [][]int
	for _, more := range [][]int{nil, inContext, clues, {d.Feature(Result, f.output)}, d.sensors} {
		drivers := union(actions, more)
		if slices.ContainsFunc(lists, func(other []int) bool { return slices.Equal(drivers, other) }) {
			continue
		}
		lists = append(lists, drivers)
		if len(more) > 0 {
			add(Recipe{Drivers: drivers}, nil, patience/4)
		}
		if !chance || !worst {
			continue
		}
		if (len(more) > 0 || sighted) && !slices.ContainsFunc(drivers, d.is(Result)) {
			add(Recipe{Drivers: drivers, Chance: true}, nil, 1)
		}
		if len(used) > 0 && !slices.ContainsFunc(drivers, d.is(Result)) {
			add(Recipe{Drivers: drivers}, used, patience/4)
			add(Recipe{Drivers: drivers, Chance: true}, used, 0)
			add(Recipe{Drivers: drivers, Chance: true}, used, 1)
		}
	}
	return attempts
}

// actions returns the inputs that may drive an element: all, unless their combinations are too many.
func (d *draft) actions(f focus, clues []int) []int {
	all := d.Frame.features(Input, d.Inputs)
	if len(all) < 2 {
		return all
	}
	if _, ok := d.combine(all, d.mostEvents(all)/4); ok {
		return all
	}
	return slices.DeleteFunc(all, func(input int) bool {
		return !slices.Contains(clues, input) &&
			!slices.ContainsFunc(f.context, func(c schema.Condition) bool { return c.Feature == input })
	})
}

// try returns the draft that an attempt leads to, or nil if it saves no bits.
func (d *draft) try(ctx context.Context, a attempt) *draft {
	if len(a.replaces) > 0 && !d.untried(a.Recipe, d.versionsOf(a.replaces), a.effort) {
		return nil
	}
	began := time.Now()
	s, ok := d.deduce(ctx, a)
	if automaton.P.Debug > 0 {
		fmt.Fprintf(os.Stderr, "  n=%d out %d %+v replaces %v effort %d %v", d.reading.Table.Len(), a.output, a.Recipe, a.replaces, a.effort, time.Since(began))
		defer fmt.Fprintln(os.Stderr)
	}
	if !ok {
		return nil
	}
	r := d.revised(a.replaces, s)
	flat := r.bits()
	if d.Thorough || len(a.replaces) > 1 {
		r = r.factored(ctx, s.version)
	}
	if automaton.P.Debug > 0 {
		fmt.Fprintf(os.Stderr, " size %d: %.0f -> %.0f -> %.0f (%d) %v", slices.Max(s.values), d.bits(), flat, r.bits(), len(r.hiddenFeatures()), time.Since(began))
	}
	if r.bits() > d.bits()-1 {
		if a.Blind && r.bits() > 1.2*d.bits() && slices.ContainsFunc(d.outputs, d.sighted) && len(d.sensors) > 1 {
			d.untried("blind", a.Chance, a.output)
		}
		return nil
	}
	if !a.Chance && len(a.replaces) > 0 { // the search has done all it can for these
		var fresh []int
		for k, e := range r.live {
			if e.version >= s.version {
				fresh = append(fresh, k)
			}
		}
		d.untried(a.Recipe, r.versionsOf(fresh), a.effort)
	}
	return r
}

// factored returns the draft with the elements from a version on divided into smaller ones, as far
// as that saves bits.
func (d *draft) factored(ctx context.Context, version int) *draft {
	best := d
	for ctx.Err() == nil && len(d.hiddenFeatures()) < d.MaxElements && automaton.P.Only&2 == 0 {
		k := slices.IndexFunc(d.elements, func(e *element) bool { return e != nil && e.version == version && !e.Chance })
		if k < 0 {
			break
		}
		e := d.elements[k]
		if d.path(k).Size < 4 {
			break
		}
		p := d.pose(attempt{Recipe: e.Recipe, row: -1, replaces: []int{k}})
		if p == nil {
			break
		}
		first, second := automaton.Factor(p, d.rng)
		if first == nil {
			break
		}
		rest := supposition{&element{Recipe: e.Recipe}, renumber(second)}
		d = d.revised([]int{k}, supposition{&element{Recipe: e.Recipe}, renumber(first)}, rest)
		best.untried("factor", e.version)
		if version = rest.version; d.bits() < best.bits() {
			best = d
		} else if d.bits() > best.bits()*1.1 {
			break
		}
	}
	return best
}

// polish returns a draft with some element deduced anew or made deterministic, or nil. Each such
// deduction can show the trees a further driver, and so allow a better one.
func (d *draft) polish(ctx context.Context) *draft {
	for k, e := range d.live {
		if !e.Chance {
			if d.Thorough && d.untried("factor", e.version) {
				if r := d.factored(ctx, e.version); r != d {
					return r
				}
			}
			continue
		}
		recipes := []Recipe{{Drivers: e.Drivers}}
		if wide := union(e.Drivers, d.sensors); slices.ContainsFunc(d.outputs, d.sighted) {
			recipes = append(recipes, Recipe{Drivers: e.Drivers, Chance: true}, Recipe{Drivers: wide, Chance: true})
		}
		for _, recipe := range recipes {
			if r := d.try(ctx, attempt{Recipe: recipe, row: -1, replaces: []int{k}}); r != nil {
				return r
			}
		}
	}
	return nil
}

// economise returns a draft with fewer elements or values, or nil.
func (d *draft) economise(ctx context.Context) *draft {
	if len(d.hiddenFeatures()) > 8 || !d.Thorough && !d.chancy() {
		return nil
	}
	for k, e := range d.live {
		if d.untried("drop", e.version, len(d.hiddenFeatures())) {
			if r := d.revised([]int{k}); r.bits() < d.bits() {
				return r
			}
		}
		// With the sensors to drive it, a part may get by with less.
		if part := d.part([]int{k}); len(d.sensors) > 1 && (len(part) > 1 || d.path(k).Size > 2) {
			drivers := union(d.Frame.features(Input, d.Inputs), d.sensors)
			if r := d.try(ctx, attempt{Recipe: Recipe{Drivers: drivers}, row: -1, replaces: part, effort: 4}); r != nil {
				return r
			}
		}
	}
	return nil
}
