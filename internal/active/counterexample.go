package active

// Counterexample processing by binary search (Rivest and Schapire 1993).

import "slices"

// A counterexample is an episode that the machine does not give, while the cell to blame is sought. The
// search is for the longest suffix that does not surprise when it follows the access sequence of its state.
// That suffix then separates the cell before it from the state that the machine has it lead to.
type counterexample struct {
	events []event // of the episode, up to the surprise
	good   int     // the length of the longest end that is known not to surprise
	trying int     // that of the end that is being tried
	test   []event // what that should give, after the direct way
}

// given returns the number of an episode's steps that the machine gives, and whether it says otherwise of the next.
func (m machine) given(episode []event, events *events) (n int, denied bool) {
	for state := int16(0); n < len(episode) && state != unknown; n++ {
		cell := m.cells[m.at(state, events.action[episode[n]])]
		state = cell.next
		if cell.event != episode[n] {
			return n, cell.event != unknown
		}
	}
	return n, false
}

// check starts on the shortest counterexample among the episodes, if there is one.
func (l *Learner) check() error {
	var shortest []event
	for _, episode := range l.episodes {
		events := episode.events
		if shortest != nil {
			events = events[:min(len(events), len(shortest)-1)]
		}
		n, denied := l.given(events, &l.events)
		l.work += n / 8
		if denied {
			shortest = events[:n+1]
		}
	}
	l.counterexample = nil
	l.checked = shortest == nil
	if l.checked {
		return nil
	}
	return l.bisect(shortest, 0)
}

// observeTest takes a step of a counterexample's test.
func (l *Learner) observeTest() error {
	c, events := l.counterexample, l.latest().events
	n := len(events)
	l.plan = l.plan[1:]
	if n < len(c.test) && events[n-1] == c.test[n-1] {
		return nil
	}
	if err := l.retain(len(l.episodes)-1, n); err != nil {
		return err
	}
	switch {
	case n < len(c.test):
		return l.bisect(events, 0)
	case events[n-1] != c.test[n-1]:
		return l.bisect(events, c.good)
	}
	return l.bisect(c.events, c.trying)
}

// bisect plans the next test for an episode whose last step surprised, or revises the machine if none is needed.
func (l *Learner) bisect(events []event, good int) error {
	path := l.path(events, &l.events)
	c := &counterexample{events: events, good: good}
	bad := len(events) // the length of its end, after the part that is a direct way
	for _, cell := range path[:len(path)-1] {
		if l.origins[l.cells[cell].next].entry != cell {
			break
		}
		bad--
	}
	l.sinceSurprise = 0
	l.plan = []int{Reset}
	l.stale = true
	if bad-c.good <= 1 {
		if !l.tree.add(events, &l.events) {
			return ErrContradicted
		}
		if err := l.updateBasis(); err != nil || l.work > mostWork {
			return ErrTooLarge
		}
		return l.check()
	}
	c.trying = (c.good + bad) / 2
	path = path[len(path)-c.trying:]
	for entry := l.origins[l.owner(path[0])].entry; entry != unknown; entry = l.origins[l.owner(entry)].entry {
		path = slices.Insert(path, 0, entry)
	}
	for _, cell := range path {
		l.plan = append(l.plan, cell%l.actions)
		c.test = append(c.test, l.cells[cell].event)
	}
	l.counterexample = c
	return nil
}
