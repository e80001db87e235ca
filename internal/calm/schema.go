package calm

// Section 4: schemas, the schematic tree and episodic memory.

import (
	"iter"
	"slices"

	"github.com/piaget/piaget/experience"
)

// A Value is that of an effector, a sensor or a synthetic element.
type Value = experience.Value

// The values of a synthetic element, and the two that are no value.
const (
	Clear Value = 1
	Set   Value = 2
	// Unknown is a sensor's missing reading, or a synthetic element that has not been deduced.
	// In an expectation it is a # about which nothing has been seen yet.
	Unknown = experience.Missing
	// Undefined is the # of a context, and that of an expectation which has been adjusted.
	Undefined = experience.Unseen
)

func defined(v Value) bool { return v != Unknown && v != Undefined }

// differ reports whether two values are both defined, and not the same.
func differ(a, b Value) bool { return a != b && defined(a) && defined(b) }

// A Schema is context + action -> expectation.
type Schema struct {
	// Context holds the action and context vectors as one: effectors, sensors, synthetic elements.
	Context []Value
	// Expectation holds sensors, then synthetic elements.
	Expectation []Value
}

// A node of the schematic tree is a decider, or else has a child for each value of its differentiator.
type node struct {
	Schema
	parent         *node
	differentiator int // a place in the context
	children       []*node
	memory         []*Step // a decider's episodic memory, the oldest first
}

// A Step is a situation that was met, and its result. They are laid out as a context and an expectation.
type Step struct {
	situation, result []Value
	previous          *Step // nil for what was seen at a start or after a gap
	decider           *node // nil while the situation is ambiguous
}

func (n *node) isDecider() bool { return len(n.children) == 0 }

// child returns the one for a value of the differentiator, or nil.
func (n *node) child(v Value) *node {
	for _, child := range n.children {
		if child.Context[n.differentiator] == v {
			return child
		}
	}
	return nil
}

// addChild returns a new decider for a value of the differentiator. It expects nothing yet.
func (n *node) addChild(v Value) *node {
	child := &node{Schema: Schema{slices.Clone(n.Context), make([]Value, len(n.Expectation))}, parent: n}
	child.Context[n.differentiator] = v
	n.children = append(n.children, child)
	return child
}

func (n *node) remember(s *Step) {
	s.decider = n
	n.memory = append(n.memory, s)
}

// recall returns the value that all remembered results have at a place, or else Undefined.
func (n *node) recall(place int) Value {
	common := Unknown
	for _, s := range n.memory {
		if differ(common, s.result[place]) {
			return Undefined
		}
		common = max(common, s.result[place])
	}
	return common
}

// deciders yields those at or below a node.
func (n *node) deciders() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for pending := []*node{n}; len(pending) > 0; {
			next := pending[len(pending)-1]
			pending = append(pending[:len(pending)-1], next.children...)
			if next.isDecider() && !yield(next) {
				return
			}
		}
	}
}

// explaining returns the deciders that a step's situation excites, and whose expectation its result bears out.
func (l *Learner) explaining(s *Step) (deciders []*node) {
	var excite func(n *node)
	excite = func(n *node) {
		if n.isDecider() && n.failure(s.result) < 0 {
			deciders = append(deciders, n)
		}
		for _, child := range n.children {
			if l.unknown(s, n.differentiator) || child.Context[n.differentiator] == s.situation[n.differentiator] {
				excite(child)
			}
		}
	}
	excite(l.root)
	return deciders
}

// failure returns the first place at which a result is not as expected, or -1.
func (n *node) failure(result []Value) int {
	for place, v := range result {
		if differ(n.Expectation[place], v) {
			return place
		}
	}
	return -1
}

// activate returns the decider of a step that none explains, and puts the step into its memory. An ambiguous
// situation is taken for the first that it may be. A value that is new to a differentiator gets a decider of its own.
func (l *Learner) activate(s *Step) *node {
	n := l.root
	for !n.isDecider() {
		if l.unknown(s, n.differentiator) {
			s.situation[n.differentiator] = Clear
		}
		v := s.situation[n.differentiator]
		child := n.child(v)
		if child == nil {
			child = n.addChild(v)
			copy(child.Expectation[:l.Sensors], s.result)
			l.deciders++
			l.note(Differentiation, n.differentiator, child)
		}
		n = child
	}
	n.remember(s)
	return n
}
