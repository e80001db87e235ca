package policysearch

import (
	"math"
	"math/rand/v2"

	"github.com/piaget/piaget/world"
)

// A goal is a condition on states.
type goal struct {
	condition *world.Goal
	memory    *memory
}

// metBy reports whether there is a goal, and a state meets it.
func (g *goal) metBy(s state) bool {
	return g != nil && g.condition.Holds(func(f int) any { return g.memory.value(f, s[f]) })
}

// Beacons are some states that meet a goal. A condition is only true or false, and they add which way
// is nearer, so that a search can climb toward a goal that no random policy would hit.
type beacons struct {
	// points hold only the sensors that the goal reads.
	points  [][]float64
	sensors []int
	spreads []float64
}

// beacons looks for them among the states that can be simulated.
func (g *goal) beacons(sensors []scale, rng *rand.Rand) (b beacons) {
	const most, tries = 24, 20000
	for _, f := range g.condition.Reads() {
		if sensors[f].spread > 0 {
			b.sensors = append(b.sensors, f)
			b.spreads = append(b.spreads, sensors[f].spread)
		}
	}
	s := make(state, len(sensors))
	for try := 0; try < tries && len(b.points) < most; try++ {
		for _, f := range g.condition.Reads() {
			s[f] = sensors[f].draw(rng)
		}
		if g.metBy(s) {
			var point []float64
			for _, f := range b.sensors {
				point = append(point, s[f])
			}
			b.points = append(b.points, point)
		}
	}
	return b
}

// nearness is 1 at a beacon, and falls toward 0 away from them all.
func (b beacons) nearness(s state) float64 {
	least := math.Inf(1)
	for _, point := range b.points {
		squares := 0.0
		for i, f := range b.sensors {
			away := (s[f] - point[i]) / b.spreads[i]
			squares += away * away
		}
		if squares < least {
			least = squares
		}
	}
	return 1 / (1 + math.Sqrt(least))
}
