package automaton

import "slices"

// origin is the state that a run's head leaves, and that nothing enters.
const origin = 0

// A machine is a deterministic update for the element, with its counts and its price on a trace.
type machine struct {
	*trace
	states int     // with the origin
	next   []Value // by state, then event

	// These are set by evaluate.
	visits  []int32 // by state, then event
	emitted []int32 // by state, then emission
	bits    float64

	walked []Value // the path, once asked for
}

// smallStates is the most states for local search, a round of which takes time in step with the states times the trace.
const smallStates = 128

func (m *machine) large() bool { return m.states > smallStates }

// idle returns a machine that starts in its first state, and in which no event changes anything.
func (t *trace) idle(states int) *machine {
	m := &machine{trace: t, states: states, next: make([]Value, states*t.events)}
	for cell := range m.next {
		m.next[cell] = Value(max(cell/t.events, 1))
	}
	return m
}

// fromPath returns the machine that comes closest to taking a given path: each transition goes where
// most of its visits went, by Boyer-Moore majority vote.
func (t *trace) fromPath(path []Value) *machine {
	m := t.idle(int(slices.Max(path)) + 1)
	lead := make([]int32, len(m.next))
	for from, to := range t.runs {
		for tick := from; tick+1 < to; tick++ {
			cell := int(path[tick])*t.events + int(t.event[t.ticks[tick]])
			switch after := path[tick+1]; {
			case lead[cell] == 0:
				m.next[cell], lead[cell] = after, 1
			case m.next[cell] == after:
				lead[cell]++
			default:
				lead[cell]--
			}
		}
	}
	return m.evaluate().trim()
}

// changed returns a copy of the machine, to be altered and evaluated.
func (m *machine) changed() *machine {
	return &machine{trace: m.trace, states: m.states, next: slices.Clone(m.next)}
}

// path returns the state in which the machine meets each tick.
func (m *machine) path() []Value {
	if m.walked != nil {
		return m.walked
	}
	path := make([]Value, len(m.ticks))
	m.walked = path
	for from, to := range m.runs {
		state := Value(origin)
		for tick := from; tick < to; tick++ {
			path[tick] = state
			state = m.next[int(state)*m.events+int(m.event[m.ticks[tick]])]
		}
	}
	return path
}

// An entry is a state and a symbol: how often they met, and the first entry of the state after.
type entry struct{ count, row int32 }

// evaluate runs the machine over the trace and prices it.
func (m *machine) evaluate() *machine {
	symbols := len(m.event)
	// A run's head leaves the origin, whatever state the run before ended in.
	leaving := func(state, symbol int) int {
		if int(m.event[symbol]) >= m.firstStart {
			return origin
		}
		return state
	}
	m.table = slices.Grow(m.table[:0], m.states*symbols)[:m.states*symbols]
	for state := range m.states {
		for symbol, event := range m.event {
			m.table[state*symbols+symbol] = entry{row: int32(m.next[leaving(state, symbol)*m.events+int(event)]) * int32(symbols)}
		}
	}
	m.tally(m.table)
	m.visits = make([]int32, len(m.next))
	m.emitted = make([]int32, m.states*len(m.emissions))
	for state := range m.states {
		for symbol, e := range m.table[state*symbols:][:symbols] {
			if e.count > 0 {
				m.visits[leaving(state, symbol)*m.events+int(m.event[symbol])] += e.count
				m.emitted[leaving(state, symbol)*len(m.emissions)+int(m.emission[symbol])] += e.count
			}
		}
	}
	m.bits = m.transitionBits()
	for c := range m.contexts {
		m.bits += min(m.emissionBits(c))
	}
	return m
}

// tally counts the entries that the trace passes through. Each tick has to wait for the one before, so
// three parts of it are followed side by side, which takes a processor little longer than one.
func (t *trace) tally(table []entry) {
	step := func(row, symbol int32) int32 {
		e := &table[row+symbol]
		e.count++
		return e.row
	}
	first, second := t.head(len(t.ticks)/3), t.head(2*len(t.ticks)/3)
	a := t.ticks[:first]
	b := t.ticks[first:second]
	c := t.ticks[second:]
	var x, y, z int32
	shared := min(len(a), len(b), len(c))
	for i := range shared {
		x = step(x, a[i])
		y = step(y, b[i])
		z = step(z, c[i])
	}
	for i, rest := range [...][]int32{a, b, c} {
		row := [...]int32{x, y, z}[i]
		for _, symbol := range rest[shared:] {
			row = step(row, symbol)
		}
	}
}

// visited reports whether the trace ever reaches a state.
func (m *machine) visited(state int) bool {
	return slices.ContainsFunc(m.visits[state*m.events:][:m.events], func(n int32) bool { return n > 0 })
}

// trim drops the states that are never reached, and points each transition that is never taken
// where the others make likeliest.
func (m *machine) trim() *machine {
	number := make([]Value, m.states)
	var kept []int
	for state := range m.states {
		if state == origin || m.visited(state) {
			number[state] = Value(len(kept))
			kept = append(kept, state)
		}
	}
	trim := &machine{trace: m.trace, states: len(kept), bits: m.bits}
	for _, state := range kept {
		for _, after := range m.next[state*m.events:][:m.events] {
			trim.next = append(trim.next, number[after])
		}
		trim.visits = append(trim.visits, m.visits[state*m.events:][:m.events]...)
		trim.emitted = append(trim.emitted, m.emitted[state*len(m.emissions):][:len(m.emissions)]...)
	}
	prior, _ := trim.prior()
	for state := range trim.states {
		trim.next[state*m.events+wait] = Value(state)
		for event := wait + 1; event < m.events; event++ {
			if cell := state*m.events + event; trim.visits[cell] == 0 {
				trim.next[cell] = prior.likeliest(state, event)
			}
		}
	}
	return trim
}
