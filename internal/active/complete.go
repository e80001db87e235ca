package active

// Filling a machine's gaps so that it gives every step of a tree.
//
// Each episode is followed until it has to wait at a cell whose next state is open. The cell with
// most steps behind it is then pointed at the state, old or new, that accounts for most of them
// with fewest bits, and its episodes go on.

import (
	"math"
	"slices"
)

// A completer fills gaps.
type completer struct {
	tree  tree
	worth []float64 // by event: the bits that a step saves where a cell gives it
	work  int       // in steps followed, or their like

	machine
	prior   *prior
	queues  []queue // by cell
	waiters []waiter
	named   []int   // the cells whose event the present trial has named
	saved   float64 // by the steps of the present trial
}

// A queue holds the steps that wait at a cell. Its chief is the one with most steps behind it.
type queue struct{ first, chief, size int32 }

type waiter struct{ node, next int32 }

// complete fills a machine's gaps in about so many bits in all, and reports whether it found a way.
func (s *completer) complete(m machine, events *events, limit float64) (machine, bool) {
	const lenience, slack = 1.2, 4 // the bits counted on the way are only estimates
	prior, bits := newPrior(m, events)
	s.machine = m
	s.prior = prior
	s.waiters = append(s.waiters[:0], waiter{})
	s.named = s.named[:0]
	s.queues = slices.Grow(s.queues[:0], len(m.cells))[:len(m.cells)]
	clear(s.queues)
	s.work += 8 * len(m.cells)
	if !s.run(0, 0, true) {
		return m, false
	}
	left := (limit-bits)*lenience + slack + math.Log2(s.namedOdds())
	for c := s.busiest(); c != unknown; c = s.busiest() {
		next, bits := s.choose(c, left)
		left -= bits
		if next == unknown {
			return m, false
		}
		fresh := int(next) == s.states()
		if fresh {
			s.add(c)
		}
		if !s.point(c, next, true) {
			return m, false
		}
		s.queues[c] = (queue{})
		if fresh {
			s.findNearest(next)
		}
	}
	return s.machine, true
}

// add adds a state that a cell is to lead to.
func (s *completer) add(entry int) {
	s.grow(entry)
	s.queues = append(s.queues, make([]queue, s.actions)...)
}

// busiest returns the cell with most steps behind it, or unknown if none waits.
func (s *completer) busiest() int {
	best, most := unknown, int32(0)
	for c := range s.queues {
		if size := s.queues[c].size; size > most {
			best, most = c, size
		}
	}
	s.work += len(s.queues) / 8
	return best
}

// choose returns the best state for a cell to lead to within so many bits, or unknown, and its bits.
func (s *completer) choose(c int, limit float64) (best int16, bits float64) {
	const dear = 8 // bits, below which a new state will not do better
	f, states := s.prior.fullForecast(s.machine, c), int16(s.states())
	best = unknown
	bits = math.Inf(1)
	least := math.Inf(1)
	try := func(next int16) {
		if s.point(c, next, false) {
			cost := 0.0
			if next == states {
				cost = s.findNearest(next)
				s.work += len(s.cells) / 4
			}
			cost -= math.Log2(f.odds(s.machine, next) * s.namedOdds())
			if cost < limit && cost-s.saved < least {
				best = next
				bits = cost
				least = cost - s.saved
			}
		}
		for _, named := range s.named {
			s.cells[named].event = unknown
		}
	}
	for next := range states {
		try(next)
	}
	if bits > dear && states < mostStates {
		s.add(c)
		try(states)
		s.shrink()
		s.queues = s.queues[:len(s.cells)]
	}
	return best, bits
}

func (s *completer) namedOdds() float64 {
	odds := 1.0
	for _, c := range s.named {
		echo, other := s.prior.eventOdds(s.machine, c)
		odds *= echo + other
	}
	return odds
}

// point leads a cell to a state, lets the steps that wait there go on, and reports whether the machine
// gives them all. Unless this is for good, it leaves the queues as they are.
func (s *completer) point(c int, next int16, forGood bool) bool {
	s.cells[c].next = next
	s.named = s.named[:0]
	s.saved = 0
	for w := s.queues[c].first; w != 0; w = s.waiters[w].next {
		if !s.run(s.waiters[w].node, next, forGood) {
			return false
		}
	}
	return true
}

// run follows all that comes after a node from a state, as far as the machine goes.
func (s *completer) run(n int32, state int16, forGood bool) bool {
	for child := s.tree[n].child; child != 0; {
		step := &s.tree[child]
		c := s.at(state, int(step.action))
		s.work++
		here := &s.cells[c]
		if here.event == unknown {
			here.event = step.event
			s.named = append(s.named, c)
		} else if here.event != step.event {
			return false
		}
		s.saved += s.worth[step.event]
		switch {
		case step.child == 0:
		case here.next == unknown:
			if !s.wait(&s.queues[c], child, forGood) {
				return false
			}
		case step.sibling == 0: // a long episode needs no deep stack
			child, state = step.child, here.next
			continue
		case !s.run(child, here.next, forGood):
			return false
		}
		child = step.sibling
	}
	return true
}

// wait puts a step in a queue, unless it is proven to lead to another state than the queue's chief.
func (s *completer) wait(q *queue, n int32, forGood bool) bool {
	const mostBehind = 50 // steps that count for one waiter
	if q.chief != 0 && s.tree.apart(n, q.chief) {
		return false
	}
	if forGood {
		if q.chief == 0 || s.tree[n].size > s.tree[q.chief].size {
			q.chief = n
		}
		s.waiters = append(s.waiters, waiter{n, q.first})
		q.first = int32(len(s.waiters) - 1)
		q.size += min(s.tree[n].size, mostBehind)
	}
	return true
}
