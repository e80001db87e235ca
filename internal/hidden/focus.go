package hidden

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// A focus is an unstable decider: one whose results are not all what it expects.
type focus struct {
	output  int
	context schema.Context
	decider *schema.Schema
	bits    float64 // that an explanation might save

	// The rest is filled in by openFoci.
	worst          bool // it has the most bits of its output's foci
	largeResidual  bool // much of its output is unexplained
	autoregressive bool // its output goes by the last step's outputs
	clues          []clue
	row            int   // one at which the decider is wrong
	actions        []int // the inputs that may drive an element for it
	used           []int // the elements in its context
	component      []int // those, and all that act together with them
	promising      bool  // it is worth one search for a machine
	stubborn       bool  // it is worth every search
}

// foci returns the unstable deciders, those with most to explain first.
func (c *candidate) foci() []focus {
	var foci []focus
	for j, tree := range c.outputs {
		for context, decider := range tree.Deciders(nil) {
			if decider.Exceptions() == 0 {
				continue
			}
			f := focus{output: j, context: context, decider: decider}
			for _, n := range decider.Kinds {
				f.bits += float64(n) * math.Log2(float64(decider.Support)/float64(n))
			}
			if !decider.Chance {
				f.bits *= mdl.NoisyFocus
			}
			foci = append(foci, f)
		}
	}
	slices.SortStableFunc(foci, func(a, b focus) int { return cmp.Compare(b.bits, a.bits) })
	return foci
}

// openFoci yields the foci that are new to this reflection, the worst first, with all that a proposer may
// want to know of them. It takes it that each was left unexplained if the next is called for.
func (c *candidate) openFoci(ctx context.Context) iter.Seq[focus] {
	const (
		mostPerOutput = 3 // foci that fail, before the output is left unpredictable
		mostClueless  = 3 // of all outputs, with nothing to suggest a hidden element
	)
	return func(yield func(focus) bool) {
		foci := c.foci()
		large := c.largeResiduals(foci)
		failed, clueless := make([]int, c.Outputs), 0
		for _, f := range foci {
			failed[f.output]++
			if failed[f.output] > mostPerOutput || c.race.closed(f.output) || ctx.Err() != nil {
				continue
			}
			read := c.reads(c.outputs[f.output])
			if c.untried(f.output, f.context, f.decider.Support, c.versionsOf(read)) {
				f.worst = failed[f.output] == 1
				f.largeResidual = large[f.output]
				if f.largeResidual || len(read) == 0 || c.Inputs > 1 {
					f.clues = c.clues(f)
				}
				f.promising = len(read) > 0 || len(f.clues) > 0 || clueless < mostClueless
				if !yield(c.examined(f)) {
					return
				}
			}
			clueless++
		}
	}
}

// examined returns a focus with what bears on it, and with whether it is stubborn.
func (c *candidate) examined(f focus) focus {
	const (
		mostApproximate = 5  // elements acting together that still leave much open are on the wrong track
		manyResults     = 16 // what decided among so many would have left a clue
	)
	f.row = c.exception(f)
	f.used, f.actions = c.used(f.context), c.actions(f)
	f.autoregressive = c.autoregressive(c.outputs[f.output])
	f.component = c.component(f.used)
	if f.autoregressive && len(f.used) == 0 && len(c.hiddenFeatures()) > 0 && f.row != noRow { // the sensors may be standing in for them
		tree := schema.Grow(c.withoutSensors(c.outputTask(f.output)))
		f.component = c.component(c.used(tree.Context(c.features, f.row)))
	}
	// A little that is unexplained suggests a state that is seldom reached, and more steps will bring
	// it out. Much suggests chance, or that the actions are not all that drives the element.
	due := c.Thorough || f.largeResidual && f.worst
	hopeless := len(f.component) >= mostApproximate || len(f.clues)+len(f.used) == 0 && len(f.decider.Counts) > manyResults
	f.stubborn = f.promising && due && !(f.largeResidual && hopeless)
	return f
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

// largeResiduals reports, for each output, whether its foci leave much unexplained.
func (c *candidate) largeResiduals(foci []focus) []bool {
	unexplained, large := make([]float64, c.Outputs), make([]bool, c.Outputs)
	for _, f := range foci {
		unexplained[f.output] += f.bits
	}
	for j, tree := range c.outputs {
		results := 0
		for _, decider := range tree.Deciders(nil) {
			results += decider.Support
		}
		large[j] = unexplained[j] > mdl.LargeResidual*float64(results)
	}
	return large
}

// within reports whether a row has a result for a focus's decider.
func (c *candidate) within(f focus, row int32) bool {
	return c.features[c.Feature(Result, f.output)].Rows[row] != experience.Missing &&
		c.outputs[f.output].DecideRow(c.features, int(row)) == f.decider
}

// fails reports whether a row within a focus has another result than its decider expects.
func (c *candidate) fails(f focus, row int32) bool {
	earlier := c.features[c.Feature(Previous, f.output)].Rows[row]
	return c.features[c.Feature(Result, f.output)].Rows[row] != f.decider.Expected(earlier)
}

// exception returns a row at which a focus's decider is wrong. It is picked at random, with a leaning
// to the inputs under which its results are most mixed, where noise is least likely to be the cause.
func (c *candidate) exception(f focus) int {
	task := c.task(f.output)
	inputs := func(row int32) (hash uint64) {
		for _, input := range c.features[:c.Inputs] {
			hash = mix(hash, uint64(input.Rows[row]))
		}
		return hash
	}
	var rows []int32
	steps, wrong := map[uint64]float64{}, map[uint64]float64{}
	for _, row := range task.Rows {
		if c.within(f, row) {
			steps[inputs(row)] += float64(task.Weights[row])
			if c.fails(f, row) {
				wrong[inputs(row)] += float64(task.Weights[row])
				rows = append(rows, row)
			}
		}
	}
	best, most := noRow, 0.0
	for _, row := range rows {
		n, w := steps[inputs(row)], wrong[inputs(row)]
		if promise := (min(w, n-w) + 0.01) / (n + 4) * (1 + c.rng.Float64()/2); promise > most {
			best = int(row)
			most = promise
		}
	}
	return best
}

// used returns the elements in a context.
func (c *candidate) used(context schema.Context) []int {
	var elements []int
	for _, condition := range context {
		if kind, k := c.Split(condition.Feature); kind == Hidden {
			elements = append(elements, k)
		}
	}
	slices.Sort(elements)
	return elements
}

// component returns some elements with all that act together with them: in one rule, or on one another.
func (c *candidate) component(elements []int) []int {
	var links [][]int
	for _, tree := range c.outputs {
		for context := range tree.Deciders(nil) {
			links = append(links, c.used(context))
		}
	}
	for k, e := range c.live {
		links = append(links, append(c.reads(e.update), k))
	}
	for size := 0; size < len(elements); {
		size = len(elements)
		for _, link := range links {
			if slices.ContainsFunc(link, func(k int) bool { return slices.Contains(elements, k) }) {
				elements = union(elements, link)
			}
		}
	}
	return elements
}
