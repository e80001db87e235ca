package active

// Most states of a real system are another state with a flag set: the same outputs but for one or two, and the
// same moves, which either keep the flag or clear it. So each state is coded as a variant of its nearest earlier one.

import "math"

// nearest returns what a cell's action does in the nearest state to the cell's state.
func (m machine) nearest(c int) cell {
	state := m.owner(c)
	nearest := m.origins[state].nearest
	if nearest == unknown {
		return blank
	}
	return m.cells[c+int(nearest-state)*m.actions]
}

// findNearest gives a state its nearest state among those before it, and returns the bits that it takes to name it.
// The cheapest is the one that comes with a flag being kept, and then the one where a flag is set.
func (m machine) findNearest(state int16) (bits float64) {
	const (
		keptBits, setBits, otherBits = 1.2, 2, 1.3
		// Roughly what a cell adds if its event differs, and saves if its event or also its move is the same.
		differs, sameEvent, sameMove = 3, 0.7, 0.5
	)
	o := &m.origins[state]
	kept, set := int16(unknown), int16(unknown)
	o.nearest = unknown
	if o.entry != unknown {
		kept = m.nearest(o.entry).next
		set = m.owner(o.entry)
	}
	least := math.Inf(1)
	anyBits := math.Log2(float64(state)) + otherBits
	own := m.row(state)
	for other := state - 1; other >= 0; other-- {
		naming := anyBits
		if other == kept {
			naming = min(anyBits, keptBits)
		} else if other == set {
			naming = min(anyBits, setBits)
		}
		cost, mostSaving := naming, (sameEvent+sameMove)*float64(m.actions)
		for action, theirs := range m.row(other) {
			mostSaving -= sameEvent + sameMove
			if own[action].event == unknown || theirs.event == unknown {
				continue
			}
			if ours := own[action]; ours.event != theirs.event {
				cost += differs
				if cost-mostSaving > least {
					break
				}
			} else {
				cost -= sameEvent
				if ours.next == theirs.next || ours.next == state && theirs.next == other {
					cost -= sameMove
				}
			}
		}
		if cost <= least {
			o.nearest = other
			least = cost
			bits = naming
		}
	}
	return bits
}

// similarity is the share of actions that are not known to give different outputs in two states.
func (m machine) similarity(a, b int16) float64 {
	same := 0.0
	for action, ours := range m.row(a) {
		if theirs := m.row(b)[action]; ours.event == theirs.event || ours.event == unknown || theirs.event == unknown {
			same++
		}
	}
	return same / float64(m.actions)
}

// echo returns the share of the known cells that give what their nearest state's does, of those whose nearest state's is known.
func (m machine) echo() float64 {
	known, same := 1.0, 0.0
	for c, cell := range m.cells {
		if nearest := m.nearest(c); cell.event != unknown && nearest.event != unknown {
			known++
			if cell.event == nearest.event {
				same++
			}
		}
	}
	return same / known
}
