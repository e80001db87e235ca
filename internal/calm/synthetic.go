package calm

// Section 6: synthetic elements, by abstract differentiation, a-posteriori deduction and abstract anticipation.

import "slices"

// element returns the place of a synthetic element in a context.
func (l *Learner) element(k int) int { return l.Effectors + l.Sensors + k }

func (l *Learner) synthetic(place int) bool { return place >= l.element(0) }

// unknown reports whether a step's situation is ambiguous at a place. A missing reading is not: it is a value of its own.
func (l *Learner) unknown(s *Step, place int) bool {
	return l.synthetic(place) && s.situation[place] == Unknown
}

func opposite(v Value) Value { return Clear + Set - v }

// differentiateAbstractly supposes that a synthetic element had one value at a step, and the other at the
// rest of its decider's. It makes a new element only if all are saturated, and reports false at the limit.
func (l *Learner) differentiateAbstractly(s *Step) bool {
	for k := range l.MaxElements {
		d := l.element(k)
		usual, ok := l.usualValue(s, d)
		if !ok {
			continue
		}
		for e := range l.Effectors { // or the element would explain away the results of untried actions
			if s.decider.Context[e] == Undefined {
				l.divide(s, e, Differentiation)
			}
		}
		if k == l.elements {
			l.elements++
			l.note(NewElement, d)
		}
		for _, other := range s.decider.memory {
			other.situation[d] = usual
		}
		s.situation[d] = opposite(usual)
		l.divide(s, d, AbstractDifferentiation)
		return true
	}
	return false
}

// usualValue returns a value that an element may have had at all of a decider's steps but one, and not at that one.
// If there is none, the element is saturated. If there are two, history decides.
func (l *Learner) usualValue(s *Step, place int) (Value, bool) {
	if s.decider.Context[place] != Undefined {
		return Unknown, false
	}
	for _, other := range s.decider.memory {
		if had := other.situation[place]; had != Unknown {
			usual := ownOrOpposite(had, other == s)
			against := func(other *Step) bool { return differ(other.situation[place], ownOrOpposite(usual, other == s)) }
			return usual, !slices.ContainsFunc(s.decider.memory, against)
		}
	}
	return l.valueByHistory(s, place), true
}

func ownOrOpposite(v Value, opposed bool) Value {
	if opposed {
		return opposite(v)
	}
	return v
}

// valueByHistory returns the usual value that agrees best with those that the element has lately had after like steps.
func (l *Learner) valueByHistory(s *Step, place int) Value {
	const lately = 64
	var votes [Set + 1]int
	for _, known := range l.steps[max(len(l.steps)-lately, 0):] {
		if known.previous == nil || known.situation[place] == Unknown {
			continue
		}
		for _, other := range s.decider.memory[max(len(s.decider.memory)-lately, 0):] {
			if l.alike(known.previous, other.previous) {
				votes[ownOrOpposite(known.situation[place], other == s)]++
			}
		}
	}
	if votes[Set] > votes[Clear] {
		return Set
	}
	return Clear
}

// alike reports whether two steps had the same action, and showed the same.
func (l *Learner) alike(a, b *Step) bool {
	if a.previous == nil || b.previous == nil {
		return a.decider == l.start && b.decider == l.start
	}
	return slices.Equal(a.situation[:l.Effectors], b.situation[:l.Effectors]) && slices.Equal(a.result[:l.Sensors], b.result[:l.Sensors])
}

// deduce gives a step's situation its synthetic values: those that were anticipated, unless the result speaks against
// them, and those that follow from the result, which it returns. If that leaves one decider, it remembers the step.
// It reports whether any explains the step.
func (l *Learner) deduce(s *Step) (deduced []Value, explained bool) {
	values := s.situation[l.element(0):]
	clear(values)
	possible := l.explaining(s)
	deduced = l.sharedContext(possible)
	copy(values, l.anticipated(s.previous))
	if len(possible) == 0 {
		return nil, false
	}
	if expected := l.explaining(s); len(expected) > 0 {
		possible = expected
	} else {
		clear(values)
	}
	for k, v := range l.sharedContext(possible) {
		if values[k] == Unknown {
			values[k], deduced[k] = v, v
		}
	}
	if len(possible) == 1 {
		possible[0].remember(s)
	}
	return deduced, true
}

// anticipated returns the synthetic values that are expected after a step, by all the deciders that it may have had.
func (l *Learner) anticipated(s *Step) []Value {
	var possible []*node
	if s.decider != nil {
		possible = []*node{s.decider}
	} else if s.previous != nil {
		possible = l.explaining(s)
	}
	return l.shared(possible, func(n *node) []Value { return n.Expectation[l.Sensors:] })
}

func (l *Learner) sharedContext(deciders []*node) []Value {
	return l.shared(deciders, func(n *node) []Value { return n.Context[l.element(0):] })
}

// shared returns, for each synthetic element, the value that all the deciders give it, or else Unknown.
func (l *Learner) shared(deciders []*node, values func(*node) []Value) []Value {
	common := make([]Value, l.MaxElements)
	if len(deciders) == 0 {
		return common
	}
	for k, v := range values(deciders[0])[:l.elements] {
		if defined(v) && !slices.ContainsFunc(deciders, func(n *node) bool { return values(n)[k] != v }) {
			common[k] = v
		}
	}
	return common
}

// anticipate is abstract anticipation. A step's decider comes to expect each synthetic value that followed it, if
// its memory shows that to be regular. Otherwise it is differentiated or, failing that, adjusted.
func (l *Learner) anticipate(s *Step) {
	for place := l.Sensors; place < l.Sensors+l.elements; place++ {
		for v := s.result[place]; v != Unknown && s.decider.Expectation[place] != v; {
			if s.decider.recall(place) == v {
				s.decider.Expectation[place] = v
				l.note(AbstractAnticipation, l.Effectors+place, s.decider)
			} else if s.decider == l.start || !l.differentiate(s, place) {
				if s.decider.Expectation[place] != Undefined {
					l.adjust(s.decider, place)
				}
				break
			}
		}
	}
}

// rewind deduces the synthetic values of all remembered steps anew, and drops the anticipations that none of them bears out.
// Otherwise a value that came from an anticipation since given up would stay in memory as a counterexample.
func (l *Learner) rewind() {
	for n := range l.root.deciders() {
		n.memory = n.memory[:0]
	}
	for _, s := range l.steps {
		clear(s.result[l.Sensors:])
		if s.previous != nil {
			s.decider = nil
			deduced, _ := l.deduce(s)
			copy(s.previous.result[l.Sensors:], deduced)
		}
	}
	for n := range l.root.deciders() {
		for place := l.Sensors; place < l.Sensors+l.elements; place++ {
			if n.recall(place) == Unknown {
				n.Expectation[place] = Unknown
			}
		}
	}
	l.rewound = len(l.steps)
}
