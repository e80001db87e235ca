package automaton

// The evidence that two nodes of a prefix tree are one state. A merge is scored by making it and undoing it, so
// its cost is that of the overlap between the two subtrees, whatever the size of the machine.

import "math"

// Evidence is what a merge has met so far.
type evidence struct {
	// bits is the log likelihood ratio of one state against two unrelated ones.
	bits float64
	// compared counts the pairs of results, and differing those that differed. Noise would take so many bits to explain these.
	compared, differing int
	noiseBits           float64
}

// doubt is the bits by which the differing results are too many for noise. Unlike the likelihood ratio, it tells
// apart two states that are alike in nearly everything.
func (e *evidence) doubt() float64 {
	if e.differing == 0 {
		return 0
	}
	differing := float64(e.differing)
	placing := differing * math.Log2(math.E*float64(e.compared)/differing)
	return max(e.noiseBits-placing, 0)
}

// hopeless reports whether a merge can be given up before it is complete.
func (e *evidence) hopeless() bool {
	const bits = 24
	return e.bits < -bits || e.noiseBits > bits && e.doubt() > bits
}

// compare weighs the results of two edges.
func (m *merger) compare(e *evidence, ours, theirs int32) {
	for channel := range m.channels {
		a, b := m.votes[int(ours)*m.channels+channel], m.votes[int(theirs)*m.channels+channel]
		if a.lead == 0 || b.lead == 0 || m.labels[a.label].context != m.labels[b.label].context {
			continue
		}
		e.compared++
		if a.lead < b.lead {
			b = a
			a.label = m.votes[int(theirs)*m.channels+channel].label
		}
		e.bits += m.labels[b.label].surprisal
		if a.label != b.label {
			e.differing++
			e.noiseBits += float64(b.lead) * m.miss
			e.bits -= float64(b.lead) * m.miss
		}
	}
}

// screen reports whether the first step from a blue node leaves any hope for a red one.
func (m *merger) screen(red, blue int32) bool {
	var e evidence
	for theirs := m.nodes[blue].child; theirs != 0; theirs = m.nodes[theirs].sibling {
		m.effort--
		if ours := m.edge(red, m.nodes[theirs].event); ours != 0 {
			m.compare(&e, ours, theirs)
			if e.hopeless() {
				return false
			}
		}
	}
	return true
}

// fold merges a blue node into a red one, breadth first, until it has joined so many pairs of nodes or
// gives up. It returns the evidence that it met. The caller commits, or rolls back.
func (m *merger) fold(red, blue int32, most int, mayGiveUp bool) (e evidence) {
	m.set(&m.nodes[blue].to, red)
	m.pending = append(m.pending[:0], [2]int32{red, blue})
	for at := 0; at < min(len(m.pending), most) && !(mayGiveUp && e.hopeless()); at++ {
		a, b := m.pending[at][0], m.pending[at][1]
		e.bits += m.liveness.bits(m.prefixTree, a, b)
		for theirs := m.nodes[b].child; theirs != 0; {
			m.effort--
			sibling := m.nodes[theirs].sibling
			if ours := m.edge(a, m.nodes[theirs].event); ours == 0 {
				m.attach(theirs, a)
			} else {
				m.compare(&e, ours, theirs)
				m.absorb(ours, theirs)
				if m.nodes[theirs].child != 0 {
					m.pending = append(m.pending, [2]int32{m.nodes[ours].to, theirs})
				}
			}
			theirs = sibling
		}
	}
	return e
}
