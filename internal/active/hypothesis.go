package active

import (
	"math/rand/v2"
	"slices"
)

// Past these, a system is not one to hold as a flat machine. Work takes about 15 ns a unit.
const (
	mostStates = 160
	mostCells  = 1 << 12
	mostEvents = 1 << 11
	mostWork   = 2e9
)

// mostRepairs is the number of repairs after which a hypothesis goes over to L#.
const mostRepairs = 256

// A hypothesis is the shortest machine that has been found to give every step so far.
type hypothesis struct {
	machine
	events   events
	prior    *prior
	episodes []episode // the last is under way
	tree     tree      // of the steps that matter
	resets   bool
	rng      *rand.Rand

	basis   []int32 // by state: the node that proves it; nil until the L# phase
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
	h := hypothesis{machine: machine{actions: actions}, events: events{numbers: map[[2]int]event{}}, tree: tree{{}}, resets: resets, rng: rng}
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
// After too many repairs it goes over to L# instead, if there are resets to make tests from.
func (h *hypothesis) reconcile() error {
	for again := true; again; {
		again = false
		for i := range slices.Backward(h.episodes) {
			episode := &h.episodes[i]
			mattered := episode.matter
			h.work += len(episode.events) / 2
			for n := h.absorb(episode); n < len(episode.events); n = h.absorb(episode) {
				h.repairs++
				if h.resets && h.repairs > mostRepairs {
					return h.startLSharp()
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
		return ErrTooLarge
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
	if len(h.cells) > mostCells || h.work > mostWork || h.multiplies() {
		return ErrTooLarge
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
