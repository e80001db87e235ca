package automaton

// State merging with determinisation, on a union-find structure.

import "slices"

// A folding is a machine with some of its states joined.
type folding struct {
	of     *machine
	next   []Value
	visits []int32
	into   []int // by state: the one that it was joined to, or 0
	joined int
}

func (m *machine) folding() *folding {
	return (&folding{of: m, next: m.next, visits: m.visits, into: make([]int, m.states)}).clone()
}

func (f *folding) clone() *folding {
	return &folding{f.of, slices.Clone(f.next), slices.Clone(f.visits), slices.Clone(f.into), f.joined}
}

func (f *folding) find(state int) int {
	for f.into[state] != 0 {
		if further := f.into[f.into[state]]; further != 0 {
			f.into[state] = further
		}
		state = f.into[state]
	}
	return state
}

// join makes two states one. Where their transitions differ the busier one stands, and if deep, the
// states that they lead to are joined as well. It gives up with nil if it meets a pair that is
// barred, by one state and then the other.
func (f *folding) join(a, b int, deep bool, barred []bool) *folding {
	m := f.of
	for pending := [][2]int{{a, b}}; len(pending) > 0; pending = pending[1:] {
		a, b := f.find(pending[0][0]), f.find(pending[0][1])
		if a == b {
			continue
		}
		if barred != nil && barred[a*m.states+b] {
			return nil
		}
		f.into[a] = b
		f.joined++
		for event := wait + 1; event < m.firstStart; event++ {
			from, to := a*m.events+event, b*m.events+event
			if deep && f.visits[from] > 0 && f.visits[to] > 0 && f.next[from] != f.next[to] {
				pending = append(pending, [2]int{int(f.next[from]), int(f.next[to])})
			}
			if f.visits[from] > f.visits[to] {
				f.next[to] = f.next[from]
			}
			f.visits[to] += f.visits[from]
		}
	}
	return f
}

// machine returns the folded machine, to be evaluated.
func (f *folding) machine() *machine {
	for cell, after := range f.next {
		f.next[cell] = Value(f.find(int(after)))
	}
	return &machine{trace: f.of.trace, states: f.of.states, next: f.next}
}
