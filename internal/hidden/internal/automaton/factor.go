package automaton

// The cascade decomposition of Hartmanis and Stearns (1966). A machine with many states often is several
// small elements in one: a partition of the states that the transitions respect is an element in its own
// right, and the place within a block is another.

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
)

// Factor divides the problem's element in two. The first follows the events alone; the second may
// also depend on the first. It returns nil if the element does not divide.
func Factor(p *Problem, rng *rand.Rand) (first, second []Value) {
	const tries = 12
	t := newTrace(p)
	m := t.fromPath(t.spread(p.Start))
	var group, place []Value
	least := 0
	for try := 0; try < tries && !m.isRow(); try++ {
		g := m.coarsen(rng)
		if slices.Max(g) == Value(m.states-1) {
			break
		}
		pl := m.places(g)
		if 4*len(slices.Compact(slices.Sorted(slices.Values(pl[1:])))) > 3*(m.states-1) {
			continue // it would only chip off a state or two
		}
		if changes := m.changes(g, pl); group == nil || changes < least {
			group = g
			place = pl
			least = changes
		}
	}
	if group == nil {
		return nil, nil
	}
	first = t.gather(m.path())
	second = make([]Value, len(first))
	for row, state := range first {
		first[row], second[row] = group[state], place[state]
	}
	return first, second
}

// isRow reports whether the states form a single row or ring, as those of a counter or a timer do:
// apart from resets, each has one way on. Such a machine is best understood whole.
func (m *machine) isRow() bool {
	resets := make([]bool, m.events)
	for event := wait + 1; event < m.firstStart; event++ {
		var targets []Value
		for state := 1; state < m.states; state++ {
			if cell := state*m.events + event; m.visits[cell] > 0 {
				targets = append(targets, m.next[cell])
			}
		}
		resets[event] = len(slices.Compact(targets)) == 1
	}
	onward := make([]Value, m.states)
	for state, event := range m.transitions {
		after := m.next[state*m.events+event]
		if resets[event] || int(after) == state {
			continue
		}
		if onward[state] != origin && onward[state] != after {
			return false
		}
		onward[state] = after
	}
	ends := 0
	for _, after := range onward[1:] {
		if after == origin {
			ends++
		}
	}
	return ends <= 1
}

// coarsen joins states at random, each time with all that follows from it, short of joining them
// all. It returns each state's group, from 1.
func (m *machine) coarsen(rng *rand.Rand) []Value {
	const largePatience = 128 // failures in a row, each of which takes a pass over the machine
	pairs, failed := m.joinable(), 0
	rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	f, barred := m.folding(), make([]bool, m.states*m.states) // pairs whose joining joins all
	for _, pair := range pairs {
		a, b := f.find(pair[0]), f.find(pair[1])
		if a == b || barred[a*m.states+b] {
			continue
		}
		if m.large() && failed == largePatience {
			break
		}
		if coarser := f.clone().join(a, b, true, barred); coarser != nil && coarser.joined < m.states-2 {
			f, failed = coarser, 0
		} else {
			failed++
			barred[a*m.states+b], barred[b*m.states+a] = true, true
		}
	}
	var numbers Pairs
	group := make([]Value, m.states)
	for state := 1; state < m.states; state++ {
		n := numbers.Number(0, int32(f.find(state)))
		group[state] = Value(n + 1)
	}
	return group
}

// joinable returns the pairs of states that may share a group: all, or in a large machine the ends of each
// transition. An event that leaves one part alone gives such a pair.
func (m *machine) joinable() (pairs [][2]int) {
	if m.large() {
		for state, event := range m.transitions {
			pairs = append(pairs, [2]int{state, int(m.next[state*m.events+event])})
		}
		return pairs
	}
	for a := 2; a < m.states; a++ {
		for b := 1; b < a; b++ {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	return pairs
}

// places numbers the states within each group, so that a change of group tends to keep the place.
func (m *machine) places(group []Value) []Value {
	type tie struct{ a, b, events, visits int }
	byEnds := map[[2]int]tie{}
	for state, event := range m.transitions {
		cell := state*m.events + event
		a, b := min(state, int(m.next[cell])), max(state, int(m.next[cell]))
		t := byEnds[[2]int{a, b}]
		byEnds[[2]int{a, b}] = tie{a, b, t.events + 1, t.visits + int(m.visits[cell])}
	}
	ties := slices.SortedFunc(maps.Values(byEnds), func(x, y tie) int {
		return cmp.Or(y.events-x.events, y.visits-x.visits, x.a-y.a, x.b-y.b)
	})

	place, members := make([]Value, m.states), make([][]int, m.states)
	for state := range place {
		place[state], members[state] = Value(state), []int{state}
	}
	taken := make([]int, m.states) // by group: the last tie, from 1, at which it was met
	for i, t := range ties {
		a, b := place[t.a], place[t.b]
		if a == b {
			continue
		}
		for _, state := range members[a] {
			taken[group[state]] = i + 1
		}
		if slices.ContainsFunc(members[b], func(state int) bool { return taken[group[state]] == i+1 }) {
			continue
		}
		for _, state := range members[b] {
			place[state] = a
		}
		members[a], members[b] = append(members[a], members[b]...), nil
	}
	return place
}

// changes counts the rules that the two elements would need.
func (m *machine) changes(group, place []Value) int {
	type rule struct {
		second   bool
		event    int
		from, to Value
	}
	rules := map[rule]bool{}
	for state, event := range m.transitions {
		after := m.next[state*m.events+event]
		rules[rule{false, event, group[state], group[after]}] = true
		rules[rule{true, event, place[state], place[after]}] = true
	}
	changes := 0
	for r := range rules {
		changes++
		if r.from != r.to {
			changes += 2
		}
	}
	return changes
}

// transitions yields the state and event of each transition taken within a run.
func (m *machine) transitions(yield func(state, event int) bool) {
	for state := 1; state < m.states; state++ {
		for event := wait + 1; event < m.firstStart; event++ {
			if m.visits[state*m.events+event] > 0 && !yield(state, event) {
				return
			}
		}
	}
}
