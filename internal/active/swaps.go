package active

// Actions on separate parts of a system give the same state in either order. Where a machine has the two
// orders end in states that are alike but not the same, it has often dropped a flag on one of the ways.
// No test of a single cell need show that, as the state in between may be one that the machine lacks.

// swapsOf lists the alternatives by which a cell and the move after it lead where they do in the other order.
func (g *graph) swapsOf(c int) (alternatives []alternative) {
	const weight, leastLike = 4, 0.6
	state, first := g.owner(c), c%g.actions
	for second := range g.actions {
		own, swapped, moves := g.orders(state, first, second)
		if !moves || g.testLength(own, swapped) == never {
			continue
		}
		if like := g.similarity(own, swapped); like > leastLike {
			alternatives = append(alternatives, alternative{own, swapped, second, float32(weight * like * like * g.commutes(first, second)), 1})
		}
	}
	return alternatives
}

// orders returns where two actions lead from a state, in this order and in the other. It reports whether
// in this order each moves on to another state of the same episode.
func (g *graph) orders(state int16, first, second int) (own, swapped int16, moves bool) {
	between := g.row(state)[first].next
	own, swapped = g.row(between)[second].next, g.row(g.row(state)[second].next)[first].next
	return own, swapped, between != state && own != between && !g.ends(g.at(state, first)) && !g.ends(g.at(between, second))
}

// commutes estimates the share of states in which the order of two moves makes no difference.
func (g *graph) commutes(first, second int) float64 {
	same, all := 0.5, 1.0
	for state := range int16(g.states()) {
		if own, swapped, moves := g.orders(state, first, second); moves {
			all++
			if own == swapped {
				same++
			}
		}
	}
	return same / all
}
