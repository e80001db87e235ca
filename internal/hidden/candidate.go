package hidden

import (
	"slices"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/schema"
)

// A candidate is a theory under revision, with each element's value at each row. Candidates share whatever
// a revision leaves as it was.
type candidate struct {
	*search
	features []schema.Variable
	outputs  []*schema.Schema
	elements []*element // nil where one has been dropped
	distinct *distinct  // found when first needed
	// inputOnly holds, by output, the trees without the sensors that have been needed.
	inputOnly map[int]*schema.Schema
}

// An element is a hidden variable of a candidate. Its values are among the candidate's features.
type element struct {
	Recipe
	start, update *schema.Schema
	// bitsBack is what the trees overpay for values that were drawn and not deduced.
	bitsBack float64
	// fitted is the large HMM that they were drawn from, or nil.
	fitted *fitted
	// version tells apart the elements of one reflection.
	version int
	// sequels has, for rows that end a run, a row with the value that would have followed. Only advice tells.
	sequels map[int32]int32
}

func (c *candidate) bits() float64 {
	total := 0.0
	for _, tree := range c.outputs {
		total += tree.Bits()
	}
	for k, e := range c.live {
		total += c.elementBits(k, e)
	}
	return total
}

func (c *candidate) elementBits(k int, e *element) float64 {
	size := c.path(k).Size
	cost := 2*mdl.Choice(size) + e.start.Bits() + e.update.Bits()
	if e.Chance {
		return cost - e.bitsBack + mdl.StochasticValue*float64(size-2)
	}
	if unstable(e.update) { // a discount on chance would pay for moving an output's randomness here
		return cost
	}
	return mdl.Deterministic(cost, size)
}

// live yields the elements that have not been dropped.
func (c *candidate) live(yield func(int, *element) bool) {
	for k, e := range c.elements {
		if e != nil && !yield(k, e) {
			return
		}
	}
}

func (c *candidate) path(k int) schema.Variable { return c.features[c.Feature(Hidden, k)] }

// next returns an element's value after each of some rows. It is missing where the run ends.
func (c *candidate) next(k int, rows []int32) schema.Variable {
	path := c.path(k)
	next := schema.Variable{Rows: make([]Value, len(path.Rows)), Size: path.Size}
	for _, row := range rows {
		if !c.ends[row] {
			next.Rows[row] = path.Rows[row+1]
		} else if sequel, ok := c.elements[k].sequels[row]; ok {
			next.Rows[row] = path.Rows[sequel]
		}
	}
	return next
}

func (c *candidate) liveElements() []int { return c.since(0) }

// since returns the live elements from a version on.
func (c *candidate) since(version int) []int {
	var elements []int
	for k, e := range c.live {
		if e.version >= version {
			elements = append(elements, k)
		}
	}
	return elements
}

func (c *candidate) versionsOf(elements []int) []int {
	var versions []int
	for _, k := range elements {
		versions = append(versions, c.elements[k].version)
	}
	return versions
}

func (c *candidate) featuresOf(elements []int) []int { return c.featuresOfKind(Hidden, elements) }

// hiddenFeatures returns the features of the live elements.
func (c *candidate) hiddenFeatures() []int { return c.featuresOf(c.liveElements()) }

func (c *candidate) readsAny(tree *schema.Schema, elements []int) bool {
	return slices.ContainsFunc(c.reads(tree), func(k int) bool { return slices.Contains(elements, k) })
}

func (c *candidate) clone() *candidate {
	return &candidate{search: c.search, features: slices.Clone(c.features), outputs: slices.Clone(c.outputs), elements: slices.Clone(c.elements)}
}

// set puts an element and its values in a place, and leaves the trees as they are.
func (c *candidate) set(k int, e *element, values []Value) {
	if k == len(c.elements) {
		c.elements = append(c.elements, nil)
		c.features = append(c.features, schema.Variable{})
	}
	c.versions++
	e.version = c.versions
	c.elements[k] = e
	c.distinct = nil
	c.features[c.Feature(Hidden, k)] = schema.Variable{Rows: values, Size: int(slices.Max(values))}
}

// A newElement is an element with its values, and no trees yet.
type newElement struct {
	*element
	values []Value
}

// add sets an element in the first free place, which it returns.
func (c *candidate) add(e newElement) int {
	place := slices.Index(append(slices.Clip(c.elements), nil), nil)
	c.set(place, e.element, e.values)
	return place
}

// revised returns the candidate with some elements replaced by others, each of which may be driven by
// those before it.
func (c *candidate) revised(replaced []int, adds ...newElement) *candidate {
	r := c.clone()
	gone, added := c.featuresOf(replaced), []int(nil)
	for _, k := range replaced {
		r.elements[k] = nil
	}
	for _, s := range adds {
		s.Drivers = union(s.Drivers, added)
		added = append(added, c.Feature(Hidden, r.add(s)))
	}
	r.outputs = r.growEach(func(j int) *schema.Schema {
		tree, task := c.outputs[j], r.outputTask(j)
		if c.readsAny(tree, replaced) {
			return r.grow(task)
		}
		if len(added) > 0 && (unstable(tree) || c.autoregressive(tree)) {
			// Only a new element can make a difference to this tree.
			read := append(tree.Features(), added...)
			task.Context = slices.DeleteFunc(task.Context, func(f int) bool { return !slices.Contains(read, f) })
			if grown := r.grow(task); grown.Bits() < tree.Bits() {
				return grown
			}
		}
		return tree
	})
	for k, e := range r.live {
		if slices.Contains(added, c.Feature(Hidden, k)) {
			r.anticipate(k)
		} else if c.readsAny(e.update, replaced) || e.Chance && len(added) > 0 {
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
func (c *candidate) dropUnread() {
	read := make([]bool, len(c.elements))
	for trees := slices.Clone(c.outputs); len(trees) > 0; trees = trees[1:] {
		for _, k := range c.reads(trees[0]) {
			if !read[k] {
				read[k] = true
				trees = append(trees, c.elements[k].update)
			}
		}
	}
	for k, e := range c.live {
		if !read[k] && !(e.Latch && c.Planning) {
			c.elements[k] = nil
		}
	}
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// uncertain reports whether an element's update is left to chance, or has exceptions.
func (e *element) uncertain() bool { return e.Chance || unstable(e.update) }

// approximate reports whether an element leans on chance or on the sensors.
func (c *candidate) approximate(k int) bool {
	return c.elements[k].uncertain() || !c.elements[k].InputOnly
}
