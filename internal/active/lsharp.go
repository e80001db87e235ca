package active

// The L# phase (Vaandrager, Garhewal, Rot and Wißmann 2022). A repair made to fit a long episode often
// blames the wrong cell. In a small machine the search soon puts that right, but in a large one such repairs
// pile up. So after many of them a state is admitted only once it is apart from every other in the
// observation tree. That takes more steps for each state, but cannot go astray.

// startLSharp starts the machine anew, from what all the steps prove.
func (h *hypothesis) startLSharp() error {
	for i, episode := range h.episodes {
		if err := h.retain(i, len(episode.events)); err != nil {
			return err
		}
	}
	h.machine, h.basis = machine{actions: h.actions}, []int32{0}
	h.grow(unknown)
	return h.updateBasis()
}

func (h *hypothesis) inLSharp() bool { return h.basis != nil }

// updateBasis brings the machine in line with the steps that follow each state's own node in the tree. A cell
// that these tell from every state gets a new one.
func (h *hypothesis) updateBasis() error {
	after := func(c int) int32 { return h.tree.follow(h.basis[h.owner(c)], int16(c%h.actions)) }
	fits := func(n int32, state int16) bool { return state != unknown && !h.tree.apart(n, h.basis[state]) }
	var open []int
	for c := 0; c < len(h.cells); c++ {
		n := after(c)
		if n == 0 {
			continue
		}
		h.cells[c].event = h.tree[n].event
		if h.tree[n].child == 0 || fits(n, h.cells[c].next) {
			continue
		}
		known := false
		for state := int16(0); !known && int(state) < h.states(); state++ {
			known = fits(n, state)
		}
		if known {
			h.cells[c].next = unknown
			open = append(open, c)
			continue
		}
		if h.states() == mostStates || len(h.cells) >= mostCells {
			return ErrTooLarge
		}
		next := h.grow(c)
		h.cells[c].next = next
		h.basis = append(h.basis, n)
	}
	h.prior, _ = newPrior(h.machine, &h.events)
	for _, c := range open {
		f, most := h.prior.fullForecast(h.machine, c), 0.0
		for state := range int16(h.states()) {
			if odds := f.odds(h.machine, state); odds > most && fits(after(c), state) {
				h.cells[c].next, most = state, odds
			}
		}
	}
	h.work += 16 * len(h.cells)
	return nil
}
