package active

import "math"

// A prior is an adaptive code for machines, which says which are likelier than others. It learns from a
// machine how far to go by each way of accounting for a cell, so a machine with no pattern pays little for them.
type prior struct {
	*events
	states   int
	echoes   [2]float64 // the events that were the nearest state's, and the others
	ways     [3]ways    // by comparison
	waysOf   []ways     // by action, where it moves the nearest state
	byEvent  []tendency
	byAction []tendency
	overall  tendency
}

// ways holds a number for each way of accounting for where a cell leads.
type ways [4]float64

const (
	clearing  = iota // where it leads from the nearest state
	commuting        // where it leads if taken before the action that enters the state
	keeping          // to a variant of where it leads from the nearest state
	usual            // where the same event or action leads elsewhere
)

func (w *ways) sum() float64 { return w[0] + w[1] + w[2] + w[3] }

// A comparison says how a cell compares with its nearest state's.
type comparison int

const (
	nearestMoves comparison = iota
	nearestStays
	nearestDiffers
)

// A tendency counts cells: all, those that stay in their state, and those that move, in all and by target.
type tendency struct {
	cells, stays, moves float64
	to                  []uint16
}

// newPrior learns a machine's prior and finds each state's nearest. It also returns the machine's length: the bits
// that it takes to name its cells in turn, each given those before.
func newPrior(m machine, events *events) (h *prior, bits float64) {
	n, all := m.states(), make([]tendency, len(events.action)+m.actions+1)
	targets := make([]uint16, len(all)*n)
	for i := range all {
		all[i].to = targets[i*n:][:n]
	}
	h = &prior{
		events: events, states: n, echoes: [2]float64{4, 2}, waysOf: make([]ways, m.actions),
		ways:    [3]ways{nearestMoves: {2, 2, 2, 2}, nearestStays: {1, 2, 2, 2}, nearestDiffers: {0.3, 0.3, 0.3, 4}},
		byEvent: all[:len(events.action)], byAction: all[len(events.action):][:m.actions], overall: all[len(all)-1],
	}
	for state := range int16(n) {
		bits += m.findNearest(state)
	}
	odds, known := 1.0, int16(1)
	for c, cell := range m.cells {
		if cell.event == unknown {
			continue
		}
		odds *= h.learn(m, c, &known)
		if odds < 1e-200 {
			bits -= math.Log2(odds)
			odds = 1
		}
	}
	return h, bits - math.Log2(odds)
}

// learn counts a cell and returns the probability that it had, given the number of states named so far.
func (h *prior) learn(m machine, c int, known *int16) float64 {
	cell := m.cells[c]
	state := m.owner(c)
	action := c % m.actions
	echo, other := h.eventOdds(m, c)
	odds := echo + other
	if m.nearest(c).event != unknown {
		h.echoes[0] += echo / odds
		h.echoes[1] += other / odds
	}
	if cell.next != unknown {
		if m.origins[cell.next].entry == c {
			*known = cell.next
		}
		var f forecast
		h.forecast(&f, m, c, state, *known)
		ways := f.ways(m, cell.next)
		sum := ways.sum()
		for way := range ways {
			if f.cleared != unknown {
				h.ways[f.comparison][way] += ways[way] / sum
			}
			if f.cleared != unknown && f.comparison == nearestMoves {
				h.waysOf[action][way] += ways[way] / sum
			}
		}
		odds *= sum
		*known = max(*known, cell.next+1)
	}
	for _, t := range [...]*tendency{&h.byEvent[cell.event], &h.byAction[action], &h.overall} {
		t.cells++
		if cell.next == state {
			t.stays++
		} else if cell.next != unknown {
			t.moves++
			t.to[cell.next]++
		}
	}
	return odds
}

// of returns an event's tendency, which is empty if the event is unknown or newer than the prior.
func (h *prior) of(e event) *tendency {
	if e == unknown || int(e) >= len(h.byEvent) {
		return &none
	}
	return &h.byEvent[e]
}

var none tendency

// eventOdds is the probability of a cell's event, as an echo of the nearest state's and otherwise.
func (h *prior) eventOdds(m machine, c int) (echo, other float64) {
	const novel = 0.2
	e, nearest := m.cells[c].event, m.nearest(c).event
	other = (h.of(e).cells + novel) / (h.byAction[h.action[e]].cells + 1)
	if nearest == unknown {
		return 0, other
	}
	share := h.echoes[0] / (h.echoes[0] + h.echoes[1])
	if nearest == e {
		echo = share
	}
	return echo, other * (1 - share)
}

// guess returns the state that a cell leads to or, if that is not known, is likeliest to.
func (h *prior) guess(m machine, c int) int16 {
	best, most := m.cells[c].next, 0.0
	if e := m.cells[c].event; e != unknown && h.ends[e] {
		return 0
	}
	if best != unknown {
		return best
	}
	f := h.fullForecast(m, c)
	for next := range int16(m.states()) {
		if odds := f.odds(m, next); odds > most {
			best, most = next, odds
		}
	}
	return best
}
