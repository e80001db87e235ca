package policysearch

import (
	"math"
	"slices"
)

// A move is one step as a row of features: the state before, the traces, the action, and the state after.
type move struct {
	row           []float64
	before, after state // within the row
	reward        float64
	ends          bool
	// follows says that it came straight after the move before it.
	follows bool
}

// A trace is an exponential moving average of whether an action was taken. Traces stand in for what
// no sensor shows, such as the warmth still in a heater that has been switched off.
var fades = [...]float64{1, 0.2, 0.05}

// traces returns their number. A world with many actions has too few steps of each to use them.
func (m *memory) traces() int {
	const mostTraced = 8
	if len(m.actions) > mostTraced {
		return 0
	}
	return len(fades) * len(m.actions)
}

// retrace brings traces up to date after an action.
func retrace(traces []float64, action int) {
	for a := range len(traces) / len(fades) {
		taken := 0.0
		if a == action {
			taken = 1
		}
		for i, fade := range fades {
			traces[a*len(fades)+i] += fade * (taken - traces[a*len(fades)+i])
		}
	}
}

// moves returns the steps in order. Those with a missing value are left out, unless that sensor is
// mostly missing: then it reads 0 throughout.
func (m *memory) moves() (moves []*move) {
	n := len(m.spec.Sensors)
	limit := m.timeLimit()
	mostlyMissing := m.mostlyMissing()
	traces := make([]float64, m.traces())
	for _, e := range m.episodes {
		if !m.spec.SingleReset {
			clear(traces)
		}
		follows := false
		for t, action := range e.actions {
			row := slices.Concat(e.states[t], traces, []float64{float64(action)}, e.states[t+1])
			v := &move{row, row[:n], row[len(row)-n:], e.rewards[t], e.ended && t+1 == e.ticks() && t+1 != limit, follows}
			for _, f := range mostlyMissing {
				v.before[f], v.after[f] = 0, 0
			}
			follows = !slices.ContainsFunc(row, math.IsNaN) && !math.IsNaN(v.reward)
			if follows {
				moves = append(moves, v)
			}
			retrace(traces, action)
		}
	}
	return moves
}

// mostlyMissing returns the sensors that are missing more often than not.
func (m *memory) mostlyMissing() (mostlyMissing []int) {
	for f := range m.spec.Sensors {
		missing, all := 0, 0
		for _, e := range m.episodes {
			for _, s := range e.states {
				all++
				if math.IsNaN(s[f]) {
					missing++
				}
			}
		}
		if 2*missing > all {
			mostlyMissing = append(mostlyMissing, f)
		}
	}
	return mostlyMissing
}

func each(moves []*move, value func(*move) float64) []float64 {
	values := make([]float64, len(moves))
	for i, v := range moves {
		values[i] = value(v)
	}
	return values
}

// stretches cuts moves into short unbroken runs.
func stretches(moves []*move) (all [][]*move) {
	const length = 12
	for from, to := 0, 1; from < len(moves); to++ {
		if to == len(moves) || !moves[to].follows || to-from == length {
			all = append(all, moves[from:to])
			from = to
		}
	}
	return all
}
