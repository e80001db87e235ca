package calm

// The tree as an ordinary theory, which has one tree for each sensor and element.

import (
	"cmp"
	"iter"
	"slices"

	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/schema"
)

// Theory returns what the tree now says. Sizes are the numbers of values of the effectors and then the sensors.
func (l *Learner) Theory(sizes []int) *hidden.Theory {
	t := &hidden.Theory{Frame: hidden.Frame{Inputs: l.Effectors, Outputs: l.Sensors}}
	for j, size := range sizes[l.Effectors:] {
		t.Outputs = append(t.Outputs, hidden.Output{Size: size, Tree: l.tree(j, sizes)})
	}
	for k := range l.elements {
		t.Elements = append(t.Elements, l.hiddenElement(k, sizes))
	}
	if err := t.Link(sizes[:l.Effectors], sizes[l.Effectors:], 0); err != nil {
		panic(err) // the sizes are not those of the steps
	}
	return t
}

// feature returns the number that a theory has for a place in a context.
func (l *Learner) feature(place int) int {
	if l.synthetic(place) {
		return place + l.Sensors // after the results
	}
	return place
}

// project returns a subtree as it concerns one place of the expectation, and those of its deciders that are possible.
// It returns nil if none is.
func (l *Learner) project(n *node, place int, possible func(*node) bool) *schema.Schema {
	if n.isDecider() {
		if !possible(n) {
			return nil
		}
		return l.expectation(n, place)
	}
	if place >= l.Sensors && l.synthetic(n.differentiator) {
		if tree := l.projectByResult(n, place, possible); tree != nil {
			return tree
		}
	}
	var branches []schema.Branch
	for child, values := range l.branches(n) {
		branches = join(branches, schema.Branch{Values: values, Schema: l.project(child, place, possible)})
	}
	return split(l.feature(n.differentiator), branches)
}

// projectByResult is project for an element's update, by way of a sensor whose result tells the deciders apart.
// It returns nil if there is none. A tracker weighs one sensor at a time, and would be left in doubt about
// synthetic values that several sensors settle together.
func (l *Learner) projectByResult(n *node, place int, possible func(*node) bool) *schema.Schema {
	for j := range l.Sensors {
		var results []Value
		for decider := range n.deciders() {
			if possible(decider) {
				results = lists.Including(results, decider.Expectation[j])
			}
		}
		if len(results) < 2 || slices.Contains(results, Unknown) || slices.Contains(results, Undefined) {
			continue
		}
		slices.Sort(results)
		var branches []schema.Branch
		for _, v := range results {
			below := l.project(n, place, func(decider *node) bool { return decider.Expectation[j] == v && possible(decider) })
			branches = join(branches, schema.Branch{Values: []Value{v}, Schema: below})
		}
		return split(l.Effectors+l.Sensors+j, branches)
	}
	return nil
}

// branches yields a node's children with their values. A child for a sensor's missing reading that has only one step,
// as a log's first is, teaches nothing about others. The most used child stands in for it.
func (l *Learner) branches(n *node) iter.Seq2[*node, []Value] {
	children := n.children
	var usual *node
	if missing := n.child(Unknown); missing != nil && missing.steps() == 1 && len(children) > 1 && n.differentiator >= l.Effectors {
		children = lists.Keep(children, func(child *node) bool { return child != missing })
		usual = slices.MaxFunc(children, func(a, b *node) int { return a.steps() - b.steps() })
	}
	return func(yield func(*node, []Value) bool) {
		for _, child := range children {
			values := []Value{child.Context[n.differentiator]}
			if child == usual {
				values = slices.Insert(values, 0, Unknown)
			}
			if !yield(child, values) {
				return
			}
		}
	}
}

// split returns a tree that tells some branches apart, if there are several.
func split(feature int, branches []schema.Branch) *schema.Schema {
	switch len(branches) {
	case 0:
		return nil
	case 1:
		return branches[0].Schema
	}
	return &schema.Schema{Feature: feature, Branches: branches}
}

