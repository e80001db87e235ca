package automaton

// Ways to suppose a small element on top of a machine, such that a wobble goes away.

import (
	"math/rand/v2"
	"sort"
	"strings"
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
// finds none. The quick ways come first; later tries are the slower, broader ones.
func (m *machine) distinguish(w wobble, try int, rng *rand.Rand) []Value {
	path := m.path()
	usual, odd := m.sightings(w, path, rng)
	var l latch
	plan := P.Plan
	switch c := plan[try%len(plan)]; c {
	case 'c', 'e', 's':
		l = m.recall(path, usual, odd, keying(strings.IndexByte("ecs", c)), 1<<12).handBack(1 << 30).sharpen().latch()
	case 'g', 'h', 'i':
		l = m.recall(path, usual, odd, keying(strings.IndexByte("hgi", c)), 8<<rng.IntN(4)).sharpen().latch()
	case 'n':
		var ok bool
		if l, ok = m.counter(w, usual, odd, rng); !ok {
			return nil
		}
	case '1', '2', '3':
		l = m.recall(path, usual, odd, byCell, 32).handBack(int(c - '0')).latch()
	case '4', '5', '6':
		l = m.recall(path, usual, odd, byCell, 32).handBack(int(c - '3')).sharpen().latch()
	}
	return m.combine(path, l)
}

// combine numbers the pairs of the machine's state and a latch's value along the trace.
func (m *machine) combine(path []Value, l latch) []Value {
	var pairs Pairs
	combined := make([]Value, len(path))
	for from, to := range m.runs {
		value := uint8(0)
		for tick := from; tick < to; tick++ {
			if tick > from {
				number, _ := pairs.Number(int32(value), int32(path[tick]))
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

// sightings samples the ticks at which a wobble has each of its results.
func (m *machine) sightings(w wobble, path []Value, rng *rand.Rand) (usual, odd []int) {
	const most = 256
	for tick, state := range path {
		if int(state) == w.state {
			switch m.effect[m.ticks[tick]] {
			case w.usual:
				usual = append(usual, tick)
			case w.odd:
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
