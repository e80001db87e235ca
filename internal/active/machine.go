package active

import "slices"

// unknown stands for an event, a state or a cell that no step has shown.
const unknown = -1

// A cell is what an action does in a state.
type cell struct {
	event event
	next  int16
}

var blank = cell{unknown, unknown}

// A machine is a Mealy machine that may have gaps. It starts in state 0.
type machine struct {
	actions int
	cells   []cell // by state, then action
	origins []origin
}

// An origin says where a state comes from: the cell that first leads to it, and the earlier state that it is most like.
type origin struct {
	entry   int
	nearest int16
}

func (m machine) states() int { return len(m.origins) }

func (m machine) at(state int16, action int) int { return int(state)*m.actions + action }

func (m machine) owner(c int) int16 { return int16(c / m.actions) }

func (m machine) row(state int16) []cell { return m.cells[m.at(state, 0):][:m.actions] }

func (m machine) clone() machine {
	return machine{m.actions, slices.Clone(m.cells), slices.Clone(m.origins)}
}

// grow adds a state of which nothing is known, and shrink takes the last one away.
func (m *machine) grow(entry int) int16 {
	for range m.actions {
		m.cells = append(m.cells, blank)
	}
	m.origins = append(m.origins, origin{entry, unknown})
	return int16(m.states() - 1)
}

func (m *machine) shrink() {
	m.cells, m.origins = m.cells[:len(m.cells)-m.actions], m.origins[:m.states()-1]
}

// path returns the cells that an episode meets. Only its last step may be one that the machine does not give.
func (m machine) path(episode []event, events *events) []int {
	path, state := make([]int, len(episode)), int16(0)
	for i, e := range episode {
		path[i] = m.at(state, events.action[e])
		state = m.cells[path[i]].next
	}
	return path
}

// access returns the actions by which a state was first reached.
func (m machine) access(state int16) (actions []int) {
	for entry := m.origins[state].entry; entry != unknown; entry = m.origins[m.owner(entry)].entry {
		actions = append(actions, entry%m.actions)
	}
	slices.Reverse(actions)
	return actions
}

// trimmed returns what a tree's steps use of the machine, and whether the machine gives them all.
func (m machine) trimmed(t tree) (machine, bool) {
	used := machine{m.actions, slices.Repeat([]cell{blank}, len(m.cells)), m.origins}
	states := make([]int16, len(t))
	for n := 1; n < len(t); n++ {
		step := &t[n]
		if states[step.parent] == unknown {
			return m, false
		}
		c := m.at(states[step.parent], int(step.action))
		if m.cells[c].event != step.event {
			return m, false
		}
		used.cells[c].event = step.event
		if step.child != 0 {
			used.cells[c].next, states[n] = m.cells[c].next, m.cells[c].next
		}
	}
	return used.from(0), true
}

// from returns the part of the machine that a state leads to, numbered breadth first.
func (m machine) from(start int16) machine {
	ordered := machine{m.actions, make([]cell, 0, len(m.cells)), append(make([]origin, 0, m.states()), origin{unknown, unknown})}
	order, number := append(make([]int16, 0, m.states()), start), make([]int16, m.states())
	for i := 0; i < len(order); i++ {
		for _, c := range m.row(order[i]) {
			if c.next != unknown {
				if number[c.next] == 0 && c.next != start {
					number[c.next] = int16(len(order))
					order = append(order, c.next)
					ordered.origins = append(ordered.origins, origin{len(ordered.cells), unknown})
				}
				c.next = number[c.next]
			}
			ordered.cells = append(ordered.cells, c)
		}
	}
	return ordered
}

// without returns the machine with some cells blank, and without the states that this leaves wholly so.
func (m machine) without(open func(c int) bool) machine {
	const room = 4 // for states to come
	kept := machine{m.actions, make([]cell, 0, len(m.cells)+room*m.actions), make([]origin, 0, m.states()+room)}
	number := make([]int16, m.states())
	for state := range int16(m.states()) {
		number[state] = kept.grow(unknown)
		empty := state > 0
		for action, c := range m.row(state) {
			if c != blank && !open(m.at(state, action)) {
				kept.row(number[state])[action], empty = c, false
			}
		}
		if empty {
			number[state] = unknown
			kept.shrink()
		}
	}
	for c, cell := range kept.cells {
		if cell.next == unknown {
			continue
		}
		next := number[cell.next]
		kept.cells[c].next = next
		if next > 0 && c < kept.at(next, 0) && kept.origins[next].entry == unknown {
			kept.origins[next].entry = c
		}
	}
	return kept
}
