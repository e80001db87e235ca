package active

// A forecast gives the odds of where a cell leads.
type forecast struct {
	comparison
	state, known      int16 // a state from the known ones on is new
	cleared, commuted int16
	sameNearest       float64 // the states whose nearest state is the cleared one
	shares            ways

	// The usual way is divided further.
	tendencies        [3]*tendency
	weights           [3]float64
	stay, even, fresh float64
}

// fullForecast returns a cell's forecast in the light of the whole machine.
func (h *prior) fullForecast(m machine, c int) (f forecast) {
	h.forecast(&f, m, c, int16(m.states()), int16(m.states()))
	return f
}

// forecast makes a cell's forecast from the rows of so many states, when so many have been named.
func (h *prior) forecast(f *forecast, m machine, c int, rows, known int16) {
	const borrowed = 3 // what all actions' ways are worth to one action, in cells
	state, action := m.owner(c), c%m.actions
	e := m.cells[c].event
	nearest := m.nearest(c)
	origin := m.origins[state]
	f.state = state
	f.known = known
	f.cleared = nearest.next
	f.commuted = unknown
	if origin.entry != unknown {
		parent := m.owner(origin.entry)
		if first := m.row(parent)[action].next; first == parent {
			f.commuted = state
		} else if first != unknown && first < rows {
			f.commuted = m.cells[origin.entry+int(first-parent)*m.actions].next
		}
	}
	if e != unknown && e != nearest.event {
		f.comparison = nearestDiffers
	} else if nearest.next == origin.nearest {
		f.comparison = nearestStays
	}
	counts := h.ways[f.comparison]
	if scale := borrowed / counts.sum(); f.comparison == nearestMoves {
		for way := range counts {
			counts[way] = counts[way]*scale + h.waysOf[action][way]
		}
		for _, o := range m.origins[:known] {
			if o.nearest == f.cleared {
				f.sameNearest++
			}
		}
	}
	left, scale := 1.0, 1/counts.sum()
	for way, next := range [...]int16{clearing: f.cleared, commuting: f.commuted, keeping: f.cleared} {
		if next != unknown {
			f.shares[way] = counts[way] * scale
			left -= f.shares[way]
		}
	}
	f.divide(left, [3]*tendency{h.of(e), &h.byAction[action], &h.overall}, h.states)
}

// divide shares out the usual way. Each tendency leaves part of it to the next, which is more general.
func (f *forecast) divide(left float64, tendencies [3]*tendency, states int) {
	const fresh, stays = 0.05, 0.7
	f.tendencies = tendencies
	f.fresh = left * fresh
	left *= 1 - fresh
	for i, worth := range [...]float64{2, 4, 8 + float64(states)} { // of the next, in cells
		t := tendencies[i]
		f.weights[i] = left / (t.stays + t.moves + worth)
		f.stay += f.weights[i] * t.stays
		left = f.weights[i] * worth
	}
	f.stay += stays * left
	f.even = (1 - stays) * left / float64(f.known)
}

// ways divides the probability of a next state among the ways that could account for it.
func (f *forecast) ways(m machine, next int16) (ways ways) {
	const freshNearest = 0.3 // against one for each known state of the same nearest state
	kept := m.origins[next].nearest == f.cleared
	if next >= f.known {
		ways[usual] = f.fresh
		if kept {
			ways[keeping] = f.shares[keeping] * freshNearest / (f.sameNearest + freshNearest)
		}
		return ways
	}
	if next == f.cleared {
		ways[clearing] = f.shares[clearing]
	}
	if next == f.commuted {
		ways[commuting] = f.shares[commuting]
	}
	if f.comparison == nearestStays && next == f.state {
		ways[keeping] = f.shares[keeping]
	} else if f.comparison != nearestStays && kept {
		ways[keeping] = f.shares[keeping] / (max(f.sameNearest, 1) + freshNearest)
	}
	ways[usual] = f.even
	if next == f.state {
		ways[usual] += f.stay
	}
	for i, t := range f.tendencies {
		if int(next) < len(t.to) {
			ways[usual] += f.weights[i] * float64(t.to[next])
		}
	}
	return ways
}

func (f *forecast) odds(m machine, next int16) float64 {
	ways := f.ways(m, next)
	return ways.sum()
}
