package active

// The L# phase (Vaandrager, Garhewal, Rot and Wißmann 2022). A repair made to fit a long episode often
// blames the wrong cell. In a small machine the search soon puts that right, but in a large one such repairs
// pile up. So here a state is admitted only once it is apart from every other in the observation tree.
//
// We depart from the paper in how a cell's next state is told from the others. That need not be proven, as a
// counterexample will put it right. So a test may start wherever the last one ended, and go by what the machine
// says of the candidates. Only a cell that this leaves without any is tested strictly, from a reset and by the tree.

import (
	"math"
	"slices"
)

// Past these, a system is not one to hold as a flat machine.
const (
	mostProvenStates = 1 << 13
	mostProvenCells  = 1 << 18
	longestAccess    = 256
)

// An lsharp grows a hypothesis by one proven state at a time.
type lsharp struct {
	*hypothesis
	basis    []int32     // by state: the node that proves it
	frontier []*frontier // by cell
	first    int         // no earlier cell is open
	novelty  float64     // the share of the latest cells that led to new states

	counterexamples       [][]event
	compared              int   // the states that every cell has been compared with
	cuts                  int   // tests that were cut short
	checked               bool  // the episodes have been searched for counterexamples since the machine last changed
	changed, reconsidered int   // the steps when the machine last changed, and at the last call to reconsider
	err                   error // for the next step to report

	state int16           // where the machine has the episode, or unknown
	last  int             // the cell of the latest step, if the machine has the episode; or unknown
	node  int32           // where the tree has it
	plan  []int           // what is left of the way to a test, or of a test that is fixed beforehand
	test  *identification // that is planned or under way, or nil
	cover cover
}

// A frontier holds what is known of where a cell leads.
type frontier struct {
	candidates []int16   // the states that it may lead to, among the first so many
	compared   int       // states
	samples    [][]event // steps that followed it, if the machine had the episode right
	open       bool      // its next state is at best a guess
	strict     bool      // only the tree rules out candidates
	tested     bool      // a test has been run for it
}

// newLSharp starts a hypothesis's machine anew.
func newLSharp(h *hypothesis) (*lsharp, error) {
	for i, episode := range h.episodes {
		if err := h.retain(i, len(episode.events)); err != nil {
			return nil, err
		}
	}
	h.machine = machine{actions: h.actions}
	s := &lsharp{hypothesis: h, novelty: 1, state: unknown, last: unknown}
	s.admit(unknown, 0)
	for _, episode := range h.episodes {
		s.fold(0, episode.events)
		s.node = 0
		for _, e := range episode.events {
			s.node, _ = h.tree.extend(s.node, e, &h.events)
		}
	}
	return s, nil
}

// admit adds the state of a node that is apart from all the basis.
func (s *lsharp) admit(entry int, node int32) int16 {
	state := s.grow(entry)
	s.basis = append(s.basis, node)
	for range s.actions {
		s.frontier = append(s.frontier, &frontier{open: true})
		s.cover.followed = append(s.cover.followed, 0)
	}
	s.cover.round, s.cover.cursor = 0, 0
	return state
}

// after returns the node that a cell leads to from its state's own, or 0.
func (s *lsharp) after(c int) int32 { return s.tree.follow(s.basis[s.owner(c)], int16(c%s.actions)) }

// reopen takes back where a cell leads, but for a guess.
func (s *lsharp) reopen(c int) {
	s.frontier[c].open = true
	s.first = min(s.first, c)
}

// restart forgets which states a cell cannot lead to.
func (s *lsharp) restart(c int, strict bool) {
	f := s.frontier[c]
	f.candidates, f.compared, f.strict = nil, 0, strict
	s.reopen(c)
}

// admits reports whether nothing rules out that a cell leads to a state. The node is the one after the cell, or 0.
func (s *lsharp) admits(f *frontier, node int32, state int16) bool {
	if !f.strict {
		for _, sample := range f.samples {
			if _, denied := s.agreement(s.placeOf(state, false), sample); denied {
				return false
			}
		}
	}
	return node == 0 || !s.tree.apart(node, s.basis[state])
}

