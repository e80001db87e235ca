package agent

import (
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/lists"
)

// A coverage counts how often each action has been tried on an MDP, as seen through several views.
type coverage struct {
	*mdp
	moves  []piaget.Move
	parts  []int   // of a state: those that vary
	views  []*view // the small ones, and the whole
	all    *tries  // in any state
	enough float64 // tries of an action that is left to chance

	byState map[int]*tries
	byParts map[string]*view // all that have been asked for
	seen    map[int][]*tries // by state, then as in views
	bases   map[int][]basis  // by state, then action
}

// A view is a set of a state's parts, with the tries for each combination of their values.
type view struct {
	parts  []int
	weight float64
	tries  map[uint64]*tries // by a hash of the values
}

// tries holds, by action, how often it was taken and how often it then changed the state.
type tries struct {
	taken, effects []float64
	arrivals       float64
}

// A basis is an action's grounds in a state, with the tries in the states that those grounds take for the same.
type basis struct {
	piaget.Grounds
	*tries
}

func newCoverage(on *mdp) *coverage {
	c := &coverage{mdp: on, byState: map[int]*tries{}, byParts: map[string]*view{}, seen: map[int][]*tries{}, bases: map[int][]basis{}}
	for move := range on.Moves() {
		c.add(move)
	}
	c.parts = c.varyingParts()
	for _, parts := range smallSets(c.parts) {
		c.views = append(c.views, c.view(parts))
	}
	c.all = c.lookUp(c.views[0], nil)
	c.enough = math.Sqrt(float64(len(c.moves) + 1))
	return c
}

// varyingParts returns those that differ among the states arrived at, apart from masks, which follow from the rest.
func (c *coverage) varyingParts() (parts []int) {
	if len(c.moves) == 0 {
		return nil
	}
	for part, first := range c.Parts(c.moves[0].To) {
		for state, t := range c.byState {
			if t.arrivals > 0 && c.Parts(state)[part] != first && !slices.Contains(c.masks, part) {
				parts = append(parts, part)
				break
			}
		}
	}
	return parts
}

// smallSets returns the sets of up to three among some parts, or fewer if those are too many, and the set of all.
func smallSets(parts []int) [][]int {
	const widest, most = 3, 64
	all := [][]int{nil}
	for width := 1; width <= widest; width++ {
		var wider [][]int
		for _, set := range all {
			for _, part := range parts {
				if len(set) == width-1 && (set == nil || part > set[len(set)-1]) {
					wider = append(wider, append(slices.Clip(set), part))
				}
			}
		}
		if width > 1 && len(all)+len(wider) > most {
			break
		}
		all = append(all, wider...)
	}
	if len(all[len(all)-1]) < len(parts) {
		all = append(all, parts)
	}
	return all
}

func (c *coverage) add(move piaget.Move) {
	c.moves = append(c.moves, move)
	for _, t := range c.counting(move.To) {
		t.arrivals++
	}
	if move.Action < 0 {
		return
	}
	for _, t := range c.counting(move.From) {
		t.taken[move.Action]++
		if move.From != move.To {
			t.effects[move.Action]++
		}
	}
}

// own returns the tries in a state itself.
func (c *coverage) own(state int) *tries {
	if c.byState[state] == nil {
		c.byState[state] = c.newTries()
	}
	return c.byState[state]
}

// counting returns all the tries that count a state, in no order.
func (c *coverage) counting(state int) []*tries {
	all := []*tries{c.own(state)}
	for _, w := range c.byParts {
		all = append(all, c.through(w, state))
	}
	return all
}

func (c *coverage) newTries() *tries {
	return &tries{taken: make([]float64, len(c.actions)), effects: make([]float64, len(c.actions))}
}

// view returns that of some parts. It stays up to date.
func (c *coverage) view(parts []int) *view {
	var key []byte
	for _, part := range parts {
		key = binary.AppendUvarint(key, uint64(part))
	}
	if w := c.byParts[string(key)]; w != nil {
		return w
	}
	w := &view{parts: parts, weight: viewWeight(len(parts)), tries: map[uint64]*tries{}}
	c.byParts[string(key)] = w
	for state, own := range c.byState { // sums of whole numbers are the same in any order
		t := c.through(w, state)
		t.arrivals += own.arrivals
		floats.Add(t.taken, own.taken)
		floats.Add(t.effects, own.effects)
	}
	return w
}

// through returns the tries in all the states that look like one through a view.
func (c *coverage) through(w *view, state int) *tries { return c.lookUp(w, c.Parts(state)) }

func (c *coverage) lookUp(w *view, values []experience.Value) *tries {
	hash := uint64(0)
	for _, part := range w.parts {
		hash = (hash ^ hash>>29 + uint64(values[part]) + 1) * 0x9E3779B97F4A7C15
	}
	t := w.tries[hash]
	if t == nil {
		t = c.newTries()
		w.tries[hash] = t
	}
	return t
}

// around returns the tries through each of the views.
func (c *coverage) around(state int) []*tries {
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
			grounds := c.Grounds(state, action)
			if c.tabular {
				bases[action] = basis{grounds, c.own(state)}
				continue
			}
			read := lists.Keep(c.parts, func(part int) bool { return grounds.Parts[part] })
			bases[action] = basis{grounds, c.through(c.view(read), state)}
		}
		c.bases[state] = bases
	}
	return &bases[action]
}
