package policysearch

// Asking the search for hidden state about what the dynamics leave unexplained.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/feature"
)

// elements returns the hidden elements that bear on the sign of a target's errors, if those are large and it is time to ask.
func (t *target) elements() feature.Recalled {
	const large, leastMoves = 0.4, 64 // of the target's spread
	size := floats.Norm(t.left, 2) / math.Sqrt(float64(len(t.left)))
	if !t.asks || len(t.moves) < leastMoves || size < large*stat.PopStdDev(t.values, nil) {
		return nil
	}
	outcomes := map[[2]int]string{}
	for i, v := range t.moves {
		if t.left[i] > size/2 {
			outcomes[[2]int{v.episode, v.tick}] = "more"
		} else if t.left[i] < -size/2 {
			outcomes[[2]int{v.episode, v.tick}] = "less"
		}
	}
	w := t.world()
	p := feature.Puzzle{Sensors: w.Sensors, Effectors: w.Effectors}
	for i, e := range t.untilContact() {
		trial := []feature.Tick{{Sensors: t.spell(e.states[0])}}
		for tick, taken := range e.actions {
			trial = append(trial, feature.Tick{Action: t.actions.coarse(taken), Sensors: t.spell(e.states[tick+1]), Outcome: outcomes[[2]int{i, tick}]})
		}
		if e.starts && !p.Add(trial) {
			break
		}
	}
	return t.recalled.NewElements(t.solver(p), w)
}

// coarse spells an action with each number as the half of its range, on which the sign of an error may depend.
func (a *actionSpace) coarse(x action) []string {
	values := slices.Clone(a.listed(x))
	for i, e := range a.numbers {
		values[e.place] = fmt.Sprint(x[1+i] > e.Low+e.width()/2)
	}
	return values
}