// narrow brings an open cell's candidates up to date, and closes it if no further test is needed.
func (s *lsharp) narrow(c int) {
	f, node := s.frontier[c], s.after(c)
	if node != 0 {
		s.cells[c].event = s.tree[node].event
	}
	if e := s.cells[c].event; e != unknown && s.events.ends[e] {
		s.cells[c].next = 0
		*f = frontier{}
		return
	}
	f.candidates = slices.DeleteFunc(f.candidates, func(state int16) bool { return !s.admits(f, node, state) })
	s.compare(f, node)
	switch {
	case len(f.candidates) == 0 && !f.strict:
		s.restart(c, true)
		s.narrow(c)
	case len(f.candidates) == 0:
		s.promote(c, node)
	case len(f.candidates) == 1 && s.cells[c].event != unknown && s.isConfirmed(f):
		s.close(c, f.candidates[0], 0)
	case s.cells[c].next != unknown && !slices.Contains(f.candidates, s.cells[c].next):
		s.cells[c].next = unknown
	}
}

// compare adds the candidates among the states that a cell has not been compared with.
func (s *lsharp) compare(f *frontier, node int32) {
	for ; f.compared < s.states(); f.compared++ {
		if s.admits(f, node, int16(f.compared)) {
			f.candidates = append(f.candidates, int16(f.compared))
		}
	}
}

// isConfirmed reports whether a cell's one candidate has had a fair chance to fail.
func (s *lsharp) isConfirmed(f *frontier) bool {
	const least, perBit = 2, 0.8 // steps, and more for each bit that it takes to name a state
	steps := 0
	for _, sample := range f.samples {
		n, _ := s.agreement(s.placeOf(f.candidates[0], false), sample)
		steps += n
	}
	return f.tested || float64(steps) >= least+perBit*math.Log2(float64(s.states()))
}

// promote gives a cell a new state.
func (s *lsharp) promote(c int, node int32) {
	if s.states() == mostProvenStates || len(s.cells) >= mostProvenCells || len(s.access(s.owner(c))) >= longestAccess {
		s.err = ErrTooLarge
		return
	}
	s.close(c, s.admit(c, node), 1)
}

// close leads a cell to a state, and hands what followed it on to the open cells further on.
func (s *lsharp) close(c int, next int16, novelty float64) {
	const memory = 50 // cells
	f := s.frontier[c]
	s.novelty += (novelty - s.novelty) / memory
	if s.cells[c].next != next {
		s.cells[c].next = next
		s.checked = false
		s.changed = s.steps
	}
	f.candidates, f.compared = []int16{next}, s.states()
	f.open, f.strict = false, false
	for _, sample := range f.samples {
		s.fold(next, sample)
	}
}

// fold follows some steps from a state, and leaves the rest as a sample with the first open cell on the way.
func (s *lsharp) fold(state int16, steps []event) {
	for i, e := range steps {
		c := s.at(state, s.events.action[e])
		if s.cells[c].event == unknown {
			s.cells[c].event = e
		}
		if s.cells[c].event != e {
			return
		}
		if f := s.frontier[c]; f.open {
			if i+1 < len(steps) {
				f.samples = append(f.samples, steps[i+1:])
			}
			return
		}
		state = s.cells[c].next
	}
}

// compareAll reopens the cells that may lead to a state that is newer than their own.
func (s *lsharp) compareAll() {
	for c := range s.frontier {
		if f, cell := s.frontier[c], s.cells[c]; !s.events.ends[cell.event] && s.origins[cell.next].entry != c {
			if s.compare(f, s.after(c)); len(f.candidates) != 1 || f.candidates[0] != cell.next {
				s.reopen(c)
			}
		}
	}
	s.compared = s.states()
}

// reconsider compares each cell with all the states again, as the machine that ruled them out has changed since.
func (s *lsharp) reconsider() {
	const mostSamples = 32
	for _, f := range s.frontier {
		f.candidates, f.compared, f.samples = f.candidates[:0], 0, f.samples[:0]
	}
	for _, episode := range slices.Backward(s.episodes) {
		n, _ := s.given(episode.events, &s.events)
		for i, c := range s.path(episode.events[:n], &s.events) {
			if f := s.frontier[c]; len(f.samples) < mostSamples && i+1 < n {
				f.samples = append(f.samples, episode.events[i+1:n])
			}
		}
	}
	s.compareAll()
	s.reconsidered = s.steps
}

// cutShort notes a test for which the system's episodes are too short. After many of those, no machine will be proven.
func (s *lsharp) cutShort() {
	const least, cellsForEach = 64, 8
	s.cuts++
	if s.cuts > least+len(s.cells)/cellsForEach {
		s.err = ErrTooLarge
	}
}

// begin starts an episode.
func (s *lsharp) begin(last []event) {
	if len(s.plan) > 0 && s.plan[0] == Reset {
		s.plan = s.plan[1:]
	} else {
		s.conclude(last)
		s.plan = nil
	}
	s.state, s.node, s.last = 0, 0, unknown
}

