package policysearch

import (
	"math"
	"math/rand/v2"
)

const (
	// A sensor alone is divided into fine cells, and all of them together into about jointCells.
	fineCells  = 32
	jointCells = 1024
	// jointSlots is the size of the table that the joint cells are hashed into.
	jointSlots = 1 << 13
)

// visits count the real steps in each cell of the sensors' values, which says what would be new.
type visits struct {
	lows, perUnit []float64 // by sensor: its lowest cell's edge, and its fine cells in one unit
	coarseness    float64   // the joint cells in a fine one
	counts        []float64 // each sensor's fine cells, then the joint ones
}

func newVisits(sensors []scale, moves []*move) *visits {
	v := &visits{counts: make([]float64, len(sensors)*fineCells+jointSlots)}
	across := max(math.Pow(jointCells, 1/float64(len(sensors))), 2)
	v.coarseness = min(across*(1+2*reach)/fineCells, 1)
	for _, s := range sensors {
		low, high := s.bounds()
		v.lows = append(v.lows, low)
		v.perUnit = append(v.perUnit, 0)
		if high > low {
			v.perUnit[len(v.perUnit)-1] = fineCells / (high - low)
		}
	}
	var cells []int
	for _, m := range moves {
		cells = v.cells(cells, m.after)
		for _, cell := range cells {
			v.counts[cell]++
		}
	}
	return v
}

// cells returns the cells that a state lies in, the joint one last. It reuses a slice.
func (v *visits) cells(cells []int, s state) []int {
	const scramble = 0x9e3779b97f4a7c15
	cells, joint := cells[:0], uint64(0)
	s = s[:len(v.lows)]
	for f, x := range s {
		fine := clamp((x-v.lows[f])*v.perUnit[f], 0, fineCells-1)
		cells = append(cells, f*fineCells+int(fine))
		joint = (joint + uint64(fine*v.coarseness) + 1) * scramble
	}
	return append(cells, len(s)*fineCells+int(joint>>40%jointSlots))
}

// rarestFirst shuffles stretches so that those in crowded cells tend to come last. A sample from the
// front then covers all that has been seen, however long the agent has dwelt in one place.
func (v *visits) rarestFirst(stretches [][]*move, rng *rand.Rand) [][]*move {
	var cells []int
	all := make([]scored[[]*move], len(stretches))
	for i, stretch := range stretches {
		cells = v.cells(cells, stretch[len(stretch)-1].after)
		all[i] = scored[[]*move]{stretch, -rng.Float64() * math.Sqrt(v.counts[cells[len(cells)-1]])}
	}
	return ranked(all)
}
