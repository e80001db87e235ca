package automaton

// Counters and timers. Built up one latch at a time they would have to pay their way at each of
// many stages that explain next to nothing, so they are supposed whole.

import (
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/mdl"
)

// A count is of one event, or of all, since an anchor.
type count struct {
	anchor  int32 // an event, or sinceOdd or sinceStart
	counted int32 // an event, or everyEvent
	values  int
	wraps   bool // from the last value to the first; otherwise it stays there
}

const (
	sinceOdd   = -1 // the conflict's odd result
	sinceStart = -2
	everyEvent = -1

	longest = 200 // count that is told apart from larger ones
)

// counter returns the count that best tells a conflict's results apart, as a latch, if any is worth a try.
func (m *machine) counter(cf conflict, usual, odd []int, rng *rand.Rand) (latch, bool) {
	const mostEvents, mostStates = 8, 400
	own := m.event[m.ticks[odd[0]]]
	var events []int32
	for _, i := range rng.Perm(m.firstStart - 1) {
		if event := int32(i + 1); event == own || len(events) < mostEvents {
			events = append(events, event)
		}
	}
	anchors, counted := slices.Concat(events, []int32{sinceOdd, sinceStart}), append(events, everyEvent)
	seen := m.countsAt([2][]int{usual, odd}, cf.odd, anchors, counted)

	whole := mdl.Entropy(len(usual), len(odd))
	var best count
	least := whole - max(whole/4, 2*mdl.Split)
	consider := func(c count, cost float64) {
		cost += mdl.CounterValue * float64(c.values)
		if cost < least && c.values*(m.states-1) <= mostStates {
			best, least = c, cost
		}
	}
	for i, byCount := range seen {
		c := count{anchor: anchors[i/len(counted)], counted: counted[i%len(counted)]}
		cost, rest := 0.0, [2]int{len(usual), len(odd)}
		for n, results := range byCount[:longest] {
			if n > 0 && results == [2]int{} { // a further value would only cost more
				continue
			}
			cost += mdl.Entropy(results[0], results[1])
			rest = [2]int{rest[0] - results[0], rest[1] - results[1]}
			c.values = n + 2
			consider(c, cost+mdl.Entropy(rest[0], rest[1]))
		}
		c.wraps = true
		for c.values = 2; c.anchor < 0 && c.values <= longest/4 && mdl.CounterValue*float64(c.values) < least; c.values++ {
			cost := mdl.Entropy(byCount[longest][0], byCount[longest][1])
			for remainder := range c.values {
				var results [2]int
				for n := remainder; n < longest; n += c.values {
					results = [2]int{results[0] + byCount[n][0], results[1] + byCount[n][1]}
				}
				cost += mdl.Entropy(results[0], results[1])
			}
			consider(c, cost)
		}
	}
	return m.counting(best, cf.odd), best.values > 0
}

// countsAt tallies the occurrences of each result, by anchor and counted event, then by count.
func (t *trace) countsAt(occurrences [2][]int, odd int32, anchors, counted []int32) [][longest + 1][2]int {
	const farthest = 1 << 10
	seen := make([][longest + 1][2]int, len(anchors)*len(counted))
	since, found := make([]int, t.events), make([]bool, len(anchors))
	place := slices.Repeat([]int{-1}, t.events) // of an event among the anchors
	for i, anchor := range anchors[:len(anchors)-2] {
		place[anchor] = i
	}
	for result, ticks := range occurrences {
		for _, occurrence := range ticks {
			clear(since)
			clear(found)
			all, head := 0, t.head(occurrence)
			note := func(anchor int, known bool) {
				if anchor < 0 || found[anchor] {
					return
				}
				found[anchor] = true
				for i, event := range counted {
					n := longest
					if known && event == everyEvent {
						n = min(all, longest)
					} else if known {
						n = min(since[event], longest)
					}
					seen[anchor*len(counted)+i][n][result]++
				}
			}
			tick := occurrence - 1
			for ; tick > max(head, occurrence-farthest); tick-- {
				symbol := t.ticks[tick]
				if t.emission[symbol] == odd {
					note(len(anchors)-2, true)
				}
				if event := t.event[symbol]; event != wait {
					note(place[event], true)
					since[event]++
					all++
				}
			}
			for anchor, event := range anchors { // an event that has not happened yet counts as long ago
				note(anchor, tick == head && event < 0)
			}
		}
	}
	return seen
}

func (m *machine) counting(c count, odd int32) latch {
	l := latch{keying: bySymbol, values: c.values}
	for symbol, event := range m.event {
		for value := range c.values {
			next := value
			switch starts := int(event) >= m.firstStart; {
			case starts && c.anchor >= 0:
				next = c.values - 1
			case starts || event == c.anchor || c.anchor == sinceOdd && m.emission[symbol] == odd:
				next = 0
			case event != c.counted && c.counted != everyEvent:
			case c.wraps:
				next = (value + 1) % c.values
			default:
				next = min(value+1, c.values-1)
			}
			l.next = append(l.next, uint8(next))
		}
	}
	return l
}
