package active

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// Past these, the search for the shortest machine is too slow. Work takes about 15 ns a unit.
const (
	mostStates = 160
	mostCells  = 1 << 12
	mostWork   = 2e9
)

// mostEvents is the number of events past which outputs are more like data than symbols.
const mostEvents = 1 << 11

// errOutgrown says that the search for the shortest machine has stopped paying.
var errOutgrown = errors.New("repairs pile up")

// A hypothesis is the shortest machine that has been found to give every step so far.
type hypothesis struct {
	machine
	events   events
	prior    *prior
	episodes []episode // the last is under way
	tree     tree      // of the steps that matter
	resets   bool
	rng      *rand.Rand

	horizon int // the steps after which the system has cut an episode short
	repairs int
	steps   int
	work    int
	settled float64 // the bits that the last long search left
}

type episode struct {
	events []event
	// The first so many of its steps matter: they have had a say in the machine, or settled a possible fault about one
	// of its cells. The others are only checked against, which keeps the search quick in a long run.
	matter int
}

func newHypothesis(actions int, resets bool, rng *rand.Rand) hypothesis {
	h := hypothesis{machine: machine{actions: actions}, events: events{numbers: map[[2]int]event{}}, tree: tree{{}}, resets: resets, rng: rng, horizon: math.MaxInt}
	h.grow(unknown)
	h.prior, _ = newPrior(h.machine, &h.events)
	return h
}

func (h *hypothesis) latest() *episode { return &h.episodes[len(h.episodes)-1] }

// retain lets so many of an episode's steps matter.
func (h *hypothesis) retain(episode, steps int) error {
	e := &h.episodes[episode]
	e.matter = max(e.matter, steps)
	if !h.tree.add(e.events[:e.matter], &h.events) {
		return ErrContradicted
	}
	return nil
}

// absorb follows an episode, and fills in the cells that it is the first to meet. It returns the number
// of steps that the machine gives.
func (h *hypothesis) absorb(episode *episode) int {
	state, c := int16(0), unknown
	for n, e := range episode.events {
		if c != unknown {
			if h.cells[c].next == unknown {
				h.cells[c].next = h.prior.guess(h.machine, c)
				episode.matter = max(episode.matter, n+1)
			}
			state = h.cells[c].next
		}
		c = h.at(state, h.events.action[e])
		if h.cells[c].event == unknown {
			h.cells[c].event = e
			episode.matter = max(episode.matter, n+1)
		} else if h.cells[c].event != e {
			return n
		}
	}
	return len(episode.events)
}

// reconcile revises the machine until it gives every episode, beginning with the latest.
func (h *hypothesis) reconcile() error {
	for again := true; again; {
		again = false
		for i := range slices.Backward(h.episodes) {
			episode := &h.episodes[i]
			mattered := episode.matter
			h.work += len(episode.events) / 2
			for n := h.absorb(episode); n < len(episode.events); n = h.absorb(episode) {
				h.repairs++
				if h.resets && h.isOutgrown() {
					return errOutgrown
				}
				if err := h.revise(episode.events[:n+1]); err != nil {
					return err
				}
				episode.matter = max(episode.matter, n+1)
				again = true
			}
			if episode.matter > mattered {
				if err := h.retain(i, 0); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// revise makes the machine give the last step of an episode, as it does those before.
func (h *hypothesis) revise(episode []event) error {
	const (
		briefTries, briefWork = 6, 3e5
		longAfter             = 10   // bits gained since the last long search
		share                 = 50   // a long search takes this part of the work that is left to spare
		ripe                  = 2000 // steps, before which a long search could not yet tell the truth from its look-alikes
	)
	if !h.tree.add(episode, &h.events) {
		return ErrContradicted
	}
	r := newRevision(h.machine, episode, h.tree, &h.events, h.rng)
	n := r.best.states()
	if n == 0 {
		return errOutgrown
	}
	r.shorten(briefTries*n, briefWork)
	if r.least > h.settled+longAfter {
		ripeness := min(float64(h.steps)/ripe, 1)
		r.shorten(n*n*n, int(max(mostWork/2-float64(h.work), 0)/share*ripeness*ripeness))
		h.settled = r.least
	}
	h.machine = r.best
	h.settled = min(h.settled, r.least)
	h.work += r.work
	if h.multiplies() {
		return ErrTooLarge
	}
	if len(h.cells) > mostCells || h.work > mostWork {
		return errOutgrown
	}
	h.prior, _ = newPrior(h.machine, &h.events)
	return nil
}

// multiplies reports whether states that are much alike turn up faster than their cells can be tried, as
// the combinations of independent parts do.
func (h *hypothesis) multiplies() bool {
	const leastSteps, leastStates, stepsPerCell, alike = 256, 8, 2, 0.8
	return h.steps > leastSteps && h.states() >= leastStates && h.steps < stepsPerCell*len(h.cells) && h.echo() > alike
}

// isOutgrown reports whether the search has stopped paying: after many repairs or states, or after a few if the machine
// takes more bits than the outputs would without it, so that it only memorises them.
func (h *hypothesis) isOutgrown() bool {
	const (
		few, many           = 30, 256
		manyStates          = 40
		roomy               = 24        // steps of an episode: L# needs a way to a state and a test after it
		mostEarly, mostLate = 1.45, 0.9 // of the outputs' bits: a machine takes a while to pay
	)
	switch {
	case h.repairs > many:
		return true
	case h.horizon < roomy:
		return false
	case h.states() > manyStates:
		return true
	case h.repairs < few:
		return false
	}
	surprisals, outputs := h.tree.surprisals(&h.events, h.actions), 0.0
	for _, episode := range h.episodes {
		for _, e := range episode.events {
			outputs += surprisals[e]
		}
	}
	_, bits := newPrior(h.machine, &h.events)
	return bits > outputs*max(mostEarly*math.Sqrt(few/float64(h.repairs)), mostLate)
}
