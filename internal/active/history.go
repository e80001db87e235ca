package active

import "slices"

// A History holds a run's steps in order. Each episode begins with a step whose action is [Reset].
type History []Step

// A Conflict is a sequence of actions that has given two outputs after a reset, with the same ones until its last.
type Conflict struct {
	Actions []int
	Answers [2]Answer // the commonest two, the rarer last
}

// An Answer is one of a conflict's outputs.
type Answer struct {
	Output int
	Starts []int // the places in the history of the resets after which it came
}

// Conflict returns a shortest conflict, or nil. What is seen at a reset does not count.
func (h History) Conflict() *Conflict {
	var starts []int
	for at, step := range h {
		if step.Action == Reset {
			starts = append(starts, at)
		}
	}
	// Breadth first through the prefix tree. A group holds the episodes that have begun alike.
	for depth, groups := 1, [][]int{starts}; len(groups) > 0; depth++ {
		var deeper [][]int
		for _, group := range groups {
			group = slices.DeleteFunc(group, func(start int) bool { return start+depth == len(h) || h[start+depth].Action == Reset })
			for _, alike := range divide(group, func(start int) int { return h[start+depth].Action }) {
				if answers := divide(alike, func(start int) int { return h[start+depth].Output }); len(answers) > 1 {
					return h.conflictOf(answers, depth)
				}
				if len(alike) > 1 {
					deeper = append(deeper, alike)
				}
			}
		}
		groups = deeper
	}
	return nil
}

func (h History) conflictOf(answers [][]int, length int) *Conflict {
	slices.SortStableFunc(answers, func(a, b []int) int { return len(b) - len(a) })
	c := &Conflict{Actions: h[answers[0][0]+1:][:length].actions()}
	for i := range c.Answers {
		c.Answers[i] = Answer{h[answers[i][0]+length].Output, answers[i]}
	}
	return c
}

func (h History) actions() (actions []int) {
	for _, step := range h {
		actions = append(actions, step.Action)
	}
	return actions
}

// divide groups some items by a key, in the order of their first appearance.
func divide(items []int, key func(int) int) (groups [][]int) {
	places := map[int]int{}
	for _, item := range items {
		place, ok := places[key(item)]
		if !ok {
			place = len(groups)
			places[key(item)] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}
