// Package calm is the Constructivist Anticipatory Learning Mechanism as Perotto, Buisson and Alvares
// published it in 2007: one schematic tree, which each step may change.
//
// This file has the loop. schema.go is section 4 of the paper, methods.go section 5 and synthetic.go section 6.
// theory.go gives the tree the form of an ordinary model. docs/calm.md lists our choices where the text is silent.
package calm

import "slices"

// Settings describe the agent.
type Settings struct {
	Effectors, Sensors int
	// Judging lists the sensors that are anticipated but are no context, such as a reward.
	Judging []int
	// MaxElements is the limit on synthetic elements.
	MaxElements int
	// Journal, if not nil, is told of each change to the tree.
	Journal func(Change)
}

// A Method is one of the paper's ways to change the tree.
type Method int

// The methods.
const (
	Differentiation Method = iota
	Adjustment
	Integration
	NewElement
	AbstractDifferentiation
	AbstractAnticipation
)

// A Change is one use of a method.
type Change struct {
	Method Method
	// Place is that, in a context, of the differentiator or of the element whose expectation changed.
	Place int
	// Schemas are the deciders that resulted. They are valid only during the call of the journal.
	Schemas []Schema
}

// A Learner holds a schematic tree, and the steps that its deciders remember.
type Learner struct {
	Settings
	root     *node
	deciders int
	elements int // the synthetic ones so far. Every vector has room for all that there may be
	// start stands for the reset, which is no action and so is outside the tree.
	start   *node
	steps   []*Step
	rewound int // the number of steps at the last rewinding
}

// New returns a learner with the one initial schema.
func New(settings Settings) *Learner {
	l := &Learner{Settings: settings, deciders: 1}
	l.root = l.generalSchema()
	l.start = l.generalSchema()
	clear(l.start.Context[:l.Effectors])
	return l
}

func (l *Learner) generalSchema() *node {
	width := l.Sensors + l.MaxElements
	return &node{Schema: Schema{slices.Repeat([]Value{Undefined}, l.Effectors+width), make([]Value, width)}}
}

// Deciders returns the number of the tree's leaves.
func (l *Learner) Deciders() int { return l.deciders }

// Start begins an episode with what was seen at its reset, which may be nil.
func (l *Learner) Start(seen []Value) *Step {
	s := l.Join(seen)
	l.start.remember(s)
	for place := range seen {
		if differ(l.start.Expectation[place], seen[place]) {
			l.start.Expectation[place] = Undefined
		}
	}
	l.start.mirror(seen)
	return s
}

// Join takes up an episode after a gap, with what was seen then. Nothing is learned from that step.
func (l *Learner) Join(seen []Value) *Step {
	s := &Step{result: make([]Value, l.Sensors+l.MaxElements)}
	copy(s.result, seen)
	l.steps = append(l.steps, s)
	return s
}

// Observe learns from the action that was taken after a step, and from what was then seen. It returns the new step.
func (l *Learner) Observe(previous *Step, action, seen []Value) *Step {
	const firstRewinding = 32
	if l.elements > 0 && len(l.steps) >= max(firstRewinding, l.rewound+l.rewound/4) {
		l.rewind()
	}
	s := l.Join(seen)
	s.previous = previous
	s.situation = slices.Concat(action, previous.result)

	deduced, explained := l.deduce(s)
	if !explained {
		deduced = l.accommodate(s)
	}
	if s.decider != nil {
		s.decider.mirror(seen)
	}
	copy(previous.result[l.Sensors:], deduced)
	if previous.decider != nil {
		l.anticipate(previous)
	}
	return s
}

// accommodate changes the tree until it explains what a step's sensors showed, by the first method that applies.
// It returns the synthetic values that it has thereby given to the step's situation.
func (l *Learner) accommodate(s *Step) (deduced []Value) {
	l.activate(s)
	for place := s.decider.failure(s.result); place >= 0; place = s.decider.failure(s.result) {
		if !l.differentiate(s, place) && !l.differentiateAbstractly(s) {
			l.adjust(s.decider, place)
		}
	}
	return l.sharedContext([]*node{s.decider})
}

func (l *Learner) note(method Method, place int, deciders ...*node) {
	if l.Journal == nil {
		return
	}
	change := Change{Method: method, Place: place}
	for _, n := range deciders {
		change.Schemas = append(change.Schemas, n.Schema)
	}
	l.Journal(change)
}
