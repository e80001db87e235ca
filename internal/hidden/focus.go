package hidden

import (
	"cmp"
	"math"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/schema"
)

// A focus is an unstable decider: one whose results are not all what it expects.
type focus struct {
	output  int
	context schema.Context
	decider *schema.Schema
	bits    float64 // that an explanation might save

	worst bool // of its output's foci
	much  bool // of its output is unexplained
	clues []clue
}

// foci returns the unstable deciders, those with most to explain first.
func (d *draft) foci() []focus {
	var foci []focus
	for j, tree := range d.outputs {
		for context, decider := range tree.Deciders(nil) {
			if decider.Exceptions() == 0 {
				continue
			}
			f := focus{output: j, context: context, decider: decider}
			for _, n := range decider.Kinds {
				f.bits += float64(n) * math.Log2(float64(decider.Support)/float64(n))
			}
			if !decider.Chance {
				f.bits /= 8 // it may be noise
			}
			foci = append(foci, f)
		}
	}
	slices.SortStableFunc(foci, func(a, b focus) int { return cmp.Compare(b.bits, a.bits) })
	return foci
}

// within reports whether a row has a result for a focus's decider.
func (d *draft) within(f focus, row int32) bool {
	return d.features[d.Feature(Result, f.output)].Rows[row] != experience.Missing &&
		d.outputs[f.output].DecideRow(d.features, int(row)) == f.decider
}

// fails reports whether a row within a focus has another result than its decider expects.
func (d *draft) fails(f focus, row int32) bool {
	earlier := d.features[d.Feature(Previous, f.output)].Rows[row]
	return d.features[d.Feature(Result, f.output)].Rows[row] != f.decider.Expected(earlier)
}

// exception returns a row at which a focus's decider is wrong. It is picked at random, with a leaning
// to the inputs under which its results are most mixed, where noise is least likely to be the cause.
func (d *draft) exception(f focus) int {
	task := d.task(f.output)
	inputs := func(row int32) (hash uint64) {
		for _, input := range d.features[:d.Inputs] {
			hash = mix(hash, uint64(input.Rows[row]))
		}
		return hash
	}
	var rows []int32
	steps, wrong := map[uint64]float64{}, map[uint64]float64{}
	for _, row := range task.Rows {
		if d.within(f, row) {
			if steps[inputs(row)] += float64(task.Weights[row]); d.fails(f, row) {
				wrong[inputs(row)] += float64(task.Weights[row])
				rows = append(rows, row)
			}
		}
	}
	best, most := noRow, 0.0
	for _, row := range rows {
		n, w := steps[inputs(row)], wrong[inputs(row)]
		if promise := (min(w, n-w) + 0.01) / (n + 4) * (1 + d.rng.Float64()/2); promise > most {
			best, most = int(row), promise
		}
	}
	return best
}

// used returns the elements in a context.
func (d *draft) used(context schema.Context) []int {
	var elements []int
	for _, condition := range context {
		if kind, k := d.Split(condition.Feature); kind == Hidden {
			elements = append(elements, k)
		}
	}
	slices.Sort(elements)
	return elements
}

// part returns some elements with all that act together with them: in one rule, or on one another.
func (d *draft) part(elements []int) []int {
	var bonds [][]int
	for _, tree := range d.outputs {
		for context := range tree.Deciders(nil) {
			bonds = append(bonds, d.used(context))
		}
	}
	for k, e := range d.live {
		bonds = append(bonds, append(d.reads(e.update), k))
	}
	for size := 0; size < len(elements); {
		size = len(elements)
		for _, bond := range bonds {
			if slices.ContainsFunc(bond, func(k int) bool { return slices.Contains(elements, k) }) {
				elements = union(elements, bond)
			}
		}
	}
	return elements
}
