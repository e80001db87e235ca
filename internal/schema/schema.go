// Package schema holds CALM's schematic trees and the search that grows them.
//
// A schema is context + action -> expectation (section 4 of the paper). The root leaves context and
// action wholly undefined, each level defines one more element of either, and the leaves are the
// deciders. We keep one tree for each predicted variable where the paper keeps one for the whole
// expectation vector, so that a distinction made for one sensor does not thin out the evidence for
// the others. The package knows the elements of context and action only as numbered features.
package schema

import (
	"errors"
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Value is a value of a feature or of the predicted variable.
type Value = experience.Value

// A Schema is a node of a schematic tree. It is either differentiated, or a decider.
type Schema struct {
	// Feature is the element that tells the branches apart.
	Feature  int      `json:"feature,omitempty"`
	Branches []Branch `json:"branches,omitempty"`
	// Expectation is a decider's.
	Expectation

	route    []*Schema // by value of Feature
	broadest []Branch  // those with most values
	values   int       // in all branches
	bits     float64
}

// A Branch is the more specific schema for some values of its parent's feature.
type Branch struct {
	Values []Value `json:"values"`
	Schema *Schema `json:"schema"`
}

// IsDecider reports whether s is a leaf, which CALM calls a decider.
func (s *Schema) IsDecider() bool { return len(s.Branches) == 0 }

// Bits is the length of a grown schema's description, with that of the results it was grown on.
func (s *Schema) Bits() float64 { return s.bits }

// Child returns the branch for a value of the schema's feature, or nil if the value was never met here.
func (s *Schema) Child(v Value) *Schema {
	if int(v) < len(s.route) {
		return s.route[v]
	}
	return nil
}

// Guesses yields the branches that a value never met here is likeliest to behave like, each with its
// probability. That goes by the number of values and not of steps, since a rare situation is more
// like other rare ones than like a common one.
func (s *Schema) Guesses(yield func(*Schema, float64) bool) {
	for _, b := range s.broadest {
		if !yield(b.Schema, float64(len(b.Values))/float64(s.values)) {
			return
		}
	}
}

// Likeliest returns the branch for a value or, failing that, the best guess.
func (s *Schema) Likeliest(v Value) *Schema {
	if child := s.Child(v); child != nil {
		return child
	}
	return s.broadest[0].Schema
}

// Decide returns the decider for a situation, given as a value for each feature.
func (s *Schema) Decide(situation []Value) *Schema {
	for !s.IsDecider() {
		s = s.Likeliest(situation[s.Feature])
	}
	return s
}

// DecideRow is Decide for a row of a table.
func (s *Schema) DecideRow(features []Variable, row int) *Schema {
	for !s.IsDecider() {
		s = s.Likeliest(features[s.Feature].Rows[row])
	}
	return s
}

// A Condition defines one element of a context or action: the feature has one of these values.
type Condition struct {
	Feature int
	Values  []Value
}

// A Context is a schema's context and action vectors. A feature without a condition is undefined (#).
type Context []Condition

// Context returns the context of a row's decider, narrowed to the row's own values.
func (s *Schema) Context(features []Variable, row int) Context {
	var context Context
	for !s.IsDecider() {
		v := features[s.Feature].Rows[row]
		context = append(context, Condition{s.Feature, []Value{v}})
		s = s.Likeliest(v)
	}
	return context
}

// Defines reports whether the context has a condition on a feature.
func (c Context) Defines(feature int) bool {
	return slices.ContainsFunc(c, func(condition Condition) bool { return condition.Feature == feature })
}

func (c Context) allows(feature int, values []Value) bool {
	for _, condition := range c {
		if condition.Feature == feature {
			return slices.ContainsFunc(values, func(v Value) bool { return slices.Contains(condition.Values, v) })
		}
	}
	return true
}

// Excited, in CALM's word, yields each schema that is compatible with a partly defined situation,
// parents first, with its own context.
func (s *Schema) Excited(by Context) iter.Seq2[Context, *Schema] {
	return func(yield func(Context, *Schema) bool) { s.excite(by, nil, yield) }
}

func (s *Schema) excite(by, own Context, yield func(Context, *Schema) bool) bool {
	if !yield(own, s) {
		return false
	}
	for _, b := range s.Branches {
		if by.allows(s.Feature, b.Values) && !b.Schema.excite(by, append(slices.Clip(own), Condition{s.Feature, b.Values}), yield) {
			return false
		}
	}
	return true
}

// Deciders yields the excited schemas that are deciders. With no context, that is all of them.
func (s *Schema) Deciders(by Context) iter.Seq2[Context, *Schema] {
	return func(yield func(Context, *Schema) bool) {
		for context, schema := range s.Excited(by) {
			if schema.IsDecider() && !yield(context, schema) {
				return
			}
		}
	}
}

// Features returns the features that the tree reads, in ascending order.
func (s *Schema) Features() []int {
	var features []int
	for _, schema := range s.Excited(nil) {
		if !schema.IsDecider() {
			features = append(features, schema.Feature)
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// WithoutOdds returns a copy of the tree in which each result left to chance has been seen once.
func (s *Schema) WithoutOdds() *Schema {
	even := *s
	if s.Chance {
		even.Counts = slices.Clone(s.Counts)
		even.Changes = slices.Clone(s.Changes)
		even.Support = len(s.Counts) + len(s.Changes)
		for i := range even.Changes {
			even.Changes[i].N = 1
		}
		for i := range even.Counts {
			even.Counts[i].N = 1
		}
	}
	even.Branches = slices.Clone(s.Branches)
	for i, b := range s.Branches {
		even.Branches[i].Schema = b.Schema.WithoutOdds()
	}
	even.link()
	return &even
}

// Renumbered returns a copy of the tree that reads the same features under other numbers.
func (s *Schema) Renumbered(number func(feature int) int) *Schema {
	if s.IsDecider() {
		return s
	}
	c := *s
	c.Feature = number(s.Feature)
	c.Branches = slices.Clone(s.Branches)
	for i, b := range s.Branches {
		c.Branches[i].Schema = b.Schema.Renumbered(number)
	}
	c.link()
	return &c
}

// Without returns a copy of the tree in which each differentiation by some features gives way to its broadest branch.
func (s *Schema) Without(is func(feature int) bool) *Schema {
	if s.IsDecider() {
		return s
	}
	if is(s.Feature) {
		return s.broadest[0].Schema.Without(is)
	}
	c := *s
	c.Branches = slices.Clone(s.Branches)
	for i, b := range s.Branches {
		c.Branches[i].Schema = b.Schema.Without(is)
	}
	c.link()
	return &c
}

// Link readies a decoded tree for use, and checks it: its features have the given numbers of values,
// and so has what it predicts, whose scale may be nil.
// A feature that the tree may not read has a negative number.
func (s *Schema) Link(sizes []int, size int, scale Scale) error {
	switch {
	case s == nil:
		return errors.New("a schema is absent")
	case s.IsDecider():
		return s.Expectation.link(size, scale)
	case s.Feature < 0 || s.Feature >= len(sizes):
		return errors.New("a schema reads a column that does not exist")
	}
	for _, b := range s.Branches {
		if len(b.Values) == 0 || int(slices.Max(b.Values)) > sizes[s.Feature] {
			return errors.New("a schema tests a value that does not exist")
		}
		if err := b.Schema.Link(sizes, size, scale); err != nil {
			return err
		}
	}
	s.link()
	return nil
}

func (s *Schema) link() {
	const mostGuesses = 16
	s.broadest = slices.SortedStableFunc(slices.Values(s.Branches), func(a, b Branch) int { return len(b.Values) - len(a.Values) })
	s.broadest = s.broadest[:min(len(s.broadest), mostGuesses)]
	s.route = nil
	s.values = 0
	for _, b := range s.Branches {
		s.values += len(b.Values)
		for _, v := range b.Values {
			if short := int(v) + 1 - len(s.route); short > 0 {
				s.route = append(s.route, make([]*Schema, short)...)
			}
			s.route[v] = b.Schema
		}
	}
}
