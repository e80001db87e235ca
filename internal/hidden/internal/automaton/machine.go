package automaton

import "slices"

// origin is the state that a run's head leaves, and that nothing enters.
const origin = 0

// A machine is a deterministic update for the element, with what it makes of a trace.
type machine struct {
	*trace
	states int     // with the origin
	next   []Value // by state, then event

	// These are set by assess.
	visits []int32 // by state, then event
	shown  []int32 // by state, then effect
	bits   float64

	walked []Value // the path, once asked for
}

// idle returns a machine that starts in its first state, and in which no event changes anything.
func (t *trace) idle(states int) *machine {
	m := &machine{trace: t, states: states, next: make([]Value, states*t.events)}
	for cell := range m.next {
		m.next[cell] = Value(max(cell/t.events, 1))
	}
	return m
}

// follow returns the machine that comes closest to taking a given path: each transition goes where
// most of its visits went.
func (t *trace) follow(path []Value) *machine {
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
	return m.assess().tidy()
}

// changed returns a copy of the machine, to be altered and assessed.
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

// assess runs the machine over the trace and prices it.
func (m *machine) assess() *machine {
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
	m.shown = make([]int32, m.states*len(m.effects))
	for state := range m.states {
		for symbol, e := range m.table[state*symbols:][:symbols] {
			if e.count > 0 {
				m.visits[leaving(state, symbol)*m.events+int(m.event[symbol])] += e.count
				m.shown[leaving(state, symbol)*len(m.effects)+int(m.effect[symbol])] += e.count
			}
		}
	}
	m.bits = m.transitionBits()
	for c := range m.cues {
		m.bits += min(m.cueBits(c))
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
	a, b, c := t.ticks[:first], t.ticks[first:second], t.ticks[second:]
	var x, y, z int32
	shared := min(len(a), len(b), len(c))
	for i := range shared {
		x, y, z = step(x, a[i]), step(y, b[i]), step(z, c[i])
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

// tidy drops the states that are never reached, and points each transition that is never taken
// where the others make likeliest.
func (m *machine) tidy() *machine {
	number := make([]Value, m.states)
	var kept []int
	for state := range m.states {
		if state == origin || m.visited(state) {
			number[state] = Value(len(kept))
			kept = append(kept, state)
		}
	}
	tidy := &machine{trace: m.trace, states: len(kept), bits: m.bits}
	for _, state := range kept {
		for _, after := range m.next[state*m.events:][:m.events] {
			tidy.next = append(tidy.next, number[after])
		}
		tidy.visits = append(tidy.visits, m.visits[state*m.events:][:m.events]...)
		tidy.shown = append(tidy.shown, m.shown[state*len(m.effects):][:len(m.effects)]...)
	}
	habits, _ := tidy.habits()
	for state := range tidy.states {
		tidy.next[state*m.events+wait] = Value(state)
		for event := wait + 1; event < m.events; event++ {
			if cell := state*m.events + event; tidy.visits[cell] == 0 {
				tidy.next[cell] = habits.likeliest(state, event)
			}
		}
	}
	return tidy
}