// join adds a branch to some others, or to the one among them that is sure of the same. It passes over an empty one.
func join(branches []schema.Branch, b schema.Branch) []schema.Branch {
	if b.Schema == nil {
		return branches
	}
	for i, other := range branches {
		if other.Schema.IsDecider() && b.Schema.IsDecider() && other.Schema.Agrees(&b.Schema.Expectation) {
			branches[i].Values = append(other.Values, b.Values...)
			slices.Sort(branches[i].Values)
			branches[i].Schema = sure(b.Schema.Expected(Unknown), other.Schema.Support+b.Schema.Support)
			return branches
		}
	}
	return append(branches, b)
}

// steps returns the number that are remembered at or below a node.
func (n *node) steps() (steps int) {
	for decider := range n.deciders() {
		steps += len(decider.memory)
	}
	return steps
}

// expectation returns a decider's at one place. A # gets the odds in its memory, and a synthetic element
// that has never been deduced after the decider is left as it was.
func (l *Learner) expectation(n *node, place int) *schema.Schema {
	if v := n.Expectation[place]; defined(v) || v == Unknown && place >= l.Sensors {
		return sure(v, max(len(n.memory), 1))
	}
	return odds(n.memory, place)
}

// sure returns a decider that has met one value so many times. Unknown stands for no change.
func sure(v Value, times int) *schema.Schema {
	if v == Unknown {
		return &schema.Schema{Expectation: schema.Expectation{Unchanged: times, Support: times}}
	}
	return &schema.Schema{Expectation: schema.Expectation{Counts: []schema.Count{{Value: v, N: times}}, Support: times}}
}

// odds returns a decider that leaves a place to chance, with the results that some steps had there.
func odds(steps []*Step, place int) *schema.Schema {
	e := schema.Expectation{Chance: true}
	for _, s := range steps {
		v := s.result[place]
		if v == Unknown {
			continue
		}
		i := slices.IndexFunc(e.Counts, func(c schema.Count) bool { return c.Value == v })
		if i < 0 {
			i = len(e.Counts)
			e.Counts = append(e.Counts, schema.Count{Value: v})
		}
		e.Counts[i].N++
		e.Support++
	}
	slices.SortStableFunc(e.Counts, func(a, b schema.Count) int { return b.N - a.N })
	return &schema.Schema{Expectation: e}
}

// tree returns the one for a place of the expectation. If resets have shown anything, it has a branch for the step without an action.
func (l *Learner) tree(place int, sizes []int) *schema.Schema {
	tree := l.project(l.root, place, func(*node) bool { return true })
	if slices.Max(l.start.Expectation[:l.Sensors]) == Unknown || sizes[0] == 0 {
		return tree
	}
	reset := schema.Branch{Values: []Value{Unknown}, Schema: l.expectation(l.start, place)}
	// At a reset the action is missing, and so are the earlier readings.
	if !tree.IsDecider() && tree.Feature < l.element(0) && !slices.ContainsFunc(tree.Branches, func(b schema.Branch) bool { return b.Values[0] == Unknown }) {
		tree.Branches = append(tree.Branches, reset)
		return tree
	}
	acted := schema.Branch{Schema: tree}
	for v := range sizes[0] {
		acted.Values = append(acted.Values, Value(v+1))
	}
	return &schema.Schema{Feature: 0, Branches: []schema.Branch{acted, reset}}
}

func (l *Learner) hiddenElement(k int, sizes []int) hidden.Element {
	const mostSlip = 0.1
	place := l.Sensors + k
	e := hidden.Element{Held: make([]int, 2), Start: odds(l.start.memory, place), Update: l.tree(place, sizes)}
	e.Start.Chance = len(e.Start.Counts) > 1
	if e.Start.Support == 0 { // no value has been handed back to a start
		first := l.steps[slices.IndexFunc(l.steps, func(s *Step) bool { return s.previous != nil })]
		e.Start = sure(cmp.Or(first.situation[l.element(k)], Clear), 1)
	}
	// A result overrules an anticipation. A tracker lets it only if the element slips about as often as a decider is new.
	e.Slip = min(float64(l.deciders)/float64(len(l.steps)), mostSlip)
	for _, s := range l.steps {
		if s.previous != nil && !l.unknown(s, l.element(k)) {
			e.Held[s.situation[l.element(k)]-Clear]++
		}
	}
	e.Drivers = slices.DeleteFunc(e.Update.Features(), func(f int) bool { return f == l.feature(l.element(k)) })
	for _, decider := range e.Update.Deciders(nil) {
		e.Chance = e.Chance || decider.Chance
	}
	return e
}
