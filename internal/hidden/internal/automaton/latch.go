package automaton

// The quick way to suppose an element: as a latch that some steps set, some clear, and the rest
// leave alone. Its value at any tick is decided by the latest step of the first two kinds, so a
// tick's history comes down to the order in which the keys last occurred.

import "github.com/piaget/piaget/internal/mdl"

// A role is what a key does to a latch.
type role uint8

const (
	clears role = iota
	sets
	keeps
)

// histories lead up to the two results of a conflict. The usual one is to go with a clear latch.
type histories struct {
	keying
	all   []history
	total [2]int // by result
	roles []role // by key
}

type history struct {
	keys   []int32 // distinct, the latest first
	result role
}

// recall collects the histories of some occurrences, each at most so many ticks long.
func (m *machine) recall(path []Value, usual, odd []int, k keying, length int) *histories {
	h := &histories{keying: k, total: [2]int{len(usual), len(odd)}, roles: make([]role, m.keys(k))}
	for key := range h.roles {
		h.roles[key] = keeps
	}
	listed := make([]int, len(h.roles)) // by key: the history that last listed it, from 1
	var keys []int32
	for result, ticks := range [...][]int{usual, odd} {
		for _, occurrence := range ticks {
			from := len(keys)
			for tick, first := occurrence-1, max(m.head(occurrence), occurrence-length); tick >= first; tick-- {
				key := m.key(k, path[tick], m.ticks[tick])
				if listed[key] != len(h.all)+1 && m.event[m.ticks[tick]] != wait {
					listed[key] = len(h.all) + 1
					keys = append(keys, int32(key))
				}
			}
			h.all = append(h.all, history{keys[from:], role(result)})
		}
	}
	return h
}

// latest returns the place of the latest key from a place on that sets or clears, and what it does.
// Where there is none, the latch is still clear.
func (h *histories) latest(keys []int32, from int) (int, role) {
	for at := from; at < len(keys); at++ {
		if role := h.roles[keys[at]]; role != keeps {
			return at, role
		}
	}
	return len(keys), clears
}

// handBack is the paper's abstract anticipation, to the letter. Each result shows what the element
// was, and that value is handed back to the step before. A step that is always handed the same value
// anticipates it. One that is handed both must leave the element alone, and hands the value on, for
// at most so many rounds.
func (h *histories) handBack(rounds int) *histories {
	clear(h.roles)
	handed := make([][2]int, len(h.roles))
	for round, settled := 1, false; !settled; round++ {
		clear(handed)
		for _, history := range h.all {
			if at, _ := h.latest(history.keys, 0); at < len(history.keys) {
				handed[history.keys[at]][history.result]++
			}
		}
		settled = true
		for key, n := range handed {
			// A few contrary values are put down to noise, or to the machine's other faults.
			if round < rounds && 12*min(n[clears], n[sets]) > max(n[clears], n[sets]) {
				h.roles[key], settled = keeps, false
			}
		}
	}
	for key, n := range handed {
		if n[sets]*h.total[clears] > n[clears]*h.total[sets] {
			h.roles[key] = sets
		} else if n[clears] == 0 && h.keying != byCell {
			h.roles[key] = keeps
		}
	}
	return h
}

// hillClimb changes one key's role at a time while that makes the latch tell the results better.
// Unlike handBack it is content with a latch that only makes a result likelier.
func (h *histories) hillClimb() *histories {
	const mostMoves = 24
	shifts := make([][3][2]int, len(h.roles)) // by key, new role and result: how many more would be set
	for range mostMoves {
		clear(shifts)
		var set [2]int // by result
		for _, history := range h.all {
			at, value := h.latest(history.keys, 0)
			set[history.result] += int(value)
			flip := 1 - 2*int(value)
			for _, key := range history.keys[:min(at+1, len(history.keys))] {
				shifts[key][1-value][history.result] += flip
			}
			if at < len(history.keys) {
				if _, earlier := h.latest(history.keys, at+1); earlier != value {
					shifts[history.keys[at]][keeps][history.result] += flip
				}
			}
		}
		bestKey := -1
		bestRole := keeps
		least := h.bits(set) - 1e-6
		for key, byRole := range shifts {
			for r, shift := range byRole {
				if shift == [2]int{} {
					continue
				}
				cost := h.bits([2]int{set[0] + shift[0], set[1] + shift[1]})
				if h.roles[key] == keeps {
					cost += mdl.LatchRole
				} else if role(r) == keeps {
					cost -= mdl.LatchRole
				}
				if cost < least {
					bestKey = key
					bestRole = role(r)
					least = cost
				}
			}
		}
		if bestKey < 0 {
			break
		}
		h.roles[bestKey] = bestRole
	}
	return h
}

// bits prices the results, given how many of each come with the latch set.
func (h *histories) bits(set [2]int) float64 {
	return mdl.Entropy(set[0], set[1]) + mdl.Entropy(h.total[0]-set[0], h.total[1]-set[1])
}

func (h *histories) latch() latch {
	l := latch{keying: h.keying, values: 2}
	for _, role := range h.roles {
		l.next = append(l.next, [...][]uint8{clears: {0, 0}, sets: {1, 1}, keeps: {0, 1}}[role]...)
	}
	return l
}
