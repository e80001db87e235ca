package active

// The fault model of the conformance tests: what may be wrong with a machine, and how much of that a walk
// through it would bring to light.
//
// A cell that was never tried may have any output. Any cell may have a transfer fault: to another state
// (alternatives.go), or to an extra state that the machine lacks (suspects.go). Each possible fault has a
// weight, and a step gains the weight of those that it settles.

import "slices"

const testedSlots = 1 << 20

// faults holds what is still untested.
type faults struct {
	*graph
	untried         []float32       // by cell
	alternatives    [][]alternative // by cell
	hasAlternatives []float32       // by cell: 0 once it is known to have no alternative left
	traits          []trait         // by cell
	// slip is the chance that a move off the shortest way to a state does not go where the machine says.
	slip float32
	// swaps says whether the order of two moves is tested too.
	swaps bool

	// These outlast the machine.
	tested *[testedSlots]float32 // by a suspect's hash: the share of it that has been tested
	floor  float32               // the weight below which a suspect is dropped

	changes []change // since the last call to keep
	work    int
}

type change struct {
	share *float32
	was   float32
}

// A walk is a place in the machine, with the possible faults that are under test there.
type walk struct {
	state           int16
	steps           int     // since the reset
	astray          float32 // the chance that it is not where the machine says
	probes          []probe
	suspects, spare []suspect
}

func (w *walk) copy(of *walk) {
	*w = walk{of.state, of.steps, of.astray, append(w.probes[:0], of.probes...), append(w.suspects[:0], of.suspects...), w.spare}
}

// spent reports whether a walk has gone too far astray to settle any more possible faults about cells.
func (w *walk) spent() bool { return w.astray+leastGain >= 1 && len(w.probes) == 0 }

// renew lists all the possible faults of a machine.
func (d *faults) renew(m machine, h *prior, resets bool) {
	d.graph = newGraph(m, h, resets)
	d.untried = slices.Repeat([]float32{1}, len(m.cells))
	d.alternatives = make([][]alternative, len(m.cells))
	d.traits = d.traitsOf(m, h)
	d.hasAlternatives = slices.Clone(d.untried)
	for c := range m.cells {
		if !d.ends(c) {
			d.alternatives[c] = d.alternativesOf(m, h, c)
		}
		if d.swaps {
			d.alternatives[c] = append(d.alternatives[c], d.swapsOf(c)...)
		}
	}
}

// step takes a walk one action further, and returns the weight of the faults that this settles: those of
// the machine's own cells and, if they are to be tested, the suspects.
func (d *faults) step(w *walk, action int, testSuspects bool) (cells, suspects float32) {
	const misplaced, staying = 0.3, 0.15 // how much going astray matters for an output, and a slip where a cell stays
	if action == Reset {
		w.copy(&walk{})
		return 0, 0
	}
	c := d.at(w.state, action)
	d.work += 4 + len(w.probes)
	if left := misplaced * w.astray; d.untried[c] > left {
		cells = d.untried[c] - left
		d.set(&d.untried[c], left)
	}
	cells += d.testAlternatives(w, c)
	if testSuspects {
		suspects = d.testSuspects(w, c)
	}
	next := d.cells[c].next
	if next == w.state {
		w.astray += (1 - w.astray) * d.slip * staying
	} else if w.astray > 0 || d.origins[next].entry != c {
		w.astray += (1 - w.astray) * d.slip
	}
	w.state = next
	w.steps++
	if d.ends(c) {
		w.copy(&walk{})
	}
	return cells, suspects
}

func (d *faults) set(share *float32, to float32) {
	d.changes = append(d.changes, change{share, *share})
	*share = to
}

// keep makes the steps taken so far count for good.
func (d *faults) keep() { d.changes = d.changes[:0] }

// undo takes back the steps since the last call to keep.
func (d *faults) undo() {
	for _, c := range slices.Backward(d.changes) {
		*c.share = c.was
	}
	d.keep()
}

// open returns the weight of the possible faults of a cell itself.
func (d *faults) open(c int) float32 {
	weight := d.untried[c]
	if d.hasAlternatives[c] == 0 {
		return weight
	}
	for i := range d.alternatives[c] {
		weight += d.alternatives[c][i].weight * d.alternatives[c][i].left
	}
	return weight
}
