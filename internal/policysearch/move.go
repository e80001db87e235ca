package policysearch

import (
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
)

// A move is one step as a row of features: the state before, the traces, the action, and the state after.
type move struct {
	row           []float64
	before, after state  // within the row
	action        action // likewise
	reward        float64
	ends          bool
	// follows says that it came straight after the move before it.
	follows bool
	// unseen says that no sensor was read after it, as at an end in a log of what was seen before each action.
	// The state after is then an estimate.
	unseen bool
	// episode is its index among the remembered ones.
	episode, tick int
}

// noSymbol is a missing symbol in a move, where it is one more level.
const noSymbol = -1

// moves returns the steps in order. Those with a missing number are left out, unless that sensor is
// mostly missing: then it reads 0 throughout.
func (x stateSpace) moves() (moves []*move) {
	n := x.width()
	limit := x.timeLimit()
	absent := x.mostlyMissing()
	traces := make([]float64, x.actions.traces())
	for i, e := range x.untilContact() {
		if !x.spec.SingleReset {
			clear(traces)
		}
		follows := false
		states := x.statesOf(e)
		for t, taken := range e.actions {
			row := slices.Concat(states[t], traces, taken, states[t+1])
			v := &move{
				row: row, before: row[:n], action: row[n+len(traces) : len(row)-n], after: row[len(row)-n:], reward: e.rewards[t],
				ends: e.ended && t+1 == e.ticks() && t+1 != limit, follows: follows, episode: i, tick: t,
			}
			blank := !slices.ContainsFunc(e.states[t+1], func(x float64) bool { return !math.IsNaN(x) })
			if blank && t+1 == e.ticks() {
				v.unseen = true
				copy(v.after, v.before)
			}
			x.fill(v.before, absent)
			x.fill(v.after, absent)
			follows = !slices.ContainsFunc(row, math.IsNaN) && !math.IsNaN(v.reward)
			if follows {
				moves = append(moves, v)
			}
			x.actions.retrace(traces, taken)
		}
	}
	return moves
}

// fill gives a value to the features of a state that say something by being missing, or are so too often.
func (x stateSpace) fill(s state, absent []bool) {
	for f, value := range s {
		switch sensors := len(absent); {
		case f < sensors && absent[f]:
			s[f] = 0
		case x.isSymbol(f), f >= sensors && x.recalled[f-sensors].Kind != feature.Change:
			s[f] = x.filled(f, value)
		}
	}
}

// filled returns a feature's value, or what stands for a missing one.
func (x stateSpace) filled(f int, value float64) float64 {
	switch {
	case !math.IsNaN(value):
		return value
	case x.isSymbol(f):
		return noSymbol
	}
	return 0
}

// mostlyMissing says of each sensor whether it is a number that is missing more often than not.
func (m *memory) mostlyMissing() []bool {
	absent := make([]bool, len(m.spec.Sensors))
	for f, sensor := range m.spec.Sensors {
		missing, all := 0, 0
		for _, e := range m.episodes {
			for _, s := range e.states {
				all++
				if math.IsNaN(s[f]) {
					missing++
				}
			}
		}
		absent[f] = sensor.Number && 2*missing > all
	}
	return absent
}

func each(moves []*move, value func(*move) float64) []float64 {
	values := make([]float64, len(moves))
	for i, v := range moves {
		values[i] = value(v)
	}
	return values
}

func rewardOf(v *move) float64 { return v.reward }

func isSeen(v *move) bool { return !v.unseen }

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
