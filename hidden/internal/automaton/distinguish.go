package automaton

// Ways to suppose a small element on top of a machine, such that a wobble goes away.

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
// finds none. The quick ways come first; later tries are the slower, broader ones.
func (m *machine) distinguish(w wobble, try int, rng *rand.Rand) []Value {
	path := m.path()
	usual, odd := m.sightings(w, path, rng)
	var l latch
	switch try {
	case 0:
		l = m.traceBack(path, usual, odd, byCell, 1<<30)
	case 1:
		l = m.traceBack(path, usual, odd, byEvent, 1<<30)
	case 2:
		l = m.traceBack(path, usual, odd, byCell, 1+rng.IntN(3))
	default:
		l = m.anticipate(path, usual, odd, keying(try%3), 2+rng.IntN(min(try/3, 3)), rng)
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
	const most = 400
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

// traceBack is the paper's abstract anticipation, to the letter. Each result shows what a
// two-valued element was, and that value is handed back to the step before. A step that is always
// handed the same value anticipates it. One that is handed both must keep the element as it is, and
// hands the value on, for at most so many rounds.
func (m *machine) traceBack(path []Value, usual, odd []int, k keying, rounds int) latch {
	const farthest = 1 << 12
	type errand struct {
		tick, last int
		value      int
	}
	var errands []errand
	for value, ticks := range [...][]int{usual, odd} {
		for _, tick := range ticks {
			errands = append(errands, errand{tick - 1, max(m.head(tick), tick-farthest), value})
		}
	}
	keeps := make([]bool, m.keys(k))
	handed := make([][2]int, len(keeps))
	for round, settled := 1, false; !settled; round++ {
		clear(handed)
		for i := range errands {
			e := &errands[i]
			key := m.key(k, path[e.tick], m.ticks[e.tick])
			for e.tick > e.last && (keeps[key] || m.event[m.ticks[e.tick]] == wait) {
				e.tick--
				key = m.key(k, path[e.tick], m.ticks[e.tick])
			}
			handed[key][e.value]++
		}
		settled = true
		for key, h := range handed {
			// A few contrary values are put down to noise, or to the machine's other faults.
			if round < rounds && !keeps[key] && 12*min(h[0], h[1]) > max(h[0], h[1]) {
				keeps[key], settled = true, false
			}
		}
	}
	l := latch{k, 2, make([]uint8, 2*len(keeps))}
	for key, h := range handed {
		switch {
		case keeps[key] || h == [2]int{} && k != byCell:
			l.next[2*key+1] = 1
		case h[1]*len(usual) > h[0]*len(odd):
			l.next[2*key], l.next[2*key+1] = 1, 1
		}
	}
	return l
}

// anticipate fits a chain to the ticks that lead up to a wobble, from a random start, and hardens it.
func (m *machine) anticipate(path []Value, usual, odd []int, k keying, values int, rng *rand.Rand) latch {
	// Every unstable pair of state and cue has a say, since one distinction often explains several.
	widths, shows := []int{1}, make([]int32, len(m.shown))
	sights := int32(1)
	for state := 1; state < m.states; state++ {
		for _, cue := range m.cues {
			seen := slices.DeleteFunc(slices.Clone(cue.effects), func(e int32) bool { return m.shown[state*len(m.effects)+int(e)] == 0 })
			if len(seen) > 1 && (m.states > 2 || m.effects[seen[0]].cue == m.focus) {
				widths = append(widths, len(seen))
				for _, e := range seen {
					shows[state*len(m.effects)+int(e)] = sights
					sights++
				}
			}
		}
	}
	c := newChain(values, m.keys(k)+1, widths)
	for key := range c.moves {
		c.moves[key].keep = 0.5
	}
	for _, window := range m.windows(usual, odd) {
		for tick := window[0]; tick < window[1]; tick++ {
			symbol, key := m.ticks[tick], 0
			if m.event[symbol] != wait {
				key = 1 + m.key(k, path[tick], symbol)
				c.moves[key].tied = path[tick] == origin
			}
			c.keys = append(c.keys, int32(key))
			c.shows = append(c.shows, shows[int(path[tick])*len(m.effects)+int(m.effect[symbol])])
		}
		c.ends = append(c.ends, len(c.keys))
	}
	c.scatter(rng, []float64{8, 3, 1}[rng.IntN(3)])
	c.fit(P.Rounds)

	l := latch{keying: k, values: values}
	for _, o := range c.moves[1:] {
		for row := range slices.Chunk(o.p, values) {
			l.next = append(l.next, uint8(argmax(row)))
		}
	}
	return l
}

// windows returns stretches of ticks that end with sightings of both kinds, in order and apart.
func (t *trace) windows(usual, odd []int) [][2]int {
	if len(t.ticks) <= P.Ticks {
		var all [][2]int
		for from, to := range t.runs {
			all = append(all, [2]int{from, to})
		}
		return all
	}
	each := P.Ticks / P.Window / 2
	ticks := slices.Concat(odd[:min(len(odd), each)], usual[:min(len(usual), each)])
	slices.Sort(ticks)
	var windows [][2]int
	for _, tick := range ticks {
		from := max(t.head(tick), tick-P.Window)
		if last := len(windows) - 1; last >= 0 && from < windows[last][1] {
			windows[last][1] = tick + 1
		} else {
			windows = append(windows, [2]int{from, tick + 1})
		}
	}
	return windows
}
