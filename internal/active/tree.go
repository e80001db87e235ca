package active

import (
	"math"
	"slices"
)

// An event is an action with the output that it gave, numbered in order of appearance.
type event = int16

// events holds what each event consists of.
type events struct {
	action, output []int
	ends           []bool
	numbers        map[[2]int]event
}

func (e *events) number(step Step) event {
	n, ok := e.numbers[[2]int{step.Action, step.Output}]
	if !ok {
		n = event(len(e.action))
		e.numbers[[2]int{step.Action, step.Output}] = n
		e.action = append(e.action, step.Action)
		e.output = append(e.output, step.Output)
		e.ends = append(e.ends, step.Ends)
	}
	return n
}

func (e *events) step(n event) Step { return Step{e.action[n], e.output[n], e.ends[n]} }

// A tree is the observation tree: the prefix tree of the episodes. Node 0 is the reset.
type tree []node

// A node is a step. Its children are the steps that have followed it, of which no two share an action.
type node struct {
	event, action  int16
	parent         int32 // it comes earlier
	child, sibling int32 // 0 for none
	size           int32 // the steps that have been added below it
}

// follow returns a node's child for an action, or 0.
func (t tree) follow(n int32, action int16) int32 {
	child := t[n].child
	for child != 0 && t[child].action != action {
		child = t[child].sibling
	}
	return child
}

// extend returns the node of a step after another, and whether it agrees with the same action's earlier output there.
func (t *tree) extend(n int32, e event, events *events) (int32, bool) {
	action := int16(events.action[e])
	child := t.follow(n, action)
	if child == 0 {
		child = int32(len(*t))
		*t = append(*t, node{event: e, action: action, parent: n, sibling: (*t)[n].child})
		(*t)[n].child = child
	}
	return child, (*t)[child].event == e
}

// add adds an episode, and reports whether it agrees with those that began with the same actions.
func (t *tree) add(episode []event, events *events) bool {
	path := []int32{0}
	old := len(*t)
	for i, e := range episode {
		child, agrees := t.extend(path[i], e, events)
		if !agrees {
			return false
		}
		path = append(path, child)
	}
	for i, n := range path {
		(*t)[n].size += int32(min(len(*t)-old, len(path)-1-i))
	}
	return true
}

// truncate takes back the steps that were added last, until so many nodes are left.
func (t *tree) truncate(nodes int) {
	for _, step := range slices.Backward((*t)[nodes:]) {
		(*t)[step.parent].child = step.sibling
	}
	*t = (*t)[:nodes]
}

// surprisals returns, by event, the bits that it takes to name it among the tree's steps with its action.
func (t tree) surprisals(events *events, actions int) (bits []float64) {
	byEvent, byAction := make([]float64, len(events.action)), make([]float64, actions)
	for _, step := range t[1:] {
		byEvent[step.event]++
		byAction[step.action]++
	}
	for e, action := range events.action {
		bits = append(bits, math.Log2((byAction[action]+1)/max(byEvent[e], 1)))
	}
	return bits
}

// apart reports whether the same actions have given different outputs after two nodes, which proves
// that the system was in different states there.
func (t tree) apart(a, b int32) bool {
	for x := t[a].child; x != 0; x = t[x].sibling {
		if y := t.follow(b, t[x].action); y != 0 && (t[x].event != t[y].event || t.apart(x, y)) {
			return true
		}
	}
	return false
}
