package hidden

import (
	"slices"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/schema"
)

// A draft is a theory under revision, with each element's deduced values. Drafts share whatever a
// revision leaves as it was.
type draft struct {
	*study
	features []schema.Variable
	outputs  []*schema.Schema
	elements []*element // nil where one has been dropped
}

// An element is one supposed in a draft. Its values are among the draft's features.
type element struct {
	Recipe
	start, update *schema.Schema
	// luck is what the trees overpay for values that were drawn and not deduced.
	luck float64
	// version tells apart the elements of one reflection.
	version int
}

func (d *draft) bits() float64 {
	total := 0.0
	for _, tree := range d.outputs {
		total += tree.Bits()
	}
	for k, e := range d.live {
		total += d.elementBits(k, e)
	}
	return total
}

func (d *draft) elementBits(k int, e *element) float64 {
	size := d.path(k).Size
	// Its size is named, and any numbering of its values would do as well.
	return 2*bits.Choice(size) - bits.Orders(size) + e.start.Bits() + e.update.Bits() - e.luck
}

// live yields the elements that have not been dropped.
func (d *draft) live(yield func(int, *element) bool) {
	for k, e := range d.elements {
		if e != nil && !yield(k, e) {
			return
		}
	}
}

func (d *draft) path(k int) schema.Variable { return d.features[d.Feature(Hidden, k)] }

// hiddenFeatures returns the features of the live elements.
func (d *draft) hiddenFeatures() []int {
	var features []int
	for k := range d.live {
		features = append(features, d.Feature(Hidden, k))
	}
	return features
}

// reads returns the elements that a tree reads.
func (d *draft) reads(tree *schema.Schema) []int {
	var elements []int
	for _, feature := range tree.Features() {
		if kind, k := d.Split(feature); kind == Hidden {
			elements = append(elements, k)
		}
	}
	return elements
}

func (d *draft) readsAny(tree *schema.Schema, elements []int) bool {
	return slices.ContainsFunc(d.reads(tree), func(k int) bool { return slices.Contains(elements, k) })
}

// outputTask is the task of predicting an output from every feature that it may read.
func (d *draft) outputTask(j int) schema.Task {
	task := d.reading.Task(j)
	own := d.Feature(Previous, j)
	others := slices.DeleteFunc(d.Frame.features(Previous, d.Outputs), func(f int) bool { return f == own })
	task.Features, task.Earlier = d.features, d.features[own].Rows
	task.Context = slices.Concat(d.hiddenFeatures(), []int{own}, others)
	task.Choices, task.Doubt = d.choices, d.doubts[j]
	return task
}

// anticipate grows the trees that give an element its values: the paper's abstract anticipation.
func (d *draft) anticipate(k int) {
	e, own, runs := *d.elements[k], d.Feature(Hidden, k), d.reading.Table.Runs
	task := d.reading.Task(0)
	task.Features, task.Choices, task.Doubt = d.features, d.choices+d.Outputs, d.updateDoubt()
	task.Target, task.Earlier = lag(d.features[own], runs, -1), d.features[own].Rows
	task.Context = []int{own}
	for _, f := range slices.Concat(e.Drivers, d.hiddenFeatures(), d.Frame.features(Previous, 2*d.Outputs)) {
		if f >= d.Inputs && !slices.Contains(task.Context, f) {
			task.Context = append(task.Context, f)
		}
	}
	e.update = schema.Grow(task)

	start := schema.Task{Target: d.features[own], Doubt: task.Doubt}
	for _, run := range runs {
		if run.Starts {
			start.Rows = append(start.Rows, int32(run.From))
		}
	}
	e.start = schema.Grow(start)
	d.elements[k] = &e
}

// regrow grows every tree anew.
func (d *draft) regrow() {
	for j := range d.outputs {
		d.outputs[j] = schema.Grow(d.outputTask(j))
	}
	for k := range d.live {
		d.anticipate(k)
	}
	d.dropUnread()
}

func (d *draft) clone() *draft {
	return &draft{d.study, slices.Clone(d.features), slices.Clone(d.outputs), slices.Clone(d.elements)}
}

// set puts an element and its values in a place, or with nil drops the one that is there. It leaves
// the trees as they are.
func (d *draft) set(k int, e *element, values []Value) {
	if k == len(d.elements) {
		d.elements, d.features = append(d.elements, nil), append(d.features, schema.Variable{})
	}
	d.elements[k] = e
	if e != nil {
		d.versions++
		e.version = d.versions
		d.features[d.Feature(Hidden, k)] = schema.Variable{Rows: values, Size: int(slices.Max(values))}
		return
	}
	for i, other := range d.live {
		if at := slices.Index(other.Drivers, d.Feature(Hidden, k)); at >= 0 {
			kept := *other
			kept.Drivers = slices.Delete(slices.Clone(kept.Drivers), at, at+1)
			d.elements[i] = &kept
		}
	}
}

// revised returns the draft with some elements replaced by one, or by none if e is nil.
func (d *draft) revised(replaced []int, e *element, values []Value) *draft {
	r := d.clone()
	for _, k := range replaced {
		r.set(k, nil, nil)
	}
	place := -1
	if e != nil {
		place = slices.Index(append(slices.Clip(r.elements), nil), nil)
		r.set(place, e, values)
	}
	for j, tree := range d.outputs {
		task := r.outputTask(j)
		if d.readsAny(tree, replaced) {
			r.outputs[j] = schema.Grow(task)
		} else if e != nil && unstable(tree) {
			// Only the new element can make a difference to this tree.
			read := append(tree.Features(), d.Feature(Hidden, place))
			task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return !slices.Contains(read, f) })
			if grown := schema.Grow(task); grown.Bits() < tree.Bits() {
				r.outputs[j] = grown
			}
		}
	}
	for k, other := range r.live {
		if k == place || d.readsAny(other.update, replaced) {
			r.anticipate(k)
		}
	}
	r.dropUnread()
	return r
}

func unstable(tree *schema.Schema) bool {
	for _, decider := range tree.Deciders(nil) {
		if decider.Exceptions() > 0 {
			return true
		}
	}
	return false
}

// dropUnread drops the elements that no output depends on.
func (d *draft) dropUnread() {
	read := make([]bool, len(d.elements))
	for trees := slices.Clone(d.outputs); len(trees) > 0; trees = trees[1:] {
		for _, k := range d.reads(trees[0]) {
			if !read[k] {
				read[k], trees = true, append(trees, d.elements[k].update)
			}
		}
	}
	for k := range d.live {
		if !read[k] {
			d.set(k, nil, nil)
		}
	}
}
