package hidden

// One large HMM for the whole state. Where transitions are left to chance and states look alike, as in a
// slippery maze, no small element explains much alone, and adding one after another yields a patchwork.

import (
	"context"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/hidden/internal/markov"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// leastRows is the number of rows from which a large HMM may pay for its transitions.
const leastRows = 256

// A scope is the part of a system that a large HMM is to model.
type scope struct {
	inputs, outputs []int
	replaces        []int // elements
}

// largeHMMForPlan proposes one element for all of the state, which a plan needs at every reflection.
func largeHMMForPlan(ctx context.Context, c *candidate) iter.Seq[proposal] {
	if !c.Planning || c.deterministic() {
		return offer()
	}
	all := scope{c.inputs(), c.allOutputs(), c.liveElements()}
	p := c.wholeProblem(all)
	if p == nil {
		return offer()
	}
	if len(c.ends) > manyRows {
		c.hmmsLeft = 0
	}
	whole := c.fitWhole(ctx, p, all)
	if whole.values == nil {
		return offer()
	}
	return offer(proposal{replaces: all.replaces, adds: []newElement{whole}})
}

// largeHMM ends the race, and proposes one element in place of what small ones have found.
func largeHMM(ctx context.Context, c *candidate) iter.Seq[proposal] {
	if c.Thorough || c.decoding.Theory.wholeElement() >= 0 {
		c.startRace(ctx, true)
	}
	r := c.race
	c.race = nil
	switch {
	case r == nil || r.rival == nil || r.goal >= c.bitsOf(r.outputs):
		return offer()
	case c == r.from:
		return offer(proposal{rival: r.rival})
	}
	whole := newElement{new(*r.whole.element), r.whole.values}
	return offer(proposal{replaces: c.behind(r.outputs), adds: []newElement{whole}})
}

// unexplainedScope returns the outputs that call for a large HMM, with all that acts together with them.
func (c *candidate) unexplainedScope() (s scope) {
	const mostTested = 3 // outputs without an element, since the test grows trees
	foci, tested := c.foci(), 0
	large := c.largeResiduals(foci)
	if theory := c.decoding.Theory; theory.wholeElement() >= 0 {
		for j, o := range theory.Outputs {
			if slices.Contains(c.reads(o.Tree), theory.wholeElement()) {
				s.outputs = append(s.outputs, j)
			}
		}
		s.replaces = c.behind(s.outputs)
	}
	for _, f := range foci {
		if !large[f.output] {
			continue
		}
		large[f.output] = false // its worst focus speaks for it
		elements := c.component(c.reads(c.outputs[f.output]))
		// Where history predicts nothing, what is left is noise.
		if len(elements) == 0 {
			tested++
			if tested > mostTested || len(c.clues(f)) == 0 {
				continue
			}
		}
		s.outputs = append(s.outputs, f.output)
		s.replaces = union(s.replaces, elements)
	}
	for j, tree := range c.outputs {
		if c.readsAny(tree, s.replaces) {
			s.outputs = append(s.outputs, j)
		}
	}
	s.outputs = union(s.outputs, nil)
	s.inputs = c.inputsOf(s.outputs, s.replaces)
	return s
}

// inputsOf returns the inputs that the trees of some outputs and elements read.
func (c *candidate) inputsOf(outputs, elements []int) (inputs []int) {
	note := func(tree *schema.Schema) {
		inputs = union(inputs, slices.DeleteFunc(tree.Features(), func(f int) bool { return f >= c.Inputs }))
	}
	for _, j := range outputs {
		note(c.outputs[j])
	}
	for _, k := range elements {
		note(c.elements[k].update)
	}
	return inputs
}

// wholeProblem returns the problem of finding the whole state of a scope, or nil if chance or elements are
// ruled out, or the scope shows too much.
func (c *candidate) wholeProblem(s scope) *markov.Problem {
	const mostKinds = 512
	if c.strict() || c.MaxElements < 1 || len(c.decoding.Rows) < leastRows {
		return nil
	}
	kinds := func(features []int, most int) []int32 {
		if numbers, ok := c.combine(features, most); ok && int(slices.Max(numbers)) < most {
			return numbers
		}
		return nil
	}
	sensors := slices.DeleteFunc(c.featuresOfKind(Previous, s.outputs), func(f int) bool { return !slices.Contains(c.sensors, f) })
	actions := kinds(s.inputs, mostKinds)
	results := kinds(c.featuresOfKind(Result, s.outputs), mostKinds)
	seen := kinds(sensors, markov.MostStates)
	if actions == nil || results == nil || seen == nil {
		return nil
	}
	p := &markov.Problem{Runs: c.decoding.Table.Runs, Actions: c.masked(actions), Results: c.masked(results), Observed: renumber(seen), Thorough: c.Thorough}
	if k := c.decoding.Theory.wholeElement(); k >= 0 {
		p.Start = c.decoding.Features[c.Feature(Hidden, k)].Rows
	}
	return p
}

// fitWhole returns one element for a scope's state. It has no values if the HMM finds none.
func (c *candidate) fitWhole(ctx context.Context, p *markov.Problem, s scope) newElement {
	c.wholeTried = true
	path := markov.Fit(ctx, *p, c.rng)
	if path.States == nil || ctx.Err() != nil {
		return newElement{}
	}
	c.memoryDue = true
	if c.Planning {
		path.BitsBack += mdl.PlanArc * float64(max(len(path.Arcs)-mdl.PlanArcsInFull, 0))
	}
	recipe := Recipe{Drivers: union(s.inputs, c.featuresOfKind(Result, s.outputs)), Chance: true, InputOnly: true, Whole: true}
	return newElement{&element{Recipe: recipe, bitsBack: path.BitsBack, fitted: &fitted{s, path.Arcs}}, renumber(path.States)}
}

// wholeElement returns the element that came from a large HMM, or -1.
func (t *Theory) wholeElement() int {
	return slices.IndexFunc(t.Elements, func(e Element) bool { return e.Whole })
}

func (f Frame) allOutputs() []int {
	outputs := make([]int, f.Outputs)
	for j := range outputs {
		outputs[j] = j
	}
	return outputs
}

// masked returns a number for each row, with those of the rows that do not count made one that says nothing.
func (c *candidate) masked(numbers []int32) []int32 {
	masked := make([]int32, len(numbers))
	for _, row := range c.decoding.Rows {
		masked[row] = numbers[row] + 1
	}
	return masked
}

// sensorMemory follows a large HMM, and proposes a memory of what was seen. To carry a clue a long way, one
// element for the whole state would need a twin for each state on the way.
func sensorMemory(ctx context.Context, c *candidate) iter.Seq[proposal] {
	const mostPerOutput, mostTries, patience = 2, 4, 4
	if !c.memoryDue {
		return offer()
	}
	c.memoryDue = false
	return func(yield func(proposal) bool) {
		tried, tries := make([]int, c.Outputs), 0
		for _, f := range c.foci() {
			// A plan is made at every reflection, and cares only for what it earns.
			idle := c.Planning && !slices.Contains(c.RewardOutputs, f.output)
			if idle || !f.decider.Chance || tried[f.output] == mostPerOutput || tries == mostTries {
				continue
			}
			tried[f.output]++
			tries++
			f.row = c.exception(f)
			for p := range c.explaining(ctx, f, attempt{Recipe: Recipe{Drivers: c.sensors}, patience: patience, limitGrowth: true}) {
				if !yield(p) {
					return
				}
			}
		}
	}
}
