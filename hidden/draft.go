package hidden

import (
	"slices"

	"github.com/piaget/piaget/hidden/internal/automaton"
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
	distinct *distinct  // found when first needed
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
	cost := 2*bits.Choice(size) - bits.Orders(size) + e.start.Bits() + e.update.Bits() - e.luck
	if e.Chance { // chance is easiest to understand, and to deduce, in an element that is a plain switch
		cost += 32 * float64(size-2)
	}
	return cost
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

// next returns an element's value after each of some rows. It is missing where the run ends.
func (d *draft) next(k int, rows []int32) schema.Variable {
	path := d.path(k)
	next := schema.Variable{Rows: make([]Value, len(path.Rows)), Size: path.Size}
	for _, row := range rows {
		if !d.ends[row] {
			next.Rows[row] = path.Rows[row+1]
		}
	}
	return next
}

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
	task := d.task(j)
	task.Context = slices.Concat(d.hiddenFeatures(), d.sensors)
	if own := d.Feature(Previous, j); slices.Contains(d.sensors, own) {
		task.Earlier = d.features[own].Rows
		others := slices.DeleteFunc(slices.Clone(d.sensors), func(f int) bool { return f == own })
		task.Context = slices.Concat(d.hiddenFeatures(), []int{own}, others)
	}
	task.Choices, task.Doubt = d.choices, d.doubts[j]
	return task
}

// grow grows an output's tree. The last step's outputs often echo the hidden state, and can lure a
// greedy search away from it, so a tree that reads both has to beat one that does without them.
func (d *draft) grow(task schema.Task) *schema.Schema {
	tree := schema.Grow(task)
	if d.sighted(tree) && len(d.hiddenFeatures()) > 0 {
		if blind := schema.Grow(d.blinded(task)); blind.Bits() < tree.Bits()+automaton.P.Echo {
			return blind
		}
	}
	return tree
}

// blinded returns a task without the last step's outputs.
func (d *draft) blinded(task schema.Task) schema.Task {
	task.Context, task.Earlier = slices.DeleteFunc(slices.Clone(task.Context), d.is(Previous)), nil
	return task
}

// sighted reports whether a tree goes by the last step's outputs.
func (d *draft) sighted(tree *schema.Schema) bool {
	for _, s := range tree.Excited(nil) {
		if s.Unchanged > 0 || !s.IsDecider() && d.is(Previous)(s.Feature) {
			return true
		}
	}
	return false
}

// anticipate grows the trees that give an element its values: the paper's abstract anticipation.
// The element's drivers become the inputs and whatever else its update turns out to need.
func (d *draft) anticipate(k int) {
	e, own, runs := *d.elements[k], d.Feature(Hidden, k), d.reading.Table.Runs
	task := d.task(0)
	task.Choices, task.Doubt = d.choices, d.updateDoubt()
	task.Target, task.Earlier = d.next(k, task.Rows), d.path(k).Rows
	candidates := e.Drivers
	if e.Chance { // its values were drawn with the results in view, and may betray a further driver
		candidates = slices.Concat(e.Drivers, d.hiddenFeatures(), d.sensors)
	}
	task.Context = []int{own}
	for _, f := range candidates {
		if f >= d.Inputs && !slices.Contains(task.Context, f) {
			task.Context = append(task.Context, f)
		}
	}
	e.update = schema.Grow(task)
	e.Drivers = union(
		slices.DeleteFunc(slices.Clone(e.Drivers), func(f int) bool { return f >= d.Inputs }),
		slices.DeleteFunc(e.update.Features(), func(f int) bool { return f == own }))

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
		d.outputs[j] = d.grow(d.outputTask(j))
	}
	for k := range d.live {
		d.anticipate(k)
	}
	d.dropUnread()
}

func (d *draft) clone() *draft {
	return &draft{d.study, slices.Clone(d.features), slices.Clone(d.outputs), slices.Clone(d.elements), nil}
}

// set puts an element and its values in a place, and leaves the trees as they are.
func (d *draft) set(k int, e *element, values []Value) {
	if k == len(d.elements) {
		d.elements, d.features = append(d.elements, nil), append(d.features, schema.Variable{})
	}
	d.versions++
	e.version, d.elements[k], d.distinct = d.versions, e, nil
	d.features[d.Feature(Hidden, k)] = schema.Variable{Rows: values, Size: int(slices.Max(values))}
}

// A supposition is an element with its values.
type supposition struct {
	*element
	values []Value
}

// revised returns the draft with some elements replaced by others, each of which may be driven by
// those before it.
func (d *draft) revised(replaced []int, supposed ...supposition) *draft {
	r := d.clone()
	var gone, added []int // features
	for _, k := range replaced {
		r.elements[k], gone = nil, append(gone, d.Feature(Hidden, k))
	}
	for _, s := range supposed {
		place := slices.Index(append(slices.Clip(r.elements), nil), nil)
		s.Drivers = union(s.Drivers, added)
		r.set(place, s.element, s.values)
		added = append(added, d.Feature(Hidden, place))
	}
	for j, tree := range d.outputs {
		task := r.outputTask(j)
		if d.readsAny(tree, replaced) {
			r.outputs[j] = r.grow(task)
		} else if len(added) > 0 && (unstable(tree) || d.sighted(tree)) {
			// Only a new element can make a difference to this tree.
			read := append(tree.Features(), added...)
			task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return !slices.Contains(read, f) })
			if grown := r.grow(task); grown.Bits() < tree.Bits() {
				r.outputs[j] = grown
			}
		}
	}
	for k, e := range r.live {
		if slices.Contains(added, d.Feature(Hidden, k)) {
			r.anticipate(k)
		} else if d.readsAny(e.update, replaced) {
			heir := *e
			heir.Drivers = union(slices.DeleteFunc(slices.Clone(e.Drivers), func(f int) bool { return slices.Contains(gone, f) }), added)
			r.elements[k] = &heir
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
			d.elements[k] = nil
		}
	}
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}
