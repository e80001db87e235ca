package hidden

import (
	"slices"

	"github.com/piaget/piaget/internal/bits"
	"github.com/piaget/piaget/internal/hidden/internal/automaton"
	"github.com/piaget/piaget/internal/schema"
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
	// Chance is easiest to understand, and to deduce, in an element that is a plain switch.
	const chanceValueBits = 32
	size := d.path(k).Size
	cost := 2*bits.Choice(size) + e.start.Bits() + e.update.Bits()
	if e.Chance {
		return cost - e.luck + chanceValueBits*float64(size-2)
	}
	if unstable(e.update) { // a discount on chance would pay for moving an output's randomness here
		return cost
	}
	return automaton.Discounted(cost, size)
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

// since returns the live elements from a version on.
func (d *draft) since(version int) []int {
	var elements []int
	for k, e := range d.live {
		if e.version >= version {
			elements = append(elements, k)
		}
	}
	return elements
}

func (d *draft) versionsOf(elements []int) []int {
	var versions []int
	for _, k := range elements {
		versions = append(versions, d.elements[k].version)
	}
	return versions
}

func (d *draft) featuresOf(elements []int) []int {
	var features []int
	for _, k := range elements {
		features = append(features, d.Feature(Hidden, k))
	}
	return features
}

// hiddenFeatures returns the features of the live elements.
func (d *draft) hiddenFeatures() []int { return d.featuresOf(d.since(0)) }

func (d *draft) readsAny(tree *schema.Schema, elements []int) bool {
	return slices.ContainsFunc(d.reads(tree), func(k int) bool { return slices.Contains(elements, k) })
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
	gone, added := d.featuresOf(replaced), []int(nil)
	for _, k := range replaced {
		r.elements[k] = nil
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
		} else if d.readsAny(e.update, replaced) || e.Chance && len(added) > 0 {
			heir := *e
			heir.Drivers = union(slices.DeleteFunc(slices.Clone(e.Drivers), func(f int) bool { return slices.Contains(gone, f) }), added)
			r.versions++
			heir.version, r.elements[k] = r.versions, &heir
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