// see takes the latest step, and reports whether it was as expected.
func (s *lsharp) see(e event) (bool, error) {
	episode := s.latest().events
	var agrees bool
	last := s.last
	s.last = unknown
	if s.node, agrees = s.tree.extend(s.node, e, &s.events); !agrees {
		return false, ErrContradicted
	}
	if s.test != nil && len(s.plan) == 0 {
		s.test.see(s, e)
		return false, s.err
	}
	if len(s.plan) > 0 && s.plan[0] != s.events.action[e] { // another has chosen the action
		s.plan, s.test = nil, nil
	}
	s.plan = s.plan[min(1, len(s.plan)):]
	if s.state == unknown {
		return false, s.err
	}
	c := s.at(s.state, s.events.action[e])
	if s.cells[c].event == unknown {
		s.cells[c].event = e
	}
	switch {
	case s.cells[c].event != e:
		s.counterexamples = append(s.counterexamples, episode)
		s.state, s.plan, s.test = unknown, nil, nil
	case s.frontier[c].open && (s.test != nil && len(s.plan) == 0 || s.cells[c].next == unknown):
		s.state = unknown
		if s.test != nil {
			s.test.start = len(episode)
		}
	default:
		s.state = s.cells[c].next
		s.last = c
		if last != unknown {
			s.cover.followed[last] |= actionBit(s.events.action[e])
		}
		return true, s.err
	}
	return false, s.err
}

// next returns the action to take or a reset, unless the machine is complete and gives every step.
func (s *lsharp) next() (action int, ok bool) {
	for len(s.plan) == 0 && s.err == nil {
		if s.test != nil {
			if action, ok := s.test.next(s); ok {
				return action, true
			}
			s.conclude(s.latest().events)
			continue
		}
		for s.first < len(s.cells) && !s.frontier[s.first].open {
			s.first++
		}
		switch {
		case len(s.counterexamples) > 0:
			s.bisect()
		case s.first < len(s.cells):
			s.planIdentification()
		case s.compared < s.states():
			s.compareAll()
		case !s.checked:
			s.check()
		case s.state == unknown:
			s.plan = []int{Reset}
		default:
			if !s.planTest() {
				return 0, false
			}
		}
	}
	if s.err != nil {
		return 0, true
	}
	return s.plan[0], true
}

// planTest goes on with a complete machine that gives every step. It reports false if that is small enough
// to leave to the search for faults.
func (s *lsharp) planTest() bool {
	s.plan = s.covering()
	switch {
	case s.plan != nil:
	case s.changed > s.reconsidered && s.steps > s.reconsidered+s.reconsidered/8:
		s.reconsider()
	case s.states() > mostStates || len(s.cells) > mostCells:
		s.plan = s.randomTest()
	default:
		return false
	}
	return true
}

// expects returns what an action is likeliest to give next, or unknown.
func (s *lsharp) expects(action int) event {
	at := place{s.node, s.state}
	if e, _ := s.predict(at, action); e != unknown || s.test == nil || len(s.plan) > 0 || len(s.test.places) == 0 {
		return e
	}
	e, _ := s.predict(s.test.places[0], action)
	return e
}

// directly returns the way to a state's own node, which starts with a reset unless the episode has just begun.
func (s *lsharp) directly(state int16) []int {
	if len(s.latest().events) == 0 {
		return s.access(state)
	}
	return append([]int{Reset}, s.access(state)...)
}

// nearby returns a shortest way from the present state through one of the wanted cells, by those that are closed.
// It returns nil if there is none within so many actions, or if the episode has gone on for long enough.
func (s *lsharp) nearby(longest int, wanted func(c int) bool) (way []int, cell int) {
	const mostStates, longestEpisode, room = 256, 200, 16
	if s.state == unknown || len(s.latest().events)+room > min(s.horizon, longestEpisode) {
		return nil, unknown
	}
	type arrival struct {
		state             int16
		from, action, far int
	}
	queue := []arrival{{state: s.state}}
	for i := 0; i < len(queue) && queue[i].far < longest; i++ {
		for action := range s.actions {
			c := s.at(queue[i].state, action)
			if wanted(c) {
				for way = []int{action}; i > 0; i = queue[i].from {
					way = append(way, queue[i].action)
				}
				slices.Reverse(way)
				return way, c
			}
			next := s.cells[c].next
			if !s.frontier[c].open && !s.events.ends[s.cells[c].event] && len(queue) < mostStates && next != queue[i].state {
				queue = append(queue, arrival{next, i, action, queue[i].far + 1})
			}
		}
	}
	return nil, unknown
}
