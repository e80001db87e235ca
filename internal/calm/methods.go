package calm

// Section 5: differentiation, adjustment and integration.

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// mirror makes a decider expect a result at each place where it has seen none before.
func (n *node) mirror(result []Value) {
	for place, v := range result {
		n.Expectation[place] = cmp.Or(n.Expectation[place], v)
	}
}

// differentiate divides the decider of a step whose result it did not expect at a place. It reports false if
// nothing that is known of the step's situation tells it from some remembered one with another result.
func (l *Learner) differentiate(s *Step, place int) bool {
	candidates := l.differentiators(s)
	separating := make([]bool, len(s.situation))
	for _, other := range slices.Backward(s.decider.memory) {
		if !differ(other.result[place], s.result[place]) {
			continue
		}
		separated := false
		for _, d := range candidates {
			if other.situation[d] != s.situation[d] {
				separating[d] = true
				separated = true
			}
		}
		if !separated {
			return false
		}
	}
	const tie = 1e-9
	best, most := -1, -1.0
	for _, d := range candidates {
		if !separating[d] {
			continue
		}
		if gain := l.informationGain(s.decider.memory, d, place); gain > most+tie {
			best, most = d, gain
		}
	}
	if best < 0 {
		return false
	}
	l.divide(s, best, Differentiation)
	return true
}

// differentiators lists the places that a step's situation defines and its decider does not, in the order
// that settles a tie: effectors, synthetic elements, sensors.
func (l *Learner) differentiators(s *Step) (places []int) {
	for d := range l.Effectors {
		places = append(places, d)
	}
	for k := range l.elements {
		places = append(places, l.element(k))
	}
	for j := range l.Sensors {
		if !slices.Contains(l.Judging, j) {
			places = append(places, l.Effectors+j)
		}
	}
	return slices.DeleteFunc(places, func(d int) bool { return s.decider.Context[d] != Undefined || l.unknown(s, d) })
}

// informationGain returns the bits that a differentiator tells of the results at a place, summed over
// the steps for which both are known.
func (l *Learner) informationGain(memory []*Step, differentiator, place int) float64 {
	byValue, byResult, byBoth := map[int]int{}, map[int]int{}, map[int]int{}
	for _, s := range memory {
		if v, result := int(s.situation[differentiator]), s.result[place]; result != Unknown && !l.unknown(s, differentiator) {
			byValue[v]++
			byResult[int(result)]++
			byBoth[v<<16|int(result)]++
		}
	}
	return entropy(byValue) + entropy(byResult) - entropy(byBoth)
}

// entropy returns that of a sample with the counts, times its size.
func entropy(counts map[int]int) (bits float64) {
	size := 0
	for _, n := range slices.Sorted(maps.Values(counts)) { // in one order, so that rounding is the same
		size += n
		bits -= float64(n) * math.Log2(float64(n))
	}
	return bits + float64(size)*math.Log2(float64(max(size, 1)))
}

// divide turns a step's decider into a subtree of two levels, and shares out its memory. A child expects what
// its own steps have in common. Where they show nothing of a sensor, or still disagree, it keeps its parent's expectation.
func (l *Learner) divide(s *Step, differentiator int, method Method) {
	parent := s.decider
	parent.differentiator = differentiator
	if l.synthetic(differentiator) {
		parent.addChild(Clear)
		parent.addChild(Set)
	}
	for _, other := range parent.memory {
		v := other.situation[differentiator]
		switch child := parent.child(v); {
		case l.unknown(other, differentiator):
			other.decider = nil
		case child == nil:
			parent.addChild(v).remember(other)
		default:
			child.remember(other)
		}
	}
	parent.memory = nil
	for _, child := range parent.children {
		for place, inherited := range parent.Expectation {
			child.Expectation[place] = child.recall(place)
			switch sensor := place < l.Sensors; {
			case sensor && inherited == Undefined && l.synthetic(differentiator): // the steps that showed it may have gone to neither
				child.Expectation[place] = Undefined
			case child.Expectation[place] == Undefined && defined(inherited): // the step is not yet isolated
				child.Expectation[place] = inherited
			case sensor && child.Expectation[place] == Unknown:
				child.Expectation[place] = inherited
			}
		}
	}
	l.deciders += len(parent.children) - 1
	l.note(method, differentiator, parent.children...)
}

// adjust gives up a decider's expectation at a place, and integrates whatever that makes alike.
func (l *Learner) adjust(n *node, place int) {
	n.Expectation[place] = Undefined
	l.note(Adjustment, l.Effectors+place, n)
	for n.parent != nil && l.integrate(n.parent) {
		n = n.parent
	}
}

// integrate makes a node a decider again, if its children are deciders that expect the same.
func (l *Learner) integrate(parent *node) bool {
	common := make([]Value, len(parent.Expectation))
	for _, child := range parent.children {
		if !child.isDecider() {
			return false
		}
		for place, v := range child.Expectation {
			if v != Unknown && common[place] != Unknown && v != common[place] {
				return false
			}
			common[place] = cmp.Or(common[place], v)
		}
	}
	parent.Expectation = common
	for _, child := range parent.children {
		for _, s := range child.memory {
			parent.remember(s)
		}
	}
	l.deciders -= len(parent.children) - 1
	parent.children = nil
	l.note(Integration, parent.differentiator, parent)
	return true
}
