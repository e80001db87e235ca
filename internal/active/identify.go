package active

// Adaptive distinguishing sequences, chosen one action at a time.

import "slices"

// A place is where some actions would have led from a candidate: in the tree, in the machine, or both.
type place struct {
	node  int32 // or unknown
	state int16 // or unknown
}

var nowhere = place{unknown, unknown}

func (s *lsharp) placeOf(state int16, strict bool) place {
	if strict {
		return place{s.basis[state], unknown}
	}
	return place{s.basis[state], state}
}

// predict returns what an action gives at a place, or unknown, and the place after it. The tree has the first say.
func (s *lsharp) predict(p place, action int) (event, place) {
	e, next, child := event(unknown), nowhere, int32(0)
	if p.node != unknown {
		child = s.tree.follow(p.node, int16(action))
	}
	if p.state != unknown {
		c := s.at(p.state, action)
		e = s.cells[c].event
		if !s.frontier[c].open {
			next.state = s.cells[c].next
		} else if child == 0 {
			child = s.after(c)
		}
	}
	if child != 0 {
		if s.tree[child].event != e {
			next.state = unknown
		}
		e, next.node = s.tree[child].event, child
	}
	return e, next
}

// agreement returns how many of some steps are predicted from a place, and whether the next is predicted otherwise.
func (s *lsharp) agreement(p place, steps []event) (n int, denied bool) {
	for n, e := range steps {
		var predicted event
		if predicted, p = s.predict(p, s.events.action[e]); predicted != e {
			return n, predicted != unknown
		}
	}
	return len(steps), false
}

// An identification is a test of where a cell leads.
type identification struct {
	cell       int
	start      int     // the steps of the episode up to the cell's own, or 0 until that is taken
	places     []place // of the candidates that have predicted every step since
	lost       int     // the candidates of which a step was not known
	separating []int   // what is left of a sequence that tells two of them apart
	action     int     // the latest
	extra      int     // the steps since there was nothing left to tell apart
}

// planIdentification plans a test of an open cell, unless the one that it turns to needs none.
func (s *lsharp) planIdentification() {
	const often = 0.1 // while new states come more often than this, the machine is too often wrong to go by
	discovering := s.novelty > often
	c, way := s.first, []int(nil)
	if !discovering && !s.frontier[c].strict {
		wanted := func(c int) bool { return s.frontier[c].open && !s.frontier[c].strict }
		if near, cell := s.nearby(len(s.access(s.owner(c)))+1, wanted); near != nil {
			c, way = cell, near
		}
	}
	f := s.frontier[c]
	s.narrow(c)
	if discovering && f.open && !f.strict && !f.tested {
		s.restart(c, true)
		s.narrow(c)
	}
	if !f.open || s.err != nil {
		return
	}
	if way == nil || f.strict {
		way = append(s.directly(s.owner(c)), c%s.actions)
	}
	s.plan = way
	s.test = &identification{cell: c}
	for _, state := range f.candidates {
		s.test.places = append(s.test.places, s.placeOf(state, f.strict))
	}
}

// next returns the test's next action, or false if it is over.
func (t *identification) next(s *lsharp) (int, bool) {
	if t.start == 0 || s.events.ends[s.latest().events[len(s.latest().events)-1]] {
		return 0, false
	}
	if t.extra == 0 && len(t.places) > 1 {
		if action := s.splitting(t.places); action != unknown {
			t.separating = nil
			return action, true
		}
		if len(t.separating) == 0 {
			t.separating = s.separating(t.places)
		}
		if len(t.separating) > 0 {
			return t.separating[0], true
		}
	}
	if t.extra >= t.margin(s) {
		return 0, false
	}
	t.extra++
	// Repeating one action makes the tests alike, so that each also tells of the cells further on.
	action := t.action
	for i := 0; len(t.places) > 0 && i < s.actions; i++ {
		if e, _ := s.predict(t.places[0], (action+i)%s.actions); e != unknown {
			return (action + i) % s.actions, true
		}
	}
	return action, true
}

// margin returns the steps to take once there is nothing left to tell apart. They give a last candidate the chance
// to fail, and a new state enough of a record to be told from those to come.
func (t *identification) margin(s *lsharp) int {
	const forNew, perNovelty = 6, 4
	switch f := s.frontier[t.cell]; {
	case len(t.places) == 0 && f.strict && t.lost == 0:
		return forNew
	case len(t.places) == 1 && !f.tested:
		return 1 + int(perNovelty*s.novelty)
	}
	return 0
}

