package automaton

// State splitting: ways to put a small element on top of a machine, such that a conflict goes away.

import (
	"math/rand/v2"
	"slices"
	"sort"
)

// A keying says what the updates of a supposed element go by.
type keying int

const (
	byEvent  keying = iota // the same in every state
	byCell                 // state and event
	bySymbol               // event and result
)

// A latch is a supposed element with its update.
type latch struct {
	keying
	values int
	next   []uint8 // by key, then value
}

func (m *machine) keys(k keying) int {
	return [...]int{m.events, len(m.next), len(m.event)}[k]
}

func (m *machine) key(k keying, state Value, symbol int32) int {
	switch k {
	case byCell:
		return int(state)*m.events + int(m.event[symbol])
	case bySymbol:
		return int(symbol)
	}
	return int(m.event[symbol])
}

// distinguish returns the path of the machine together with a further distinction, or nil if it
// finds none. It goes round its ways of finding one, the likeliest to succeed first.
func (m *machine) distinguish(cf conflict, try int, rng *rand.Rand) []Value {
	const far, near = 1 << 12, 32 // ticks of history
	path := m.path()
	usual, odd := m.occurrences(cf, path, rng)
	recall := func(k keying, length int) *histories { return m.recall(path, usual, odd, k, length) }
	var h *histories
	switch try % 9 {
	case 0:
		h = recall(byCell, far).handBack(far).hillClimb()
	case 1:
		h = recall(bySymbol, far).handBack(far).hillClimb()
	case 2:
		if l, ok := m.counter(cf, usual, odd, rng); ok {
			return m.combine(path, l)
		}
		return nil
	case 3:
		h = recall(byCell, 8<<rng.IntN(4)).hillClimb()
	case 4:
		return m.shadow(path, cf, odd, rng)
	case 5:
		h = recall(bySymbol, 8<<rng.IntN(4)).hillClimb()
	case 6:
		h = recall(byCell, near).handBack(1 + rng.IntN(2))
	case 7:
		h = recall(byEvent, far).handBack(far).hillClimb()
	default:
		h = recall(byCell, near).handBack(2).hillClimb()
	}
	return m.combine(path, h.latch())
}

// combine numbers the pairs of the machine's state and a latch's value along the trace.
func (m *machine) combine(path []Value, l latch) []Value {
	var pairs Pairs
	combined := make([]Value, len(path))
	for from, to := range m.runs {
		value := uint8(0)
		for tick := from; tick < to; tick++ {
			if tick > from {
				number := pairs.Number(int32(value), int32(path[tick]))
				combined[tick] = Value(number + 1)
			}
			if symbol := m.ticks[tick]; m.event[symbol] != wait {
				value = l.next[m.key(l.keying, path[tick], symbol)*l.values+int(value)]
			}
		}
	}
	if pairs.Len() < m.states {
		return nil
	}
	return combined
}

// occurrences samples the ticks at which a conflict has each of its results.
func (m *machine) occurrences(cf conflict, path []Value, rng *rand.Rand) (usual, odd []int) {
	const most = 256
	for tick, state := range path {
		if int(state) == cf.state {
			switch m.emission[m.ticks[tick]] {
			case cf.usual:
				usual = append(usual, tick)
			case cf.odd:
				odd = append(odd, tick)
			}
		}
	}
	sample := func(ticks []int) []int {
		rng.Shuffle(len(ticks), func(i, j int) { ticks[i], ticks[j] = ticks[j], ticks[i] })
		return ticks[:min(len(ticks), most)]
	}
	return sample(usual), sample(odd)
}

// head returns the first tick of the run that holds a tick.
func (t *trace) head(tick int) int {
	if run := sort.SearchInts(t.ends, tick+1); run > 0 {
		return t.ends[run-1]
	}
	return 0
}

// shadow supposes that one state hides the others: that while the machine is in it, whatever the
// others keep track of goes on as usual. The state is the one that the odd results lead back to.
func (m *machine) shadow(path []Value, cf conflict, odd []int, rng *rand.Rand) []Value {
	hiding := Value(cf.state)
	for tick, back := odd[0], rng.IntN(3); back > 0 && path[tick-1] != origin; tick-- {
		if path[tick-1] != hiding {
			hiding = path[tick-1]
			back -= 1
		}
	}
	if m.states < 3 {
		return nil
	}
	shadowed := slices.Clone(path)
	var behind Value
	for tick, state := range path {
		if state != hiding {
			behind = state
		} else if behind != origin {
			shadowed[tick] = Value(m.states-1) + behind
		}
		if after := m.next[int(behind)*m.events+int(m.event[m.ticks[tick]])]; after != hiding && behind != origin {
			behind = after
		}
	}
	return shadowed
}
