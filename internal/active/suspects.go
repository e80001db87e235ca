package active

import "math"

// A suspect is a cell that may have entered an extra state, with the moves made since. Such a state looks
// like a known one until some later cell shows the difference. There are too many suspects to list, so only
// those that have been tested are noted, by their hash.
type suspect struct {
	hash   uint64
	action int // the cell's
	weight float32
	left   float32 // the chance that the difference also outlasted the steps that stayed in their state
}

// A trait says how likely a cell is to make a hidden difference, to keep one, and to show one.
// Unusual cells are likelier to, and a move to where many cells lead is likely to wipe the slate.
type trait struct {
	name                uint64 // it outlasts the numbering of states
	makes, keeps, shows float32
	stays               bool
}

// traitsOf returns each cell's trait. The machine has the gaps that the graph has filled.
func (g *graph) traitsOf(m machine, h *prior) []trait {
	const makes, keepsMoving, keepsStaying = 0.07, 0.28, 0.05
	const inSink, intoSink, shownInSink = 0.1, 0.35, 0.5 // a state that seems a dead end mostly is one
	rarity := func(cells float64) float32 { return float32(1 / math.Sqrt(max(cells, 1))) }
	kind := func(c int) [2]int { // the output, and where it leads unless it stays
		cell := g.cells[c]
		if cell.next == g.owner(c) {
			return [2]int{h.output[cell.event], unknown}
		}
		return [2]int{h.output[cell.event], int(cell.next)}
	}
	alike := map[[2]int]float64{}
	for c, cell := range g.cells {
		if cell.event != unknown {
			alike[kind(c)]++
		}
	}
	traits := make([]trait, len(g.cells))
	for c, cell := range g.cells {
		t, odd := &traits[c], float32(1)
		if entry := m.origins[m.owner(c)].entry; entry != unknown {
			t.name = traits[entry].name
		}
		t.name = mix(t.name, uint64(c%m.actions)+1)
		t.stays = cell.next == m.owner(c)
		t.shows = rarity(h.of(cell.event).cells) * g.contrast(c)
		if cell.event != unknown {
			odd = rarity(alike[kind(c)])
		}
		t.makes = makes * odd
		t.keeps = keepsStaying * odd
		if !t.stays {
			t.keeps = keepsMoving * rarity(float64(h.overall.to[cell.next]))
		}
		if g.isSink(m.owner(c)) {
			t.makes *= inSink
			t.keeps *= inSink
			t.shows *= shownInSink
		} else if g.isSink(cell.next) {
			t.makes *= intoSink
			t.keeps *= intoSink
		}
	}
	return traits
}

// contrast says how well a cell tells its state from similar ones, where 1 is usual. An action that tells known
// states apart is likely to do so for an extra one.
func (g *graph) contrast(c int) float32 {
	const usual, trust = 0.3, 0.5 // the share of states that an action tells apart, and what that is worth in states
	all, different := trust, trust*usual
	for other := range int16(g.states()) {
		ours, theirs := g.cells[c].event, g.row(other)[c%g.actions].event
		if other == g.owner(c) || ours == unknown || theirs == unknown {
			continue
		}
		like := g.similarity(g.owner(c), other)
		like *= like
		all += like * like
		if ours != theirs {
			different += like * like
		}
	}
	ratio := different / all / usual
	return float32(ratio * math.Sqrt(ratio))
}

func mix(hash, value uint64) uint64 {
	hash = (hash*0xE7037ED1A0B428DB + value) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

// testSuspects tests a walk's suspects at a cell and carries them on. It returns the weight that was not yet tested.
func (d *faults) testSuspects(w *walk, c int) (gain float32) {
	const outlasts, mostSuspects = 0.8, 24
	const again = 12 // times likelier to show it: the action that made the difference
	t := &d.traits[c]
	action := c % d.actions
	kept := w.spare[:0]
	carry := func(l suspect) {
		if l.weight*l.left > d.floor && len(kept) < mostSuspects {
			kept = append(kept, l)
		}
	}
	carry(suspect{t.name, action, t.makes, 1})
	for _, l := range w.suspects {
		hash := mix(l.hash, t.name)
		if tested := &d.tested[hash%testedSlots]; l.left > *tested {
			weight := l.weight * t.shows * (l.left - *tested)
			if l.action == action {
				weight *= again
			}
			gain += weight
			d.set(tested, l.left)
		}
		if t.stays {
			carry(suspect{l.hash, l.action, l.weight, l.left * outlasts})
		}
		carry(suspect{hash, l.action, l.weight * t.keeps, l.left})
	}
	w.suspects, w.spare = kept, w.suspects
	return gain
}
