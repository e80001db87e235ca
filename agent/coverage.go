package agent

import (
	"math"
	"math/bits"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
)

// A coverage counts how often each action has been tried on an MDP, as seen through several views.
type coverage struct {
	*mdp
	moves   []piaget.Move
	parts   []int     // of a state: those that the rules read
	views   []view    // the small ones, and the whole
	weights []float64 // by view
	effects []float64 // by action: how often it changed the state
	enough  float64   // tries of an action that is left to chance

	counts map[view]map[uint64]tries // by a hash of the values in view
	seen   map[int][]tries           // by state, then as in views
	bases  map[int][]basis           // by state, then action
}

// A view is a set of a state's parts, one bit for each.
type view uint64

func (w view) width() int { return bits.OnesCount64(uint64(w)) }

// tries holds a count for each action, and last of all the number of arrivals.
type tries []float64

func (t tries) arrivals() float64 { return t[len(t)-1] }

// A basis is an action's grounds in a state, with the tries in the states that those grounds take for the same.
type basis struct {
	piaget.Grounds
	tries tries
}

func newCoverage(on *mdp) *coverage {
	c := &coverage{
		mdp: on, effects: make([]float64, len(on.actions)),
		counts: map[view]map[uint64]tries{}, seen: map[int][]tries{}, bases: map[int][]basis{},
	}
	for move := range on.Moves() {
		c.add(move)
		for part, v := range on.Parts(move.To) {
			if v != experience.Missing && len(c.parts) < 64 && !slices.Contains(c.parts, part) && !slices.Contains(c.masks, part) {
				c.parts = append(c.parts, part)
			}
		}
	}
	c.views = views(len(c.parts))
	c.enough = math.Sqrt(float64(len(c.moves) + 1))
	for _, w := range c.views {
		c.weights = append(c.weights, w.weight())
	}
	return c
}

// views returns the sets of up to three among so many parts, or fewer if those are too many, and the set of all.
func views(parts int) []view {
	const widest, most = 3, 64
	all := []view{0}
	for width := 1; width <= widest; width++ {
		var wider []view
		for _, w := range all {
			for i := bits.Len64(uint64(w)); i < parts && w.width() == width-1; i++ {
				wider = append(wider, w|1<<i)
			}
		}
		if width > 1 && len(all)+len(wider) > most {
			break
		}
		all = append(all, wider...)
	}
	if whole := view(1)<<parts - 1; !slices.Contains(all, whole) {
		all = append(all, whole)
	}
	return all
}

func (c *coverage) add(move piaget.Move) {
	for w := range c.counts {
		c.count(w, move)
	}
	c.moves = append(c.moves, move)
	if move.Action >= 0 && move.From != move.To {
		c.effects[move.Action]++
	}
}

func (c *coverage) count(w view, move piaget.Move) {
	c.through(w, move.To)[len(c.actions)]++
	if move.Action >= 0 {
		c.through(w, move.From)[move.Action]++
	}
}

// through returns the tries in all the states that look like one through a view. They stay up to date.
func (c *coverage) through(w view, state int) tries {
	if c.counts[w] == nil {
		c.counts[w] = map[uint64]tries{}
		for _, move := range c.moves {
			c.count(w, move)
		}
	}
	hash, values := uint64(0), c.Parts(state)
	for i, part := range c.parts {
		if w>>i&1 == 1 {
			hash = (hash ^ hash>>29 + uint64(values[part]) + 1) * 0x9E3779B97F4A7C15
		}
	}
	t := c.counts[w][hash]
	if t == nil {
		t = make(tries, len(c.actions)+1)
		c.counts[w][hash] = t
	}
	return t
}

// around returns the tries through each of the views.
func (c *coverage) around(state int) []tries {
	around := c.seen[state]
	if around == nil {
		for _, w := range c.views {
			around = append(around, c.through(w, state))
		}
		c.seen[state] = around
	}
	return around
}

func (c *coverage) basis(state, action int) *basis {
	bases := c.bases[state]
	if bases == nil {
		bases = make([]basis, len(c.actions))
		for action := range bases {
			grounds, w := c.Grounds(state, action), view(0)
			for i, part := range c.parts {
				if grounds.Parts[part] {
					w |= 1 << i
				}
			}
			bases[action] = basis{grounds, c.through(w, state)}
		}
		c.bases[state] = bases
	}
	return &bases[action]
}
