package active

// Counterexample processing by binary search (Rivest and Schapire 1993).
//
// A counterexample is an episode that the machine does not give. The search is for a suffix that surprises after
// the access sequence of its state, while the next shorter one does not. That shorter one then separates the cell
// between them from the state that the machine has it lead to.

import "slices"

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

// check lists the counterexamples among the episodes, the shortest last.
func (s *lsharp) check() {
	clear(s.cover.followed)
	s.cover.round, s.cover.cursor = 0, 0
	for _, episode := range s.episodes {
		n, denied := s.given(episode.events, &s.events)
		s.note(episode.events[:n])
		if denied {
			s.counterexamples = append(s.counterexamples, episode.events[:n+1])
		}
	}
	slices.SortStableFunc(s.counterexamples, func(a, b []event) int { return len(b) - len(a) })
	s.checked = true
}

// bisect plans the next test for the last counterexample, or is done with it.
func (s *lsharp) bisect() {
	last := len(s.counterexamples) - 1
	episode := s.counterexamples[last]
	if n, denied := s.given(episode, &s.events); denied {
		s.plan = s.blame(s.path(episode[:n+1], &s.events))
	}
	if len(s.plan) == 0 {
		s.counterexamples = s.counterexamples[:last]
	}
}

// blame reopens the cell of a counterexample's path that the tree shows to be wrong, or returns a test to find it.
func (s *lsharp) blame(path []int) []int {
	expected := make([]event, len(path))
	for i, c := range path {
		expected[i] = s.cells[c].event
	}
	// reach tells how far the tree bears out each suffix. The shortest that it denies starts at bad.
	reach, bad := make([]int, len(path)), len(path)
	for denied := false; !denied; {
		bad--
		reach[bad], denied = s.agreement(s.placeOf(s.owner(path[bad]), true), expected[bad:])
		reach[bad] += bad
	}
	end, good := reach[bad]+1, bad+1
	for good < end && reach[good] < end {
		good++
	}
	if good == bad+1 {
		s.refute(path[bad], good == end)
		return nil
	}
	// Mostly the fault is near the end, so the suffixes start short and double.
	from := max((bad+good)/2, end-max(2, 2*(end-good)))
	test := s.directly(s.owner(path[from]))
	for _, c := range path[from:end] {
		test = append(test, c%s.actions)
	}
	if len(test) > s.horizon {
		s.cutShort()
		return nil
	}
	return test
}

// refute reopens a cell whose next state the tree denies, or even its event.
func (s *lsharp) refute(c int, event bool) {
	if event {
		s.frontier[c] = &frontier{}
	}
	s.cells[c] = cell{s.tree[s.after(c)].event, unknown}
	s.restart(c, false)
	s.state = unknown
	s.narrow(c)
}
