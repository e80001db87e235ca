package active

// Tests of a complete machine whose cost does not grow with its size.

import (
	"math"
	"math/bits"
)

// A cover notes the actions that have followed each cell. A cell that leads to an extra state mostly shows it
// at one of them.
type cover struct {
	followed []uint64 // by cell, a bit for each action
	round    int      // the number of actions that are to follow each cell
	cursor   int      // no earlier cell lacks any in this round
}

func actionBit(action int) uint64 { return 1 << (action % 64) }

// note notes the pairs of cell and action in an episode that the machine gives.
func (s *lsharp) note(episode []event) {
	for i, state := 1, int16(0); i < len(episode); i++ {
		c := s.at(state, s.events.action[episode[i-1]])
		s.cover.followed[c] |= actionBit(s.events.action[episode[i]])
		state = s.cells[c].next
	}
}

// lacks reports whether too few actions have followed a cell.
func (s *lsharp) lacks(c int) bool {
	return bits.OnesCount64(s.cover.followed[c]) < s.cover.round && !s.events.ends[s.cells[c].event] && s.origins[s.cells[c].next].entry != c
}

// covering returns a plan that follows cells with further actions, or nil once each has had enough of them.
func (s *lsharp) covering() []int {
	const rounds = 5
	v := &s.cover
	if v.round > min(s.actions, rounds) {
		return nil
	}
	if s.last != unknown && s.lacks(s.last) && len(s.latest().events) < s.horizon {
		best, least := 0, math.MaxInt
		for _, action := range s.rng.Perm(s.actions) {
			if n := bits.OnesCount64(v.followed[s.at(s.state, action)]); v.followed[s.last]&actionBit(action) == 0 && n < least {
				best, least = action, n
			}
		}
		return []int{best}
	}
	for v.round <= min(s.actions, rounds) {
		for ; v.cursor < len(s.cells); v.cursor++ {
			if !s.lacks(v.cursor) {
				continue
			}
			direct := append(s.directly(s.owner(v.cursor)), v.cursor%s.actions)
			if way, _ := s.nearby(len(direct)-1, s.lacks); way != nil {
				return way
			}
			if len(direct) < s.horizon {
				return direct
			}
		}
		v.round++
		v.cursor = 0
	}
	return nil
}

// randomTest returns a test of the random Wp method: a way to some state, a walk that seldom stays in place, and
// a separating sequence. That tells the end of the walk from where it would be after one action more.
func (s *lsharp) randomTest() []int {
	const meanWalk, tries = 3, 8
	state := int16(s.rng.IntN(s.states()))
	test := s.directly(state)
	move := func(state int16) int {
		action := s.rng.IntN(s.actions)
		if s.row(state)[action].next == state {
			action = s.rng.IntN(s.actions)
		}
		return action
	}
	var others []int16
	for more := true; more; more = s.rng.IntN(meanWalk) > 0 {
		action := move(state)
		test = append(test, action)
		for i, other := range others {
			others[i] = s.row(other)[action].next
		}
		state = s.row(state)[action].next
		others = append(others, s.row(state)[move(state)].next)
	}
	for range tries {
		if other := others[s.rng.IntN(len(others))]; other != state {
			return append(test, s.separating([]place{{unknown, state}, {unknown, other}})...)
		}
	}
	return test
}