func (t *identification) see(s *lsharp, e event) {
	t.action = s.events.action[e]
	t.separating = t.separating[min(1, len(t.separating)):]
	kept := t.places[:0]
	for _, p := range t.places {
		if predicted, next := s.predict(p, t.action); predicted == e {
			kept = append(kept, next)
		} else if predicted == unknown {
			t.lost++
		}
	}
	t.places = kept
}

// conclude ends the test under way, with the steps of its episode.
func (s *lsharp) conclude(episode []event) {
	t := s.test
	s.test = nil
	if t == nil {
		return
	}
	f := s.frontier[t.cell]
	before, strict := len(f.candidates), f.strict
	if t.start > 0 {
		f.samples = append(f.samples, episode[t.start:])
	}
	f.tested = true
	s.narrow(t.cell)
	switch {
	case !f.open || len(f.candidates) < before || f.strict != strict || s.err != nil:
	case !strict:
		s.restart(t.cell, true)
	case s.cells[t.cell].event != unknown:
		s.cutShort()
		s.close(t.cell, f.candidates[0], 0)
	default:
		s.err = ErrTooLarge
	}
	if t.start > 0 && len(t.places) > 0 && (t.lost == 0 || !f.open) {
		s.locate(t, episode[t.start:], strict)
	}
}

// locate finds the state at the end of a test, if all its candidates have come to the same.
func (s *lsharp) locate(t *identification, steps []event, strict bool) {
	f := s.frontier[t.cell]
	if strict && !f.open {
		t.places = []place{s.placeOf(s.cells[t.cell].next, false)}
		for _, e := range steps {
			_, t.places[0] = s.predict(t.places[0], s.events.action[e])
		}
	}
	state := t.places[0].state
	if state == unknown || slices.ContainsFunc(t.places, func(p place) bool { return p.state != state }) {
		return
	}
	s.state = state
	if f.open && len(f.candidates) > 0 { // a guess lets a counterexample be followed through the cell
		s.cells[t.cell].next = f.candidates[0]
		s.checked = false
	}
}

// splitting returns the action that promises to tell most pairs of places apart, or unknown if none does so at once.
func (s *lsharp) splitting(places []place) int {
	const mostPlaces, promise = 48, 0.8 // the worth of a pair that may still be told apart later
	type outcome struct {
		event event
		next  place
		goes  bool // something is known of what follows
	}
	stride := 1 + (len(places)-1)/mostPlaces
	best, most := unknown, 0.0
	outcomes := make([]outcome, 0, mostPlaces)
	for action := range s.actions {
		outcomes = outcomes[:0]
		split, later := 0.0, 0.0
		for i := 0; i < len(places); i += stride {
			e, next := s.predict(places[i], action)
			if e == unknown {
				continue
			}
			o := outcome{e, next, !s.events.ends[e] && (next.state != unknown || next.node != unknown && s.tree[next.node].child != 0)}
			for _, other := range outcomes {
				if other.event != e {
					split++
				} else if o.goes && other.goes && (next.state == unknown || next.state != other.next.state) {
					later += promise
				}
			}
			outcomes = append(outcomes, o)
		}
		if split > 0 && split+later > most {
			best, most = action, split+later
		}
	}
	return best
}

// separating returns a shortest sequence that tells the first of some places from another, or nil.
func (s *lsharp) separating(places []place) []int {
	const mostOthers = 8
	type pair struct{ a, b place }
	type arrival struct {
		pair
		from, action int
	}
	var queue []arrival
	for _, other := range places[1:min(len(places), 1+mostOthers)] {
		queue = append(queue, arrival{pair{places[0], other}, unknown, unknown})
	}
	seen := map[pair]bool{}
	for i := 0; i < len(queue); i++ {
		for action := range s.actions {
			x, a := s.predict(queue[i].a, action)
			y, b := s.predict(queue[i].b, action)
			if x == unknown || y == unknown {
				continue
			}
			if x != y {
				actions := []int{action}
				for ; queue[i].from != unknown; i = queue[i].from {
					actions = append(actions, queue[i].action)
				}
				slices.Reverse(actions)
				return actions
			}
			if next := (pair{a, b}); !seen[next] && !s.events.ends[x] && (a.state == unknown || a.state != b.state) {
				seen[next] = true
				queue = append(queue, arrival{next, i, action})
			}
		}
	}
	return nil
}
