package active

import "slices"

// An alternative is a transfer fault that the steps have not ruled out, with the two states whose separating
// sequence would. Either the cell leads to other in place of own. Or own is the nearest state to other, and the
// cell leads to an extra state, which differs from its next state as those two differ. Or the two are a
// further action away, as in [graph.swapsOf].
type alternative struct {
	own, other int16
	via        int // the action between the cell and the two states, or unknown
	weight     float32
	left       float32 // the share of the weight that no test has ruled out
}

// A probe is an alternative under test: the two states as they are now, and how far astray the walk was at its cell.
type probe struct {
	*alternative
	cell        int
	mine, their int16
	astray      float32
	due         int // the alternative's via, until the walk has taken it
}

// alternativesOf lists a cell's alternatives. The machine has the gaps that the graph has filled.
func (g *graph) alternativesOf(m machine, h *prior, c int) (alternatives []alternative) {
	const byAnalogy, staying, leastLike = 0.1, 0.2, 0.03
	own, f := g.cells[c].next, h.fullForecast(m, c)
	for other := range int16(m.states()) {
		if other == own {
			continue
		}
		if g.testLength(own, other) != never {
			alternatives = append(alternatives, alternative{own, other, unknown, float32(f.odds(m, other)), 1})
		}
		nearest := m.origins[other].nearest
		if nearest == unknown || nearest == own || g.testLength(nearest, other) == never {
			continue
		}
		like := max(g.similarity(own, other), g.similarity(own, nearest)) * g.similarity(other, nearest)
		like *= like
		if own == m.owner(c) {
			like *= staying
		}
		if like > leastLike {
			alternatives = append(alternatives, alternative{nearest, other, unknown, float32(byAnalogy * like), 1})
		}
	}
	return alternatives
}

// leastGain is the share of an alternative's weight that makes a further test worth following.
const leastGain = 0.1

// testAlternatives moves a walk's probes on by a cell's action, and starts the cell's own. It returns the weight that
// this rules out. A test counts only as far as the walk had surely reached the cell that it was meant for.
func (d *faults) testAlternatives(w *walk, c int) (gain float32) {
	action := c % d.actions
	kept := w.probes[:0]
	again := false
	for _, s := range w.probes {
		if s.due != unknown {
			if s.due == action {
				s.due = unknown
				kept = append(kept, s)
			}
			continue
		}
		my, their := d.at(s.mine, action), d.at(s.their, action)
		ours, theirs := d.cells[my], d.cells[their]
		s.mine, s.their = ours.next, theirs.next
		if their == s.cell && s.via == unknown && s.own == theirs.next {
			s.their = s.other
		}
		switch {
		case s.left <= s.astray || my != their && (ours.event == unknown || theirs.event == unknown):
		case ours.event != theirs.event:
			gain += s.weight * (s.left - s.astray)
			d.set(&s.left, s.astray)
		case s.mine != s.their:
			kept = append(kept, s)
			again = again || s.cell == c
		}
	}
	w.probes = kept
	if d.hasAlternatives[c] == 0 || w.astray+leastGain >= 1 {
		return gain
	}
	left := float32(0)
	for i := range d.alternatives[c] {
		r := &d.alternatives[c][i]
		left = max(left, r.left)
		if r.left > w.astray+leastGain && !(again && slices.ContainsFunc(kept, func(s probe) bool { return s.alternative == r })) {
			kept = append(kept, probe{r, c, r.own, r.other, w.astray, r.via})
		}
	}
	w.probes = kept
	if left <= leastGain {
		d.set(&d.hasAlternatives[c], 0)
	}
	d.work += len(d.alternatives[c]) / 2
	return gain
}
